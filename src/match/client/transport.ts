import type { Navigation, WorldInfo } from '../../world/api/index.ts'
import type { PlayerRequest, StateDelta } from '../rules/protocol.ts'

/** `local` means that there is no server. `closed` is final, and comes with an error. */
export type ConnectionState = 'local' | 'connecting' | 'connected' | 'reconnecting' | 'closed'

/** Carries a page's requests to the match manager, which runs in the page or on a server. */
export interface Transport {
  readonly isLocal: boolean
  send(request: PlayerRequest): void
  /** Changes the player's name, at once or as soon as the manager can be reached. */
  rename(name: string): void
  /** Called every frame. */
  tick?(seconds: number): void
  close(): void
}

export interface TransportOptions {
  /** The world in which the game is joined. */
  world: WorldInfo
  /** It may download the navigation, so it is called only when a bot needs a route. */
  openNavigation(): Promise<Navigation>
  /** Empty if the player has given none. */
  playerName: string
  onDelta(delta: StateDelta): void
  onConnectionState(state: ConnectionState, error?: Error): void
}

/** Returns null if there is nothing to play. */
export type OpenTransport = (options: TransportOptions) => Transport | null
