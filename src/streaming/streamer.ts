import { areaOf, type DistantView, regionAt, zonesNear } from '../format/distant-view.ts'
import type { DirectoryEntry, Start, ZoneEntry } from '../format/manifest.ts'
import { type Box, boxDistance, grow, pointBox, type Vec3 } from '../format/space.ts'
import { createDistantViewTracker } from './distant-view-tracker.ts'
import type { Emitter } from './events.ts'
import { type AssetStatus, createLifeCycle, type Loader, type ZoneState } from './life-cycle.ts'
import { createOccupancy, type Observer, STRIDE, tookStride } from './occupancy.ts'
import { type AssetKind, type AssetRequest, keyOf, MB, plan } from './plan.ts'
import { hasLasted } from './retry.ts'
import { failureOf, type WorldEvents, type WorldStore } from './store.ts'
import type { ZoneGraph } from './zone-graph.ts'

/** Says who is where. In a page these are Rapier sensors. */
export interface Triggers {
  /** Makes these the only zones whose triggers exist. */
  keep(zones: readonly ZoneEntry[]): void
  zonesAt(position: Vec3): ZoneEntry[]
}

export interface StreamerOptions {
  graph: ZoneGraph
  load: Loader
  triggers: Triggers
  store: WorldStore
  events: Pick<Emitter<WorldEvents>, 'emit'>
  /** False attaches every zone: the reference picture. */
  stream: boolean
}

export interface Streamer {
  readonly graph: ZoneGraph
  readonly assets: ReadonlyMap<string, AssetStatus>
  /** An asset whose failure has lasted, if there is one. */
  readonly lost: AssetStatus | undefined
  /** The first one decides the view. */
  readonly observers: Set<Observer>
  /** Where a travel leads. It occupies zones as an observer does, and takes over the view. */
  destination: Observer | null
  /** Keeps an address's zones ready, until the returned cancel is called. */
  pin(address: DirectoryEntry): () => void
  /** Keeps ready all that a travel to `start` would wait for, until the returned cancel is called. */
  prefetch(start: Start): () => void
  /** Keeps ready all of the map that is wanted now, as far as memory allows, until the returned cancel is called. */
  retain(): () => void
  /** Lays a mode's scene over the map, in place of the last. */
  setModeScene(scene: Pick<AssetRequest, 'id' | 'asset'> | null): void
  /** Moves to a rebaked world, once the part of its index that is needed has come. */
  replace(graph: ZoneGraph): void
  stateOf(zone: string): ZoneState
  /** Whether all that is seen from the destination, or else the first observer, can be drawn. */
  viewIsWhole(): boolean
  /** The blockouts and the sky of that view. */
  viewAssets(): AssetStatus[]
  /** No load or delay is outstanding. Lasting failures do not count. */
  isSettled(): boolean
  /** Tries at once, and afresh, all that has failed. */
  retry(): void
  /** Warms again what waits ready, after the GPU has lost it. */
  rewarm(): void
  tick(now: number): void
  dispose(): void
}

/** Triggers exist within this distance of where an observer last took a stride. */
const TRIGGER_RANGE = STRIDE * 6
const EVERYWHERE: Box = grow(pointBox([0, 0, 0]), Infinity)

const isLoaded = (asset: AssetStatus | undefined): boolean => asset?.state === 'ready' || asset?.state === 'attached'
const isDone = (asset: AssetStatus): boolean => isLoaded(asset) || hasLasted(asset)

/** Ties the graph, occupancy, the policy and the life cycle together, and publishes the result. */
export function createStreamer({ graph: first, load, triggers, store, events, stream }: StreamerOptions): Streamer {
  const observers = new Set<Observer>()
  const pins = new Set<DirectoryEntry>()
  const prefetched = new Set<Start>()
  const retained = new Set<{ requests: AssetRequest[]; areas: Box[] }>()
  const distantView = createDistantViewTracker()
  const occupancy = createOccupancy((name, zone) => outbox.push(() => events.emit(name, { zone })))
  // Listeners run after the tick, when the store agrees with the event and they may call back in.
  const outbox: (() => void)[] = []
  let graph = first
  let successor: ZoneGraph | null = null
  let areas: Box[] = []
  let scene: Parameters<Streamer['setModeScene']>[0] = null
  let seen = { revision: -1, observers: [] as Observer[] }
  let planIsStale = true
  let storeIsStale = true
  let memory = 0

  const lifeCycle = createLifeCycle(load, ({ request, state, error, failures }, from) => {
    const zone = request.id
    if (state === 'failed' && error) {
      outbox.push(() =>
        events.emit(
          'error',
          failureOf(request.kind === 'sky' || request.kind === 'scene' ? null : zone, error, failures),
        ),
      )
    }
    storeIsStale ||= request.kind === 'closeup' || request.kind === 'scene'
    if (request.kind !== 'closeup') return
    outbox.push(() => events.emit('state', { zone, state, from }))
    if (state === 'attached') outbox.push(() => events.emit('attach', { zone }))
    // What is released is taken apart in later tasks, so its objects are still whole when this is heard.
    if ((from === 'ready' || from === 'attached') && (state === 'unloaded' || state === 'queued'))
      outbox.push(() => events.emit('free', { zone }))
  })
  const assetOf = (kind: AssetKind, id: string): AssetStatus | undefined => lifeCycle.assets.get(keyOf(kind, id))
  const everyone = (): Observer[] => (streamer.destination ? [streamer.destination, ...observers] : [...observers])
  const closeups = (): AssetStatus[] =>
    [...lifeCycle.assets.values()].filter(({ request }) => request.kind === 'closeup')

  function partsOf({ region, zones }: DistantView): (AssetStatus | undefined)[] {
    const parts = [...zones].filter((id) => graph.zones.get(id)?.blockout).map((id) => assetOf('blockout', id))
    return region?.sky ? [...parts, assetOf('sky', region.id)] : parts
  }
  const viewIsReady = (view: DistantView): boolean => partsOf(view).every((asset) => asset && isDone(asset))

  function keepIn<Each>(set: Set<Each>, each: Each): () => void {
    set.add(each)
    planIsStale = true
    return () => {
      planIsStale = set.delete(each) || planIsStale
    }
  }

  function sense(observer: Observer): void {
    const inside = triggers.zonesAt(observer.position).map((zone) => zone.id)
    if (inside.length > 0) observer.zones = inside
    if (inside.length > 0 || observer.zones.some((id) => graph.zones.has(id))) return
    // It has no last zones to keep, so it takes the nearest: a camera that begins outside the world still sees it.
    const at = pointBox(observer.position)
    if (!graph.covers(grow(at, graph.manifest.settings.horizon))) return
    const [nearest] = [...graph.zones.values()].sort(
      (a, b) => boxDistance(at, a.triggerBounds) - boxDistance(at, b.triggerBounds),
    )
    if (nearest) observer.zones = [nearest.id]
  }

  function areasOfInterest(all: Observer[]): Box[] {
    if (!stream) return [EVERYWHERE]
    const { horizon } = graph.manifest.settings
    const around = all.map(({ position, zones }) => {
      const at = pointBox(position)
      const toWorld =
        zones.length > 0 ? 0 : Math.min(...graph.manifest.pages.map(({ bounds }) => boxDistance(at, bounds)))
      return grow(at, Math.max(horizon, TRIGGER_RANGE, toWorld + 1))
    })
    const occupied = [...occupancy.occupied].flatMap((id) => graph.zones.get(id)?.triggerBounds ?? [])
    const ahead = [...prefetched].map(({ position }) => grow(pointBox(position), horizon))
    const kept = [...retained].flatMap((each) => each.areas)
    return [...kept, ...around, ...ahead, ...occupied, ...[...pins].map((pin) => pin.bounds), ...distantView.areas]
  }

  function replan(all: Observer[]): void {
    const { settings } = graph.manifest
    const others = stream ? [...observers].slice(1) : []
    const views = others.map(({ position }) => ({
      region: null,
      zones: zonesNear(pointBox(position), settings.horizon, graph.zones.values()),
    }))
    const landings = [...prefetched].map(({ zone, position }) => {
      const [at, region] = [pointBox(position), regionAt(position, graph.regions, null)]
      const around = [...graph.zones.values()]
        .filter(({ triggerBounds }) => boxDistance(at, triggerBounds) === 0)
        .map(({ id }) => id)
      const zones = zonesNear(region ? areaOf(region) : at, settings.horizon, graph.zones.values())
      return { zones: [zone, ...around], view: { region, zones } }
    })
    const result = plan({
      zones: graph.zones,
      settings,
      observers: all,
      occupied: stream ? occupancy.occupied : new Set(graph.zones.keys()),
      pinned: new Set([...pins, ...landings].flatMap((pin) => pin.zones)),
      prefetched: stream ? landings.map(({ view }) => view) : [],
      scene,
      retained: [...retained].flatMap(({ requests }) => requests),
      resident: new Set(closeups().map(({ request }) => request.id)),
      shown: distantView.shown && all.length > 0 ? [distantView.shown, ...views] : [],
      next: all.length > 0 ? distantView.next : null,
    })
    lifeCycle.apply(result.requests)
    const budget = settings.memoryMB * MB
    if (stream && result.memory > budget && memory <= budget) {
      outbox.push(() => events.emit('overBudget', { neededMB: result.memory / MB, memoryMB: settings.memoryMB }))
    }
    storeIsStale ||= memory !== result.memory
    memory = result.memory
    planIsStale = false
  }

  function publish(): void {
    const occupied = [...occupancy.entered].sort()
    const before = store.getState().occupied
    const same = occupied.length === before.length && occupied.every((id, i) => id === before[i])
    if (same && !storeIsStale) return
    storeIsStale = false
    const zones = new Map(closeups().map(({ request, state }) => [request.id, state]))
    const laid = scene && assetOf('scene', scene.id)?.state === 'attached' ? scene.id : null
    store.setState({ occupied: same ? before : occupied, zones, scene: laid, memoryMB: memory / MB })
  }

  const streamer: Streamer = {
    get graph() {
      return graph
    },
    assets: lifeCycle.assets,
    get lost() {
      return lifeCycle.lost
    },
    observers,
    destination: null,
    pin: (address) => keepIn(pins, { ...address }),
    prefetch: (start) => keepIn(prefetched, { ...start }),
    retain() {
      const requests = [...lifeCycle.assets.values()]
        .map(({ request }) => request)
        .filter(({ kind }) => kind !== 'scene')
      return keepIn(retained, { requests, areas })
    },
    setModeScene(next) {
      planIsStale ||= next?.id !== scene?.id || next?.asset.file !== scene?.asset.file
      scene = next
    },
    replace(next) {
      successor?.dispose()
      successor = next
    },
    stateOf: (zone) => assetOf('closeup', zone)?.state ?? 'unloaded',
    viewIsWhole() {
      const view = distantView.next ?? distantView.shown
      return !planIsStale && !graph.busy && seen.revision === graph.revision && (!view || viewIsReady(view))
    },
    viewAssets() {
      const view = distantView.next ?? distantView.shown
      return view ? partsOf(view).filter((asset) => asset !== undefined) : []
    },
    isSettled: () =>
      streamer.viewIsWhole() &&
      (!successor || successor.failure !== null) &&
      !distantView.next &&
      occupancy.occupied.size === occupancy.entered.size &&
      [...lifeCycle.assets.values()].every(isDone),
    retry() {
      for (const each of [graph, successor, lifeCycle]) each?.retry()
    },
    rewarm: lifeCycle.rewarm,
    tick(now) {
      graph.tick(now)
      successor?.keep(areas)
      successor?.tick(now)
      if (successor && !successor.busy && !successor.failure) {
        graph.dispose()
        retained.clear()
        ;[graph, successor, seen] = [successor, null, { revision: -1, observers: [] }]
      }
      const all = everyone()
      const strode = all.filter(tookStride).length > 0
      const regrouped = all.length !== seen.observers.length || all.some((each, i) => each !== seen.observers[i])
      if (strode || regrouped || seen.revision !== graph.revision) {
        seen = { revision: graph.revision, observers: all }
        const spots = all.map(({ position }) => pointBox(position))
        triggers.keep(
          [...graph.zones.values()].filter(({ triggerBounds }) =>
            spots.some((at) => boxDistance(at, triggerBounds) <= TRIGGER_RANGE),
          ),
        )
        if (stream && all.length > 0) distantView.aim(graph, all[0].position)
        planIsStale = true
      }
      all.forEach(sense)
      const inside = new Set(all.flatMap((observer) => observer.zones.filter((id) => graph.zones.has(id))))
      if (occupancy.update(inside, now, graph.manifest.settings.exitDelay)) planIsStale = true
      if (!streamer.destination && distantView.swap(now, viewIsReady)) planIsStale = true
      if (planIsStale) {
        areas = areasOfInterest(all)
        graph.keep(areas)
        replan(all)
      }
      lifeCycle.tick(now)
      publish()
      for (const send of outbox.splice(0)) send()
    },
    dispose() {
      occupancy.update(new Set(), Infinity, 0)
      lifeCycle.dispose()
      graph.dispose()
      successor?.dispose()
      triggers.keep([])
      for (const send of outbox.splice(0)) send()
    },
  }
  return streamer
}
