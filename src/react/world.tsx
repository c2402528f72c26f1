import { useFrame, useStore } from '@react-three/fiber'
import { type RapierContext, type RapierRigidBody, useRapier } from '@react-three/rapier'
import { type ReactNode, type Ref, type RefObject, useEffect, useImperativeHandle, useRef, useState } from 'react'
import type { Object3D } from 'three'
import { save } from '../features/save/save.ts'
import type { SaveOptions } from '../features/save/save-format.ts'
import { engineOf } from '../rapier/engine.ts'
import { physicsOf } from '../rapier/physics.ts'
import { type InterceptedSteps, interceptSteps } from '../rapier/steps.ts'
import { assembleWorld, type WorldOptions } from '../three/create-world.ts'
import type { WorldApi } from '../three/world-api.ts'
import { mountedWorlds, WorldContext } from './context.ts'
import { PointerEvents, type WorldEventHandlers } from './pointer-events.tsx'

/** `start`, `plugins`, `memoryMB` and `save` are read when the world opens. */
export interface WorldProps
  extends WorldEventHandlers,
    Pick<WorldOptions, 'start' | 'plugins' | 'memoryMB' | 'stream' | 'autoplay' | 'expose' | 'createWorker'> {
  /** The default export of `virtual:seamwalk`, or the URL of a baked world. A change is a transition to that world. */
  source: string
  /** Keeps zone state over page reloads. */
  save?: SaveOptions
  /** What `useWorld` returns, for code outside the canvas. */
  ref?: Ref<WorldApi | null>
  children?: ReactNode
}

type AssembledWorld = ReturnType<typeof assembleWorld>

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

/** react-three-fiber keeps a canvas's first frame callback for good, so this one can reach nothing but the ref. */
function useUpdates(running: RefObject<AssembledWorld | null>): void {
  // Before the app's own callbacks, so that they see this frame's player and zones.
  useFrame((_, seconds) => running.current?.world.update(seconds), -1)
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

/** Streams a baked world into the scene. Inside `<Physics>`, its zones are solid. */
export function World({ stream = true, expose = false, ref, children, ...props }: WorldProps): ReactNode {
  const root = useStore()
  const { rapier, world: rapierWorld, rigidBodyStates } = useRapierIfAny()
  const [context, setContext] = useState<AssembledWorld | null>(null)
  /** Unlike the state, this is cleared at once when the world is disposed of. */
  const running = useRef<AssembledWorld | null>(null)
  const steps = useRef<InterceptedSteps | null>(null)
  const latestProps = useRef(props)
  latestProps.current = props
  const openedSource = useRef(props.source)

  useEffect(() => {
    const { gl: renderer, scene, invalidate } = root.getState()
    const { source, start, memoryMB, createWorker, plugins = [], save: saveOptions } = latestProps.current
    openedSource.current = source
    const engine =
      rapier &&
      rapierWorld &&
      engineOf({ rapier, world: rapierWorld, objectOf: (body) => objectOf(rigidBodyStates, body) })
    const made = assembleWorld({
      source,
      renderer,
      scene,
      camera: () => root.getState().camera,
      physics: engine && physicsOf(engine, true),
      plugins: saveOptions ? [save(saveOptions), ...plugins] : plugins,
      start,
      memoryMB,
      stream,
      get autoplay() {
        return latestProps.current.autoplay
      },
      invalidate,
      createWorker,
    })
    running.current = made
    steps.current = engine ? interceptSteps(engine) : null
    setContext(made)
    mountedWorlds.setState((all) => [...all, made], true)
    return () => {
      running.current = null
      steps.current?.dispose()
      steps.current = null
      setContext(null)
      mountedWorlds.setState((all) => all.filter((other) => other !== made), true)
      made.world.dispose()
    }
  }, [root, rapier, rapierWorld, rigidBodyStates, stream])

  useEffect(() => {
    if (openedSource.current === props.source) return
    openedSource.current = props.source
    // A failure is shown by the overlay, and the world that was open goes on.
    running.current?.world.open(props.source, latestProps.current.start).catch(() => {})
  }, [props.source])

  useEffect(() => (expose ? context?.world.addPlugin(context.createPageHandle()) : undefined), [expose, context])
  useImperativeHandle<WorldApi | null, WorldApi | null>(ref, () => context?.world ?? null, [context])
  useUpdates(running)
  useStepFrames(steps)

  return (
    context && (
      <WorldContext value={context}>
        <PointerEvents key={context.root.id} context={context} handlers={props} />
        {children}
      </WorldContext>
    )
  )
}
