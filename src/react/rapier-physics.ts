import { useFrame } from '@react-three/fiber'
import { type RapierContext, type RapierRigidBody, useRapier } from '@react-three/rapier'
import { type RefObject, useMemo, useRef } from 'react'
import type { Object3D } from 'three'
import { engineOf } from '../rapier/engine.ts'
import { physicsOf } from '../rapier/physics.ts'
import { type InterceptedSteps, interceptSteps } from '../rapier/steps.ts'
import type { OpenPhysics } from './open-world.tsx'

/** The library does not export its context, so the only way to ask for a `<Physics>` is a hook that throws without one. */
function useRapierIfAny(): Partial<RapierContext> {
  try {
    // biome-ignore lint/correctness/useHookAtTopLevel: it is called on every render
    return useRapier()
  } catch {
    return {}
  }
}

/** The object of a `<RigidBody>`. An instanced one has none of its own. */
function objectOf(states: RapierContext['rigidBodyStates'] | undefined, body: RapierRigidBody): Object3D | undefined {
  const state = states?.get(body.handle)
  return state?.meshType === 'mesh' ? state.object : undefined
}

/** `<Physics>` makes up for at most this many seconds in one frame. */
const LONGEST_PHYSICS_FRAME = 0.5

/** Tells of each frame before `<Physics>` steps through it. An app that has a hook on each step gets each by itself. */
function useStepFrames(steps: RefObject<InterceptedSteps | null>): void {
  const { isPaused, beforeStepCallbacks, afterStepCallbacks } = useRapierIfAny()
  useFrame((_, seconds) => {
    const needsEveryStep = isPaused || beforeStepCallbacks?.size || afterStepCallbacks?.size
    steps.current?.beginFrame(needsEveryStep ? 0 : Math.min(seconds, LONGEST_PHYSICS_FRAME))
  }, -1)
}

/** The way to a world's physics in the enclosing `<Physics>`, if there is one. */
export function useRapierPhysics(): OpenPhysics | undefined {
  const { rapier, world, rigidBodyStates } = useRapierIfAny()
  const steps = useRef<InterceptedSteps | null>(null)
  useStepFrames(steps)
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
