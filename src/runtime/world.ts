import { type Camera, type Scene, Vector3, type WebGLRenderer } from 'three'
import { createEmitter, type Emitter } from '../core/events.ts'
import type { Start } from '../core/format.ts'
import { createObserver, type Observer } from '../core/occupancy.ts'
import { asError } from '../core/retry.ts'
import type { Vec3 } from '../core/space.ts'
import { createWorldStore, type WorldEvents, type WorldStore } from '../core/store.ts'
import { createStreamer, type Streamer } from '../core/streamer.ts'
import { createTraveller, type Locate, type Traveller, type TravelResult } from '../core/travel.ts'
import type { ZoneGraph } from '../core/zone-graph.ts'
import type { Engine } from '../physics/engine.ts'
import { createSensors } from '../physics/sensors.ts'
import type { Body } from './body.ts'
import { connect } from './connection.ts'
import { type Content, createContent } from './content.ts'
import { createFooting, type Footing } from './footing.ts'
import { statusOf } from './status.ts'

export interface WorldOptions {
  source: string
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  engine: Engine
  stream: boolean
  /** Overrides the world's own start. */
  start?: string
  autoplay(): boolean
  /** Asks for a frame, in an app that draws on demand. */
  invalidate(): void
  drawsOnDemand(): boolean
  createWorker?: () => Worker
}

/** One running world: the core, joined to a renderer, a physics engine and the bodies that observe it. */
export interface World {
  readonly store: WorldStore
  /** The URL of the manifest. */
  readonly url: string
  /** Null until the index has come. */
  readonly streamer: Streamer | null
  readonly host: Pick<WorldOptions, 'renderer' | 'scene' | 'camera' | 'engine' | 'invalidate'>
  readonly events: Emitter<WorldEvents>
  readonly content: Content
  readonly footing: Footing
  /** The player, or else the first observer, or else the camera. */
  readonly lead: Body
  readonly travelling: boolean
  /** While set, the camera stays here, whatever the player does. */
  fixedView: { position: Vec3; target: Vec3 } | null
  addBody(body: Body): () => void
  /** Moves the lead. `null` is the world's start. */
  travel(to: string | Vec3 | Start | null): Promise<TravelResult>
  pin(zone: string): () => void
  retry(): void
  /** The id of the file that a known zone came from. */
  sourceOf(zone: string): string | undefined
  settled(): Promise<void>
  frame(seconds: number): void
  dispose(): void
}

/** A longer gap between frames is a pause, not time that passed in the world. */
const LONGEST_FRAME = 0.25

export function createWorld({ source, stream, start, invalidate, ...options }: WorldOptions): World {
  const life = new AbortController()
  const store = createWorldStore()
  const events = createEmitter<WorldEvents>(reportError)
  const {
    url,
    urlOf,
    opened: opening,
    retrier,
    report,
  } = connect({ source, store, events, signal: life.signal, onGraph })
  const triggers = createSensors(options.engine)
  let core: { streamer: Streamer; traveller: Traveller } | null = null
  const content = createContent({
    ...options,
    urlOf,
    retrier,
    onFailure: report,
    manifest: () => core?.streamer.graph.manifest,
  })

  const bodies = new Map<Body, Observer | null>()
  const eye = new Vector3()
  const cameraBody: Body = {
    position: () => options.camera().getWorldPosition(eye).toArray(),
    place: ({ position }) => options.camera().position.fromArray(position),
  }
  bodies.set(cameraBody, null)
  let lead = cameraBody
  let opened: Body | null = null
  let clock = 0
  const waiters = new Set<{ calm: number; resolve(): void }>()

  function onGraph(graph: ZoneGraph): void {
    invalidate()
    if (core) core.streamer.replace(graph)
    else {
      const streamer = createStreamer({ graph, load: content.load, triggers, store, events, stream })
      core = { streamer, traveller: createTraveller(streamer, locate, content.isSolid) }
    }
  }

  /** Looks an id up in whichever graph is current at each try. */
  const locate: Locate = (id, givesUp) =>
    retrier.persist(
      async () => core?.streamer.graph.locate(id),
      (error, failures) => {
        report(id, error, failures)
        if (givesUp(failures)) throw error
      },
    )

  function retry(): void {
    retrier.hurry()
    core?.streamer.retry()
    store.setState({ error: null })
    invalidate()
  }
  const { signal } = life
  window.addEventListener('online', retry, { signal })
  options.renderer.domElement.addEventListener('webglcontextrestored', () => core?.streamer.rewarm(), { signal })

  async function travel(to: string | Vec3 | Start | null, first = false): Promise<TravelResult> {
    if (!core) await opening
    const destination = to ?? core?.streamer.graph.manifest.start
    if (!core || !destination || life.signal.aborted) return 'superseded'
    opened = lead
    invalidate()
    const body = lead
    const placed = store.getState().ready
    return core.traveller
      .travel(destination, {
        opening: first || !placed,
        arrive(where) {
          body.place(where)
          const observer = createObserver(body.position() ?? where.position, where.zone ? [where.zone] : [])
          if (bodies.has(body)) bodies.set(body, observer)
        },
      })
      .catch((error: unknown) => {
        // A player that is nowhere yet must still be started.
        if (!placed && to !== null && body.player) void travel(null, true)
        throw error
      })
  }

  function syncObservers({ observers }: Streamer): void {
    observers.clear()
    for (const body of [lead, ...bodies.keys()]) {
      const position = body === cameraBody && lead !== cameraBody ? null : body.position()
      if (!position) continue
      const observer = bodies.get(body) ?? createObserver(position)
      observer.position = position
      bodies.set(body, observer)
      observers.add(observer)
    }
  }

  function chooseLead(): void {
    const all = [...bodies.keys()]
    const next = all.find((body) => body.player) ?? all[1] ?? cameraBody
    if (next !== lead && next.player) store.setState({ ready: false })
    lead = next
    invalidate()
  }

  const isSettled = (): boolean =>
    core !== null &&
    !core.traveller.underWay &&
    core.streamer.isSettled() &&
    content.settled &&
    !lead.player?.status().landing

  const world: World = {
    url: url.href,
    get streamer() {
      return core?.streamer ?? null
    },
    host: { ...options, invalidate },
    retry,
    store,
    events,
    content,
    footing: createFooting(() => core?.streamer, triggers, content),
    get lead() {
      return lead
    },
    get travelling() {
      return core?.traveller.underWay ?? true
    },
    fixedView: null,
    addBody(body) {
      bodies.set(body, null)
      chooseLead()
      return () => {
        bodies.delete(body)
        chooseLead()
      }
    },
    travel: (to) => travel(to),
    sourceOf: (zone) => core?.streamer.graph.zones.get(zone)?.source,
    pin(zone) {
      let unpin: (() => void) | null = () => {}
      void opening
        .then(async () => {
          const address = await locate(zone, () => !unpin)
          if (!address) throw new Error(`This world has no zone "${zone}".`)
          if (unpin && core) unpin = core.streamer.pin(address)
          invalidate()
        })
        .catch((error: unknown) => unpin && report(zone, asError(error), 1))
      return () => {
        unpin?.()
        unpin = null
        invalidate()
      }
    },
    settled: () =>
      new Promise((resolve) => {
        if (life.signal.aborted) resolve()
        else waiters.add({ calm: 0, resolve })
        invalidate()
      }),
    frame(elapsed) {
      const seconds = Math.min(elapsed, LONGEST_FRAME)
      clock += seconds
      retrier.tick(clock)
      if (retrier.waiting) invalidate()
      if (!core) return
      const { streamer, traveller } = core
      if (opened !== lead && (lead.player || start !== undefined) && streamer.graph.manifest.start) {
        travel(start ?? null, true).catch((error: unknown) => report(null, asError(error), 1))
      }
      for (const body of bodies.keys()) body.player?.update(seconds)
      if (world.fixedView) {
        options.camera().position.fromArray(world.fixedView.position)
        options.camera().lookAt(...world.fixedView.target)
      }
      traveller.tick()
      syncObservers(streamer)
      streamer.tick(clock)

      const before = store.getState()
      const status = statusOf({
        streamer,
        content,
        observer: bodies.get(lead) ?? null,
        travelling: traveller.underWay,
        lead,
        wasReady: before.ready,
      })
      if (Object.entries(status).some(([key, value]) => Reflect.get(before, key) !== value)) store.setState(status)
      const range = stream ? streamer.graph.manifest.settings.closeUpRange : Infinity
      content.frame(
        seconds,
        [...streamer.observers].map(({ position }) => position),
        range,
        !status.ready || status.held || !stream,
      )

      if (options.drawsOnDemand() && (waiters.size > 0 || !status.ready || status.error || !isSettled())) invalidate()
      for (const waiter of waiters) {
        // Calm for a few frames: one of them has been drawn, and what it set off has shown itself.
        waiter.calm = isSettled() ? waiter.calm + 1 : 0
        if (waiter.calm > 2 && waiters.delete(waiter)) waiter.resolve()
      }
    },
    dispose() {
      life.abort()
      core?.traveller.dispose()
      core?.streamer.dispose()
      content.dispose()
      for (const { resolve } of waiters) resolve()
    },
  }
  return world
}
