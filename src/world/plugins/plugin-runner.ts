import type { MaterialUse } from '../../format/extras.ts'
import type { MaterialRecipe } from '../../render/backend.ts'
import type { StandIns } from '../../render/model/stand-ins.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { DrawingPlugin, LoadedZone, Plugin, PluginContext, PluginWork } from '../api/hooks.ts'

/** Calls the hooks of a world's plugins. */
export interface PluginRunner {
  /** Returns the removal. */
  add(plugin: Plugin): () => void
  /** The `material` hooks, in order. */
  materialHooks(use: MaterialUse): MaterialRecipe['hooks']
  standIns(): StandIns
  /** It throws what a hook throws, which fails the load. In all other hooks, an error is reported and play goes on. */
  prepare(zone: LoadedZone): Task
  attach(zone: LoadedZone): void
  detach(zone: LoadedZone): void
  setDrawn(zone: LoadedZone, isDrawn: boolean): void
  release(zone: LoadedZone): Task
  update(seconds: number): void
  lateUpdate(seconds: number): void
  beforeRender(): void
  areSettled(): boolean
  dispose(): void
}

function* waitFor(promise: Promise<unknown>): Task {
  let outcome: PromiseSettledResult<unknown> | undefined
  void Promise.allSettled([promise]).then(([settled]) => {
    outcome = settled
  })
  yield { until: () => outcome !== undefined }
  if (outcome?.status === 'rejected') throw outcome.reason
}

// A hook that is a one-line arrow returns whatever its expression gives. These two tell that from what was meant.
const isWork = (result: unknown): result is PluginWork =>
  result instanceof Promise || (typeof result === 'object' && result !== null && Symbol.iterator in result)

const isPlainObject = (result: unknown): result is Plugin =>
  typeof result === 'object' && result !== null && Object.getPrototypeOf(result) === Object.prototype

function* runWork(work: unknown): Task {
  if (!isWork(work)) return
  for (const step of work instanceof Promise ? [work] : work) {
    if (step instanceof Promise) yield* waitFor(step)
    else yield
  }
}

export function createPluginRunner(context: () => PluginContext, onError: (error: unknown) => void): PluginRunner {
  const plugins = new Set<Plugin>()
  const attached = new Set<LoadedZone>()
  let isDisposed = false

  function callSafely(hook: () => void): void {
    try {
      hook()
    } catch (error) {
      onError(error)
    }
  }

  function callEach(hook: (plugin: Plugin) => void): void {
    // A hook may add a plugin, which then hears of the attached zones by itself, or remove one.
    for (const plugin of [...plugins]) if (plugins.has(plugin)) callSafely(() => hook(plugin))
  }

  /** As `callEach`, with no closures, since it runs in every frame. */
  function callInFrame(hook: 'update' | 'lateUpdate', seconds: number): void {
    for (const plugin of [...plugins]) {
      try {
        if (plugin[hook] && plugins.has(plugin)) plugin[hook](seconds)
      } catch (error) {
        onError(error)
      }
    }
  }

  function remove(plugin: Plugin): void {
    if (!plugins.delete(plugin)) return
    for (const zone of attached) callSafely(() => plugin.detach?.(zone))
    callSafely(() => plugin.dispose?.())
  }

  function add(plugin: Plugin): () => void {
    // Under React, a child's effect can run once more on a world that has just been disposed of.
    if (isDisposed) return () => {}
    const more = plugin.setup?.(context())
    plugins.add(plugin)
    for (const zone of attached) callSafely(() => plugin.attach?.(zone))
    const removeMore = isPlainObject(more) ? add(more) : null
    return () => {
      removeMore?.()
      remove(plugin)
    }
  }

  return {
    add,
    materialHooks: (use) => [...plugins].map((plugin) => (material) => plugin.material?.(material, use) ?? undefined),
    standIns: () => new Map([...plugins].flatMap((plugin) => Object.entries(plugin.standIns ?? {}))),
    *prepare(zone) {
      for (const plugin of plugins) yield* runWork(plugin.prepare?.(zone))
    },
    attach(zone) {
      attached.add(zone)
      callEach((plugin) => plugin.attach?.(zone))
    },
    detach(zone) {
      attached.delete(zone)
      callEach((plugin) => plugin.detach?.(zone))
    },
    setDrawn: (zone, isDrawn) => callEach((plugin) => (plugin as DrawingPlugin).drawn?.(zone, isDrawn)),
    *release(zone) {
      for (const plugin of [...plugins]) {
        try {
          const work = plugin.release?.(zone)
          // Nothing is waited for here, since a world that is disposed of finishes its releases at once.
          if (isWork(work) && !(work instanceof Promise)) for (const _ of work) yield
        } catch (error) {
          onError(error)
        }
      }
    },
    update: (seconds) => callInFrame('update', seconds),
    lateUpdate: (seconds) => callInFrame('lateUpdate', seconds),
    beforeRender: () => callEach((plugin) => plugin.beforeRender?.()),
    areSettled: () => [...plugins].every((plugin) => plugin.isSettled?.() ?? true),
    dispose() {
      isDisposed = true
      for (const plugin of [...plugins].reverse()) remove(plugin)
    },
  }
}
