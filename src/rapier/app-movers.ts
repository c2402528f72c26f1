import type { Collider, RigidBody } from '@dimforge/rapier3d-compat'
import { Box3, Matrix4, Quaternion, Vector3 } from 'three'
import { type Engine, fromRapier, type Mover } from './engine.ts'

/** The app's own bodies around a character, whose moves Seamwalk knows only by watching them. */
export interface AppMovers {
  /** Those that have moved between the last two calls of `update`. */
  readonly moved: readonly Mover[]
  /** Starts to watch a collider, if it is one that can carry or push. */
  watch(collider: Collider): Mover | null
  /** Measures how each has moved. Call once a frame. */
  update(): void
  /** Watches `near` and `kept`, and no others. */
  watchOnly(near: readonly Collider[], kept: Mover | null): void
}

interface WatchedMover extends Mover {
  motion: Matrix4 | null
  pose: Matrix4
  found: Set<Collider>
}

const EVERYWHERE = new Box3(new Vector3().setScalar(-Infinity), new Vector3().setScalar(Infinity))
const UNIT = new Vector3(1, 1, 1)

function poseOf(engine: Engine, owner: RigidBody | Collider): Matrix4 {
  const { x, y, z, w } = owner.rotation()
  return new Matrix4().compose(fromRapier(engine, owner.translation()), new Quaternion(x, y, z, w).normalize(), UNIT)
}

/** `<Physics>` draws a body between its last two steps. */
function drawnPoseOf(engine: Engine, owner: RigidBody | Collider): Matrix4 {
  const object = owner instanceof engine.rapier.RigidBody ? engine.objectOf?.(owner) : undefined
  if (!object) return poseOf(engine, owner)
  return new Matrix4().compose(
    object.getWorldPosition(new Vector3()),
    object.getWorldQuaternion(new Quaternion()),
    UNIT,
  )
}

/** `own` is the character's collider. A dynamic body that is lighter than `mass` is pushed, and carries nobody. */
export function createAppMovers(engine: Engine, own: Collider, mass: number): AppMovers {
  const watched = new Map<RigidBody | Collider, WatchedMover>()
  const moved: Mover[] = []

  function startWatching(owner: RigidBody | Collider): WatchedMover {
    const mover: WatchedMover = {
      bounds: EVERYWHERE,
      motion: null,
      pose: poseOf(engine, owner),
      found: new Set(),
      colliders: () => [...mover.found].filter((collider) => collider.isValid() && collider.isEnabled()),
      motionSince: () =>
        owner.isValid() ? drawnPoseOf(engine, owner).multiply(mover.pose.clone().invert()) : new Matrix4(),
    }
    watched.set(owner, mover)
    return mover
  }

  function watch(collider: Collider): Mover | null {
    const body = collider.parent()
    if (collider === own || (body && engine.zoneOfBody.has(body.handle)) || collider.isSensor()) return null
    if (body?.isDynamic() && body.mass() < mass) return null
    const mover = watched.get(body ?? collider) ?? startWatching(body ?? collider)
    mover.found.add(collider)
    return mover
  }

  return {
    moved,
    watch,
    update() {
      moved.length = 0
      for (const [owner, mover] of watched) {
        const pose = owner.isValid() ? poseOf(engine, owner) : mover.pose
        mover.motion = pose.equals(mover.pose) ? null : pose.clone().multiply(mover.pose.invert())
        mover.pose = pose
        if (mover.motion) moved.push(mover)
      }
    },
    watchOnly(near, kept) {
      const wanted = new Set([kept, ...near.map(watch)])
      for (const [owner, mover] of watched) if (!wanted.has(mover)) watched.delete(owner)
    },
  }
}
