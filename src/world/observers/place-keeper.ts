import type { ZoneEntry } from '../../format/manifest.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import type { Goal } from '../../streaming/travel/travel-controller.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import type { ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { WorldParts } from '../parts.ts'
import type { CharacterShape } from '../physics/character.ts'
import type { Physics } from '../physics/physics.ts'
import { createGroundProbe, type Surroundings } from './free-ground.ts'

/** Looks after the primary body when a new bake of the world changes what is solid around it. */
export interface PlaceKeeper {
  /** The ground under it has gone, and it must not move, or even fall. */
  readonly isHolding: boolean
  /** Why it is held, once all of the new bake around it has come. */
  readonly error: Error | null
  /** Call in each frame, before the body moves. `feet` is null while it is not on foot. */
  update(feet: Vec3 | null, seconds: number): void
}

/** A new bake whose zones around the body have not all come, or which has left it with no ground. */
interface Change {
  before: Surroundings
  /** The zones that it was in. */
  zones: readonly string[]
  /** Free ground has been looked for since the latest bake, in vain. */
  hasSearched: boolean
  secondsWaited: number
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
const UNKNOWN: Surroundings = { fits: true, isCovered: true, room: 0 }

export function createPlaceKeeper(
  { travel, observers, readiness }: Pick<WorldParts, 'travel' | 'observers' | 'readiness'>,
  physics: Physics,
  shape: () => CharacterShape,
): PlaceKeeper {
  const probe = createGroundProbe(physics, shape)
  const noGround = new Error(
    `The ground here was removed. Unless it is back within ${WAIT_SECONDS} seconds, you are taken to the nearest zone.`,
  )
  let last: { streamer: Streamer; graph: ZoneGraph; zones: readonly string[] } | null = null
  /** Where the body last was with ground under it; null once it has left the ground by itself. */
  let footing: Vec3 | null = null
  let change: Change | null = null
  let lost: LostPlace | null = null
  let isHolding = false
  let error: Error | null = null

  const zonesNow = (): readonly string[] => observers.primaryObserver?.zones ?? []

  const zonesUnder = (place: Vec3): ZoneEntry[] => readiness.underLooseBody(place, zonesNow()[0]).zones
  const collidersUnder = (place: Vec3): LostPlace['colliders'] =>
    zonesUnder(place).map(({ closeup }) => closeup.colliders)

  const hasCome = (streamer: Streamer, id: string): boolean =>
    (streamer.stateOf(id) === 'attached' && travel.current.isSolid(id)) || hasLasted(streamer.closeupOf(id))

  /** A zone that the body was in `before` may have moved away, and its old colliders stay until it is swapped or left. */
  function isLoading(streamer: Streamer, before: readonly string[]): boolean {
    const changing = [
      ...zonesNow().filter((id) => streamer.graph.zones.has(id)),
      ...before.filter(travel.current.isSolid),
    ]
    return streamer.graph.busy || changing.some((id) => !hasCome(streamer, id))
  }

  /** Says whether it arrived. If it fails, the body falls, and is caught as after any fall. */
  const moveTo = (goal: Goal, quiet: boolean): Promise<boolean> =>
    travel.travel(goal, { quiet }).then(
      (result) => result === 'arrived',
      () => false,
    )

  /** The changed zones' old colliders may still be there, but not those of deleted zones. */
  function onRebake(streamer: Streamer, feet: Vec3, zones: readonly string[]): void {
    if (change) {
      change.hasSearched = false
      return
    }
    const isGroundGone = footing !== null && !probe.hasGround(footing)
    if (!isGroundGone && !isLoading(streamer, zones)) return
    const before = isGroundGone ? UNKNOWN : probe.surroundingsAt(feet)
    change = { before, zones, hasSearched: false, secondsWaited: 0 }
  }

  function findFreeGround(feet: Vec3, pending: Change): Vec3 | null {
    const place = pending.hasSearched ? null : probe.nearestFreeGround(feet, pending.before)
    pending.hasSearched = true
    return place
  }

  /** If the body is at a refuge already, the place that it first lost is the one to keep. */
  async function leave(feet: Vec3, goal: Goal, quiet: boolean): Promise<void> {
    const { place, colliders } = lost ?? { place: feet, colliders: collidersUnder(feet) }
    lost = null
    const refuge = (await moveTo(goal, quiet)) && observers.primaryBody.position()
    if (refuge) lost = { place, refuge, colliders }
  }

  function waitForGround({ graph }: Streamer, feet: Vec3, pending: Change, seconds: number): void {
    error = noGround
    pending.secondsWaited += seconds
    const wasDeleted = pending.zones.some((id) => !graph.zones.has(id))
    const free = wasDeleted ? null : findFreeGround(feet, pending)
    // With no zone left there is nowhere to go.
    const mustLeave = pending.secondsWaited > WAIT_SECONDS && graph.manifest.start
    if (free) void leave(feet, free, true)
    else if (mustLeave) void leave(feet, readiness.nearestSolidZone(feet), false)
  }

  /** The place's colliders have not loaded, so it may still have no ground. That is dealt with as after a new bake. */
  async function returnUnchecked(place: Vec3): Promise<void> {
    if (!(await moveTo(place, false))) return
    footing = place
    change = { before: UNKNOWN, zones: [], hasSearched: false, secondsWaited: 0 }
  }

  /** Goes by what is solid at the place, and not by zones' ids, since the file may be back under another name. */
  function returnIfGroundIsBack(streamer: Streamer, lostPlace: LostPlace): void {
    const { place, colliders } = lostPlace
    lostPlace.colliders = collidersUnder(place)
    if (lostPlace.colliders.every((file) => colliders.includes(file))) return
    const hasLoaded = zonesUnder(place).every(({ id }) => hasCome(streamer, id))
    if (hasLoaded && !(probe.hasGround(place) && probe.fits(place))) return
    lost = null
    void (hasLoaded ? moveTo(place, true) : returnUnchecked(place))
  }

  function freeIfStuck(feet: Vec3, pending: Change): void {
    const now = probe.surroundingsAt(feet)
    const isStuck = (pending.before.fits && !now.fits) || probe.isShutIn(now, pending.before)
    const free = isStuck ? findFreeGround(feet, pending) : null
    if (isStuck) void moveTo(free ?? readiness.nearestSolidZone(feet), free !== null)
    change = null
  }

  return {
    get isHolding() {
      return isHolding
    },
    get error() {
      return error
    },
    update(feet, seconds) {
      const { streamer } = travel.current
      const earlier = last
      last = streamer && { streamer, graph: streamer.graph, zones: zonesNow() }
      isHolding = false
      error = null
      if (streamer !== earlier?.streamer) lost = null
      if (!feet || !streamer || streamer !== earlier?.streamer || travel.isTravelling) {
        change = null
        footing = null
        return
      }
      if (streamer.graph !== earlier.graph) onRebake(streamer, feet, earlier.zones)
      const hasStayed = change === null && footing !== null && distance(feet, footing) === 0
      const hasGround = hasStayed || probe.hasGround(feet)
      isHolding = change !== null && !hasGround && footing !== null && !probe.hasGround(footing)
      if (!isHolding) footing = hasGround ? feet : null
      if (lost && distance(feet, lost.refuge) > WALKED_ON) lost = null
      if (lost && !change && !isLoading(streamer, [])) returnIfGroundIsBack(streamer, lost)
      if (!change || isLoading(streamer, change.zones)) return
      if (isHolding) waitForGround(streamer, feet, change, seconds)
      else freeIfStuck(feet, change)
    },
  }
}
