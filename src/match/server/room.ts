import { type Client, ClientState, CloseCode, ErrorCode, Protocol, Room, ServerError } from '@colyseus/core'
import { DELTA_MESSAGE, deltaToWire, PROTOCOL } from '../colyseus/wire.ts'
import { createManager, type Manager } from '../rules/manager.ts'
import type { PathExit } from '../rules/moves.ts'
import { notify } from '../rules/player-slot.ts'
import { createDeltaTracker, handleRequest, type StateDelta, UPDATE_RATE } from '../rules/protocol.ts'
import type { Rulebook } from '../rules/rulebook.ts'
import { createLimiter, type JoinOptions, joinOptionsSchema, MESSAGES, readRequest } from './messages.ts'

/** What a server knows of the world. */
export interface ServerWorld {
  /** Null if it was given no map. A room then goes by the build of its first player. */
  build: string | null
  rulebook: Rulebook
  doors: PathExit[]
}

/** The name under which the CLI imports `ServerWorld`. */
export type Hosted = ServerWorld

export interface RoomOptions {
  hosted: ServerWorld
  deadline: number
  players: number
}

/** Seconds for which a dropped player's slot is kept. */
const RECONNECT_SECONDS = 30
const MOST_ROOMS = 500
/** A page that lets this many bytes wait is not reading. */
const MOST_UNREAD = 2 ** 20
/** A start makes every page in the room load, so it is dearer than a move. */
const START_COST = 100
/** Colyseus's own frames that a page needs. Its others are decoded before they are validated, so none is let through. */
const PLUMBING: number[] = [Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING]
const OTHER_BUILD = 'This page has another build of the world than the game. Reload it.'

const refuse = (message: string): never => {
  throw new ServerError(ErrorCode.AUTH_FAILED, message)
}

interface Socket {
  bufferedAmount: number
  terminate(): void
}

/** One game, as a Colyseus room. */
export function defineMatchRoom({ hosted, deadline, players }: RoomOptions): new () => Room {
  let rooms = 0
  return class MatchRoom extends Room {
    #lastTick = performance.now()
    #manager: Manager = createManager({
      rulebook: hosted.rulebook,
      exits: hosted.doors,
      deadline,
      random: Math.random,
      onError: console.error,
    })
    #lines = new Map<string, { news(): StateDelta | null; mayPass(cost?: number): boolean }>()
    #build = hosted.build

    static override async onAuth(_token: string, options: unknown): Promise<boolean> {
      const { data } = joinOptionsSchema.safeParse(options)
      if (!data) return refuse('That is no request to join a Seamwalk game. A room’s name has 1 to 64 characters.')
      if (data.protocol !== PROTOCOL) refuse('This page and the server are of releases that cannot play together.')
      return (hosted.build ?? data.build) === data.build || refuse(OTHER_BUILD)
    }

    override onCreate({ build }: JoinOptions): void {
      if (++rooms > MOST_ROOMS) refuse('The server is full.')
      this.#build ??= build
      const plumb: (client: Client, frame: Buffer) => void = Reflect.get(this, '_onMessage').bind(this)
      Reflect.set(this, '_onMessage', (client: Client, frame: Buffer) => {
        if (!this.#take(client, frame, plumb)) this.#expel(client)
      })
      this.setSimulationInterval(() => this.#tick(), 1000 / UPDATE_RATE)
      // There is no state to patch. Set any earlier, this would start a timer of its own.
      this.patchRate = null
    }

    /** Says whether the frame was one that a page would send. */
    #take(client: Client, frame: Buffer, plumb: (client: Client, frame: Buffer) => void): boolean {
      const line = this.#lines.get(client.sessionId)
      if (!line?.mayPass()) return false
      try {
        if (PLUMBING.includes(frame[0])) plumb(client, frame)
        else if (frame[0] !== Protocol.ROOM_DATA_BYTES || frame[1] !== 0) return false
        else {
          const request = readRequest(frame.subarray(2))
          const slot = this.#manager.slots.find(({ id }) => id === client.sessionId)
          if (request.type !== 'start' || line.mayPass(START_COST))
            handleRequest(this.#manager, client.sessionId, request)
          else if (slot) notify(slot, 'That is too many starts. Wait a few seconds.')
        }
        return true
      } catch {
        return false
      }
    }

    #expel(client: Client): void {
      if (!this.#lines.has(client.sessionId)) return
      this.onLeave(client)
      client.leave(CloseCode.WITH_ERROR, 'The server did not accept what this page sent.')
      // One that will not close by itself is not listened to for long.
      setTimeout(() => (client.ref as unknown as Socket).terminate(), 1000).unref()
    }

    #tick(): void {
      const now = performance.now()
      this.#manager.tick((now - this.#lastTick) / 1000)
      this.#lastTick = now
      for (const client of this.clients) {
        if ((client.ref as unknown as Socket).bufferedAmount > MOST_UNREAD) this.#expel(client)
        const news = client.state === ClientState.JOINED && this.#lines.get(client.sessionId)?.news()
        if (news) client.send(DELTA_MESSAGE, deltaToWire(news))
      }
    }

    override onJoin({ sessionId }: Client, { name, build }: JoinOptions): void {
      if (build !== this.#build) refuse(OTHER_BUILD)
      // Not `maxClients`, past which Colyseus would quietly open a second room of this name.
      if (this.#lines.size >= players) refuse(`This room is full: it holds ${players}.`)
      this.#manager.join(sessionId, name)
      this.#lines.set(sessionId, {
        news: createDeltaTracker(this.#manager, sessionId),
        mayPass: createLimiter(MESSAGES),
      })
    }

    override onDrop(client: Client): void {
      if (!this.#lines.has(client.sessionId)) return
      this.#manager.setConnected(client.sessionId, false)
      // When the time is up, Colyseus calls `onLeave`.
      this.allowReconnection(client, RECONNECT_SECONDS).catch(() => {})
    }

    override onReconnect({ sessionId }: Client): void {
      const line = this.#lines.get(sessionId)
      if (line) line.news = createDeltaTracker(this.#manager, sessionId)
      this.#manager.setConnected(sessionId, true)
    }

    override onLeave({ sessionId }: Client): void {
      this.#lines.delete(sessionId)
      this.#manager.leave(sessionId)
    }

    override onDispose(): void {
      rooms--
    }
  }
}
