import type { MaterialUse } from '../../format/extras.ts'
import type { MaterialRecipe } from '../../render/backend.ts'
import type { StandIns } from '../../render/model/stand-ins.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { PluginHooks, PluginWork } from '../api/hooks.ts'
import type { Plugin, PluginContext } from '../api/world-api.ts'
import type { LoadedZone, WorldInfo } from '../api/zones.ts'

/** The hooks that return nothing. */
type Notice = Exclude<keyof PluginHooks, 'material' | 'standIns' | 'prepare' | 'release' | 'isSettled'>
type ArgumentsOf<Name extends Notice> = Parameters<Required<PluginHooks>[Name]>

function* waitFor(promise: Promise<unknown>): Task {
  let outcome: PromiseSettledResult<unknown> | undefined
  void Promise.allSettled([promise]).then(([settled]) => {
    outcome = settled
  })
  yield { until: () => outcome !== undefined }
  if (outcome?.status === 'rejected') throw outcome.reason
}

// A hook that is a one-line arrow returns whatever its expression gives. These two checks tell such a value from a real result.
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

/** Calls the hooks of a world's plugins. An error in `material` or `prepare` fails the load, and any other is reported. */
export class PluginRunner {
  /** Replaced and never changed, since a hook may add or remove a plugin. */
  #plugins: readonly Plugin[] = []
  readonly #attached = new Set<LoadedZone>()
  readonly #shown = new Set<LoadedZone>()
  readonly #context: () => PluginContext
  readonly #onError: (error: unknown) => void
  #world: WorldInfo | null = null
  #isDisposed = false

  constructor(context: () => PluginContext, onError: (error: unknown) => void) {
    this.#context = context
    this.#onError = onError
  }

  /** A plugin that comes late hears of the world and the zones that are there. Returns the removal. */
  readonly add = (plugin: Plugin): (() => void) => {
    // Under React, a child's effect can run once more on a world that has just been disposed of.
    if (this.#isDisposed) return () => {}
    const more = plugin.setup?.(this.#context())
    if (!this.#plugins.includes(plugin)) this.#plugins = [...this.#plugins, plugin]
    if (this.#world) this.#call(plugin, 'worldOpened', this.#world)
    for (const zone of this.#shown) this.#call(plugin, 'zoneShown', zone)
    for (const zone of this.#attached) this.#call(plugin, 'attach', zone)
    const removeMore = isPlainObject(more) ? this.add(more) : null
    return () => {
      removeMore?.()
      this.#remove(plugin)
    }
  }

  /** Calls a hook of each plugin, in order. */
  callEach<Name extends Notice>(name: Name, ...args: ArgumentsOf<Name>): void {
    const plugins = this.#plugins
    for (const plugin of plugins) {
      const isStillThere = plugins === this.#plugins || this.#plugins.includes(plugin)
      if (plugin[name] && isStillThere) this.#call(plugin, name, ...args)
    }
  }

  /** Call in each frame, with the world that streams. */
  setWorld(world: WorldInfo | null): void {
    if (!world || world === this.#world) return
    this.#world = world
    this.callEach('worldOpened', world)
  }

  /** The `material` hooks, in order. */
  materialHooks(use: MaterialUse): MaterialRecipe['hooks'] {
    return this.#plugins.map((plugin) => (material) => plugin.material?.(material, use) ?? undefined)
  }

  standIns(): StandIns {
    return new Map(this.#plugins.flatMap((plugin) => Object.entries(plugin.standIns ?? {})))
  }

  /** It takes many frames, so plugins may come and go meanwhile. */
  *prepare(zone: LoadedZone): Task {
    const called = new Set<Plugin>()
    const next = (): Plugin | undefined => this.#plugins.find((plugin) => !called.has(plugin))
    for (let plugin = next(); plugin; plugin = next()) {
      called.add(plugin)
      yield* runWork(plugin.prepare?.(zone))
    }
  }

  attach(zone: LoadedZone): void {
    this.#attached.add(zone)
    this.callEach('attach', zone)
  }

  detach(zone: LoadedZone): void {
    this.#attached.delete(zone)
    this.callEach('detach', zone)
  }

  setShown(zone: LoadedZone, isShown: boolean): void {
    if (isShown) this.#shown.add(zone)
    else this.#shown.delete(zone)
    this.callEach(isShown ? 'zoneShown' : 'zoneHidden', zone)
  }

  *release(zone: LoadedZone): Task {
    for (const plugin of this.#plugins) {
      try {
        const work = plugin.release?.(zone)
        // Nothing is waited for here, since a world that is disposed of finishes its releases at once.
        if (isWork(work) && !(work instanceof Promise)) for (const _ of work) yield
      } catch (error) {
        this.#onError(error)
      }
    }
  }

  areSettled(): boolean {
    return this.#plugins.every((plugin) => plugin.isSettled?.() ?? true)
  }

  dispose(): void {
    this.#isDisposed = true
    for (const plugin of this.#plugins.toReversed()) this.#remove(plugin)
  }

  #call<Name extends Notice>(plugin: Plugin, name: Name, ...args: ArgumentsOf<Name>): void {
    const hook = plugin[name]
    try {
      if (hook) Reflect.apply(hook, plugin, args)
    } catch (error) {
      this.#onError(error)
    }
  }

  #remove(plugin: Plugin): void {
    if (!this.#plugins.includes(plugin)) return
    this.#plugins = this.#plugins.filter((each) => each !== plugin)
    for (const zone of this.#attached) this.#call(plugin, 'detach', zone)
    for (const zone of this.#shown) this.#call(plugin, 'zoneHidden', zone)
    this.#call(plugin, 'dispose')
  }
}
