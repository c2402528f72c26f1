import { type Object3D, Vector3 } from 'three'
import { minus, plus, type Vec3 } from '../../format/space.ts'
import type { HoldableBody, RigidBodyLike } from '../physics/rigid-body.ts'

/** An object, a camera, a rigid body, or a controller that has one as its `body`, as ecctrl's handle does. */
export type ObserverTarget = Object3D | RigidBodyLike | { readonly body: RigidBodyLike | null }

export type LiveTarget = Object3D | RigidBodyLike

const isObject = (target: object): target is Object3D => 'isObject3D' in target

export const isHoldable = (target: LiveTarget): target is HoldableBody => 'setBodyType' in target

function describe(value: unknown): string {
  if (typeof value !== 'object' || value === null) return `${typeof value} ${String(value)}`
  if ('current' in value) return 'a ref. Pass its `current`'
  if ('parent' in value && 'shape' in value) return 'a collider. Use its rigid body'
  return `${value.constructor?.name ?? 'an object'} with the keys ${Object.keys(value).slice(0, 6).join(', ') || 'none'}`
}

/** The object or the body behind a target. Null while there is none. */
export function liveTargetOf(target: unknown): LiveTarget | null {
  if (target === null || target === undefined) return null
  if (typeof target === 'object') {
    if (isObject(target)) return target
    // Touching a body that Rapier has removed breaks its WebAssembly for good.
    const isBody = 'translation' in target && 'setTranslation' in target && 'isValid' in target && !('shape' in target)
    if (isBody) return (target as RigidBodyLike).isValid() ? (target as RigidBodyLike) : null
    if ('body' in target) return liveTargetOf(target.body)
  }
  throw new Error(
    `An observer must be an Object3D, a Rapier rigid body or something with a \`body\`, and is ${describe(target)}.`,
  )
}

/** In world coordinates. A body's own are measured from `origin`. */
export function positionOf(target: LiveTarget, origin: Vec3): Vec3 {
  if (isObject(target)) return target.getWorldPosition(new Vector3()).toArray()
  return plus(origin, new Vector3().copy(target.translation()).toArray())
}

export function moveTo(target: LiveTarget, position: Vec3, origin: Vec3): void {
  const point = new Vector3().fromArray(isObject(target) ? position : minus(position, origin))
  if (isObject(target)) target.position.copy(target.parent?.worldToLocal(point) ?? point)
  else target.setTranslation(point, true)
}
