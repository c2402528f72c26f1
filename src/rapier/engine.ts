import type { RapierContext } from '@react-three/rapier'

/** The app's own Rapier. A second copy would be a second, uninitialised WebAssembly instance. */
export interface Engine extends Pick<RapierContext, 'rapier' | 'world'> {
  /** False once `<Physics>` has freed its world, which it does before its children clean up. */
  isAlive(): boolean
}

export type Collider = ReturnType<Engine['world']['createCollider']>

const ballasted = new WeakSet<object>()

/**
 * Rapier 0.19's broad phase corrupts itself when removals leave it a single collider, as a change of world does, and a
 * later step then kills the WebAssembly. Two specks far below, which touch nothing, keep it from getting that small.
 * They stay for as long as Rapier's world does, since removing them could set off the very same fault.
 */
function addBallast({ rapier, world }: Pick<RapierContext, 'rapier' | 'world'>): void {
  if (ballasted.has(world.colliders)) return
  ballasted.add(world.colliders)
  for (const x of [0, 1])
    world.createCollider(
      rapier.ColliderDesc.ball(1e-3).setTranslation(x, -1e5, 0).setSensor(true).setCollisionGroups(0),
    )
}

export function engineOf({ rapier, world }: Pick<RapierContext, 'rapier' | 'world'>): Engine {
  // `world` is a proxy that makes a new world when it is used after the old one was freed. Its collider set is not.
  const { colliders } = world
  addBallast({ rapier, world })
  return { rapier, world, isAlive: () => colliders.raw !== undefined }
}

export function removeCollider({ world, isAlive }: Engine, collider: Collider): void {
  if (isAlive()) world.removeCollider(collider, false)
}
