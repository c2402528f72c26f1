import { type Object3D, Vector3, type Vector3Like } from 'three'
import type { Vec3 } from '../format/space.ts'
import type { FeatureContext } from './feature.ts'

/** The part of a Rapier rigid body that an observer needs. */
interface RigidBodyLike {
  isValid(): boolean
  translation(): Vector3Like
  setTranslation(translation: Vector3Like, wakeUp: boolean): void
}

/** An object, a camera or a rigid body. */
export type ObserverTarget = Object3D | RigidBodyLike

export interface ObserverOptions {
  /** Moves the observer at the end of a travel. By default its position is set. */
  onTravel?(position: Vec3): void
}

export interface ObserverStatus {
  /** True while the ground at the observer is not ready. A controller should then stand still, gravity and all. */
  isHeld(): boolean
}

/** An observer that an app has added. */
export interface AppObserver extends ObserverStatus {
  dispose(): void
}

/** `target` is asked in each frame, and may give null while there is nothing yet. */
export function addAppObserver(
  { observers, ground, store }: Pick<FeatureContext, 'observers' | 'ground' | 'store'>,
  target: () => ObserverTarget | null,
  options: ObserverOptions,
): AppObserver {
  const point = new Vector3()

  function liveTarget(): ObserverTarget | null {
    const found = target()
    // Touching a body that Rapier has removed breaks its WebAssembly for good.
    return found && ('isObject3D' in found || found.isValid()) ? found : null
  }

  function position(): Vec3 | null {
    const found = liveTarget()
    if (!found) return null
    return ('isObject3D' in found ? found.getWorldPosition(point) : point.copy(found.translation())).toArray()
  }

  function place({ position: to }: { position: Vec3 }): void {
    const found = liveTarget()
    point.fromArray(to)
    if (options.onTravel) options.onTravel(to)
    else if (found && 'isObject3D' in found) found.position.copy(found.parent?.worldToLocal(point) ?? point)
    else found?.setTranslation(point, true)
  }

  function isHeld(): boolean {
    const { ready, held } = store.getState()
    const isPrimary = observers.primaryBody.position === position
    const at = position()
    return !at || !ready || (isPrimary && held) || ground.underObserver(at) !== 'firm'
  }

  return { isHeld, dispose: observers.add({ position, place }) }
}
