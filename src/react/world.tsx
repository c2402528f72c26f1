import type { ReactNode } from 'react'
import { OpenWorld, type WorldProps } from './open-world.tsx'
import { FindPhysics, type PhysicsContext } from './physics-context.ts'
import { useRapierPhysics } from './rapier-physics.ts'

function WorldInPhysics({ physicsContext, ...props }: WorldProps & { physicsContext: PhysicsContext }): ReactNode {
  return <OpenWorld {...props} openPhysics={useRapierPhysics(physicsContext)} />
}

/** Streams a baked world into the scene. Inside `<Physics>`, its zones are solid. */
export function World(props: WorldProps): ReactNode {
  return <FindPhysics>{(context) => <WorldInPhysics {...props} physicsContext={context} />}</FindPhysics>
}
