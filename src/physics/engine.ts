import type { RapierContext } from '@react-three/rapier'

/** The app's own Rapier. A second copy would be a second, uninitialised WebAssembly instance. */
export interface Engine extends Pick<RapierContext, 'rapier' | 'world'> {
  /** False once `<Physics>` has freed its world, which it does before its children clean up. */
  isAlive(): boolean
}

export type Collider = ReturnType<Engine['world']['createCollider']>

export function engineOf({ rapier, world }: Pick<RapierContext, 'rapier' | 'world'>): Engine {
  // `world` is a proxy that makes a new world when it is used after the old one was freed. Its collider set is not.
  const { colliders } = world
  return { rapier, world, isAlive: () => colliders.raw !== undefined }
}

export function removeCollider({ world, isAlive }: Engine, collider: Collider): void {
  if (isAlive()) world.removeCollider(collider, false)
}
