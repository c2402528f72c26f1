import { type Client, ClientState, CloseCode, ErrorCode, Protocol, Room, ServerError } from '@colyseus/core'
import {
  DELTA_MESSAGE,
  deltaToWire,
  type JoinOptions,
  PROTOCOL,
  RECONNECT_SECONDS,
  REQUEST_MESSAGE,
} from '../colyseus/wire.ts'
import { createManager, type Manager } from '../rules/manager.ts'
import type { PathExit } from '../rules/moves.ts'
import { notify } from '../rules/player-slot.ts'
import {
  createDeltaTracker,
  handleRequest,
  type PlayerRequest,
  type StateDelta,
  UPDATE_RATE,
} from '../rules/protocol.ts'
import type { Rulebook } from '../rules/rulebook.ts'
import { joinOptionsSchema, readRequest } from './messages.ts'
import { createRateLimiter, type RateLimit, type RateLimiter } from './rate-limiter.ts'

/** What a server knows of the world. */
export interface ServerWorld {
  /** Null if the server was given no map. A room then takes the build of its first player. */
  build: string | null
  rulebook: Rulebook
  /** The exits of the world's paths. */
  doors: PathExit[]
}

/** The name under which the CLI imports `ServerWorld`. */
export type Hosted = ServerWorld

export interface RoomOptions {
  hosted: ServerWorld
  /** Seconds for which the ready barrier waits for slow players. */
  deadline: number
  /** The most humans in a room. */
  players: number
}

/** What a room keeps for each player's page. */
interface Peer {
  nextDelta(): StateDelta | null
  limiter: RateLimiter
  /** The one that the page was given when it joined. */
  readonly reconnectionToken: string
  hasReconnected: boolean
}

/** The part of a `ws` socket that Colyseus's types leave out. */
interface Socket {
  bufferedAmount: number
  terminate(): void
}

type FrameHandler = (client: Client, frame: Buffer) => void

const MAX_ROOMS = 500
/** A page that lets more than this queue up on its socket is not reading, and is kicked. */
const MAX_BUFFERED_BYTES = 2 ** 20
/** Twice the rate of moves, and a burst for those that a stalled connection delivers together. */
const MESSAGE_LIMIT: RateLimit = { perSecond: 40, burst: 400 }
/** A start makes every page in the room load, so it counts as this many more messages. */
const START_COST = 100
/** Colyseus's own frames that a page needs. It decodes its others before validating them, so none is let through. */
const CONTROL_FRAMES: number[] = [Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING]
const WRONG_BUILD = 'This page has another build of the world than the game. Reload it.'

const refusal = (message: string): ServerError => new ServerError(ErrorCode.AUTH_FAILED, message)
const socketOf = (client: Client): Socket => client.ref as unknown as Socket

/** One game, as a Colyseus room. */
export function defineMatchRoom({ hosted, deadline, players }: RoomOptions): new () => Room {
  let openRooms = 0
  return class MatchRoom extends Room {
    #lastTickMs = performance.now()
    #manager: Manager = createManager({
      rulebook: hosted.rulebook,
      exits: hosted.doors,
      deadline,
      random: Math.random,
      onError: console.error,
    })
    /** By session id, which is also the player's id. */
    #peers = new Map<string, Peer>()
    #build = hosted.build

    static override async onAuth(_token: string, options: unknown): Promise<boolean> {
      const { data } = joinOptionsSchema.safeParse(options)
      if (!data) throw refusal('That is no request to join a Seamwalk game. A room’s name has 1 to 64 characters.')
      if (data.protocol !== PROTOCOL)
        throw refusal('This page and the server are of releases that cannot play together.')
      if (hosted.build !== null && hosted.build !== data.build) throw refusal(WRONG_BUILD)
      return true
    }

    override onCreate({ build }: JoinOptions): void {
      openRooms++
      if (openRooms > MAX_ROOMS) throw refusal('The server is full.')
      this.#build ??= build
      // Every frame is checked here before Colyseus decodes it.
      const passToColyseus: FrameHandler = Reflect.get(this, '_onMessage').bind(this)
      Reflect.set(this, '_onMessage', (client: Client, frame: Buffer) => {
        const isAccepted = this.#handleFrame(client, frame, passToColyseus)
        if (!isAccepted) this.#kick(client)
      })
      this.setSimulationInterval(() => this.#tick(), 1000 / UPDATE_RATE)
      // There is no state to patch. Set any earlier, this would start a timer of its own.
      this.patchRate = null
    }

    /** Returns false if the frame is past the rate limit, or is not one that a page would send. */
    #handleFrame(client: Client, frame: Buffer, passToColyseus: FrameHandler): boolean {
      const peer = this.#peers.get(client.sessionId)
      if (!peer) return false
      const isWithinLimit = peer.limiter.tryConsume()
      if (!isWithinLimit) return false
      const isControl = CONTROL_FRAMES.includes(frame[0])
      const isRequest = frame[0] === Protocol.ROOM_DATA_BYTES && frame[1] === REQUEST_MESSAGE
      if (!isControl && !isRequest) return false
      try {
        if (isControl) passToColyseus(client, frame)
        else this.#handleRequest(client.sessionId, peer, readRequest(frame.subarray(2)))
        return true
      } catch {
        return false
      }
    }

    #handleRequest(id: string, peer: Peer, request: PlayerRequest): void {
      const isWithinLimit = request.type === 'start' ? peer.limiter.tryConsume(START_COST) : true
      if (isWithinLimit) {
        handleRequest(this.#manager, id, request)
        return
      }
      const slot = this.#manager.slots.find((each) => each.id === id)
      if (slot) notify(slot, 'That is too many starts. Wait a few seconds.')
    }

    #kick(client: Client): void {
      if (!this.#peers.has(client.sessionId)) return
      this.onLeave(client)
      client.leave(CloseCode.WITH_ERROR, 'The server did not accept what this page sent.')
      // In case the client ignores the closing handshake.
      setTimeout(() => socketOf(client).terminate(), 1000).unref()
    }

    #tick(): void {
      const nowMs = performance.now()
      this.#manager.tick((nowMs - this.#lastTickMs) / 1000)
      this.#lastTickMs = nowMs
      for (const client of this.clients) {
        if (socketOf(client).bufferedAmount > MAX_BUFFERED_BYTES) this.#kick(client)
        if (client.state !== ClientState.JOINED) continue
        const delta = this.#peers.get(client.sessionId)?.nextDelta()
        if (delta) client.send(DELTA_MESSAGE, deltaToWire(delta))
      }
    }

    override onJoin({ sessionId, reconnectionToken }: Client, { name, build }: JoinOptions): void {
      if (build !== this.#build) throw refusal(WRONG_BUILD)
      // `maxClients` is not used, because past it Colyseus would quietly open a second room of this name.
      if (this.#peers.size >= players) throw refusal(`This room is full: it holds ${players}.`)
      this.#manager.join(sessionId, name)
      const nextDelta = createDeltaTracker(this.#manager, sessionId)
      const limiter = createRateLimiter(MESSAGE_LIMIT)
      this.#peers.set(sessionId, { nextDelta, limiter, reconnectionToken, hasReconnected: false })
    }

    override onDrop(client: Client): void {
      const peer = this.#peers.get(client.sessionId)
      if (!peer) return
      this.#manager.setConnected(client.sessionId, false)
      // While a client has this queue it has not confirmed its join, and Colyseus would keep no slot for it. That is
      // right for a newcomer, who has no token yet, but not for a page that is reloaded in the middle of reconnecting.
      if (peer.hasReconnected) Reflect.deleteProperty(client, '_enqueuedMessages')
      // When the time is up, Colyseus calls `onLeave`.
      this.allowReconnection(client, RECONNECT_SECONDS).catch(() => {})
    }

    override onReconnect(client: Client): void {
      const { sessionId } = client
      const peer = this.#peers.get(sessionId)
      if (!peer) return
      // Colyseus has made a new token, which a page that drops again before this answer arrives would never learn.
      client.reconnectionToken = peer.reconnectionToken
      peer.hasReconnected = true
      // The page may have missed deltas or been reloaded, so it is sent the whole state again.
      peer.nextDelta = createDeltaTracker(this.#manager, sessionId)
      this.#manager.setConnected(sessionId, true)
    }

    override onLeave({ sessionId }: Client): void {
      this.#peers.delete(sessionId)
      this.#manager.leave(sessionId)
    }

    override onDispose(): void {
      openRooms--
    }
  }
}
