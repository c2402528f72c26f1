import { distance, type Vec3 } from '../../format/space.ts'
import { hasLasted } from '../../streaming/retry.ts'
import type { Streamer } from '../../streaming/streamer.ts'
import type { Goal } from '../../streaming/travel-controller.ts'
import type { ZoneGraph } from '../../streaming/zone-graph.ts'
import type { FeatureContext } from '../feature.ts'
import type { CharacterShape, Physics } from '../physics.ts'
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

/** An exporter, or a switch of branches, may delete a file and write it again. The place is kept for this long. */
const WAIT_SECONDS = 10
/** After that, it is still returned to, unless the body has gone this many metres from where it was taken. */
const WALKED_ON = 3
/** For a body whose ground was gone before its surroundings could be measured. */
const UNKNOWN: Surroundings = { fits: true, isCovered: true, room: 0 }

export function createPlaceKeeper(
  { travel, observers, ground }: Pick<FeatureContext, 'travel' | 'observers' | 'ground'>,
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
  let abandoned: { place: Vec3; zones: readonly string[]; refuge: Vec3 | null } | null = null
  let isHolding = false
  let error: Error | null = null

  const zonesNow = (): readonly string[] => observers.primaryObserver?.zones ?? []

  function isLoading(streamer: Streamer): boolean {
    const hasCome = (id: string): boolean =>
      (streamer.stateOf(id) === 'attached' && travel.current.isSolid(id)) || hasLasted(streamer.closeupOf(id))
    return streamer.graph.busy || zonesNow().some((id) => streamer.graph.zones.has(id) && !hasCome(id))
  }

  /** If it fails, the body falls, and is caught as after any fall. */
  const moveTo = (goal: Goal, quiet: boolean): Promise<unknown> => travel.travel(goal, { quiet }).catch(() => {})

  /** The changed zones' old colliders are still there, but not those of deleted zones. */
  function onRebake(streamer: Streamer, feet: Vec3, zones: readonly string[]): void {
    const isKnown = (id: string): boolean => streamer.graph.zones.has(id)
    if (abandoned?.zones.every(isKnown)) {
      if (abandoned.refuge && distance(feet, abandoned.refuge) < WALKED_ON) void moveTo(abandoned.place, false)
      abandoned = null
    }
    if (change) change.hasSearched = false
    if (change || (zones.every(isKnown) && !isLoading(streamer))) return
    const before = footing && !probe.hasGround(footing) ? UNKNOWN : probe.surroundingsAt(feet)
    change = { before, zones, hasSearched: false, secondsWaited: 0 }
  }

  function standOnFreeGround(feet: Vec3, pending: Change): boolean {
    const place = pending.hasSearched ? null : probe.nearestFreeGround(feet, pending.before)
    pending.hasSearched = true
    if (place) void moveTo(place, true)
    return place !== null
  }

  function leave(feet: Vec3, zones: readonly string[]): void {
    const left: NonNullable<typeof abandoned> = { place: feet, zones, refuge: null }
    abandoned = left
    void moveTo(ground.nearestSolidZone(feet), false).then(() => {
      left.refuge = observers.primaryBody.position()
    })
  }

  function waitForGround({ graph }: Streamer, feet: Vec3, pending: Change, seconds: number): void {
    error = noGround
    pending.secondsWaited += seconds
    const hasWaited = pending.secondsWaited > WAIT_SECONDS
    const wasDeleted = pending.zones.some((id) => !graph.zones.has(id))
    if (!wasDeleted && standOnFreeGround(feet, pending)) return
    // With no zone left there is nowhere to go.
    if (hasWaited && graph.manifest.start) leave(feet, pending.zones)
  }

  function freeIfStuck(feet: Vec3, pending: Change): void {
    const now = probe.surroundingsAt(feet)
    const isStuck = (pending.before.fits && !now.fits) || probe.isShutIn(now, pending.before)
    if (isStuck && !standOnFreeGround(feet, pending)) void moveTo(ground.nearestSolidZone(feet), false)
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
      if (streamer !== earlier?.streamer) abandoned = null
      if (!feet || !streamer || streamer !== earlier?.streamer || travel.isTravelling) {
        change = null
        footing = null
        return
      }
      if (streamer.graph !== earlier.graph) onRebake(streamer, feet, earlier.zones)
      const hasGround = probe.hasGround(feet)
      isHolding = change !== null && !hasGround && footing !== null && !probe.hasGround(footing)
      if (!isHolding) footing = hasGround ? feet : null
      if (!change || isLoading(streamer)) return
      if (isHolding) waitForGround(streamer, feet, change, seconds)
      else freeIfStuck(feet, change)
    },
  }
}
