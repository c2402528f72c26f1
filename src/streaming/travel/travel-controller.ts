import { isOn } from '../../format/layers.ts'
import type { DirectoryEntry, Manifest } from '../../format/manifest.ts'
import { asError, hasLasted } from '../../tasks/retry.ts'
import type { Emitter } from '../state/events.ts'
import { createLocks } from '../state/locks.ts'
import { failureOf, type Transition, type WorldEvents, type WorldStore } from '../state/store.ts'
import { createObserver } from '../zones/occupancy.ts'
import type { Streamer } from '../zones/streamer.ts'
import { progressOfArrival } from './arrival.ts'
import {
  checkedDirection,
  checkPlace,
  type Destination,
  type Direction,
  type Goal,
  nameOf,
  type Traveller,
  type TravelResult,
  type TravelSettings,
} from './destination.ts'
import { createScreenFade, type ScreenFade } from './screen-fade.ts'

/** What a travel needs of a baked world that is open. */
export interface TravelWorld {
  readonly url: string
  /** Both are null until the manifest has loaded. */
  readonly manifest: Manifest | null
  readonly streamer: Streamer | null
  /** Why the manifest has not loaded, after several failures in a row. */
  readonly failure: Error | null
  /** Looks up an id, and tries again after each failure until `givesUp`. */
  locate(id: string, givesUp: (failures: number) => boolean): Promise<DirectoryEntry>
  isSolid(zone: string): boolean
  /** Takes it out of the scene and out of physics while another world loads, or puts it back. */
  setSuspended(isSuspended: boolean): void
  /** Starts passing its state and events to the app, beginning with those that were held back. */
  publish(): void
  dispose(): void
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

interface Travel<World> {
  goal: Goal
  world: World
  quiet: boolean
  direction: Partial<Direction> | undefined
  /** The world is not ready yet. There is no place to fall back to, so failed loads are retried without limit. */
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

/** Runs starts, travels and changes of world, from the request to the reveal. Of two requests, the later wins. */
export class TravelController<World extends TravelWorld> {
  readonly screenFade: ScreenFade = createScreenFade()
  readonly #options: TravelControllerOptions<World>
  readonly #arrivalLocks = createLocks()
  #current: World
  #state: TravelState<World> = { is: 'idle' }
  /** The traveller of the latest request. If the primary observer is now another player, that one needs a start. */
  #lastTraveller: Traveller | null = null
  /** The traveller was put in the air, since the world's own start had no ground. */
  #isAwaitingGround = false
  #messageSecondsLeft = 0
  #staysCovered = false

  constructor(options: TravelControllerOptions<World>) {
    this.#options = options
    this.#current = options.openWorld(options.url)
    this.#current.publish()
  }

  /** The world that the app sees. */
  get current(): World {
    return this.#current
  }

  /** The world that streams: the next one while it loads behind the cover, and otherwise the current one. */
  get active(): World {
    return this.#state.is === 'covering' ? this.#current : (this.#running()?.world ?? this.#current)
  }

  /** The world that the app will be in, once the travel that is under way has ended. */
  get target(): World {
    return this.#running()?.world ?? this.#current
  }

  get isTravelling(): boolean {
    return this.#running() !== null
  }

  /** Where the travel that is under way leads, once that is known. */
  get destination(): Destination | null {
    return 'destination' in this.#state ? this.#state.destination : null
  }

  get transition(): Transition | null {
    if (this.screenFade.state === 'clear') return null
    if (this.screenFade.state !== 'covered') return this.screenFade.state
    return this.#running()?.quiet === false && this.#state.is !== 'waiting' ? 'loading' : 'waiting'
  }

  get isArrivalDelayed(): boolean {
    return this.#arrivalLocks.isLocked
  }

  /** Rejects on an unknown id or a lasting failure, and the traveller then stays where it was. */
  readonly travel = (goal: Goal, settings: TravelSettings = {}): Promise<TravelResult> => {
    const { traveller, store, events } = this.#options
    const { url = this.#current.url, quiet = false, direction } = settings
    if (this.#state.is === 'disposed') return Promise.resolve('superseded')
    const earlier = this.#running()
    if (earlier) this.#finish(earlier, 'superseded')
    this.#lastTraveller = traveller()
    this.#isAwaitingGround = false
    this.#options.onRequest()
    const changesWorld = url !== this.#current.url
    return new Promise((resolve, reject) => {
      const world = changesWorld ? this.#options.openWorld(url) : this.#current
      const isFirst = !changesWorld && !store.getState().ready
      const travel = { goal, world, quiet: quiet && !changesWorld, direction, isFirst, resolve, reject }
      this.#state = { is: changesWorld ? 'covering' : 'opening', travel }
      if (travel.quiet) return
      this.screenFade.cover()
      store.setState({ travelError: null, progress: 0 })
      events.emit('travel', changesWorld ? { to: nameOf(goal), source: url } : { to: nameOf(goal) })
    })
  }

  /** Keeps arrivals waiting for some content of the app's, until the returned cancel is called. */
  readonly delayArrival = (): (() => void) => this.#arrivalLocks.add()

  /** Covers the screen with no travel, for as long as this is called in every frame. */
  keepCovered(): void {
    this.screenFade.cover()
    this.#staysCovered = true
  }

  /** Call before the streamer's tick, so that the frame of an arrival is drawn from the new place. */
  tick(seconds: number): void {
    const { store } = this.#options
    this.#startIfNeeded()
    const travel = this.#running()
    if (!travel && !this.#staysCovered && store.getState().ready) this.screenFade.reveal()
    this.#staysCovered = false
    this.screenFade.tick(seconds)
    try {
      this.#advance()
    } catch (error) {
      if (!travel || this.#running() !== travel) throw error
      this.#finish(travel, asError(error))
    }
    this.#messageSecondsLeft -= seconds
    if (this.#messageSecondsLeft <= 0 && store.getState().travelError) store.setState({ travelError: null })
  }

  dispose(): void {
    const travel = this.#running()
    if (travel) this.#finish(travel, 'superseded')
    this.#state = { is: 'disposed' }
    this.#current.dispose()
  }

  #running(): Travel<World> | null {
    return 'travel' in this.#state ? this.#state.travel : null
  }

  #finish(travel: Travel<World>, outcome: TravelResult | Error): void {
    if (this.#running() !== travel) return
    this.#state = { is: 'idle' }
    if (travel.world.streamer) travel.world.streamer.destination = null
    if (travel.world !== this.#current) {
      travel.world.dispose()
      this.#current.setSuspended(false)
    }
    if (outcome instanceof Error) this.#fail(travel, outcome)
    else travel.resolve(outcome)
  }

  #fail(travel: Travel<World>, error: Error): void {
    const { store } = this.#options
    if (!travel.quiet) store.setState({ travelError: error })
    this.#messageSecondsLeft = MESSAGE_SECONDS
    // A player that has no position yet falls back to the world's own start.
    if (!store.getState().ready && travel.goal !== null && this.#options.traveller().spawns) this.#startAt(null)
    travel.reject(error)
  }

  #startAt(goal: Goal): void {
    this.travel(goal, { quiet: true }).catch((error: unknown) =>
      this.#options.events.emit('error', failureOf(null, asError(error), 1)),
    )
  }

  /** A player is started as soon as the world has a start. Any other observer is moved only if the app names a start. */
  #startIfNeeded(): void {
    const { traveller } = this.#options
    const needsStart = traveller().spawns
      ? traveller() !== this.#lastTraveller
      : this.#options.start() !== null && !this.#lastTraveller
    const start = this.#current.streamer?.start
    if (!start) return
    if (needsStart) this.#startAt(this.#current.url === this.#options.url ? this.#options.start() : null)
    else if (this.#isAwaitingGround && !start.flyTowards) this.#startAt(null)
  }

  /** The old world is released only once the new one has loaded, so that a failure has somewhere to return to. */
  #makeCurrent(world: World): void {
    if (world === this.#current) return
    const previous = this.#current
    this.#current = world
    this.#options.store.setState({ ready: false })
    previous.dispose()
    world.publish()
  }

  async #locate(travel: Travel<World>, id: string): Promise<void> {
    this.#state = { is: 'locating', travel }
    const givesUp = (failures: number): boolean =>
      this.#running() !== travel || (hasLasted({ failures }) && !travel.isFirst)
    try {
      const { start } = await travel.world.locate(id, givesUp)
      if (this.#running() === travel) this.#state = { is: 'departing', travel, destination: start }
    } catch (error) {
      this.#finish(travel, asError(error))
    }
  }

  /** Works out the destination, once the manifest has come. */
  #open(travel: Travel<World>): void {
    const { traveller } = this.#options
    const { world } = travel
    if (world !== this.#current && world.failure) throw world.failure
    const { manifest, streamer } = world
    if (!manifest || !streamer) return
    // While a world is still being baked, only its own start is sure to exist.
    if (manifest.partial && travel.goal !== null && travel.isFirst) return
    // A camera or an observer that changes worlds stays where it is, as it does when the first one opens.
    const ownPlace = world !== this.#current && !traveller().spawns ? traveller().position() : null
    const goal = travel.goal ?? ownPlace ?? streamer.start
    // Earlier failures are retried, so that an old one does not fail this travel.
    streamer.retry()
    if (goal === null) {
      this.#makeCurrent(world)
      this.#finish(travel, 'superseded')
    } else if (typeof goal === 'string') {
      void this.#locate(travel, goal)
    } else {
      const destination = Array.isArray(goal) ? { position: goal, isExact: true } : goal
      checkPlace(destination.position)
      this.#state = { is: 'departing', travel, destination: { ...destination, position: [...destination.position] } }
    }
  }

  #depart(travel: Travel<World>, destination: Destination): void {
    const { position, zone } = destination
    const streamer = travel.world.streamer as Streamer
    streamer.destination = { ...createObserver(position, zone ? [zone] : []), namedZone: zone }
    const direction = checkedDirection({ ...destination.direction, ...travel.direction })
    this.#state = { is: 'loading', travel, destination: { ...destination, direction } }
  }

  /** Throws if the destination will not load. */
  #hasLoaded({ world, isFirst }: Travel<World>, destination: Destination): boolean {
    const streamer = world.streamer as Streamer
    // The layers change first, so that nobody arrives among zones that are about to go.
    if (streamer.isChangingLayers) return false
    const progress = progressOfArrival(streamer, destination, world.isSolid, isFirst)
    if (progress.is === 'failed' && !isFirst) throw progress.error
    // The first step does not wait for the distance.
    return progress.is === 'loaded' && (isFirst || streamer.isDistantViewReady())
  }

  #arrive(travel: Travel<World>, destination: Destination): void {
    const { traveller } = this.#options
    const zone = destination.zone ?? travel.world.streamer?.destination?.zones[0]
    // Finished first, since whoever hears of the arrival may start another travel.
    this.#finish(travel, 'arrived')
    const isAllInTheAir = [destination, this.#current.streamer?.start].every((start) => start?.flyTowards)
    this.#isAwaitingGround = isAllInTheAir && traveller().spawns === true
    traveller().place({ ...destination, zone })
    const position = traveller().position() ?? destination.position
    this.#options.events.emit('spawn', {
      zone: zone ?? null,
      position,
      yaw: destination.direction?.yaw ?? destination.yaw ?? null,
      pitch: destination.direction?.pitch ?? null,
      path: destination.through?.path ?? null,
    })
  }

  /** A destination whose layer is off, or about to be, fails the travel. In place of the world's own start, another is chosen. */
  #checkLayer(travel: Travel<World>, destination: Destination): void {
    const streamer = travel.world.streamer as Streamer
    if (isOn(destination, streamer.wantedLayers)) return
    if (travel.goal !== null) {
      throw new Error(
        `Cannot travel to "${nameOf(travel.goal)}": its layer, "${destination.layer}", is off. See setLayers.`,
      )
    }
    streamer.destination = null
    this.#state = { is: 'opening', travel }
  }

  /** Takes one step at most, so a frame passes in `waiting`: in it React mounts what lives in the new zones. */
  #advance(): void {
    if ('destination' in this.#state) this.#checkLayer(this.#state.travel, this.#state.destination)
    switch (this.#state.is) {
      case 'covering':
        if (this.screenFade.state !== 'covered') break
        this.#state = { is: 'opening', travel: this.#state.travel }
        this.#current.setSuspended(true)
        break
      case 'opening':
        this.#open(this.#state.travel)
        break
      case 'departing':
        this.#depart(this.#state.travel, this.#state.destination)
        break
      case 'loading':
        if (!this.#hasLoaded(this.#state.travel, this.#state.destination)) break
        this.#state = { ...this.#state, is: 'waiting' }
        this.#makeCurrent(this.#state.travel.world)
        break
      case 'waiting':
        if (!this.#hasLoaded(this.#state.travel, this.#state.destination)) break
        if (!this.#arrivalLocks.isLocked && this.screenFade.state !== 'covering')
          this.#arrive(this.#state.travel, this.#state.destination)
    }
  }
}
