import { useFrame, useStore } from '@react-three/fiber'
import { type ReactNode, type Ref, type RefObject, useEffect, useImperativeHandle, useRef, useState } from 'react'
import { save } from '../features/save/save.ts'
import type { SaveOptions } from '../features/save/save-format.ts'
import type { WorldApi } from '../world/api/index.ts'
import { type AssembledWorld, assembleWorld, showLayers } from '../world/create-world.ts'
import type { WorldOptions } from '../world/options.ts'
import { mountedWorlds, WorldContext } from './context.ts'
import { PointerEvents, type WorldEventHandlers } from './pointer-events.tsx'

/** `start`, `plugins`, `cacheMB` and `save` are read when the world opens. */
export interface WorldProps
  extends WorldEventHandlers,
    Pick<
      WorldOptions,
      'start' | 'layers' | 'plugins' | 'memoryMB' | 'stream' | 'autoplay' | 'expose' | 'createWorker' | 'cacheMB'
    > {
  /** The default export of `virtual:seamwalk`, or the URL of a baked world. A change is a transition to that world. */
  source: string
  /** Keeps zone state over page reloads. */
  save?: SaveOptions
  /** What `useWorld` returns, for code outside the canvas. */
  ref?: Ref<WorldApi | null>
  children?: ReactNode
}

/** Makes the physics of one world. Its `dispose` is called before that world's. */
export type OpenPhysics = () => { physics: NonNullable<WorldOptions['physics']>; dispose(): void }

interface OpenWorldProps extends WorldProps {
  openPhysics: OpenPhysics | undefined
}

/** react-three-fiber keeps a canvas's first frame callback for good, so this one can reach nothing but the ref. */
function useUpdates(running: RefObject<AssembledWorld | null>): void {
  // Before the app's own callbacks, so that they see this frame's player and zones.
  useFrame((_, seconds) => running.current?.world.update(seconds), -1)
}

/** What `<World>` and `<EarlyWorld>` share. */
export function OpenWorld(all: OpenWorldProps): ReactNode {
  const { stream = true, expose = false, openPhysics, ref, children, ...props } = all
  const root = useStore()
  const [mounted, setMounted] = useState<AssembledWorld | null>(null)
  /** Unlike the state, this is cleared at once when the world is disposed of. */
  const running = useRef<AssembledWorld | null>(null)
  /** The same, once its children are in. A frame before that would stream around the camera, and not the player. */
  const updated = useRef<AssembledWorld | null>(null)
  const latestProps = useRef(props)
  latestProps.current = props
  const openedSource = useRef(props.source)

  useEffect(() => {
    const { gl: renderer, scene, invalidate } = root.getState()
    const { source, start, memoryMB, autoplay, createWorker, plugins = [], save: saveOptions } = latestProps.current
    openedSource.current = source
    const opened = openPhysics?.()
    const made = assembleWorld({
      source,
      renderer,
      scene,
      camera: () => root.getState().camera,
      physics: opened?.physics,
      plugins: saveOptions ? [save(saveOptions), ...plugins] : plugins,
      start,
      memoryMB,
      stream,
      autoplay,
      invalidate,
      createWorker,
      cacheMB: latestProps.current.cacheMB,
    })
    running.current = made
    setMounted(made)
    mountedWorlds.setState((all) => [...all, made.context], true)
    return () => {
      running.current = null
      updated.current = null
      opened?.dispose()
      setMounted(null)
      mountedWorlds.setState((all) => all.filter((other) => other !== made.context), true)
      made.world.dispose()
    }
  }, [root, openPhysics, stream])

  useEffect(() => {
    if (openedSource.current === props.source) return
    openedSource.current = props.source
    // A failure is shown by the overlay, and the world that was open goes on.
    running.current?.world.open(props.source, latestProps.current.start).catch(() => {})
  }, [props.source])

  // After the effect that opens another world, so that it gets them too. That is before any frame of either.
  const layersKey = JSON.stringify(props.layers)
  // biome-ignore lint/correctness/useExhaustiveDependencies: a list is new in each render, so its text stands for it
  useEffect(() => {
    if (mounted) showLayers(mounted.context, latestProps.current.layers)
  }, [mounted, layersKey, props.source])

  const { memoryMB, autoplay } = props
  useEffect(() => mounted?.world.setOptions({ memoryMB }), [mounted, memoryMB])
  useEffect(() => mounted?.world.setOptions({ autoplay }), [mounted, autoplay])
  useEffect(() => (expose ? mounted?.world.addPlugin(mounted.createPageHandle()) : undefined), [expose, mounted])
  useImperativeHandle<WorldApi | null, WorldApi | null>(ref, () => mounted?.world ?? null, [mounted])
  useEffect(() => {
    updated.current = mounted
    root.getState().invalidate()
  }, [root, mounted])
  useUpdates(updated)

  return (
    mounted && (
      <WorldContext value={mounted.context}>
        <PointerEvents key={mounted.parts.root.id} world={mounted.world} root={mounted.parts.root} handlers={props} />
        {children}
      </WorldContext>
    )
  )
}
