import { statusOf } from '../streaming/travel/status.ts'
import type { Streamer } from '../streaming/zones/streamer.ts'
import { viewpointOf } from './observers/camera-viewpoint.ts'
import type { WorldParts } from './parts.ts'

type FrameLoopParts = Pick<
  WorldParts,
  | 'host'
  | 'backend'
  | 'store'
  | 'events'
  | 'travel'
  | 'observers'
  | 'physics'
  | 'cameraControllers'
  | 'plugins'
  | 'input'
  | 'zones'
>

/** A longer gap between frames is a pause, not time that passed in the world. */
const LONGEST_FRAME = 0.25
/** By then one of the settled frames has been drawn, and whatever it set off has shown itself. */
const FRAMES_TO_SETTLE = 3
/** An observer within this many metres of an object that has moved may be riding it. */
const RIDING_DISTANCE = 2

/** What a world does in each frame, in order. */
export class FrameLoop {
  readonly #parts: FrameLoopParts
  readonly #waiters = new Set<{ settledFrames: number; resolve(): void }>()
  #fixedStep: { seconds: number } | null = null
  #clock = 0
  #hadControl = false
  #isDisposed = false

  constructor(parts: FrameLoopParts) {
    this.#parts = parts
  }

  readonly update = (elapsed: number): void => {
    const { plugins, travel, cameraControllers, host, store } = this.#parts
    if (!(elapsed >= 0)) throw new Error(`world.update needs the seconds since the last frame, and got ${elapsed}.`)
    if (this.#isDisposed) return
    const seconds = Math.min(this.#fixedStep?.seconds ?? elapsed, LONGEST_FRAME)
    this.#clock += seconds
    this.#parts.backend.update()
    plugins.setWorld(this.#parts.zones.infoOf(travel.active))
    travel.tick(seconds)
    this.#parts.input.read((input) => plugins.callEach('readInput', input, seconds))
    plugins.callEach('update', seconds)
    cameraControllers.update(host.camera(), seconds)
    // A listener or a hook may have disposed of the world.
    if (this.#isDisposed) return
    this.#stream()
    travel.active.fade(travel.screenFade.hidesScene ? Infinity : seconds)
    plugins.callEach('lateUpdate', seconds)
    this.#publishStatus()
    const { ready, held } = store.getState()
    travel.active.scheduleWork(seconds, !ready || held)
    if (this.#needsAnotherFrame()) host.invalidate()
    this.#resolveWaiters()
  }

  /** Has each frame advance the world by `seconds`, however long it took, until the returned cancel is called. */
  readonly fixStep = (seconds: number): (() => void) => {
    const step = { seconds }
    this.#fixedStep = step
    return () => {
      if (this.#fixedStep === step) this.#fixedStep = null
    }
  }

  readonly settled = (): Promise<void> => {
    return new Promise((resolve) => {
      if (this.#isDisposed) return resolve()
      this.#waiters.add({ settledFrames: 0, resolve })
      this.#parts.host.invalidate()
    })
  }

  dispose(): void {
    this.#isDisposed = true
    for (const { resolve } of this.#waiters) resolve()
  }

  #observe(streamer: Streamer): void {
    const { observers: all, collidersOnly } = this.#parts.observers.observe()
    for (const observer of all)
      observer.ridden = this.#parts.physics?.zonesMovingNear(observer.position, RIDING_DISTANCE)
    streamer.observers = all
    streamer.collidersOnlyObservers = collidersOnly
  }

  #stream(): void {
    const { travel, store, host, cameraControllers } = this.#parts
    const { streamer } = travel.active
    // While a travel changes worlds, observers still have the old world's positions, so do not stream for them.
    const haveArrived = travel.active === travel.current && (store.getState().ready || !travel.isTravelling)
    if (streamer && haveArrived) this.#observe(streamer)
    if (streamer) streamer.camera = viewpointOf(host.camera(), host.renderer, cameraControllers.orbit)
    travel.active.tick(this.#clock, this.#waiters.size > 0)
  }

  #publishStatus(): void {
    const { store, observers, travel, events } = this.#parts
    const before = store.getState()
    const { primaryBody: body, primaryObserver: observer } = observers
    const primary = { observer, isHeld: body.isHeld?.() ?? false, error: body.error?.() ?? null }
    const status = {
      ...statusOf(travel, primary, before),
      flying: body.player?.status().flying ?? false,
      ...travel.current.memoryUse(),
    }
    if (Object.entries(status).some(([key, value]) => Reflect.get(before, key) !== value)) store.setState(status)
    const hasControl = status.ready && !(travel.isTravelling && status.transition)
    if (hasControl !== this.#hadControl) events.emitSticky('ready', hasControl ? {} : undefined)
    this.#hadControl = hasControl
  }

  #isSettled(): boolean {
    const { travel, store, observers, plugins } = this.#parts
    const isInTransition = travel.transition !== null && store.getState().ready
    const isLanding = observers.primaryBody.player?.status().landing
    return !travel.isTravelling && !isInTransition && !isLanding && plugins.areSettled() && travel.current.isSettled()
  }

  #resolveWaiters(): void {
    const isSettledNow = this.#waiters.size > 0 && this.#isSettled()
    for (const waiter of this.#waiters) {
      waiter.settledFrames = isSettledNow ? waiter.settledFrames + 1 : 0
      if (waiter.settledFrames < FRAMES_TO_SETTLE) continue
      this.#waiters.delete(waiter)
      waiter.resolve()
    }
  }

  #needsAnotherFrame(): boolean {
    const { ready, error, travelError } = this.#parts.store.getState()
    return (
      this.#waiters.size > 0 ||
      !ready ||
      Boolean(error ?? travelError) ||
      this.#parts.travel.active.isRetrying ||
      !this.#isSettled()
    )
  }
}
