import { checkPlace, checkSpeed, Navigator, NO_NAVMESH } from '../../navigation/index.ts'
import type { Navigation, Plugin, PluginContext, Vec3, WorldInfo } from '../../world/api/index.ts'
import { Doors } from './doors.ts'
import { isAnyInput, PlayerTrip } from './player-trip.ts'
import { SavedAgents } from './saved-agents.ts'

/** While anyone is under way, doors are looked at this often. */
const SECONDS_BETWEEN_LOOKS = 0.25

/** Navigation in one world. */
class WorldNavigation implements Plugin {
  readonly #context: PluginContext
  readonly #navigator: Navigator
  readonly #saved: SavedAgents
  readonly #doors: Doors
  #opened: { info: WorldInfo; layers: readonly string[] } | null = null
  #trip: PlayerTrip | null = null
  #secondsToNextLook = 0
  /** The overrides at the last look, if that was in this frame. */
  #lookedAt: unknown = null

  constructor(context: PluginContext, navigator: Navigator, saved: SavedAgents) {
    this.#context = context
    this.#navigator = navigator
    this.#saved = saved
    this.#doors = new Doors(context.world)
    navigator.open(null)
    navigator.beforePlan = () => this.#lookAtDoors()
    window.addEventListener('pagehide', saved.flush)
    this.#followWorld()
  }

  readonly attach: Plugin['attach'] = (zone) => this.#doors.attach(zone)

  readonly detach: Plugin['detach'] = (zone) => {
    this.#navigator.updateSwitches()
    this.#doors.detach(zone)
  }

  goTo(...[to, options = {}]: Parameters<Navigation['goTo']>): ReturnType<Navigation['goTo']> {
    this.#trip?.cancel()
    const trip = new PlayerTrip(this.#context.world, this.#navigator, to, options)
    this.#trip = trip
    this.#context.host.invalidate()
    return trip.result.finally(() => {
      if (this.#trip === trip) this.#trip = null
    })
  }

  playerRoute(): Vec3[] {
    return this.#trip?.pointsLeft() ?? []
  }

  update(seconds: number): void {
    const { world, diagnostics, host } = this.#context
    const navigator = this.#navigator
    this.#followWorld()
    if (isAnyInput(world.input)) this.#trip?.cancel()
    this.#trip?.update()
    const isBusy = navigator.isBusy || this.#trip !== null
    this.#lookedAt = null
    this.#secondsToNextLook -= seconds
    if (isBusy && this.#secondsToNextLook <= 0) this.#lookAtDoors()
    // No tile is fetched before the first step, unless a route is asked for.
    navigator.update(
      seconds,
      world.store.getState().ready ? diagnostics.observers() : [],
      host.renderer.xr.isPresenting,
    )
    this.#saved.update(seconds)
    if (isBusy || navigator.isLoading) host.invalidate()
  }

  isSettled(): boolean {
    return !this.#navigator.isLoading
  }

  dispose(): void {
    window.removeEventListener('pagehide', this.#saved.flush)
    this.#saved.setState(null)
    this.#trip?.cancel()
    this.#navigator.close()
  }

  /** Many agents may set out in one frame, and one look serves them all. */
  #lookAtDoors(): void {
    const { world, host } = this.#context
    host.invalidate()
    if (this.#lookedAt === world.overrides()) return
    this.#lookedAt = world.overrides()
    this.#secondsToNextLook = SECONDS_BETWEEN_LOOKS
    this.#navigator.updateSwitches()
  }

  #followWorld(): void {
    const { world, readFile } = this.#context
    const info = world.info()
    const { layers } = world.store.getState()
    const last = this.#opened
    if (!info || (info === last?.info && layers === last.layers)) return
    this.#opened = { info, layers }
    this.#saved.setState(world.state)
    const isSameWorld = info.url === last?.info.url
    if (!isSameWorld) this.#doors.forget()
    const isSame = isSameWorld && info.navmesh === last.info.navmesh && info.isPartial === last.info.isPartial
    if (isSame && String(layers) === String(last.layers)) return
    const source = info.navmesh && { file: info.navmesh, read: readFile, layers, isInPlace: this.#doors.isInPlace }
    this.#navigator.open(source || (info.isPartial ? null : new Error(NO_NAVMESH)))
  }
}

/** Finds routes and moves agents, over the navmesh that was baked with the world. It needs no physics. */
export function navigation(): Plugin & Navigation {
  const navigator = new Navigator({ isSliced: true })
  const saved = new SavedAgents()
  let running: WorldNavigation | null = null

  const plugin: Plugin & Navigation = {
    findRoute: navigator.findRoute,
    nearestGround: navigator.nearestGround,
    nearestFreeGround: navigator.nearestFreeGround,
    polygons: () => navigator.polygons(),
    routes: () => ({ agents: navigator.agentRoutes(), player: running?.playerRoute() ?? [] }),
    addAgent(object, { saveAs, ...options } = {}) {
      const agent = navigator.addAgent(object, options)
      if (saveAs === undefined) return agent
      const { dispose } = agent
      agent.dispose = () => {
        saved.remove(agent)
        dispose()
      }
      saved.add(agent, object, saveAs)
      return agent
    },
    async goTo(to, options) {
      checkPlace(to, 'goTo')
      checkSpeed(options?.speed, 'goTo')
      if (!running) throw new Error('goTo needs a world. Add the navigation plugin to one first.')
      return running.goTo(to, options)
    },
    setup(context) {
      const own = new WorldNavigation(context, navigator, saved)
      running = own
      const removals = [context.world.addPlugin(own), context.setNavigation(plugin)]
      return {
        dispose() {
          for (const remove of removals) remove()
          if (running === own) running = null
        },
      }
    },
  }
  return plugin
}
