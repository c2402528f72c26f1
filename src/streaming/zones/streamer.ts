import type { DistantView } from '../../format/distant-view.ts'
import { startOf } from '../../format/layers.ts'
import type { DirectoryEntry, Start, StreamSettings } from '../../format/manifest.ts'
import type { Box } from '../../format/space.ts'
import { createCameraTracker } from '../view/camera-tracker.ts'
import { createDistantViewTracker } from '../view/distant-view-tracker.ts'
import type { Viewpoint } from '../view/viewpoint.ts'
import { assetsOfView, idsOfKind, isFinished } from './asset-queries.ts'
import {
  areasOfInterest,
  type Interest,
  type Reservations,
  situationOf,
  situationWith,
  surroundingsOf,
  viewpointsOf,
  zonesOf,
  zonesToWatch,
} from './interest.ts'
import { LayerSwitch, type LayersResult } from './layer-switch.ts'
import { type AssetStatus, LifeCycle, type Loader, type ZoneState } from './life-cycle.ts'
import { createOccupancy, hasMovedFar, type Observer, type Occupancy, updateHeading } from './occupancy.ts'
import { type AssetKind, keyOf, MB, type Plan, plan } from './plan.ts'
import { isSameList } from './same-list.ts'
import { type StreamListeners, StreamReporter } from './stream-reporter.ts'
import type { Triggers } from './triggers.ts'
import { updateMotion } from './velocity.ts'
import type { ZoneGraph } from './zone-graph.ts'

export interface StreamerOptions extends StreamListeners {
  graph: ZoneGraph
  load: Loader
  triggers: Triggers
  /** False attaches every zone: the reference picture. */
  stream: boolean
  /** The budget for a world with these settings. */
  memoryMB(settings: StreamSettings): number
}

/** Keeps in memory what the observers need. It decides nothing itself: `interest.ts` and `plan.ts` hold the policy. */
export class Streamer {
  /** The primary observer first. */
  observers: readonly Observer[] = []
  /** Observers that need only colliders. They cause no event, and nothing is drawn for them. */
  collidersOnlyObservers: readonly Observer[] = []
  /** Where a travel leads. It occupies zones as an observer does, and takes over the distant view. */
  destination: Observer | null = null
  camera: Viewpoint | null = null
  readonly #options: StreamerOptions
  #graph: ZoneGraph
  readonly #camera = createCameraTracker()
  readonly #reservations: Reservations = {
    pinned: new Set(),
    prefetched: new Set(),
    retained: new Set(),
    indexRanges: new Set(),
    modeScene: null,
  }
  readonly #distantView = createDistantViewTracker()
  readonly #layerSwitch = new LayerSwitch()
  readonly #reporter: StreamReporter
  readonly #occupancy = createOccupancy((name, zone) => this.#reporter.queue([name, { zone }]))
  readonly #collidersOnlyOccupancy = createOccupancy(() => {})
  /** Caches a true result of `areAssetsFinished`, until an asset or the plan changes. */
  #wereFinished = false
  readonly #lifeCycle: LifeCycle
  #nextGraph: ZoneGraph | null = null
  /** The graph and the observers for which the triggers were last chosen. */
  #triggersChosenFor: { graph: ZoneGraph; revision: number; occupants: Observer[] } | null = null
  /** The outcome of the last plan. */
  #planned: { areas: Box[]; budget: number } & Pick<Plan, 'memory' | 'detailed'> = {
    areas: [],
    budget: 0,
    memory: 0,
    detailed: new Set(),
  }
  #isPlanStale = true
  #plansMade = 0

  constructor(options: StreamerOptions) {
    this.#options = options
    this.#reporter = new StreamReporter(options)
    this.#graph = options.graph
    this.#lifeCycle = new LifeCycle(options.load, (asset, from) => {
      this.#wereFinished = false
      this.#reporter.queueChange(asset, from)
    })
  }

  get graph(): ZoneGraph {
    return this.#graph
  }

  get assets(): ReadonlyMap<string, AssetStatus> {
    return this.#lifeCycle.assets
  }

  /** An asset that has failed several times in a row, if there is one. */
  get lost(): AssetStatus | undefined {
    return this.#lifeCycle.lost
  }

  /** The layers that are on, or else those that are loading to take their place. */
  get wantedLayers(): readonly string[] {
    return this.#layerSwitch.wanted ?? this.#graph.layers
  }

  get isChangingLayers(): boolean {
    return !isSameList(this.wantedLayers, this.#graph.layers)
  }

  /** The next tick swaps the layers. */
  get areLayersDue(): boolean {
    return this.#layerSwitch.isDue
  }

  /** The world's own start, for the wanted layers. */
  get start(): Start | null {
    return startOf(this.#graph.manifest, this.wantedLayers)
  }

  /** The places from which the world is seen, or soon will be. */
  viewpoints(): Viewpoint[] {
    return viewpointsOf({
      occupants: this.#currentOccupants(),
      observers: this.observers,
      camera: this.#camera,
      reservations: this.#reservations,
    })
  }

  /** GPU bytes of all that is wanted, at its coarsest. */
  get memory(): number {
    return this.#planned.memory
  }

  get memoryMB(): number {
    return this.#options.memoryMB(this.#graph.manifest.settings)
  }

  /** Only a new plan changes which assets there are, and which zones may be detailed. */
  get plansMade(): number {
    return this.#plansMade
  }

  /** An occupied zone is being downloaded, or the first ground is being warmed, and detail must wait. */
  get isUrgent(): boolean {
    return this.#lifeCycle.isUrgent
  }

  /** Keeps an entry's zones ready, until the returned cancel is called. */
  pin(entry: DirectoryEntry): () => void {
    // Copied, so that two reservations of the same thing are cancelled one by one.
    return this.#reserve(this.#reservations.pinned, { ...entry })
  }

  /** Keeps ready all that a travel to `start` would wait for, until the returned cancel is called. */
  prefetch(start: Start): () => void {
    return this.#reserve(this.#reservations.prefetched, { ...start })
  }

  /** Keeps the index in memory so far around every observer, until the returned cancel is called. */
  keepIndexWithin(metres: number): () => void {
    return this.#reserve(this.#reservations.indexRanges, { metres })
  }

  /** Keeps ready all of the map that is wanted now, as far as memory allows, until the returned cancel is called. */
  retain(): () => void {
    const wanted = [...this.assets.values()].map(({ request }) => request)
    const requests = wanted.filter(({ kind }) => kind !== 'modeScene' && kind !== 'download' && kind !== 'colliders')
    return this.#reserve(this.#reservations.retained, { requests, areas: this.#planned.areas })
  }

  /** Attaches a mode's scene wherever the observers are, in place of the last. */
  setModeScene(modeScene: Reservations['modeScene']): void {
    const before = this.#reservations.modeScene
    if (modeScene?.id !== before?.id || modeScene?.asset !== before?.asset) this.#isPlanStale = true
    this.#reservations.modeScene = modeScene
  }

  /** Resolves in the tick of the swap. Throws on an unknown name, and rejects on a lasting failure. */
  setLayers(names: readonly string[]): Promise<LayersResult> {
    this.#isPlanStale = true
    return this.#layerSwitch.request(names, this.#graph)
  }

  /** Moves to a rebaked world, once the part of its index that is needed has come. */
  replaceGraph(next: ZoneGraph): void {
    this.#nextGraph?.dispose()
    this.#nextGraph = next
  }

  closeupOf(zone: string): AssetStatus | undefined {
    return this.#assetOf('closeup', zone)
  }

  blockoutOf(zone: string): AssetStatus | undefined {
    return this.#assetOf('blockout', zone)
  }

  /** Whether a zone that is not attached may be drawn with its own materials. */
  mayBeDetailed(zone: string): boolean {
    return this.#planned.detailed.has(zone)
  }

  stateOf(zone: string): ZoneState {
    return this.#assetOf('closeup', zone)?.state ?? 'unloaded'
  }

  /** Whether the distant view from the destination, or else from the primary observer, can be drawn. */
  isDistantViewReady(): boolean {
    return this.#isPlanCurrent() && this.#assetsOf(this.#distantView.next ?? this.#distantView.shown).every(isFinished)
  }

  /** The blockouts, groups, backdrops and sky of that distant view. */
  distantViewAssets(): AssetStatus[] {
    return this.#assetsOf(this.#distantView.next ?? this.#distantView.shown).filter((asset) => asset !== undefined)
  }

  /** No load or delay is outstanding. Lasting failures do not count. */
  isSettled(): boolean {
    return (
      this.#isPlanCurrent() &&
      (!this.#nextGraph || this.#nextGraph.failure !== null) &&
      !this.#distantView.next &&
      !this.isChangingLayers &&
      !this.areLayersDue &&
      ![this.#camera, ...this.observers].some(({ motion }) => motion.isStopping) &&
      [this.#occupancy, this.#collidersOnlyOccupancy].every(
        ({ occupied, entered }) => occupied.size === entered.size,
      ) &&
      this.#areAssetsFinished()
    )
  }

  /** Tries at once, and afresh, all that has failed. */
  retry(): void {
    this.#graph.retry()
    this.#nextGraph?.retry()
    this.#lifeCycle.retry()
    this.#wereFinished = false
  }

  /** Warms the ready assets again, after the GPU context was lost. */
  rewarm(): void {
    this.#lifeCycle.rewarm()
    this.#layerSwitch.isDue = false
  }

  tick(now: number): void {
    const occupants = this.#currentOccupants()
    const everyone = [...occupants, ...this.collidersOnlyObservers]
    this.#tickGraphs(now)
    if (this.#layerSwitch.switchIfDue(this.#graph, this.assets)) {
      for (const observer of everyone) observer.zones = observer.zones.filter((id) => this.#graph.zones.has(id))
    }
    this.#updateTriggers(everyone, now)
    this.#updateOccupancy(this.#occupancy, occupants, now)
    this.#updateOccupancy(this.#collidersOnlyOccupancy, this.collidersOnlyObservers, now)
    this.#swapDistantViewIfReady(now)
    if (this.#isPlanStale || this.#planned.budget !== this.memoryMB) this.#replan(occupants)
    this.#lifeCycle.tick(now)
    if (this.#layerSwitch.review(this.#graph, this.assets, this.#isPlanCurrent())) this.#replan(occupants)
    this.#publish()
    this.#reporter.sendEvents()
  }

  dispose(): void {
    this.#layerSwitch.end('superseded')
    this.#occupancy.update(new Set(), Infinity, 0)
    this.#lifeCycle.dispose()
    this.#graph.dispose()
    this.#nextGraph?.dispose()
    this.#options.triggers.keep([])
    this.#reporter.sendEvents()
  }

  #currentOccupants(): Observer[] {
    return this.destination ? [this.destination, ...this.observers] : [...this.observers]
  }

  #assetOf(kind: AssetKind, id: string): AssetStatus | undefined {
    return this.#lifeCycle.assets.get(keyOf(kind, id))
  }

  #areTriggersCurrent(): boolean {
    return this.#triggersChosenFor?.graph === this.#graph && this.#triggersChosenFor.revision === this.#graph.revision
  }

  #isPlanCurrent(): boolean {
    return !this.#isPlanStale && !this.#graph.busy && this.#areTriggersCurrent()
  }

  #assetsOf(view: DistantView | null): (AssetStatus | undefined)[] {
    return assetsOfView(this.assets, this.#graph, view)
  }

  #areAssetsFinished(): boolean {
    this.#wereFinished ||= [...this.#assetsOf(this.#distantView.shown), ...this.assets.values()].every(isFinished)
    return this.#wereFinished
  }

  #reserve<Item>(set: Set<Item>, item: Item): () => void {
    set.add(item)
    this.#isPlanStale = true
    return () => {
      if (set.delete(item)) this.#isPlanStale = true
    }
  }

  #tickGraphs(now: number): void {
    this.#graph.tick(now)
    this.#nextGraph?.keep(this.#planned.areas)
    this.#nextGraph?.tick(now)
    if (!this.#nextGraph || this.#nextGraph.busy || this.#nextGraph.failure) return
    this.#layerSwitch.moveToBake(this.#graph, this.#nextGraph)
    this.#graph.dispose()
    this.#graph = this.#nextGraph
    this.#nextGraph = null
    this.#reservations.retained.clear()
  }

  /** Chooses which triggers exist, if the index or the list of observers has changed, or an observer has moved far. */
  #updateTriggers(occupants: Observer[], now: number): void {
    for (const { motion, position } of occupants) if (updateMotion(motion, position, now)) this.#isPlanStale = true
    if (this.#camera.update(this.camera, now)) this.#isPlanStale = true
    const moved = occupants.filter(hasMovedFar)
    moved.forEach(updateHeading)
    const areSameOccupants = isSameList(occupants, this.#triggersChosenFor?.occupants ?? [])
    if (moved.length === 0 && this.#areTriggersCurrent() && areSameOccupants) return
    this.#triggersChosenFor = { graph: this.#graph, revision: this.#graph.revision, occupants }
    this.#options.triggers.keep(zonesToWatch(this.#graph, occupants))
    this.#isPlanStale = true
  }

  #updateOccupancy(target: Occupancy, occupants: readonly Observer[], now: number): void {
    let hasCrossed = false
    for (const occupant of occupants) {
      const before = occupant.zones
      occupant.zones = zonesOf(this.#graph, occupant, this.#options.triggers.zonesAt)
      if (occupant.zones !== before) hasCrossed = true
    }
    // `updateTriggers` leaves the plan stale whenever the occupants or the index have changed.
    const isDelayed = target.occupied.size > target.entered.size
    if (!hasCrossed && !this.#isPlanStale && !isDelayed) return
    const inside = new Set(occupants.flatMap(({ zones }) => zones.filter((id) => this.#graph.zones.has(id))))
    const hasChanged = target.update(inside, now, this.#graph.manifest.settings.exitDelay)
    if (hasChanged) this.#isPlanStale = true
  }

  #swapDistantViewIfReady(now: number): void {
    // During a travel the old distant view stays, since the player is still standing in it.
    if (this.destination || !this.#distantView.maySwap(now)) return
    if (!this.#assetsOf(this.#distantView.next).every(isFinished)) return
    this.#distantView.swap(now)
    this.#isPlanStale = true
  }

  #replan(occupants: Observer[]): void {
    const { stream } = this.#options
    const { observers } = this
    const { occupied } = this.#occupancy
    const budget = this.memoryMB
    const interest: Interest = {
      occupants,
      observers,
      occupied,
      collidersOnly: { observers: this.collidersOnlyObservers, occupied: this.#collidersOnlyOccupancy.occupied },
      resident: (kind) => idsOfKind(this.assets, kind),
      camera: this.#camera,
      reservations: this.#reservations,
      distantView: this.#distantView,
      stream,
      memoryMB: budget,
    }
    if (stream && occupants.length > 0) {
      this.#distantView.aim(
        this.#graph,
        occupants[0].position,
        viewpointsOf(interest),
        surroundingsOf(this.#graph, occupied),
      )
    }
    const areas = areasOfInterest(this.#graph, interest)
    this.#graph.keep(areas)
    const coming = this.isChangingLayers ? plan(situationWith(this.wantedLayers, this.#graph, interest)).requests : null
    const { requests, memory, detailed } = plan({ ...situationOf(this.#graph, interest), coming: coming?.values() })
    // Until someone is somewhere and the index has come, a plan lacks what the layers will need.
    const isWhole = (occupants.length > 0 || !this.start) && !this.#graph.busy
    this.#layerSwitch.setPlan(isWhole ? (coming ?? requests) : null, requests)
    // Cleared first: a plugin that hears of an attachment may pin a zone, which makes the plan stale again.
    this.#isPlanStale = false
    this.#wereFinished = false
    this.#plansMade++
    this.#lifeCycle.apply(requests)
    const hasGoneOverBudget = memory > budget * MB && this.#planned.memory <= this.#planned.budget * MB
    if (stream && hasGoneOverBudget) this.#reporter.queue(['overBudget', { neededMB: memory / MB, memoryMB: budget }])
    this.#planned = { areas, budget, memory, detailed }
  }

  #publish(): void {
    const { modeScene } = this.#reservations
    const scene = modeScene && this.#assetOf('modeScene', modeScene.id)?.state === 'attached' ? modeScene.id : null
    this.#reporter.publish(this.assets, this.#occupancy.entered, { scene, layers: this.#graph.layers })
  }
}
