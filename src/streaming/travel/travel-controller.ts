import type { DirectoryEntry, Start } from '../../format/manifest.ts'
import { type Box, type Vec3, wrapAngle } from '../../format/space.ts'
import { asError, hasLasted } from '../../tasks/retry.ts'
import type { Emitter } from '../state/events.ts'
import { createLocks } from '../state/locks.ts'
import { failureOf, type Transition, type WorldEvents, type WorldStore } from '../state/store.ts'
import { createObserver } from '../zones/occupancy.ts'
import type { Streamer } from '../zones/streamer.ts'
import { progressOfArrival } from './arrival.ts'
import { createScreenFade, type ScreenFade } from './screen-fade.ts'

/** How a travel ended: `superseded` if a later one won, or the world was closed. */
export type TravelResult = 'arrived' | 'superseded'

/** Which way someone looks, in radians. `yaw` turns about Y, and 0 faces -Z. `pitch` is above 0 for a look upwards. */
export interface Direction {
  yaw: number
  pitch: number
}

/** Where a travel ends. */
export interface Destination extends Partial<Start> {
  position: Vec3
  /** The height is meant as it is. Otherwise a place in the air means the ground below it. */
  isExact?: boolean
  /** What the app asked for, which overrules `yaw`. */
  direction?: Partial<Direction>
  /** The path that led there, and the bounds of the exit that was taken. */
  through?: { path: string; bounds: Box }
}

/** A zone, a place, a start from the bake, or with null the world's own start. */
export type Goal = string | Vec3 | Destination | null

export interface TravelSettings {
  /** The URL of the manifest of the world to go to. Default: the current one. */
  url?: string
  /** A start, a rescue or a respawn within one world: no transition is shown. */
  quiet?: boolean
  direction?: Partial<Direction>
}

/** What a travel needs of a baked world that is open. */
export interface TravelWorld {
  readonly url: string
  /** Null until the manifest has come. */
  readonly streamer: Streamer | null
  /** Why the manifest has not come, once that has lasted. */
  readonly failure: Error | null
  /** Looks up an id, and tries again after each failure until `givesUp`. */
  locate(id: string, givesUp: (failures: number) => boolean): Promise<DirectoryEntry>
  isSolid(zone: string): boolean
  /** Takes it out of the scene and out of physics while another world loads, or puts it back. */
  setSuspended(isSuspended: boolean): void
  /** From now on the app hears what happens in it, and first what has happened so far. */
  publish(): void
  dispose(): void
}

/** Whoever is moved by a travel: the primary observer. */
export interface Traveller {
  /** It is nowhere until it has been started, as the player is. */
  spawns?: boolean
  position(): Vec3 | null
  place(destination: Destination): void
}

export interface TravelControllerOptions<World extends TravelWorld> {
  url: string
  /** Where to start, rather than at the first world's own start. */
  start(): Goal
  openWorld(url: string): World
  traveller(): Traveller
  /** Hears of each request, since a travel goes on only in `tick`. */
  onRequest(): void
  store: WorldStore
  events: Pick<Emitter<WorldEvents>, 'emit'>
}

/** Runs starts, travels and changes of world, from the request to the reveal. Of two requests, the later wins. */
export interface TravelController<World extends TravelWorld> {
  /** The world that the app sees. */
  readonly current: World
  /** The world that streams: the next one while it loads behind the cover, and otherwise the current one. */
  readonly active: World
  readonly screenFade: ScreenFade
  readonly isTravelling: boolean
  /** Where the travel that is under way leads, once that is known. */
  readonly destination: Destination | null
  readonly transition: Transition | null
  readonly isArrivalDelayed: boolean
  /** Rejects on an unknown id or a lasting failure, and the traveller then stays where it was. */
  travel(goal: Goal, settings?: TravelSettings): Promise<TravelResult>
  /** Keeps arrivals waiting for some content of the app's, until the returned cancel is called. */
  delayArrival(): () => void
  /** Call before the streamer's tick, so that the frame of an arrival is drawn from the new place. */
  tick(seconds: number): void
  dispose(): void
}

interface Travel<World> {
  goal: Goal
  world: World
  quiet: boolean
  direction: Partial<Direction> | undefined
  /** The world is not ready yet. There is no place to fall back to, so failures are outlasted. */
  isFirst: boolean
  resolve(result: TravelResult): void
  reject(error: Error): void
}

/** A travel goes through these in order. Only a change of world is `covering`, and only an id is `locating`. */
type TravelState<World> =
  | { is: 'idle' | 'disposed' }
  | { is: 'covering' | 'opening' | 'locating'; travel: Travel<World> }
  | { is: 'departing' | 'loading' | 'waiting'; travel: Travel<World>; destination: Destination }

/** Seconds for which the message of a failed travel stays. */
const MESSAGE_SECONDS = 8

function checkPlace(place: Vec3): void {
  if (place.length !== 3 || !place.every(Number.isFinite)) {
    throw new Error(`Cannot travel to [${place}]: a place is three finite numbers.`)
  }
}

/** Brings the angles that are given into their ranges. */
function checkedDirection(given: Partial<Direction>): Partial<Direction> {
  for (const [name, angle] of Object.entries(given)) {
    if (!Number.isFinite(angle)) throw new Error(`Cannot travel with a ${name} of ${angle}: it is a number of radians.`)
  }
  const direction = { ...given }
  if (given.yaw !== undefined) direction.yaw = wrapAngle(given.yaw)
  if (given.pitch !== undefined) direction.pitch = Math.max(-Math.PI / 2, Math.min(given.pitch, Math.PI / 2))
  return direction
}

/** A goal as the `travel` event names it. */
function nameOf(goal: Goal): string | Vec3 | null {
  if (goal === null || typeof goal === 'string' || Array.isArray(goal)) return goal
  return goal.zone ?? goal.position
}

export function createTravelController<World extends TravelWorld>(
  options: TravelControllerOptions<World>,
): TravelController<World> {
  const { store, events, traveller } = options
  const screenFade = createScreenFade()
  const arrivalLocks = createLocks()
  let current = options.openWorld(options.url)
  let state: TravelState<World> = { is: 'idle' }
  /** For whom the latest travel was asked. A player who is someone else has still to be started. */
  let lastTraveller: Traveller | null = null
  /** The traveller was put in the air, since the world's own start had no ground. */
  let isAwaitingGround = false
  let messageSecondsLeft = 0
  current.publish()

  const running = (): Travel<World> | null => ('travel' in state ? state.travel : null)

  function finish(travel: Travel<World>, outcome: TravelResult | Error): void {
    if (running() !== travel) return
    state = { is: 'idle' }
    if (travel.world.streamer) travel.world.streamer.destination = null
    if (travel.world !== current) {
      travel.world.dispose()
      current.setSuspended(false)
    }
    if (outcome instanceof Error) fail(travel, outcome)
    else travel.resolve(outcome)
  }

  function fail(travel: Travel<World>, error: Error): void {
    if (!travel.quiet) store.setState({ travelError: error })
    messageSecondsLeft = MESSAGE_SECONDS
    // A player that is nowhere yet must still be started.
    if (!store.getState().ready && travel.goal !== null && traveller().spawns) startAt(null)
    travel.reject(error)
  }

  function request(goal: Goal, settings: TravelSettings = {}): Promise<TravelResult> {
    const { url = current.url, quiet = false, direction } = settings
    if (state.is === 'disposed') return Promise.resolve('superseded')
    const earlier = running()
    if (earlier) finish(earlier, 'superseded')
    lastTraveller = traveller()
    isAwaitingGround = false
    options.onRequest()
    const changesWorld = url !== current.url
    return new Promise((resolve, reject) => {
      const world = changesWorld ? options.openWorld(url) : current
      const isFirst = !changesWorld && !store.getState().ready
      const travel = { goal, world, quiet: quiet && !changesWorld, direction, isFirst, resolve, reject }
      state = { is: changesWorld ? 'covering' : 'opening', travel }
      if (travel.quiet) return
      screenFade.cover()
      store.setState({ travelError: null, progress: 0 })
      events.emit('travel', changesWorld ? { to: nameOf(goal), source: url } : { to: nameOf(goal) })
    })
  }

  function startAt(goal: Goal): void {
    request(goal, { quiet: true }).catch((error: unknown) => events.emit('error', failureOf(null, asError(error), 1)))
  }

  /** A player is started as soon as the world has a start. Any other observer is moved only if the app names a start. */
  function startIfNeeded(): void {
    const needsStart = traveller().spawns ? traveller() !== lastTraveller : options.start() !== null && !lastTraveller
    const start = current.streamer?.graph.manifest.start
    if (!start) return
    if (needsStart) startAt(current.url === options.url ? options.start() : null)
    else if (isAwaitingGround && !start.flyTowards) startAt(null)
  }

  /** The old world is released only once the new one has loaded, so that a failure has somewhere to return to. */
  function makeCurrent(world: World): void {
    if (world === current) return
    const previous = current
    current = world
    store.setState({ ready: false })
    previous.dispose()
    world.publish()
  }

  async function locate(travel: Travel<World>, id: string): Promise<void> {
    state = { is: 'locating', travel }
    const givesUp = (failures: number): boolean => running() !== travel || (hasLasted({ failures }) && !travel.isFirst)
    try {
      const { start } = await travel.world.locate(id, givesUp)
      if (running() === travel) state = { is: 'departing', travel, destination: start }
    } catch (error) {
      finish(travel, asError(error))
    }
  }

  /** Works out the destination, once the manifest has come. */
  function open(travel: Travel<World>): void {
    const { world } = travel
    if (world !== current && world.failure) throw world.failure
    if (!world.streamer) return
    // Only its start is sure to be there yet.
    if (world.streamer.graph.manifest.partial && travel.goal !== null && travel.isFirst) return
    // A camera or an observer that changes worlds stays where it is, as it does when the first one opens.
    const ownPlace = world !== current && !traveller().spawns ? traveller().position() : null
    const goal = travel.goal ?? ownPlace ?? world.streamer.graph.manifest.start
    // What failed a while ago deserves new tries before it fails this travel.
    world.streamer.retry()
    if (goal === null) {
      makeCurrent(world)
      finish(travel, 'superseded')
    } else if (typeof goal === 'string') {
      void locate(travel, goal)
    } else {
      const destination = Array.isArray(goal) ? { position: goal, isExact: true } : goal
      checkPlace(destination.position)
      state = { is: 'departing', travel, destination: { ...destination, position: [...destination.position] } }
    }
  }

  function depart(travel: Travel<World>, destination: Destination): void {
    const { position, zone } = destination
    const streamer = travel.world.streamer as Streamer
    streamer.destination = { ...createObserver(position, zone ? [zone] : []), namedZone: zone }
    const direction = checkedDirection({ ...destination.direction, ...travel.direction })
    state = { is: 'loading', travel, destination: { ...destination, direction } }
  }

  /** Throws if the destination will not load. */
  function hasLoaded({ world, isFirst }: Travel<World>, destination: Destination): boolean {
    const streamer = world.streamer as Streamer
    const progress = progressOfArrival(streamer, destination, world.isSolid, isFirst)
    if (progress.is === 'failed' && !isFirst) throw progress.error
    // The first step does not wait for the distance.
    return progress.is === 'loaded' && (isFirst || streamer.isDistantViewReady())
  }

  function arrive(travel: Travel<World>, destination: Destination): void {
    const zone = destination.zone ?? travel.world.streamer?.destination?.zones[0]
    // Finished first, since whoever hears of the arrival may start another travel.
    finish(travel, 'arrived')
    const isAllInTheAir = [destination, current.streamer?.graph.manifest.start].every((start) => start?.flyTowards)
    isAwaitingGround = isAllInTheAir && traveller().spawns === true
    traveller().place({ ...destination, zone })
    const position = traveller().position() ?? destination.position
    events.emit('spawn', {
      zone: zone ?? null,
      position,
      yaw: destination.direction?.yaw ?? destination.yaw ?? null,
      pitch: destination.direction?.pitch ?? null,
      path: destination.through?.path ?? null,
    })
  }

  /** Takes one step at most, so a frame passes in `waiting`: in it React mounts what lives in the new zones. */
  function advance(): void {
    switch (state.is) {
      case 'covering':
        if (screenFade.state !== 'covered') break
        state = { is: 'opening', travel: state.travel }
        current.setSuspended(true)
        break
      case 'opening':
        open(state.travel)
        break
      case 'departing':
        depart(state.travel, state.destination)
        break
      case 'loading':
        if (!hasLoaded(state.travel, state.destination)) break
        state = { ...state, is: 'waiting' }
        makeCurrent(state.travel.world)
        break
      case 'waiting':
        if (!hasLoaded(state.travel, state.destination)) break
        if (!arrivalLocks.isLocked && screenFade.state !== 'covering') arrive(state.travel, state.destination)
    }
  }

  return {
    get current() {
      return current
    },
    get active() {
      return state.is === 'covering' ? current : (running()?.world ?? current)
    },
    screenFade,
    get isTravelling() {
      return running() !== null
    },
    get destination() {
      return 'destination' in state ? state.destination : null
    },
    get transition() {
      if (screenFade.state === 'clear') return null
      if (screenFade.state !== 'covered') return screenFade.state
      return running()?.quiet === false && state.is !== 'waiting' ? 'loading' : 'waiting'
    },
    get isArrivalDelayed() {
      return arrivalLocks.isLocked
    },
    travel: request,
    delayArrival: arrivalLocks.add,
    tick(seconds) {
      startIfNeeded()
      const travel = running()
      if (!travel && store.getState().ready) screenFade.reveal()
      screenFade.tick(seconds)
      try {
        advance()
      } catch (error) {
        if (!travel || running() !== travel) throw error
        finish(travel, asError(error))
      }
      messageSecondsLeft -= seconds
      if (messageSecondsLeft <= 0 && store.getState().travelError) store.setState({ travelError: null })
    },
    dispose() {
      const travel = running()
      if (travel) finish(travel, 'superseded')
      state = { is: 'disposed' }
      current.dispose()
    },
  }
}
