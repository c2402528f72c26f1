import type { ZoneEntry } from '../../format/manifest.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import type { Goal } from '../../streaming/travel/destination.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import type { ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { BodyProbe, BodySpace } from './body-probe.ts'
import type { PlaceKeeperParts, PlaceKeeping } from './place-keeping.ts'

/** A new bake or a change of layers whose zones around the body have not all come, or which has left it with no ground. */
interface PendingChange {
  before: BodySpace
  /** The zones that it was in. */
  zones: readonly string[]
  /** The search for free ground since the latest bake. Its `place` is undefined until it ends, and null if it was in vain. */
  search?: { place?: Vec3 | null }
  /** The body may be inside something, or shut in. */
  isTrapped?: boolean
  secondsWaited: number
  /** The app has changed the layers, so ground that has gone is not waited for, and not returned to. */
  isMeant?: true
}

/** A place that the body was taken from, because its ground had gone. */
interface LostPlace {
  place: Vec3
  /** Where the body was put instead. */
  refuge: Vec3
  /** The files of the colliders that were around the place when it was last looked at. */
  colliders: readonly (string | undefined)[]
}

/** An exporter, or a switch of branches, may delete a file and write it again. The body is held for this long. */
const WAIT_SECONDS = 10
/** A lost place is returned to, unless the body has gone this many metres from its refuge. */
const WALKED_ON = 3
/** For a body whose ground was gone before its surroundings could be measured. */
const UNKNOWN: BodySpace = { fits: true, isInside: false, isOpen: false, areaInSight: 0 }
/** A body is shut in if it is left with less than this share of the ground that it could see. */
const LEAST_ROOM = 0.25
/** Square metres that are always enough for it. */
const ENOUGH_ROOM = 1000
/** A body is on the free ground that was found, if that is within these metres of its feet. */
const ON_IT = { sideways: 0.3, vertical: 1.5 }

/** Square metres of ground that a body needs after a change. */
function roomNeededAfter(before: BodySpace): number | undefined {
  if (before === UNKNOWN) return undefined
  // Under a roof that has no underside, all ground looks like the inside of a solid.
  return before.isInside ? 0 : Math.min(ENOUGH_ROOM, 1 + before.areaInSight * LEAST_ROOM)
}

const isOn = (ground: Vec3, feet: Vec3): boolean =>
  Math.hypot(ground[0] - feet[0], ground[2] - feet[2]) <= ON_IT.sideways &&
  Math.abs(ground[1] - feet[1]) <= ON_IT.vertical

/** Looks after the primary body when a new bake of the world, or a change of layers, changes what is solid around it. */
export class PlaceKeeper implements PlaceKeeping {
  readonly #parts: PlaceKeeperParts
  readonly #probe: BodyProbe
  readonly #noGround = new Error(
    `The ground here was removed. Unless it is back within ${WAIT_SECONDS} seconds, you are taken to the nearest zone.`,
  )
  #last: { streamer: Streamer; graph: ZoneGraph; layers: readonly string[]; zones: readonly string[] } | null = null
  /** The layers have changed during a travel, whose destination may have been chosen among the old ones. */
  #isArrivalUnchecked = false
  /** Where the body last was with ground under it; null once it has left the ground by itself. */
  #footing: Vec3 | null = null
  #change: PendingChange | null = null
  #lost: LostPlace | null = null
  #isHolding = false
  #error: Error | null = null

  constructor(parts: PlaceKeeperParts, probe: BodyProbe) {
    this.#parts = parts
    this.#probe = probe
  }

  get isHolding(): boolean {
    return this.#isHolding || this.#change?.isTrapped === true
  }

  get isSearching(): boolean {
    const search = this.#change?.search
    return search !== undefined && search.place === undefined
  }

  get error(): Error | null {
    return this.#error
  }

  update(feet: Vec3 | null, seconds: number): void {
    const { travel } = this.#parts
    const { streamer } = travel.current
    const earlier = this.#last
    this.#last = streamer && { streamer, graph: streamer.graph, layers: streamer.graph.layers, zones: this.#zonesNow() }
    this.#isHolding = false
    this.#error = null
    if (streamer !== earlier?.streamer) this.#lost = null
    if (!feet || !streamer || streamer !== earlier?.streamer || travel.isTravelling) {
      const haveLayersChanged = streamer?.graph === earlier?.graph && streamer?.graph.layers !== earlier?.layers
      this.#isArrivalUnchecked = feet !== null && (this.#isArrivalUnchecked || haveLayersChanged)
      this.#change = null
      this.#footing = null
      return
    }
    if (this.#isArrivalUnchecked) this.#checkArrival(feet)
    if (streamer.graph !== earlier.graph) this.#onRebake(streamer, feet, earlier.zones)
    const hasStayed = this.#change === null && this.#footing !== null && distance(feet, this.#footing) === 0
    const hasGround = hasStayed || this.#probe.hasGround(feet)
    this.#isHolding =
      this.#change !== null && !hasGround && this.#footing !== null && !this.#probe.hasGround(this.#footing)
    if (!this.#isHolding) this.#footing = hasGround ? feet : null
    if (this.#lost && distance(feet, this.#lost.refuge) > WALKED_ON) this.#lost = null
    if (this.#lost && !this.#change && !this.#isLoading(streamer, [])) this.#returnIfGroundIsBack(streamer, this.#lost)
    if (streamer.areLayersDue) this.#beforeLayersChange(streamer, feet)
    if (this.#change) this.#follow(streamer, feet, this.#change, seconds)
    if (this.#change?.isTrapped) travel.keepCovered()
  }

  #follow(streamer: Streamer, feet: Vec3, pending: PendingChange, seconds: number): void {
    if (streamer.areLayersDue) return
    // One zone may have come around the body while others are still loading.
    pending.isTrapped ||= this.#probe.hasEnteredSolid(feet, pending.before)
    if (this.#isLoading(streamer, pending.zones)) return
    if (this.#isHolding && pending.isMeant) this.#leaveAtOnce(streamer, feet, pending)
    else if (this.#isHolding) this.#waitForGround(streamer, feet, pending, seconds)
    else this.#freeIfTrapped(streamer, feet, pending)
  }

  #zonesNow(): readonly string[] {
    return this.#parts.observers.primaryObserver?.zones ?? []
  }

  #zonesUnder(place: Vec3): ZoneEntry[] {
    return this.#parts.readiness.underLooseBody(place, this.#zonesNow()[0]).zones
  }

  #collidersUnder(place: Vec3): LostPlace['colliders'] {
    return this.#zonesUnder(place).map(({ closeup }) => closeup.colliders)
  }

  #hasZoneLoaded(streamer: Streamer, id: string): boolean {
    return (
      (streamer.stateOf(id) === 'attached' && this.#parts.travel.current.isSolid(id)) ||
      hasLasted(streamer.closeupOf(id))
    )
  }

  /** A zone that the body was in `before` may have moved away, and its old colliders stay until it is swapped or left. */
  #isLoading(streamer: Streamer, before: readonly string[]): boolean {
    const changing = [
      ...this.#zonesNow().filter((id) => streamer.graph.zones.has(id)),
      ...before.filter(this.#parts.travel.current.isSolid),
    ]
    return streamer.graph.busy || changing.some((id) => !this.#hasZoneLoaded(streamer, id))
  }

  /** Says whether it arrived. If it fails, the body falls, and is caught as after any fall. */
  #moveTo(goal: Goal, quiet: boolean): Promise<boolean> {
    return this.#parts.travel.travel(goal, { quiet }).then(
      (result) => result === 'arrived',
      () => false,
    )
  }

  /** The changed zones' old colliders may still be there, but not those of deleted zones. */
  #onRebake(streamer: Streamer, feet: Vec3, zones: readonly string[]): void {
    if (this.#change) {
      this.#change.search = undefined
      return
    }
    const isGroundGone = this.#footing !== null && !this.#probe.hasGround(this.#footing)
    if (!isGroundGone && !this.#isLoading(streamer, zones)) return
    const before = isGroundGone ? UNKNOWN : this.#probe.spaceAt(feet)
    this.#change = { before, zones, secondsWaited: 0 }
  }

  /** The old colliders go later in this frame, so this is the last moment to measure among them. */
  #beforeLayersChange({ assets }: Streamer, feet: Vec3): void {
    const isNear = [...assets.values()].some(({ request }) => request.kind === 'closeup' && request.layer !== undefined)
    if (!isNear) return
    const before = this.#change?.before ?? this.#probe.spaceAt(feet)
    this.#change = { before, zones: [], secondsWaited: 0, isMeant: true }
  }

  #checkArrival(feet: Vec3): void {
    this.#isArrivalUnchecked = false
    this.#footing = feet
    this.#change = { before: UNKNOWN, zones: [], secondsWaited: 0, isMeant: true }
  }

  /** With no zone left there is nowhere to go, and the body stays held. */
  #leaveAtOnce(streamer: Streamer, feet: Vec3, pending: PendingChange): void {
    const free = this.#freeGround(streamer, feet, pending)
    if (free !== undefined && (free || streamer.start))
      void this.#moveTo(free ?? this.#parts.readiness.nearestSolidZone(feet), free !== null)
  }

  /** Undefined until the navmesh has answered. Nothing of navigation is downloaded before the first call. */
  #freeGround({ graph }: Streamer, feet: Vec3, pending: PendingChange): Vec3 | null | undefined {
    if (!graph.manifest.navmesh) return null
    // A dev server shows an export before the navmesh that follows from it.
    if (graph.manifest.partial) return undefined
    if (pending.search) return pending.search.place
    const search: PendingChange['search'] = {}
    pending.search = search
    void this.#parts.navigation
      .get()
      .then((navigation) => navigation.nearestFreeGround(feet, { minArea: roomNeededAfter(pending.before) }))
      // It goes on as in a world with no navmesh.
      .catch(() => null)
      .then((place) => Object.assign(search, { place }))
    return undefined
  }

  /** If the body is at a refuge already, the place that it first lost is the one to keep. */
  async #leave(feet: Vec3, goal: Goal, quiet: boolean): Promise<void> {
    const { place, colliders } = this.#lost ?? { place: feet, colliders: this.#collidersUnder(feet) }
    this.#lost = null
    const refuge = (await this.#moveTo(goal, quiet)) && this.#parts.observers.primaryBody.position()
    if (refuge) this.#lost = { place, refuge, colliders }
  }

  #waitForGround(streamer: Streamer, feet: Vec3, pending: PendingChange, seconds: number): void {
    const { graph } = streamer
    const wasDeleted = pending.zones.some((id) => !graph.zones.has(id))
    const free = wasDeleted ? null : this.#freeGround(streamer, feet, pending)
    if (free === undefined) return
    this.#error = this.#noGround
    pending.secondsWaited += seconds
    // With no zone left there is nowhere to go.
    const mustLeave = pending.secondsWaited > WAIT_SECONDS && graph.manifest.start
    if (free) void this.#leave(feet, free, true)
    else if (mustLeave) void this.#leave(feet, this.#parts.readiness.nearestSolidZone(feet), false)
  }

  /** The place's colliders have not loaded, so it may still have no ground. That is dealt with as after a new bake. */
  async #returnUnchecked(place: Vec3): Promise<void> {
    if (!(await this.#moveTo(place, false))) return
    this.#footing = place
    this.#change = { before: UNKNOWN, zones: [], secondsWaited: 0 }
  }

  /** Goes by what is solid at the place, and not by zones' ids, since the file may be back under another name. */
  #returnIfGroundIsBack(streamer: Streamer, lostPlace: LostPlace): void {
    const { place, colliders } = lostPlace
    lostPlace.colliders = this.#collidersUnder(place)
    if (lostPlace.colliders.every((file) => colliders.includes(file))) return
    const hasLoaded = this.#zonesUnder(place).every(({ id }) => this.#hasZoneLoaded(streamer, id))
    if (hasLoaded && !(this.#probe.hasGround(place) && this.#probe.fits(place))) return
    this.#lost = null
    void (hasLoaded ? this.#moveTo(place, true) : this.#returnUnchecked(place))
  }

  /** Physics can only suspect that a body is shut in, since it sees no door round a corner. The navmesh decides. */
  #freeIfTrapped(streamer: Streamer, feet: Vec3, pending: PendingChange): void {
    const { before } = pending
    const now = this.#probe.spaceAt(feet)
    const isInSolid = this.#probe.hasEnteredSolid(feet, before)
    const hasLostRoom = !now.isOpen && (before.isOpen || now.areaInSight < before.areaInSight / 2)
    pending.isTrapped = isInSolid || hasLostRoom
    const free = pending.isTrapped ? this.#freeGround(streamer, feet, pending) : null
    if (free === undefined) return
    this.#change = null
    if (free && !(now.fits && isOn(free, feet))) void this.#moveTo(free, true)
    if (!free && (isInSolid || (hasLostRoom && now.areaInSight < before.areaInSight * LEAST_ROOM)))
      void this.#moveTo(this.#parts.readiness.nearestSolidZone(feet), false)
  }
}
