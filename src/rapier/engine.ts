import type Rapier from '@dimforge/rapier3d-compat'
import type { Collider, World } from '@dimforge/rapier3d-compat'

/** The app's own Rapier. A second copy would be a second, uninitialised WebAssembly instance. */
export interface Engine {
  rapier: typeof Rapier
  world: World
  /** False once the world has been freed, which `<Physics>` does before its children clean up. */
  isAlive(): boolean
}

const BALLAST_Y = -1e5

/**
 * Rapier 0.19's broad phase corrupts itself when removals leave it a single collider, as a change of world does, and a
 * later step then kills the WebAssembly. Two specks far below, which touch nothing, keep it from getting that small.
 * They stay for as long as Rapier's world does, since removing them could set off the very same fault.
 */
function addBallast(rapier: typeof Rapier, world: World): void {
  const isBallast = (collider: Collider): boolean => collider.isSensor() && collider.translation().y === BALLAST_Y
  if (world.colliders.getAll().some(isBallast)) return
  for (const x of [0, 1]) {
    const speck = rapier.ColliderDesc.ball(1e-3).setTranslation(x, BALLAST_Y, 0)
    world.createCollider(speck.setSensor(true).setCollisionGroups(0))
  }
}

export function engineOf({ rapier, world }: Pick<Engine, 'rapier' | 'world'>): Engine {
  // Under React, `world` is a proxy that makes a new world when it is used after the old one was freed. Its collider set is not.
  const { colliders } = world
  addBallast(rapier, world)
  return { rapier, world, isAlive: () => colliders.raw !== undefined }
}

/** Such a move is no motion, and carries nobody: a clip that begins again, or an app that puts something elsewhere. */
export const isJump = (metres: number, seconds: number): boolean => metres > 2 && metres > 40 * seconds

export function removeCollider({ world, isAlive }: Engine, collider: Collider): void {
  if (isAlive()) world.removeCollider(collider, false)
}
