import type { Vec3 } from '../format/space.ts'
import type { ZoneState } from '../streaming/life-cycle.ts'
import type { WalkResult } from './body.ts'
import type { World } from './create-world.ts'
import type { Shown } from './lod-fader.ts'
import type { MatchSnapshot } from './match-handle.ts'

/** What the page shows of itself at one moment. */
export interface Snapshot {
  /** The start zone is drawn and solid, and the player is in it. */
  ready: boolean
  occupied: string[]
  /** Zones that are neither loaded nor shown are left out. */
  zones: Record<string, { state: ZoneState; shown: Shown }>
  /** `position` is of the feet; `falls` counts rescues by the fall catcher. */
  player: { position: Vec3; grounded: boolean; held: boolean; falls: number }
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
  /** Goes to a zone or a place, and resolves once the player is there and in control. */
  travel(to: string | Vec3): Promise<void>
  /** Walks in a straight line through real physics, ignoring Y. It waits while the player is held. */
  walkTo(to: Vec3, options?: WalkOptions): Promise<WalkResult>
  /** Fixes the camera, until the player is next steered by hand. Streaming still follows the player. */
  look(position: Vec3, target: Vec3): void
  /** Resolves when no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<void>
  /** Starts a mode, or with `lobby` ends one. It resolves once this page's player has been spawned in it. */
  startMode(name: string): Promise<void>
}

declare global {
  interface Window {
    /** Set by the viewer, and by any `<World expose>`. */
    seamwalk?: Handle
  }
}

export function createHandle(world: World): Handle {
  return {
    get source() {
      return world.url
    },
    resources() {
      const { memory, programs } = world.host.renderer.info
      const { colliders, bodies } = world.host.engine.world
      const { geometries, textures } = memory
      return { geometries, textures, programs: programs?.length ?? 0, colliders: colliders.len(), bodies: bodies.len() }
    },
    snapshot() {
      const { ready, occupied, zones, held } = world.store.getState()
      const shown = world.content.shown()
      const ids = [...new Set([...zones.keys(), ...shown.keys()])].sort()
      const { grounded = false, falls = 0 } = world.lead.player?.status() ?? {}
      const match = world.game?.snapshot()
      return {
        ...(match && { match }),
        ready,
        occupied: [...occupied],
        zones: Object.fromEntries(
          ids.map((id) => [id, { state: zones.get(id) ?? 'unloaded', shown: shown.get(id) ?? 'none' }]),
        ),
        player: { position: world.lead.position() ?? [0, 0, 0], grounded, held, falls },
      }
    },
    travel: async (to) => void (await world.travel(to)),
    async walkTo(to, { speed, step } = {}) {
      const { player } = world.lead
      if (!player) throw new Error('walkTo needs a <Player> in the <World>.')
      if (![to[0], to[2], speed ?? 1, step ?? 1].every(Number.isFinite) || Math.min(speed ?? 1, step ?? 1) <= 0) {
        throw new Error('walkTo needs a place of three numbers, and a speed and a step above 0.')
      }
      const clock = step === undefined ? null : { step }
      world.fixedClock = clock
      const result = await player.walkTo(to, speed)
      if (world.fixedClock === clock) world.fixedClock = null
      return result
    },
    look(position, target) {
      world.fixedCamera = { position, target }
    },
    settled: world.settled,
    async startMode(name) {
      if (!world.game) throw new Error('startMode needs a <Game> in the <World>.')
      return world.game.start(name)
    },
  }
}
