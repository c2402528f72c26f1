import type { Vec3 } from '../format/space.ts'
import type { GoToResult, RouteOptions } from '../navigation/types.ts'
import type { Shown } from '../streaming/view/lod-fader.ts'
import type { LayersResult } from '../streaming/zones/layer-switch.ts'
import type { ZoneState } from '../streaming/zones/life-cycle.ts'
import { CAMERA_PRIORITY, type CameraController } from './api/camera.ts'
import type { MatchSnapshot } from './api/game.ts'
import type { Pose, RouteWalkResult, WalkResult } from './api/player.ts'
import type { TravelOptions, TravelTarget } from './api/travel.ts'
import type { Plugin, WorldApi } from './api/world-api.ts'
import type { FrameLoop } from './frame-loop.ts'
import type { WorldParts } from './parts.ts'
import { isAboveZero } from './plugins/world-methods.ts'

/** What the page shows of itself at one moment. */
export interface Snapshot {
  /** The start zone is drawn and solid, and the player is in it. */
  ready: boolean
  occupied: string[]
  /** Zones that are neither loaded nor shown are left out. */
  zones: Record<string, { state: ZoneState; shown: Shown }>
  /** `position` is of the feet; `falls` counts rescues by the fall catcher. */
  player: { position: Vec3; grounded: boolean; held: boolean; falls: number }
  /** In a world with layers: those that are on. */
  layers?: string[]
  /** In a world with a `<Game>`, once it has begun. */
  match?: MatchSnapshot
}

export interface WalkOptions {
  /** Metres a second. Default: the player's walking speed. */
  speed?: number
  /** Seconds by which each frame advances the world during the walk, however long the frame really took. */
  step?: number
}

export type Resources = Record<'geometries' | 'textures' | 'programs' | 'colliders' | 'bodies', number>

/** `window.seamwalk`: how tests and tools drive a world. */
export interface Handle {
  /** The URL of the baked world's manifest. */
  readonly source: string
  snapshot(): Snapshot
  /** Counts what lives on the GPU and in Rapier, the app's own included. */
  resources(): Resources
  /** Where the player's feet are, and which way they look. */
  pose(): Pose | null
  /** Goes to a zone, a place or a pose, and resolves once the player is there and in control. */
  travel(to: TravelTarget<string>, options?: TravelOptions): Promise<void>
  /** Turns these layers on and all others off, and resolves once that shows. */
  setLayers(layers: readonly string[]): Promise<LayersResult>
  /** Walks in a straight line through real physics, ignoring Y. It waits while the player is held. */
  walkTo(to: Vec3, options?: WalkOptions): Promise<WalkResult>
  /** The same, from point to point. */
  walkAlong(points: readonly Vec3[], options?: Pick<WalkOptions, 'speed'>): Promise<RouteWalkResult>
  /** Walks there round what is in the way, over the navmesh and through real physics. */
  goTo(to: Vec3, options?: WalkOptions & RouteOptions): Promise<GoToResult>
  /** Fixes the camera, until the player is next steered by hand. Streaming still follows the player. */
  look(position: Vec3, target: Vec3): void
  /** Resolves when no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<void>
  /** Starts a mode, or with `lobby` ends one. It resolves once this page's player has been spawned in it. */
  startMode(name: string): Promise<void>
}

declare global {
  interface Window {
    /** Set by the viewer, and by any world with `expose`. */
    seamwalk?: Handle
  }
}

type PageHandleParts = Pick<WorldParts, 'host' | 'backend' | 'store' | 'travel' | 'observers' | 'physics'>

function snapshotOf(world: WorldApi, { store, travel, observers }: PageHandleParts): Snapshot {
  const { ready, occupied, zones, held, layers } = store.getState()
  const shown = travel.current.shown()
  const ids = [...new Set([...zones.keys(), ...shown.keys()])].sort()
  const body = observers.primaryBody
  const { grounded = false, falls = 0 } = body.player?.status() ?? {}
  const snapshot: Snapshot = {
    ready,
    occupied: [...occupied],
    zones: Object.fromEntries(
      ids.map((id) => [id, { state: zones.get(id) ?? 'unloaded', shown: shown.get(id) ?? 'none' }]),
    ),
    player: { position: body.position() ?? [0, 0, 0], grounded, held, falls },
  }
  if (travel.current.manifest?.layers) snapshot.layers = [...layers]
  const playing = world.game()?.snapshot()
  if (playing) snapshot.match = playing
  return snapshot
}

function createHandle(world: WorldApi, parts: PageHandleParts, frameLoop: FrameLoop, look: Handle['look']): Handle {
  const { backend, travel, physics } = parts
  async function withStep<Result>(
    caller: string,
    step: number | undefined,
    walk: () => Promise<Result>,
  ): Promise<Result> {
    if (!isAboveZero(step)) throw new Error(`${caller} needs a step above 0.`)
    const endFixedStep = step === undefined ? undefined : frameLoop.fixStep(step)
    return walk().finally(endFixedStep)
  }
  return {
    get source() {
      return travel.current.url
    },
    resources: () => ({ ...backend.counts(), ...(physics?.counts() ?? { colliders: 0, bodies: 0 }) }),
    snapshot: () => snapshotOf(world, parts),
    pose: world.pose,
    setLayers: world.setLayers as Handle['setLayers'],
    async travel(to, options) {
      await world.travel(to as TravelTarget, options)
    },
    walkTo: (to, { speed, step } = {}) => withStep('walkTo', step, () => world.walkTo(to, { speed })),
    walkAlong: world.walkAlong,
    goTo: (to, { step, ...options } = {}) =>
      withStep('goTo', step, async () => (await world.navigation()).goTo(to, options)),
    look,
    settled: world.settled,
    async startMode(name) {
      const game = world.game()
      if (!game) throw new Error('startMode needs a <Game> in the <World>, or the game plugin.')
      return game.start(name)
    },
  }
}

/** Puts the page handle on `window.seamwalk`. */
export function pageHandle(world: WorldApi, parts: PageHandleParts, frameLoop: FrameLoop): Plugin {
  let giveCameraBack = (): void => {}
  const handle = createHandle(world, parts, frameLoop, (position, target) => {
    giveCameraBack()
    const place: CameraController = (camera) => {
      camera.position.fromArray(position)
      camera.lookAt(...target)
    }
    giveCameraBack = world.takeCamera(place, CAMERA_PRIORITY.look)
    // A click may come before the next frame.
    place(parts.host.camera(), 0)
  })
  return {
    setup() {
      window.seamwalk = handle
    },
    update() {
      const { right, forward, turn, tilt } = world.input
      if (right || forward || turn || tilt) giveCameraBack()
    },
    dispose() {
      giveCameraBack()
      if (window.seamwalk === handle) window.seamwalk = undefined
    },
  }
}
