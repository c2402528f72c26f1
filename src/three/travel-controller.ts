import type { Vec3 } from '../format/space.ts'
import type { Emitter } from '../streaming/events.ts'
import { asError } from '../streaming/retry.ts'
import { createScreenFade, type ScreenFade } from '../streaming/screen-fade.ts'
import type { Transition, WorldEvents, WorldStore } from '../streaming/store.ts'
import type { Destination, TravelResult } from '../streaming/travel.ts'
import type { LoadedWorld } from './loaded-world.ts'
import type { Bodies } from './observers.ts'
import { manifestUrlOf } from './open-index.ts'

/** A zone, a place, a start from the bake, or with null the world's own start. */
export type Goal = string | Vec3 | Destination | null

export interface JourneyOptions {
  /** Another baked world to go to. */
  source?: string
  /** A rescue or a respawn: no transition is shown. */
  quiet?: boolean
}

/** Travels and changes of world, from the request to the lifting of the cover. Of two, the later wins. */
export interface TravelController {
  /** The session that the app sees. */
  readonly current: LoadedWorld
  /** The session that runs: the next one while it loads behind the cover, and otherwise the current one. */
  readonly active: LoadedWorld
  readonly screenFade: ScreenFade
  readonly underWay: boolean
  readonly transition: Transition | null
  /** Some content of the app's has not said that it is ready. */
  readonly awaitsApp: boolean
  travel(to: Goal, options?: JourneyOptions): Promise<TravelResult>
  /** Keeps arrivals waiting until the returned cancel is called. */
  hold(): () => void
  tick(seconds: number): void
  dispose(): void
}

export interface JourneysOptions {
  source: string
  open(source: string): LoadedWorld
  bodies: Bodies
  store: WorldStore
  events: Emitter<WorldEvents>
}

interface Journey {
  /** The next world. The current one stays whole until this has loaded, so that a failure has somewhere to return to. */
  incoming: LoadedWorld | null
  /** Starts the travel once its session can take it. */
  depart: (() => void) | null
  loaded: boolean
  end(outcome: TravelResult | Error): void
}

/** Seconds for which the message of a failed travel stays. */
const MESSAGE_SECONDS = 8

export function createTravelController({ source, open, bodies, store, events }: JourneysOptions): TravelController {
  const screenFade = createScreenFade()
  const holds = new Set<object>()
  let current = open(source)
  let active = current
  let journey: Journey | null = null
  let messageFor = 0
  let closed = false
  current.publish(store, events)

  function activate(session: LoadedWorld): void {
    if (session === active) return
    current.content.suspend(session !== current)
    active = session
  }

  function commit(mine: Journey): void {
    const [old, next] = [current, mine.incoming as LoadedWorld]
    current = active = next
    mine.incoming = null
    store.setState({ ready: false })
    old.dispose()
    next.publish(store, events)
  }

  /** Asked once the destination has loaded. */
  function mayArrive(mine: Journey): boolean {
    if (mine.incoming) commit(mine)
    // One frame passes first, in which React mounts what lives in the new zones, and that may ask to be waited for.
    const waited = mine.loaded
    mine.loaded = true
    return waited && holds.size === 0 && screenFade.state !== 'closing'
  }

  function arrive(where: Destination): void {
    bodies.place(where)
    const position = bodies.lead.position() ?? where.position
    events.emit('spawn', { zone: where.zone ?? null, position, path: where.through?.path ?? null })
  }

  function depart(mine: Journey, to: Goal): void {
    const { core, failure } = mine.incoming ?? current
    const lost = mine.incoming && failure()
    if (lost) mine.end(lost)
    if (!core || (mine.incoming && active !== mine.incoming)) return
    mine.depart = null
    // A camera or an observer that changes worlds stays where it is, as it does when the first one opens.
    const stays = mine.incoming && !bodies.lead.player ? bodies.lead.position() : null
    const goal = to ?? stays ?? core.streamer.graph.manifest.start
    if (!goal) {
      if (mine.incoming) commit(mine)
      mine.end('superseded')
      return
    }
    core.traveller
      .travel(goal, {
        opening: !mine.incoming && !store.getState().ready,
        mayArrive: () => mayArrive(mine),
        arrive(where) {
          mine.end('arrived')
          arrive(where)
        },
      })
      .catch((error: unknown) => mine.end(asError(error)))
  }

  const travel: TravelController['travel'] = (to, { source: next, quiet = false } = {}) =>
    new Promise((resolve, reject) => {
      if (closed) return resolve('superseded')
      const changes = next !== undefined && manifestUrlOf(next).href !== current.url.href
      journey?.end('superseded')
      const mine: Journey = {
        incoming: changes ? open(next) : null,
        depart: () => depart(mine, to),
        loaded: quiet,
        end(outcome) {
          if (journey !== mine) return
          journey = null
          current.core?.traveller.dispose()
          mine.incoming?.dispose()
          activate(current)
          if (!(outcome instanceof Error)) return resolve(outcome)
          if (!quiet) store.setState({ travelError: outcome })
          messageFor = MESSAGE_SECONDS
          // A player that is nowhere yet must still be started.
          if (!store.getState().ready && to !== null && bodies.lead.player)
            travel(null, { quiet: true }).catch(() => {})
          reject(outcome)
        },
      }
      journey = mine
      if (quiet) return
      screenFade.close()
      store.setState({ travelError: null, progress: 0 })
      const named = to === null || typeof to === 'string' || Array.isArray(to) ? to : (to.zone ?? to.position)
      events.emit('travel', changes ? { to: named, source: next } : { to: named })
    })

  return {
    get current() {
      return current
    },
    get active() {
      return active
    },
    screenFade,
    get underWay() {
      return journey !== null
    },
    get transition() {
      if (screenFade.state === 'closed') return journey?.loaded === false ? 'loading' : 'waiting'
      return ({ open: null, closing: 'covering', opening: 'revealing' } as const)[screenFade.state]
    },
    get awaitsApp() {
      return holds.size > 0
    },
    travel,
    hold() {
      const hold = {}
      holds.add(hold)
      return () => void holds.delete(hold)
    },
    tick(seconds) {
      if (!journey && store.getState().ready) screenFade.open()
      screenFade.tick(seconds)
      if (journey?.incoming && screenFade.state === 'closed') activate(journey.incoming)
      journey?.depart?.()
      active.core?.traveller.tick()
      messageFor -= seconds
      if (messageFor <= 0 && store.getState().travelError) store.setState({ travelError: null })
    },
    dispose() {
      closed = true
      journey?.end('superseded')
      current.dispose()
    },
  }
}
