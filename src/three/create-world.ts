import type { Camera, Scene, WebGLRenderer } from 'three'
import { musicOf, type Share, sharesAt } from '../features/ambience/blend.ts'
import type { Vec3 } from '../format/space.ts'
import type { Engine } from '../rapier/engine.ts'
import { createEmitter, type Emitter } from '../streaming/events.ts'
import type { Observer } from '../streaming/occupancy.ts'
import { asError } from '../streaming/retry.ts'
import { createWorldStore, type WorldEvents, type WorldStore } from '../streaming/store.ts'
import type { Streamer } from '../streaming/streamer.ts'
import { createZoneValues, type SaveOptions, type ZoneValues } from '../streaming/zone-values.ts'
import type { Body } from './body.ts'
import { createGroundReadiness, type GroundReadiness } from './ground-readiness.ts'
import { watchTarget } from './load/warm-up.ts'
import type { ZoneLoader } from './load/zone-loader.ts'
import { loadWorld } from './loaded-world.ts'
import type { Game } from './match-handle.ts'
import { createBodies } from './observers.ts'
import { followPaths } from './plugins/paths.ts'
import { statusOf } from './status.ts'
import { createTravelController, type TravelController } from './travel-controller.ts'

export interface WorldOptions {
  source: string
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  engine: Engine
  stream: boolean
  /** Overrides the world's own start. */
  start?: string
  save?: SaveOptions
  autoplay(): boolean
  /** Asks for a frame, in an app that draws on demand. */
  invalidate(): void
  drawsOnDemand(): boolean
  createWorker?: () => Worker
}

/** One running world: the core, joined to a renderer, a physics engine and the bodies that observe it. */
export interface World extends Pick<TravelController, 'travel' | 'hold' | 'screenFade'> {
  readonly store: WorldStore
  readonly events: Emitter<WorldEvents>
  readonly memory: ZoneValues
  /** The URL of the manifest. */
  readonly url: string
  /** Null until the index has come. */
  readonly streamer: Streamer | null
  readonly host: Pick<WorldOptions, 'renderer' | 'scene' | 'camera' | 'engine' | 'invalidate'>
  readonly content: ZoneLoader
  readonly ground: GroundReadiness
  /** The player, or else the first observer, or else the camera. */
  readonly lead: Body
  /** The lead's, once it is somewhere. */
  readonly observer: Observer | null
  readonly travelling: boolean
  /** The ambience where the lead is. */
  readonly ambience: readonly Share[]
  /** While set, the camera stays here, whatever the player does. */
  fixedCamera: { position: Vec3; target: Vec3 } | null
  /** While set, each frame advances the world by `step` seconds. */
  fixedClock: { step: number } | null
  /** Each is called after the player has moved, and may take the camera from there. */
  readonly cameraControllers: Set<(seconds: number) => void>
  /** While it holds anything, the player ignores the controls. */
  readonly inputLocks: Set<object>
  /** Set while a game is played in it. */
  game: Game | null
  addBody(body: Body): () => void
  pin(zone: string): () => void
  retry(): void
  /** The id of the file that a known zone came from. */
  sourceOf(zone: string): string | undefined
  settled(): Promise<void>
  afterPhysicsStep(): void
  frame(seconds: number): void
  dispose(): void
}

/** A longer gap between frames is a pause, not time that passed in the world. */
const LONGEST_FRAME = 0.25

export function createWorld({ source, start, save, drawsOnDemand, ...options }: WorldOptions): World {
  const { camera, invalidate, stream } = options
  const life = new AbortController()
  const store = createWorldStore()
  const events = createEmitter<WorldEvents>(reportError)
  const target = watchTarget(options.renderer, options.scene, life.signal)
  const bodies = createBodies(camera, (newPlayer) => {
    if (newPlayer) store.setState({ ready: false })
    invalidate()
  })
  const open = (url: string): ReturnType<typeof loadWorld> => loadWorld(url, { ...options, target })
  const journeys = createTravelController({ source, open, bodies, store, events })
  const first = journeys.current.url
  const waiters = new Set<{ calm: number; resolve(): void }>()
  let started: Body | null = null
  let ambience: Share[] = []
  let music: string | null | undefined
  let wasReady = false
  let clock = 0

  function begin(): void {
    const { lead } = bodies
    const isNeeded = lead.player || (start !== undefined && !started)
    if (started === lead || !isNeeded || !world.streamer?.graph.manifest.start) return
    const { report } = journeys.current
    world
      .travel((journeys.current.url === first && start) || null, { quiet: true })
      .catch((error: unknown) => report(null, asError(error), 1))
  }

  function listen(): void {
    const [{ observer }, zones] = [bodies, world.streamer?.graph.zones]
    if (!observer || !zones || journeys.underWay) return
    ambience = sharesAt(
      observer.position,
      observer.zones.flatMap((id) => zones.get(id) ?? []),
    )
    const [before, now] = [music ?? null, musicOf(ambience, music)]
    music = now
    if (now !== undefined && now !== before)
      events.stand('audio', { kind: 'music', src: now && journeys.current.urlOf(now) })
  }

  function publish(): void {
    const before = store.getState()
    const status = statusOf(journeys, bodies, before)
    if (Object.entries(status).some(([key, value]) => Reflect.get(before, key) !== value)) store.setState(status)
    const isReady = status.ready && !(journeys.underWay && status.transition)
    if (isReady !== wasReady) events.stand('ready', isReady ? {} : undefined)
    wasReady = isReady
  }

  const isSettled = (): boolean =>
    !journeys.underWay &&
    (!journeys.transition || !store.getState().ready) &&
    world.streamer?.isSettled() === true &&
    world.content.settled &&
    !bodies.lead.player?.status().landing

  const world: World = {
    store,
    events,
    memory: createZoneValues({
      world: () => world.streamer?.graph.manifest.name ?? '',
      save: save && { ...save, storage: () => save.storage ?? localStorage },
      onError: (saveError) =>
        saveError?.message !== store.getState().saveError?.message && store.setState({ saveError }),
    }),
    get url() {
      return journeys.current.url.href
    },
    get streamer() {
      return journeys.current.core?.streamer ?? null
    },
    host: options,
    get content() {
      return journeys.current.content
    },
    ground: createGroundReadiness(() => journeys.current),
    get lead() {
      return bodies.lead
    },
    get observer() {
      return bodies.observer
    },
    get travelling() {
      return journeys.underWay || !journeys.current.core
    },
    get ambience() {
      return ambience
    },
    fixedCamera: null,
    fixedClock: null,
    game: null,
    cameraControllers: new Set(),
    inputLocks: new Set(),
    screenFade: journeys.screenFade,
    hold: journeys.hold,
    addBody: bodies.add,
    travel(to, how) {
      started = bodies.lead
      invalidate()
      return journeys.travel(to, how)
    },
    pin: (zone) => journeys.current.pin(zone),
    retry() {
      journeys.active.retry()
      invalidate()
    },
    sourceOf: (zone) => world.streamer?.graph.zones.get(zone)?.source,
    settled: () =>
      new Promise((resolve) => {
        if (life.signal.aborted) resolve()
        else waiters.add({ calm: 0, resolve })
        invalidate()
      }),
    afterPhysicsStep: () => journeys.active.content.afterPhysicsStep(),
    frame(elapsed) {
      const seconds = Math.min(world.fixedClock?.step ?? elapsed, LONGEST_FRAME)
      clock += seconds
      journeys.active.retrier.tick(clock)
      begin()
      // The arrival comes first, so that this very frame is drawn from the new place.
      journeys.tick(seconds)
      bodies.update(seconds)
      for (const direct of world.cameraControllers) direct(seconds)
      if (world.fixedCamera) {
        camera().position.fromArray(world.fixedCamera.position)
        camera().lookAt(...world.fixedCamera.target)
      }

      const { core, content, retrier } = journeys.active
      // Those who stood in the last world are nowhere in the next, until they have arrived.
      if (core && journeys.active === journeys.current && (store.getState().ready || !journeys.underWay))
        bodies.observe(core.streamer.observers)
      core?.streamer.tick(clock)
      if (!bodies.isBareCamera) takePaths()
      listen()
      publish()
      const { ready, held, error, travelError } = store.getState()
      if (core) {
        content.frame(seconds, {
          observers: [...core.streamer.observers].map(({ position }) => position),
          range: stream ? core.streamer.graph.manifest.settings.closeUpRange : Infinity,
          waiting: !ready || held || !stream,
          hidden: journeys.screenFade.hides,
        })
      }

      if (drawsOnDemand() && (waiters.size > 0 || retrier.waiting || !ready || error || travelError || !isSettled()))
        invalidate()
      for (const waiter of waiters) {
        // Calm for a few frames: one of them has been drawn, and what it set off has shown itself.
        waiter.calm = isSettled() ? waiter.calm + 1 : 0
        if (waiter.calm > 2 && waiters.delete(waiter)) waiter.resolve()
      }
    },
    dispose() {
      life.abort()
      journeys.dispose()
      for (const { resolve } of waiters) resolve()
    },
  }
  const takePaths = followPaths(world)
  window.addEventListener('online', world.retry, { signal: life.signal })
  return world
}
