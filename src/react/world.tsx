import type { ReactNode } from 'react'
import { OpenWorld, type WorldProps } from './open-world.tsx'
import { useRapierPhysics } from './rapier-physics.ts'

/** Streams a baked world into the scene. Inside `<Physics>`, its zones are solid. */
export function World(props: WorldProps): ReactNode {
  return <OpenWorld {...props} openPhysics={useRapierPhysics()} />
}
