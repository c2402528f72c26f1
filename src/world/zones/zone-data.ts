import { boxDistance, pointBox } from '../../format/space.ts'
import { REPLAN_DISTANCE } from '../../streaming/zones/occupancy.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import type { ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import { asError, hasLasted } from '../../tasks/retry.ts'
import type { PluginHooks } from '../api/hooks.ts'
import type { ZoneDataLoader } from '../api/zone-data.ts'
import type { ZoneInfo } from '../api/zones.ts'
import type { WorldParts } from '../parts.ts'

const LOADS_AT_ONCE = 4
/** Data is released this many metres farther out than it is loaded, so that walking to and fro loads nothing. */
const RELEASE_MARGIN = 16

type Parts = Pick<WorldParts, 'travel' | 'zones' | 'host'>

interface WantedData<Data> {
  zone: ZoneInfo
  /** To the nearest observer. */
  distance: number
  abort: AbortController
  /** In a row. */
  failures: number
  state: { is: 'queued' | 'loading' | 'failed' } | { is: 'loaded'; data: Data }
}

/** Keeps one kind of data loaded for the zones within its radius. It looks again only when streaming has made a new plan. */
export class ZoneData<Data> implements PluginHooks {
  readonly #parts: Parts
  readonly #loader: ZoneDataLoader<Data>
  /** Distances are from the observers' anchors, which lag by up to `REPLAN_DISTANCE`. */
  readonly #reach: number
  readonly #wanted = new Map<string, WantedData<Data>>()
  /** The zones whose `load` has not ended, be it aborted. */
  readonly #running = new Set<string>()
  #bake: { graph: ZoneGraph; stopKeepingIndex(): void } | null = null
  #plansSeen = -1
  #mayStartLoad = false

  constructor(parts: Parts, loader: ZoneDataLoader<Data>) {
    const { radius, load } = loader
    if (!(Number.isFinite(radius) && radius >= 0) || typeof load !== 'function') {
      throw new Error(`addZoneData needs a \`load\` function, and a \`radius\` of 0 or more metres. It is ${radius}.`)
    }
    this.#parts = parts
    this.#loader = loader
    this.#reach = radius + REPLAN_DISTANCE
    parts.host.invalidate()
  }

  lateUpdate(): void {
    const { streamer } = this.#parts.travel.current
    if (!streamer) return
    if (streamer.graph !== this.#bake?.graph) this.#changeBake(streamer)
    if (streamer.plansMade !== this.#plansSeen) this.#chooseZones(streamer)
    // The ground under an observer comes first.
    if (this.#mayStartLoad && !streamer.isUrgent) this.#startLoads()
  }

  isSettled(): boolean {
    if (this.#parts.travel.current.graph !== this.#bake?.graph) return false
    for (const wanted of this.#wanted.values()) if (wanted.state.is !== 'loaded' && !hasLasted(wanted)) return false
    return true
  }

  dispose(): void {
    this.#bake?.stopKeepingIndex()
    for (const wanted of this.#wanted.values()) this.#drop(wanted)
  }

  #changeBake(streamer: Streamer): void {
    this.dispose()
    this.#bake = { graph: streamer.graph, stopKeepingIndex: streamer.keepIndexWithin(this.#reach + REPLAN_DISTANCE) }
    this.#plansSeen = -1
  }

  #chooseZones({ graph, observers, collidersOnlyObservers, destination, plansMade }: Streamer): void {
    this.#plansSeen = plansMade
    this.#mayStartLoad = true
    const all = [...observers, ...collidersOnlyObservers, ...(destination ? [destination] : [])]
    const places = all.map(({ anchor }) => pointBox(anchor))
    for (const wanted of this.#wanted.values()) wanted.distance = Infinity
    for (const entry of graph.zones.values()) {
      const distance = Math.min(...places.map((place) => boxDistance(place, entry.bounds)))
      const wanted = this.#wanted.get(entry.id)
      if (wanted) wanted.distance = distance
      else if (distance <= this.#reach) this.#queue(this.#parts.zones.describe(entry), distance)
    }
    for (const wanted of this.#wanted.values()) if (wanted.distance > this.#reach + RELEASE_MARGIN) this.#drop(wanted)
  }

  #queue(zone: ZoneInfo, distance: number): void {
    this.#wanted.set(zone.id, { zone, distance, abort: new AbortController(), failures: 0, state: { is: 'queued' } })
  }

  #startLoads(): void {
    this.#mayStartLoad = false
    const queued = [...this.#wanted.values()].filter(
      ({ zone, state }) => state.is === 'queued' && !this.#running.has(zone.id),
    )
    queued.sort((a, b) => a.distance - b.distance)
    for (const wanted of queued.slice(0, LOADS_AT_ONCE - this.#running.size)) void this.#load(wanted)
  }

  async #load(wanted: WantedData<Data>): Promise<void> {
    const { zone } = wanted
    const { signal } = wanted.abort
    // An earlier `load` of this frame may have removed the loader.
    if (signal.aborted) return
    wanted.state = { is: 'loading' }
    this.#running.add(zone.id)
    try {
      wanted.state = { is: 'loaded', data: await this.#loader.load(zone, signal) }
      if (signal.aborted) this.#release(wanted)
    } catch (error) {
      if (!signal.aborted) void this.#retry(wanted, asError(error))
    }
    this.#running.delete(zone.id)
    this.#wake()
  }

  async #retry(wanted: WantedData<Data>, error: Error): Promise<void> {
    wanted.state = { is: 'failed' }
    wanted.failures++
    await this.#parts.travel.current.backOffAfter(wanted.zone.id, error, wanted.failures)
    wanted.state = { is: 'queued' }
    this.#wake()
  }

  #wake(): void {
    this.#mayStartLoad = true
    this.#parts.host.invalidate()
  }

  #drop(wanted: WantedData<Data>): void {
    this.#wanted.delete(wanted.zone.id)
    wanted.abort.abort()
    this.#release(wanted)
  }

  #release({ state, zone }: WantedData<Data>): void {
    try {
      if (state.is === 'loaded') this.#loader.release?.(state.data, zone)
    } catch (error) {
      reportError(error)
    }
  }
}
