import { useFrame } from '@react-three/fiber'
import type { RapierContext, RapierRigidBody } from '@react-three/rapier'
import { type RefObject, useContext, useMemo, useRef } from 'react'
import type { Object3D } from 'three'
import { engineOf } from '../rapier/engine.ts'
import { physicsOf } from '../rapier/physics.ts'
import { type InterceptedSteps, interceptSteps } from '../rapier/steps.ts'
import type { OpenPhysics } from './open-world.tsx'
import type { PhysicsContext } from './physics-context.ts'

/** The object of a `<RigidBody>`. An instanced one has none of its own. */
function objectOf(states: RapierContext['rigidBodyStates'] | undefined, body: RapierRigidBody): Object3D | undefined {
  const state = states?.get(body.handle)
  return state?.meshType === 'mesh' ? state.object : undefined
}

/** `<Physics>` makes up for at most this many seconds in one frame. */
const LONGEST_PHYSICS_FRAME = 0.5

/** Tells of each frame before `<Physics>` steps through it. An app that has a hook on each step gets each by itself. */
function useStepFrames(context: PhysicsContext, steps: RefObject<InterceptedSteps | null>): void {
  const { isPaused, beforeStepCallbacks, afterStepCallbacks } = useContext(context)
  useFrame((_, seconds) => {
    const needsEveryStep = isPaused || beforeStepCallbacks?.size || afterStepCallbacks?.size
    steps.current?.beginFrame(needsEveryStep ? 0 : Math.min(seconds, LONGEST_PHYSICS_FRAME))
  }, -1)
}

/** The way to a world's physics in the enclosing `<Physics>`, if there is one. */
export function useRapierPhysics(context: PhysicsContext): OpenPhysics | undefined {
  const { rapier, world, rigidBodyStates } = useContext(context)
  const steps = useRef<InterceptedSteps | null>(null)
  useStepFrames(context, steps)
  return useMemo(() => {
    if (!rapier || !world) return undefined
    return () => {
      const engine = engineOf({ rapier, world, objectOf: (body) => objectOf(rigidBodyStates, body) })
      const physics = physicsOf(engine, true)
      steps.current = interceptSteps(engine)
      function dispose(): void {
        steps.current?.dispose()
        steps.current = null
      }
      return { physics, dispose }
    }
  }, [rapier, world, rigidBodyStates])
}
