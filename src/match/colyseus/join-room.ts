import { Client, ErrorCode, type Room, type SeatReservation, ServerError } from '@colyseus/sdk'
import { BAD_ROOM_NAME, roomNameFor } from '../rules/names.ts'
import { type JoinOptions, PROTOCOL, ROOM_TYPE, SERVER_IS_OLDER } from './wire.ts'

export interface RoomAddress {
  server: string
  room: string
}

export interface Timing {
  /** Between pings. */
  pingMs: number
  /** The limit on joining, which is tried once. */
  joinMs: number
  /** The limit on one try to reconnect. */
  attemptMs: number
  /** Between tries to reconnect. */
  retryMs: number
  /** The limit on all tries to reconnect. */
  reconnectMs: number
}

export interface JoinedRoom {
  room: Room
  /** The address of the process that runs it. */
  server: string
}

interface JoinContext {
  timing: Timing
  signal: AbortSignal
}

/** A try to join has failed. The message is written for the player. */
export class JoinError extends Error {
  /** The server has said that it keeps no slot for the token. */
  readonly isSlotGone: boolean

  constructor(message: string, isSlotGone = false) {
    super(message)
    this.isSlotGone = isSlotGone
  }
}

const NO_ANSWER = 'The server does not answer. Check its address, and that it is running.'
/** How a server of protocol 1 refuses any other. It does not say which side is to be upgraded. */
const PROTOCOL_1_REFUSAL = 'This page and the server are of releases that cannot play together.'
const SLOT_GONE_CODES: unknown[] = [ErrorCode.MATCHMAKE_INVALID_ROOM_ID, ErrorCode.MATCHMAKE_EXPIRED]

/** Accepts a server as people type it: a bare `host:port` takes this page's protocol. */
function clientFor(server: string): Client {
  const typed = server.trim()
  try {
    return new Client(/^(\w+:\/\/|\/)/.test(typed) ? typed : `${location.protocol}//${typed}`)
  } catch {
    throw new JoinError('That is not a server’s address. One looks like 127.0.0.1:2567.')
  }
}

function explain(error: unknown): JoinError {
  if (!(error instanceof ServerError)) return new JoinError(NO_ANSWER)
  // The body is read and not the status, since proxies use Colyseus's numbers for errors of their own.
  const { code, error: message } = error.data ?? {}
  if (message === PROTOCOL_1_REFUSAL) return new JoinError(SERVER_IS_OLDER)
  if (typeof code === 'number' && typeof message === 'string') {
    return new JoinError(message, SLOT_GONE_CODES.includes(code))
  }
  if (error.status !== undefined) return new JoinError(`No game answers at that address (HTTP ${error.status}).`)
  // A room refuses over its socket, so with no status.
  return new JoinError(error.code === ErrorCode.AUTH_FAILED ? error.message : NO_ANSWER)
}

/** Closes a room's socket without leaving, so that the server keeps the slot. */
export function disconnect(room: Room): void {
  room.removeAllListeners()
  // What is still on its way would each be warned of.
  room.onMessage('*', () => {})
  room.connection.close()
}

/** One try. The SDK's own `joinOrCreate` and `reconnect` can be neither aborted nor told from a proxy's failure. */
function attempt(
  server: string,
  path: string,
  body: JoinOptions | { reconnectionToken: string },
  timeoutMs: number,
  signal: AbortSignal,
): Promise<JoinedRoom> {
  signal.throwIfAborted()
  const client = clientFor(server)
  const request = new AbortController()
  const abort = (): void => request.abort()
  const timer = setTimeout(abort, timeoutMs)
  signal.addEventListener('abort', abort)
  const reconnectionToken = 'reconnectionToken' in body ? body.reconnectionToken : undefined

  async function connect(): Promise<JoinedRoom> {
    const { data } = await client.http.post(`/matchmake/${path}`, { body, signal: request.signal })
    const reservation: SeatReservation = { ...data, reconnectionToken }
    const room = await client.consumeSeatReservation(reservation)
    room.reconnection.enabled = false
    // A socket that is opening cannot be aborted. Another try may want the slot that this one has reconnected to.
    if (request.signal.aborted && reconnectionToken) disconnect(room)
    else if (request.signal.aborted) room.leave()
    if (!reservation.publicAddress) return { room, server }
    const isSecure = room.connection.url?.startsWith('wss:')
    return { room, server: `${isSecure ? 'https' : 'http'}://${reservation.publicAddress}` }
  }

  return new Promise<JoinedRoom>((resolve, reject) => {
    request.signal.addEventListener('abort', () => reject(new JoinError(NO_ANSWER)))
    connect().then(resolve, (error) => reject(explain(error)))
  }).finally(() => {
    clearTimeout(timer)
    signal.removeEventListener('abort', abort)
  })
}

export async function joinRoom(
  { server, room: typedRoom }: RoomAddress,
  player: Omit<JoinOptions, 'room' | 'protocol'>,
  { timing, signal }: JoinContext,
): Promise<JoinedRoom> {
  const room = roomNameFor(typedRoom)
  if (room === null) throw new JoinError(BAD_ROOM_NAME)
  const options: JoinOptions = { ...player, room, protocol: PROTOCOL }
  return attempt(server, `joinOrCreate/${ROOM_TYPE}`, options, timing.joinMs, signal)
}

/** Tries until the server answers, and throws if it has not in time. Null if it no longer keeps the slot. */
export async function reconnect(
  server: string,
  token: string,
  { timing, signal }: JoinContext,
): Promise<JoinedRoom | null> {
  const [roomId, reconnectionToken] = token.split(':')
  const deadline = performance.now() + timing.reconnectMs
  for (;;) {
    signal.throwIfAborted()
    const attemptMs = Math.min(timing.attemptMs, deadline - performance.now())
    try {
      return await attempt(server, `reconnect/${roomId}`, { reconnectionToken }, attemptMs, signal)
    } catch (error) {
      if (error instanceof JoinError && error.isSlotGone) return null
      if (performance.now() + timing.retryMs >= deadline) throw error
    }
    await new Promise((resolve) => setTimeout(resolve, timing.retryMs))
  }
}
