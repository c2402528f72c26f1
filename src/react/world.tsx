import { useFrame, useStore } from '@react-three/fiber'
import { useAfterPhysicsStep, useRapier } from '@react-three/rapier'
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef, useState } from 'react'
import { engineOf } from '../rapier/engine.ts'
import type { SaveOptions } from '../streaming/zone-values.ts'
import { createWorld } from '../three/create-world.ts'
import { createHandle } from '../three/page-handle.ts'
import { apiOf, type WorldApi, type ZoneId } from './api.ts'
import { latestWorld, type Mounted, WorldContext } from './context.ts'

export interface WorldProps {
  /** The default export of `virtual:seamwalk`, or the URL of a baked world. A change is a transition to that world. */
  source: string
  /** The zone to start in, in place of the world's own start. It is read when the world opens. */
  start?: ZoneId
  /** Keeps zone state over page reloads. It is read when the world opens. */
  save?: SaveOptions
  /** False attaches every zone at once: the picture to compare streaming with. */
  stream?: boolean
  /** False leaves zones' animations to the app. */
  autoplay?: boolean
  /** Puts the page handle on `window.seamwalk`. */
  expose?: boolean
  /** Starts `seamwalk/worker`, for a bundler that does not find it by itself. */
  createWorker?: () => Worker
  /** What `useWorld` returns, for code outside the canvas. */
  ref?: Ref<WorldApi | null>
  children?: ReactNode
}

/** Streams a baked world into the scene. It goes inside `<Physics>`. */
export function World({ stream = true, expose = false, ref, children, ...rest }: WorldProps): ReactNode {
  const root = useStore()
  const { rapier, world: physics } = useRapier()
  const [mounted, setMounted] = useState<Mounted | null>(null)
  const running = useRef<Mounted | null>(null)
  const latest = useRef(rest)
  latest.current = rest
  const opened = useRef(rest.source)

  useEffect(() => {
    const { gl: renderer, scene, invalidate } = root.getState()
    const { source, start, save, createWorker } = latest.current
    opened.current = source
    const engine = engineOf({ rapier, world: physics })
    const camera = (): ReturnType<typeof root.getState>['camera'] => root.getState().camera
    const autoplay = (): boolean => latest.current.autoplay ?? true
    const drawsOnDemand = (): boolean => root.getState().frameloop === 'demand'
    const world = createWorld({
      invalidate,
      drawsOnDemand,
      source,
      stream,
      start,
      save,
      createWorker,
      renderer,
      scene,
      engine,
      camera,
      autoplay,
    })
    running.current = { world, engine, api: apiOf(world) }
    setMounted(running.current)
    latestWorld.setState({ world })
    return () => {
      running.current = null
      setMounted(null)
      if (latestWorld.getState().world === world) latestWorld.setState({ world: null })
      world.dispose()
    }
  }, [root, rapier, physics, stream])

  useEffect(() => {
    if (opened.current === rest.source) return
    opened.current = rest.source
    // A failure is shown by the overlay, and the world that was open goes on.
    running.current?.world.travel(latest.current.start ?? null, { source: rest.source }).catch(() => {})
  }, [rest.source])

  useEffect(() => {
    if (!expose || !mounted) return
    const handle = createHandle(mounted.world)
    window.seamwalk = handle
    return () => {
      if (window.seamwalk === handle) window.seamwalk = undefined
    }
  }, [expose, mounted])

  useImperativeHandle<WorldApi | null, WorldApi | null>(ref, () => mounted?.api ?? null, [mounted])
  useAfterPhysicsStep(() => running.current?.world.afterPhysicsStep())
  // Before the app's own callbacks, so that they see this frame's player and zones.
  useFrame((_, seconds) => running.current?.world.frame(seconds), -1)

  return mounted && <WorldContext value={mounted}>{children}</WorldContext>
}
