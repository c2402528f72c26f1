import { builtInPlugins, downloadNavigation } from '../features/built-in.ts'
import { ZERO } from '../format/space.ts'
import type { Plugin, PluginContext, World } from './api/world-api.ts'
import { FrameLoop } from './frame-loop.ts'
import { objects } from './objects/overrides.ts'
import type { WorldOptions } from './options.ts'
import { pageHandle } from './page-handle.ts'
import { createParts, type WorldParts } from './parts.ts'
import type { LatePhysics } from './physics/late-physics.ts'
import type { Physics } from './physics/physics.ts'
import { NavigationSlot } from './plugins/navigation-slot.ts'
import { createPluginContext } from './plugins/plugin-context.ts'
import { PluginRunner } from './plugins/plugin-runner.ts'
import { createWorldMethods } from './plugins/world-methods.ts'

/** Delays every arrival until the physics engine has loaded, and then hands the engine to the world. */
function awaitPhysics({ world, host, physics, reportFailure }: PluginContext, promised: Promise<Physics>): Plugin {
  const allowArrival = world.delayArrival()
  let isDisposed = false
  promised.then(
    (engine) => {
      if (isDisposed) return
      ;(physics as LatePhysics).setEngine(engine)
      allowArrival()
      host.invalidate()
    },
    (error: unknown) => {
      reportError(error)
      if (!isDisposed) reportFailure(error)
    },
  )
  return {
    dispose() {
      isDisposed = true
    },
  }
}

/** For layers that an option gives, where nobody is handed the promise. */
export function showLayers({ world, reportFailure }: PluginContext, layers: WorldOptions['layers']): void {
  if (!layers) return
  world.setLayers(layers).catch((error: unknown) => {
    reportError(error)
    reportFailure(error)
  })
}

/** A world, with what the React layer and the tests need of it. */
export interface AssembledWorld {
  world: World
  /** What its plugins are set up with. */
  context: PluginContext
  parts: WorldParts
  /** Makes the plugin behind `expose`. */
  createPageHandle(): Plugin
}

export function assembleWorld(options: WorldOptions): AssembledWorld {
  const plugins = new PluginRunner(() => context, reportError)
  const parts = createParts(options, plugins, new NavigationSlot(downloadNavigation, plugins.add))
  const { host, root, backend, physics, settings } = parts
  const frameLoop = new FrameLoop(parts)
  const objectsPlugin = objects(parts)
  let isDisposed = false
  host.scene.add(root)
  backend.forgetLostContexts(root)

  function dispose(): void {
    if (isDisposed) return
    isDisposed = true
    window.removeEventListener('online', world.retry)
    frameLoop.dispose()
    // Before the plugins go, so that they hear of each zone's release.
    parts.travel.dispose()
    plugins.dispose()
    // The app's bodies outlive this world, and the next one begins at zero.
    physics?.setOrigin(ZERO)
    backend.dispose()
    root.removeFromParent()
  }

  const { update, settled } = frameLoop
  const { overrideObject, overrides } = objectsPlugin
  const navigation = parts.navigation.get
  const world: World = { ...createWorldMethods(parts), overrideObject, overrides, navigation, update, settled, dispose }
  const createPageHandle = (): Plugin => pageHandle(world, parts, frameLoop)
  const context: PluginContext = createPluginContext(world, parts)
  window.addEventListener('online', world.retry)

  showLayers(context, options.layers)
  const { first, last } = builtInPlugins(settings)
  // Objects move, and then their colliders follow.
  const builtIn: Plugin[] = [...first, objectsPlugin, physics?.plugin ?? {}, ...last]
  if (options.physics instanceof Promise) builtIn.push(awaitPhysics(context, options.physics))
  if (options.expose) builtIn.push(createPageHandle())
  try {
    for (const plugin of [...builtIn, ...(options.plugins ?? [])]) plugins.add(plugin)
  } catch (error) {
    dispose()
    throw error
  }
  return { world, context, parts, createPageHandle }
}

/** Streams a baked world into a scene. With no observer, it streams around the camera. */
export const createWorld = (options: WorldOptions): World => assembleWorld(options).world
