import type { DistantView } from '../../format/distant-view.ts'
import type { DirectoryEntry, Start, StreamSettings, ZoneEntry } from '../../format/manifest.ts'
import type { Box, Vec3 } from '../../format/space.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { Emitter } from '../state/events.ts'
import type { WorldEvents, WorldState } from '../state/store.ts'
import { createCameraTracker } from '../view/camera-tracker.ts'
import { createDistantViewTracker } from '../view/distant-view-tracker.ts'
import type { Viewpoint } from '../view/viewpoint.ts'
import {
  areasOfInterest,
  type Interest,
  type Reservations,
  situationOf,
  surroundingsOf,
  viewpointsOf,
  zonesOf,
  zonesToWatch,
} from './interest.ts'
import { type AssetStatus, createLifeCycle, type Loader, type ZoneState } from './life-cycle.ts'
import { createOccupancy, hasMovedFar, type Observer, type Occupancy, updateHeading } from './occupancy.ts'
import { type AssetKind, keyOf, MB, type Plan, plan } from './plan.ts'
import { updateMotion } from './velocity.ts'
import { eventsOfChange, type NamedEvent } from './zone-events.ts'
import { entriesOf, type ZoneGraph } from './zone-graph.ts'

/** Says which triggers a body is in: by Rapier's sensors, or by a plain test of their volumes. */
export interface Triggers {
  /** Makes these the only zones whose triggers exist. */
  keep(zones: readonly ZoneEntry[]): void
  zonesAt(position: Vec3): ZoneEntry[]
}

/** The part of a world's state that streaming decides. */
export type StreamState = Pick<WorldState, 'occupied' | 'zones' | 'scene'>

export interface StreamerOptions {
  graph: ZoneGraph
  load: Loader
  triggers: Triggers
  /** False attaches every zone: the reference picture. */
  stream: boolean
  /** The budget for a world with these settings. */
  memoryMB(settings: StreamSettings): number
  onState(state: StreamState): void
  events: Pick<Emitter<WorldEvents>, 'emit'>
}

/** Keeps in memory what the observers need. It decides nothing itself: `interest.ts` and `plan.ts` hold the policy. */
export interface Streamer {
  readonly graph: ZoneGraph
  readonly assets: ReadonlyMap<string, AssetStatus>
  /** An asset whose failure has lasted, if there is one. */
  readonly lost: AssetStatus | undefined
  /** The primary observer first. */
  observers: readonly Observer[]
  /** Those that want nothing but colliders. They cause no event, and nothing is drawn for them. */
  collidersOnlyObservers: readonly Observer[]
  /** Where a travel leads. It occupies zones as an observer does, and takes over the distant view. */
  destination: Observer | null
  camera: Viewpoint | null
  /** From where the world is seen, or soon will be. */
  viewpoints(): Viewpoint[]
  /** GPU bytes of all that is wanted, at its coarsest. */
  readonly memory: number
  readonly memoryMB: number
  /** Only a new plan changes which assets there are, and which zones may be detailed. */
  readonly plansMade: number
  /** An occupied zone is being downloaded, or the first ground is being warmed, and detail must wait. */
  readonly isUrgent: boolean
  /** Keeps an entry's zones ready, until the returned cancel is called. */
  pin(entry: DirectoryEntry): () => void
  /** Keeps ready all that a travel to `start` would wait for, until the returned cancel is called. */
  prefetch(start: Start): () => void
  /** Keeps ready all of the map that is wanted now, as far as memory allows, until the returned cancel is called. */
  retain(): () => void
  /** Keeps the index in memory so far around every observer, until the returned cancel is called. */
  keepIndexWithin(metres: number): () => void
  /** Attaches a mode's scene wherever the observers are, in place of the last. */
  setModeScene(modeScene: Reservations['modeScene']): void
  /** Moves to a rebaked world, once the part of its index that is needed has come. */
  replaceGraph(graph: ZoneGraph): void
  closeupOf(zone: string): AssetStatus | undefined
  blockoutOf(zone: string): AssetStatus | undefined
  /** Whether a zone that is not attached may be drawn with its own materials. */
  mayBeDetailed(zone: string): boolean
  stateOf(zone: string): ZoneState
  /** Whether the distant view from the destination, or else from the primary observer, can be drawn. */
  isDistantViewReady(): boolean
  /** The blockouts, groups, backdrops and sky of that distant view. */
  distantViewAssets(): AssetStatus[]
  /** No load or delay is outstanding. Lasting failures do not count. */
  isSettled(): boolean
  /** Tries at once, and afresh, all that has failed. */
  retry(): void
  /** Warms again what waits ready, after the GPU has lost it. */
  rewarm(): void
  tick(now: number): void
  dispose(): void
}

const isFinished = (asset: AssetStatus | undefined): boolean =>
  asset?.state === 'ready' || asset?.state === 'attached' || hasLasted(asset)

const isSameList = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i])

const occupantsOf = ({ destination, observers }: Streamer): Observer[] =>
  destination ? [destination, ...observers] : [...observers]

export function createStreamer({
  graph,
  load,
  triggers,
  stream,
  memoryMB,
  onState,
  events,
}: StreamerOptions): Streamer {
  const camera = createCameraTracker()
  const reservations: Reservations = {
    pinned: new Set(),
    prefetched: new Set(),
    retained: new Set(),
    indexRanges: new Set(),
    modeScene: null,
  }
  const distantView = createDistantViewTracker()
  // Events are sent after the tick, when the state agrees with them and their listeners may call back in.
  const outbox: NamedEvent[] = []
  const occupancy = createOccupancy((name, zone) => outbox.push([name, { zone }]))
  const collidersOnlyOccupancy = createOccupancy(() => {})
  /** A backdrop sends no event, and yet apps look for its objects whenever the state is published. */
  let hasBackdropChanged = false
  /** All assets were finished when that was last asked, and none has changed since. */
  let wereFinished = false
  const lifeCycle = createLifeCycle(load, (asset, from) => {
    wereFinished = false
    outbox.push(...eventsOfChange(asset, from))
    if (asset.request.kind === 'backdrop') hasBackdropChanged = true
  })
  let nextGraph: ZoneGraph | null = null
  /** What the triggers were last worked out for. */
  let surveyed: { graph: ZoneGraph; revision: number; occupants: Observer[] } | null = null
  /** The outcome of the last plan. */
  let planned: { areas: Box[]; budget: number } & Pick<Plan, 'memory' | 'detailed'> = {
    areas: [],
    budget: 0,
    memory: 0,
    detailed: new Set(),
  }
  let isPlanStale = true
  let plansMade = 0
  let published: StreamState = { occupied: [], zones: new Map(), scene: null }

  const assetOf = (kind: AssetKind, id: string): AssetStatus | undefined => lifeCycle.assets.get(keyOf(kind, id))
  const isSurveyed = (): boolean => surveyed?.graph === graph && surveyed.revision === graph.revision
  const isPlanCurrent = (): boolean => !isPlanStale && !graph.busy && isSurveyed()

  function closeupStates(): Map<string, ZoneState> {
    const closeups = [...lifeCycle.assets.values()].filter(({ request }) => request.kind === 'closeup')
    return new Map(closeups.map(({ request, state }) => [request.id, state]))
  }

  function resident(kind: AssetKind): Set<string> {
    return new Set([...lifeCycle.assets.values()].flatMap(({ request }) => (request.kind === kind ? request.id : [])))
  }

  function assetsOf(view: DistantView | null): (AssetStatus | undefined)[] {
    const withBlockout = entriesOf(graph.zones, view?.zones ?? []).filter(({ blockout }) => blockout)
    const blockouts = withBlockout.map(({ id }) => assetOf('blockout', id))
    const groups = (view?.groups ?? []).map(({ id }) => assetOf('group', id))
    const backdrops = (graph.manifest.backdrops ?? []).flatMap(({ id }) => assetOf('backdrop', id) ?? [])
    return [...blockouts, ...groups, ...backdrops, ...(view?.region?.sky ? [assetOf('sky', view.region.id)] : [])]
  }

  function areAssetsFinished(): boolean {
    wereFinished ||= [...assetsOf(distantView.shown), ...lifeCycle.assets.values()].every(isFinished)
    return wereFinished
  }

  function reserve<Item>(set: Set<Item>, item: Item): () => void {
    set.add(item)
    isPlanStale = true
    return () => {
      if (set.delete(item)) isPlanStale = true
    }
  }

  function tickGraphs(now: number): void {
    graph.tick(now)
    nextGraph?.keep(planned.areas)
    nextGraph?.tick(now)
    if (!nextGraph || nextGraph.busy || nextGraph.failure) return
    graph.dispose()
    graph = nextGraph
    nextGraph = null
    reservations.retained.clear()
  }

  /** Works out the triggers again, if the index has changed, or who is there, or where they are. */
  function survey(occupants: Observer[], now: number): void {
    for (const { motion, position } of occupants) if (updateMotion(motion, position, now)) isPlanStale = true
    if (camera.update(streamer.camera, now)) isPlanStale = true
    const moved = occupants.filter(hasMovedFar)
    moved.forEach(updateHeading)
    if (moved.length === 0 && isSurveyed() && isSameList(occupants, surveyed?.occupants ?? [])) return
    surveyed = { graph, revision: graph.revision, occupants }
    triggers.keep(zonesToWatch(graph, occupants))
    isPlanStale = true
  }

  function updateOccupancy(whose: Occupancy, occupants: readonly Observer[], now: number): void {
    let hasCrossed = false
    for (const occupant of occupants) {
      const before = occupant.zones
      occupant.zones = zonesOf(graph, occupant, triggers.zonesAt)
      if (occupant.zones !== before) hasCrossed = true
    }
    // A survey leaves the plan stale whenever the occupants or the index have changed.
    const isDelayed = whose.occupied.size > whose.entered.size
    if (!hasCrossed && !isPlanStale && !isDelayed) return
    const inside = new Set(occupants.flatMap(({ zones }) => zones.filter((id) => graph.zones.has(id))))
    const hasChanged = whose.update(inside, now, graph.manifest.settings.exitDelay)
    if (hasChanged) isPlanStale = true
  }

  function replan(occupants: Observer[]): void {
    const { observers } = streamer
    const { occupied } = occupancy
    const budget = streamer.memoryMB
    const interest: Interest = {
      occupants,
      observers,
      occupied,
      collidersOnly: { observers: streamer.collidersOnlyObservers, occupied: collidersOnlyOccupancy.occupied },
      resident,
      camera,
      reservations,
      distantView,
      stream,
      memoryMB: budget,
    }
    if (stream && occupants.length > 0) {
      distantView.aim(graph, occupants[0].position, viewpointsOf(interest), surroundingsOf(graph, occupied))
    }
    const areas = areasOfInterest(graph, interest)
    graph.keep(areas)
    const { requests, memory, detailed } = plan(situationOf(graph, interest))
    // Cleared first: a plugin that hears of an attachment may pin a zone, which makes the plan stale again.
    isPlanStale = false
    wereFinished = false
    plansMade++
    lifeCycle.apply(requests)
    const hasGoneOverBudget = memory > budget * MB && planned.memory <= planned.budget * MB
    if (stream && hasGoneOverBudget) outbox.push(['overBudget', { neededMB: memory / MB, memoryMB: budget }])
    planned = { areas, budget, memory, detailed }
  }

  function publish(): void {
    const { modeScene } = reservations
    const scene = modeScene && assetOf('modeScene', modeScene.id)?.state === 'attached' ? modeScene.id : null
    if (outbox.length === 0 && scene === published.scene && !hasBackdropChanged) return
    hasBackdropChanged = false
    const entered = [...occupancy.entered].sort()
    const occupied = isSameList(entered, published.occupied) ? published.occupied : entered
    published = { occupied, zones: closeupStates(), scene }
    onState(published)
  }

  function sendEvents(): void {
    for (const [name, event] of outbox.splice(0)) events.emit(name, event)
  }

  const streamer: Streamer = {
    get graph() {
      return graph
    },
    assets: lifeCycle.assets,
    get lost() {
      return lifeCycle.lost
    },
    observers: [],
    collidersOnlyObservers: [],
    destination: null,
    camera: null,
    viewpoints: () =>
      viewpointsOf({ occupants: occupantsOf(streamer), observers: streamer.observers, camera, reservations }),
    get memory() {
      return planned.memory
    },
    get memoryMB() {
      return memoryMB(graph.manifest.settings)
    },
    get plansMade() {
      return plansMade
    },
    get isUrgent() {
      return lifeCycle.isUrgent
    },
    // Copied, so that two reservations of the same thing are cancelled one by one.
    pin: (entry) => reserve(reservations.pinned, { ...entry }),
    prefetch: (start) => reserve(reservations.prefetched, { ...start }),
    keepIndexWithin: (metres) => reserve(reservations.indexRanges, { metres }),
    retain() {
      const wanted = [...lifeCycle.assets.values()].map(({ request }) => request)
      const requests = wanted.filter(({ kind }) => kind !== 'modeScene' && kind !== 'download' && kind !== 'colliders')
      return reserve(reservations.retained, { requests, areas: planned.areas })
    },
    setModeScene(modeScene) {
      const before = reservations.modeScene
      if (modeScene?.id !== before?.id || modeScene?.asset !== before?.asset) isPlanStale = true
      reservations.modeScene = modeScene
    },
    replaceGraph(next) {
      nextGraph?.dispose()
      nextGraph = next
    },
    closeupOf: (zone) => assetOf('closeup', zone),
    blockoutOf: (zone) => assetOf('blockout', zone),
    mayBeDetailed: (zone) => planned.detailed.has(zone),
    stateOf: (zone) => assetOf('closeup', zone)?.state ?? 'unloaded',
    isDistantViewReady: () => isPlanCurrent() && assetsOf(distantView.next ?? distantView.shown).every(isFinished),
    distantViewAssets: () => assetsOf(distantView.next ?? distantView.shown).filter((asset) => asset !== undefined),
    isSettled: () =>
      isPlanCurrent() &&
      (!nextGraph || nextGraph.failure !== null) &&
      !distantView.next &&
      ![camera, ...streamer.observers].some(({ motion }) => motion.isStopping) &&
      [occupancy, collidersOnlyOccupancy].every(({ occupied, entered }) => occupied.size === entered.size) &&
      areAssetsFinished(),
    retry() {
      graph.retry()
      nextGraph?.retry()
      lifeCycle.retry()
      wereFinished = false
    },
    rewarm: lifeCycle.rewarm,
    tick(now) {
      const occupants = occupantsOf(streamer)
      tickGraphs(now)
      survey([...occupants, ...streamer.collidersOnlyObservers], now)
      updateOccupancy(occupancy, occupants, now)
      updateOccupancy(collidersOnlyOccupancy, streamer.collidersOnlyObservers, now)
      // During a travel the old distant view stays, since the player is still standing in it.
      if (!streamer.destination && distantView.maySwap(now) && assetsOf(distantView.next).every(isFinished)) {
        distantView.swap(now)
        isPlanStale = true
      }
      if (isPlanStale || planned.budget !== streamer.memoryMB) replan(occupants)
      lifeCycle.tick(now)
      publish()
      sendEvents()
    },
    dispose() {
      occupancy.update(new Set(), Infinity, 0)
      lifeCycle.dispose()
      graph.dispose()
      nextGraph?.dispose()
      triggers.keep([])
      sendEvents()
    },
  }
  return streamer
}
