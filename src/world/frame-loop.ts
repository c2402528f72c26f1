import { statusOf } from '../streaming/travel/status.ts'
import type { Streamer } from '../streaming/zones/streamer.ts'
import { viewpointOf } from './observers/camera-viewpoint.ts'
import type { WorldParts } from './parts.ts'

/** What a world does in each frame, in order. */
export interface FrameLoop {
  update(seconds: number): void
  /** Has each frame advance the world by `seconds`, however long it took, until the returned cancel is called. */
  fixStep(seconds: number): () => void
  settled(): Promise<void>
  dispose(): void
}

type Parts = Pick<
  WorldParts,
  'host' | 'store' | 'events' | 'travel' | 'observers' | 'physics' | 'cameraControllers' | 'plugins' | 'input' | 'zones'
>

/** A longer gap between frames is a pause, not time that passed in the world. */
const LONGEST_FRAME = 0.25
/** By then one of the settled frames has been drawn, and whatever it set off has shown itself. */
const FRAMES_TO_SETTLE = 3
/** An observer within this many metres of an object that has moved may be riding it. */
const RIDING_DISTANCE = 2

export function createFrameLoop(parts: Parts): FrameLoop {
  const { host, store, events, travel, observers, physics, cameraControllers, plugins } = parts
  const waiters = new Set<{ settledFrames: number; resolve(): void }>()
  let fixedStep: { seconds: number } | null = null
  let clock = 0
  let hadControl = false
  let isDisposed = false

  function observe(streamer: Streamer): void {
    const { observers: all, collidersOnly } = observers.observe()
    for (const observer of all) observer.ridden = physics?.zonesMovingNear(observer.position, RIDING_DISTANCE)
    streamer.observers = all
    streamer.collidersOnlyObservers = collidersOnly
  }

  function stream(): void {
    const { streamer } = travel.active
    // While a travel changes worlds, observers still have the old world's positions, so do not stream for them.
    const haveArrived = travel.active === travel.current && (store.getState().ready || !travel.isTravelling)
    if (streamer && haveArrived) observe(streamer)
    if (streamer) streamer.camera = viewpointOf(host.camera(), host.renderer, cameraControllers.orbit)
    travel.active.tick(clock, waiters.size > 0)
  }

  function publishStatus(): void {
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
    if (hasControl !== hadControl) events.emitSticky('ready', hasControl ? {} : undefined)
    hadControl = hasControl
  }

  function isSettled(): boolean {
    const isInTransition = travel.transition !== null && store.getState().ready
    const isLanding = observers.primaryBody.player?.status().landing
    return !travel.isTravelling && !isInTransition && !isLanding && plugins.areSettled() && travel.current.isSettled()
  }

  function resolveWaiters(): void {
    const isSettledNow = waiters.size > 0 && isSettled()
    for (const waiter of waiters) {
      waiter.settledFrames = isSettledNow ? waiter.settledFrames + 1 : 0
      if (waiter.settledFrames < FRAMES_TO_SETTLE) continue
      waiters.delete(waiter)
      waiter.resolve()
    }
  }

  function needsAnotherFrame(): boolean {
    const { ready, error, travelError } = store.getState()
    return waiters.size > 0 || !ready || Boolean(error ?? travelError) || travel.active.isRetrying || !isSettled()
  }

  function update(elapsed: number): void {
    if (!(elapsed >= 0)) throw new Error(`world.update needs the seconds since the last frame, and got ${elapsed}.`)
    if (isDisposed) return
    const seconds = Math.min(fixedStep?.seconds ?? elapsed, LONGEST_FRAME)
    clock += seconds
    plugins.setWorld(parts.zones.infoOf(travel.active))
    travel.tick(seconds)
    parts.input.read((input) => plugins.callEach('readInput', input, seconds))
    plugins.callEach('update', seconds)
    cameraControllers.update(host.camera(), seconds)
    // A listener or a hook may have disposed of the world.
    if (isDisposed) return
    stream()
    travel.active.fade(travel.screenFade.hidesScene ? Infinity : seconds)
    plugins.callEach('lateUpdate', seconds)
    publishStatus()
    const { ready, held } = store.getState()
    travel.active.scheduleWork(seconds, !ready || held)
    if (needsAnotherFrame()) host.invalidate()
    resolveWaiters()
  }

  return {
    update,
    fixStep(seconds) {
      const step = { seconds }
      fixedStep = step
      return () => {
        if (fixedStep === step) fixedStep = null
      }
    },
    settled: () =>
      new Promise((resolve) => {
        if (isDisposed) return resolve()
        waiters.add({ settledFrames: 0, resolve })
        host.invalidate()
      }),
    dispose() {
      isDisposed = true
      for (const { resolve } of waiters) resolve()
    },
  }
}
