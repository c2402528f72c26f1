import type { DirectoryEntry, Exit, Start } from '../format/manifest.ts'
import { grow, pointBox, type Vec3 } from '../format/space.ts'
import { createObserver } from './occupancy.ts'
import { keyOf } from './plan.ts'
import { asError, hasLasted } from './retry.ts'
import type { Streamer } from './streamer.ts'

/** How a travel ended: `superseded` if a later one won, or the world was closed. */
export type TravelResult = 'arrived' | 'superseded'

/** A start from the bake, or a bare place, which has no zone or direction of its own; and the exit that led there. */
export type Destination = Partial<Start> & Pick<Start, 'position'> & { through?: Exit }

export interface TravelOptions {
  /** Puts the traveller there. It is called once the zones around the destination are solid. */
  arrive(destination: Destination): void
  /** The opening of a world: it has no place to fall back to, so it outlasts failures, and it does not await the view. */
  opening?: boolean
  /** Asked in each tick once the destination has loaded. The arrival waits until it says yes. */
  mayArrive?(): boolean
}

export interface Traveller {
  readonly underWay: boolean
  /** Rejects on an unknown id or a lasting failure, and the traveller then stays where it was. */
  travel(to: string | Vec3 | Destination, options: TravelOptions): Promise<TravelResult>
  /** Call after the streamer's tick. */
  tick(): void
  dispose(): void
}

/** Looks up an id, and tries again after each failure until `givesUp`. */
export type Locate = (id: string, givesUp: (failures: number) => boolean) => Promise<DirectoryEntry | undefined>

interface Journey extends TravelOptions {
  destination: Destination | null
  resolve(result: TravelResult): void
  reject(error: Error): void
}

export function createTraveller(streamer: Streamer, locate: Locate, isSolid: (zone: string) => boolean): Traveller {
  let journey: Journey | null = null

  function end(outcome: TravelResult | Error): void {
    const ended = journey
    journey = null
    streamer.destination = null
    if (outcome instanceof Error) ended?.reject(outcome)
    else ended?.resolve(outcome)
  }

  async function find(to: string | Vec3 | Destination, mine: Journey): Promise<Destination> {
    if (Array.isArray(to)) {
      if (to.length === 3 && to.every(Number.isFinite)) return { position: [...to] }
      throw new Error(`Cannot travel to [${to}]: a place is three finite numbers.`)
    }
    if (typeof to !== 'string') return to
    const address = await locate(to, (failures) => journey !== mine || (hasLasted({ failures }) && !mine.opening))
    if (!address) throw new Error(`This world has no zone "${to}".`)
    return address.start
  }

  return {
    get underWay() {
      return journey !== null
    },
    travel: (to, options) =>
      new Promise((resolve, reject) => {
        end('superseded')
        const mine: Journey = { ...options, destination: null, resolve, reject }
        journey = mine
        // What failed a while ago deserves new tries before it fails this travel.
        streamer.retry()
        find(to, mine).then(
          (destination) => {
            if (journey === mine) mine.destination = destination
          },
          (error: unknown) => {
            if (journey === mine) end(asError(error))
          },
        )
      }),
    tick() {
      if (!journey?.destination) return
      const { destination, opening, arrive, mayArrive } = journey
      if (!streamer.destination) {
        streamer.destination = createObserver(destination.position, destination.zone ? [destination.zone] : [])
        return
      }
      const { graph, assets } = streamer
      const { zones } = streamer.destination
      const isLost = (id: string): boolean => hasLasted(assets.get(keyOf('closeup', id)))
      // A zone next door that will not load keeps nobody out of this one.
      const needed = destination.zone && zones.includes(destination.zone) ? [destination.zone] : zones
      const lost = needed.find(isLost)
      const known = graph.covers(grow(pointBox(destination.position), 1))
      const failure = lost === undefined ? !known && graph.failure : assets.get(keyOf('closeup', lost))?.error
      if (failure) return opening ? undefined : end(failure)
      if (!known || zones.length === 0 || !zones.every((id) => isSolid(id) || isLost(id))) return
      if (!opening && !streamer.viewIsWhole()) return
      const mine = journey
      if (mayArrive?.() === false || journey !== mine) return
      // Ended first, since whoever hears of the arrival may start another travel.
      end('arrived')
      arrive({ ...destination, zone: destination.zone ?? zones[0] })
    },
    dispose: () => end('superseded'),
  }
}
