import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'

/** Tells a page where to place its player. */
export interface SpawnCommand {
  /** Rises with each command. A load report or a move that carries an earlier number is stale. */
  sequence: number
  /** Null leaves the player where they are. */
  position: Vec3 | null
  yaw: number | null
  /** No transition is shown. */
  quiet: boolean
}

/** How far a player may still move before a server refuses it. */
export interface MoveBudget {
  metres: number
  /** The greatest height that they have reached since their last spawn command; null until they move. */
  highestY: number | null
}

/** All that the manager knows of one player. */
export interface PlayerSlot {
  readonly id: string
  name: string
  readonly isBot: boolean
  /** The lowest that was free when they joined. It is theirs until they leave. */
  readonly colourIndex: number
  /** With a team for each player, it is named after them as it is made, and keeps that name if they change theirs. */
  team: string | null
  connected: boolean
  /** How their page's load stands. A page that has `failed` tries again, so it may still become `synced`. */
  status: 'loading' | 'failed' | 'synced'
  /** The latest that they were sent. */
  spawnCommand: SpawnCommand
  reservedSpawn: SpawnPoint | null
  /** Null until they have spawned or sent a move. */
  position: Vec3 | null
  /** Radians about Y; 0 faces -Z. */
  yaw: number
  /** When they were at `position`, in seconds on their own clock. */
  time: number
  /** Their position at the last tick of play, or null if they have been teleported since. */
  previousPosition: Vec3 | null
  /** They have joined or rejoined the lobby, and have yet to enter the areas that they stand in. */
  hasJustJoined: boolean
  moveBudget: MoveBudget
  /** Where they stood when they last left the lobby. */
  lobbyPosition: Vec3 | null
  /** By mode, how many matches they have played on each team. */
  history: Map<string, Map<string, number>>
  notice: { serial: number; text: string } | null
}

export const createPlayerSlot = (id: string, name: string, isBot: boolean, colourIndex: number): PlayerSlot => ({
  id,
  name,
  isBot,
  colourIndex,
  team: null,
  connected: true,
  status: 'loading',
  spawnCommand: { sequence: 0, position: null, yaw: null, quiet: true },
  reservedSpawn: null,
  position: null,
  yaw: 0,
  time: 0,
  previousPosition: null,
  hasJustJoined: false,
  moveBudget: { metres: 0, highestY: null },
  lobbyPosition: null,
  history: new Map(),
  notice: null,
})

/** Shows a player a message, in place of the last. */
export function notify(slot: PlayerSlot, text: string): void {
  slot.notice = { serial: (slot.notice?.serial ?? 0) + 1, text }
}

/** Of players listed oldest first, the one who may end a match. */
export function oldestConnected<Each extends Pick<PlayerSlot, 'isBot' | 'connected'>>(
  players: readonly Each[],
): Each | undefined {
  return players.find(({ isBot, connected }) => !isBot && connected)
}
