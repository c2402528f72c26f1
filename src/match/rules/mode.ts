import type { Json } from '../../format/json.ts'
import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'

export type Phase = 'lobby' | 'loading' | 'intro' | 'countdown' | 'playing' | 'finished'

/** A human or a bot. The object stays the same until they leave, so it can be the key of a map. */
export interface Player {
  readonly id: string
  /** It can change at any time. */
  readonly name: string
  readonly isBot: boolean
  /** Null in the lobby. It stays the same for a whole match. */
  readonly team: string | null
  /** The position of the feet. */
  readonly position: Vec3
}

export interface Team {
  name: string
  /** Shown to its players before play. */
  goal: string
  /** Any CSS hex colour. */
  colour?: string
  /** Its size for each number of players: `{ 2: 1, 3: 2 }` is one of two, and two of three. */
  sizes: Record<number, number>
}

/** A `-trigger` of the mode's scene. */
export interface Area {
  readonly name: string
  readonly properties: Record<string, Json>
  /** The middle of its floor. */
  readonly foot: Vec3
  /** The players who are in it now. */
  players(): Player[]
  /**
   * Calls `listener` for each player who walks into or through it, or who joins the lobby while standing in it. Being
   * spawned in it does not count.
   */
  onEnter(listener: (player: Player) => void): void
}

/** A timer that runs only during play. */
export interface Timer {
  /** The seconds that remain. */
  readonly left: number
  cancel(): void
}

/** One round of a mode, as its rules see it. */
export interface Round {
  /** From 1. */
  readonly number: number
  readonly isTieBreaker: boolean
  readonly phase: Phase
  /** Seconds of play so far. */
  readonly elapsed: number
  /** The names of the teams that take part. */
  readonly teams: readonly string[]
  /** The players who have spawned. */
  readonly players: readonly Player[]
  /** The modes that can be started. */
  readonly modes: readonly { name: string; title: string }[]
  /** The trigger with this name, in any letter case. It throws if there is none. */
  area(name: string): Area
  /** The triggers whose names begin with `prefix`, in natural order: 2 before 10. */
  areas(prefix?: string): Area[]
  timer(seconds: number, then?: () => void): Timer
  /** Adds to the score of a team, or of a player's team. */
  score(who: string | Player, points: number): void
  scoreOf(who: string | Player): number
  /** Ends the round. With no winner named, the highest score wins, and a shared one is a draw. */
  end(winner?: string | Player): void
  respawn(player: Player): void
  /** Leaves this mode for another. */
  start(mode: string): void
  /** From 0 up to 1. */
  random(): number
}

/** Where a bot goes next. */
export interface Steering {
  to: Vec3
  /** Metres a second. */
  speed: number
  /** True sends it in a straight line, through walls and through the air. By default it follows the navmesh. */
  straight?: boolean
}

/** What a mode does during a round. All of it runs on the server if there is one, and otherwise in the page. */
export interface RoundRules {
  /** Called many times a second during play. */
  update?(seconds: number): void
  /** Takes a player's camera, in any phase. With nothing returned, it follows the player. */
  camera?(player: Player): { position: Vec3; target: Vec3 } | null | undefined
  /** A line of text for a player's HUD. */
  hint?(player: Player): string | null | undefined
  /** A position to mark with a beam of light, for this player. */
  marker?(player: Player): Vec3 | null | undefined
  /** Where a bot goes next. With nothing returned, it stands still. */
  steer?(bot: Player): Steering | null | undefined
}

/** The default export of `modes/<name>.ts`. */
export interface Mode {
  /** Default: the file's name. */
  title?: string
  /** `each`, the default, is a team for each player. */
  teams?: Team[] | 'each'
  /** For `each`: the goal that every player is shown. */
  goal?: string
  /** For `each`: how many can play. Default: 1 to 8. */
  players?: { min?: number; max?: number }
  /** `random`, `balanced` (the default), or the name of a file in `modes/distributors`. */
  distributor?: string
  /** Default 1. */
  rounds?: number
  /** The most rounds that are added while teams share the lead. Default 3. */
  tieBreakers?: number
  /** Bots join until there are this many players. */
  bots?: number
  /** How long phases last. Defaults: 4, 3, no limit, 5. At the end of `playing`, the highest score wins. */
  seconds?: Partial<Record<'intro' | 'countdown' | 'playing' | 'finished', number>>
  /** Metres a second, above which a server refuses a move. Default 12, and in the lobby no limit. */
  topSpeed?: number
  /** Spawn points, besides those of its scene. */
  spawns?: (Partial<Omit<SpawnPoint, 'name'>> & Pick<SpawnPoint, 'position'>)[]
  /** The URL of another baked world to play in. A bare name is a folder beside that of the lobby's world. */
  world?: string
  /** Sets up each round. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a round that only adds listeners returns nothing
  round?(round: Round): RoundRules | void
}

export interface Distribution {
  /** `history` is how many matches of this mode the player has played on each team. */
  players: readonly (Pick<Player, 'id' | 'name' | 'isBot'> & { history: ReadonlyMap<string, number> })[]
  teams: readonly { name: string; size: number }[]
  random(): number
}

/** Returns the name of a team for each player, in order. The default export of `modes/distributors/<name>.ts`. */
export type Distributor = (distribution: Distribution) => string[]

/** Returns the mode as it is. It is there to give the mode its type. */
export const defineMode = (mode: Mode): Mode => mode
