import { type Client, ClientState, CloseCode, Deferred, ErrorCode, Protocol, Room, ServerError } from '@colyseus/core'
import { DELTA_MESSAGE, type JoinOptions, RECONNECT_SECONDS, REQUEST_MESSAGE } from '../colyseus/wire.ts'
import type { FindBotRoute } from '../rules/bot-walker.ts'
import { Manager } from '../rules/manager.ts'
import type { ExitJump } from '../rules/moves.ts'
import { notify } from '../rules/player-slot.ts'
import {
  createDeltaTracker,
  handleRequest,
  type PlayerRequest,
  type StateDelta,
  UPDATE_RATE,
} from '../rules/protocol.ts'
import type { Rulebook } from '../rules/rulebook.ts'
import { problemWithJoin, readRequest } from './messages.ts'
import { createRateLimiter, type RateLimit, type RateLimiter } from './rate-limiter.ts'
import { answersPing, socketOf } from './socket.ts'

/** What a server knows of the world. */
export interface ServerWorld {
  /** Null if the server was given no map. A room then takes the build of its first player. */
  build: string | null
  rulebook: Rulebook
  /** The exits of the world's paths. */
  exits: ExitJump[]
  /** One navmesh serves all rooms. Undefined if the world has none. */
  findBotRoute?: FindBotRoute
}

export interface RoomOptions {
  hosted: ServerWorld
  /** Seconds for which the ready barrier waits for slow players. */
  deadline: number
  /** The most humans in a room. */
  players: number
}

/** What a room keeps for each player's page. */
interface Peer {
  /** Of the player's slot, which can pass from a closed page to a new one. */
  readonly playerId: string
  readonly browserId: string
  /** The names, as typed, that a link of this player's may have: the first and the latest. */
  readonly firstName: string
  name: string
  nextDelta(): StateDelta | null
  limiter: RateLimiter
  /** The one that the page was given when it joined. */
  readonly reconnectionToken: string
  hasReconnected: boolean
  /** While the page is away. Rejecting it voids the token. */
  reconnection: Deferred<Client> | null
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

/** Whether a request to join may be from this page's player. Another name in the same browser is another player. */
const mayBeSamePlayer = (peer: Peer, { browserId, name }: JoinOptions): boolean =>
  browserId === peer.browserId && ['', peer.firstName, peer.name].includes(name)

/** One game, as a Colyseus room. */
class MatchRoom extends Room {
  readonly #options: RoomOptions
  /** Shared by all the rooms of a server. */
  readonly #openRooms: { count: number }
  readonly #manager: Manager
  /** By session id. */
  readonly #peers = new Map<string, Peer>()
  #lastTickMs = performance.now()
  #build: string | null

  constructor(options: RoomOptions, openRooms: { count: number }) {
    super()
    const { hosted, deadline } = options
    this.#options = options
    this.#openRooms = openRooms
    this.#build = hosted.build
    this.#manager = new Manager({
      rulebook: hosted.rulebook,
      exits: hosted.exits,
      findBotRoute: hosted.findBotRoute,
      deadline,
      random: Math.random,
      onError: console.error,
    })
  }

  override onCreate({ build }: JoinOptions): void {
    this.#openRooms.count++
    if (this.#openRooms.count > MAX_ROOMS) throw refusal('The server is full.')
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
      else this.#handleRequest(peer, readRequest(frame.subarray(2)))
      return true
    } catch {
      return false
    }
  }

  #handleRequest(peer: Peer, request: PlayerRequest): void {
    if (request.type === 'rename') {
      // A page repeats its name whenever it connects.
      if (request.name === peer.name) return
      peer.name = request.name
    }
    const isWithinLimit = request.type === 'start' ? peer.limiter.tryConsume(START_COST) : true
    if (isWithinLimit) {
      handleRequest(this.#manager, peer.playerId, request)
      return
    }
    const slot = this.#manager.slots.find((each) => each.id === peer.playerId)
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
      if (delta) client.send(DELTA_MESSAGE, delta)
    }
  }

  /**
   * Finds the page that a player has closed before they opened this one, and forgets it. A page that answers is still
   * open, and is another player. One that was closed with no network seems connected for a while.
   */
  async #takeClosedPeer(options: JoinOptions): Promise<Peer | undefined> {
    const candidates = (): [string, Peer][] => [...this.#peers].filter(([, peer]) => mayBeSamePlayer(peer, options))
    const connected = candidates().flatMap(([sessionId]) => this.clients.getById(sessionId) ?? [])
    const answers = await Promise.all(connected.map(answersPing))
    const silent = connected.filter((_, i) => !answers[i])
    // They are read again, since during the pings a page may have reconnected, or its slot have gone.
    const closed = candidates().findLast(
      ([sessionId, peer]) =>
        peer.reconnection !== null || silent.some((each) => each === this.clients.getById(sessionId)),
    )
    if (!closed) return undefined
    const [sessionId, peer] = closed
    this.#peers.delete(sessionId)
    peer.reconnection?.reject(false)
    const client = this.clients.getById(sessionId)
    if (client) socketOf(client).terminate()
    return peer
  }

  override async onJoin({ sessionId, reconnectionToken }: Client, options: JoinOptions): Promise<void> {
    const { name, build, browserId } = options
    const { players } = this.#options
    if (build !== this.#build) throw refusal(WRONG_BUILD)
    const closed = await this.#takeClosedPeer(options)
    // `maxClients` is not used, because past it Colyseus would quietly open a second room of this name.
    if (!closed && this.#manager.slots.filter(({ isBot }) => !isBot).length >= players)
      throw refusal(`This room is full: it holds ${players}.`)
    const player = closed ?? { playerId: sessionId, browserId, firstName: name, name }
    if (closed) this.#manager.setConnected(player.playerId, true)
    else this.#manager.join(player.playerId, name)
    this.#peers.set(sessionId, {
      ...player,
      nextDelta: createDeltaTracker(this.#manager, player.playerId),
      limiter: createRateLimiter(MESSAGE_LIMIT),
      reconnectionToken,
      hasReconnected: closed !== undefined,
      reconnection: null,
    })
  }

  override onDrop(client: Client): void {
    const peer = this.#peers.get(client.sessionId)
    if (!peer) return
    this.#manager.setConnected(peer.playerId, false)
    // While a client has this queue it has not confirmed its join, and Colyseus would keep no slot for it. That is
    // right for a newcomer, who has no token yet, but not for a page that is reloaded in the middle of reconnecting.
    if (peer.hasReconnected) Reflect.deleteProperty(client, '_enqueuedMessages')
    // When the time is up, Colyseus calls `onLeave`.
    const reconnection = this.allowReconnection(client, RECONNECT_SECONDS)
    reconnection.catch(() => {})
    // For a newcomer, Colyseus returns a plain promise that has been rejected.
    peer.reconnection = reconnection instanceof Deferred ? reconnection : null
  }

  override onReconnect(client: Client): void {
    const peer = this.#peers.get(client.sessionId)
    if (!peer) return
    // Colyseus has made a new token, which a page that drops again before this answer arrives would never learn.
    client.reconnectionToken = peer.reconnectionToken
    peer.hasReconnected = true
    peer.reconnection = null
    // The page may have missed deltas or been reloaded, so it is sent the whole state again.
    peer.nextDelta = createDeltaTracker(this.#manager, peer.playerId)
    this.#manager.setConnected(peer.playerId, true)
  }

  override onLeave({ sessionId }: Client): void {
    const peer = this.#peers.get(sessionId)
    this.#peers.delete(sessionId)
    if (peer) this.#manager.leave(peer.playerId)
  }

  override onDispose(): void {
    this.#openRooms.count--
  }
}

/** Colyseus makes rooms from a class, with no arguments, so the options are bound in a subclass. */
export function defineMatchRoom(roomOptions: RoomOptions): new () => Room {
  const { hosted } = roomOptions
  const openRooms = { count: 0 }
  return class extends MatchRoom {
    constructor() {
      super(roomOptions, openRooms)
    }

    static override async onAuth(_token: string, options: unknown): Promise<boolean> {
      const problem = problemWithJoin(options)
      if (problem) throw refusal(problem)
      if (hosted.build !== null && hosted.build !== (options as JoinOptions).build) throw refusal(WRONG_BUILD)
      return true
    }
  }
}
