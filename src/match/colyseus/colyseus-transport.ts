import { CloseCode, type Room } from '@colyseus/sdk'
import type { ConnectionState, Transport, TransportOptions } from '../client/transport.ts'
import type { PlayerRequest, StateDelta } from '../rules/protocol.ts'
import { type Heartbeat, startHeartbeat } from './heartbeat.ts'
import { disconnect, type JoinedRoom, joinRoom, type RoomAddress, reconnect, type Timing } from './join-room.ts'
import { browserIdFor, carryTokenOverReload, tokenKeyOf } from './stored-identity.ts'
import { DELTA_MESSAGE, MAX_SENT_NAME_LENGTH, RECONNECT_SECONDS, REQUEST_MESSAGE } from './wire.ts'

const TIMING: Timing = {
  pingMs: 1000,
  joinMs: 10_000,
  attemptMs: 5000,
  retryMs: 1000,
  reconnectMs: 1000 * RECONNECT_SECONDS,
}
const CONNECTION_LOST = 'The connection to the server was lost.'

export function sendRequest(room: Room, request: PlayerRequest): void {
  const json = JSON.stringify(request)
  room.sendBytes(REQUEST_MESSAGE, new TextEncoder().encode(json))
}

/** Why the server has ended a connection for good. Null if the page should try to reconnect. */
function finalMessageFor(code: number, reason: string | undefined): string | null {
  if (code === CloseCode.SERVER_SHUTDOWN) return 'The server has shut down.'
  return code === CloseCode.WITH_ERROR && reason ? reason : null
}

/** Joins a room of a `seamwalk serve`, and comes back to the same slot after a drop, a reload or a close. */
export function openColyseusTransport(
  address: RoomAddress,
  options: TransportOptions,
  timing: Timing = TIMING,
): Transport {
  const { build } = options.world
  const browserId = browserIdFor(address.server)
  const lifetime = new AbortController()
  const context = { timing, signal: lifetime.signal }
  let current: { room: Room; heartbeat: Heartbeat } | null = null
  /** It outlasts each socket, so that a reload during a reconnection keeps the slot too. */
  let token: string | null = carryTokenOverReload(tokenKeyOf(address, build), () => token, lifetime.signal)
  /** Null while the player has given none. A slot that they come back to then keeps its own. */
  let name = options.playerName.slice(0, MAX_SENT_NAME_LENGTH) || null

  function send(request: PlayerRequest): void {
    if (current?.room.connection.isOpen) sendRequest(current.room, request)
  }

  function sendName(): void {
    if (name !== null) send({ type: 'rename', name })
  }

  function reportState(state: ConnectionState, error?: Error): void {
    if (!lifetime.signal.aborted) options.onConnectionState(state, error)
  }

  function takeRoom(): Room | undefined {
    const room = current?.room
    current?.heartbeat.dispose()
    current = null
    return room
  }

  /** Asks the room's own process, which can answer while Redis is down. */
  async function recover({ room, server }: JoinedRoom): Promise<void> {
    takeRoom()
    disconnect(room)
    reportState('reconnecting')
    const rejoined = await reconnect(server, room.reconnectionToken, context).catch(() => null)
    if (rejoined) onJoined(rejoined)
    else reportState('closed', new Error(CONNECTION_LOST))
  }

  function onJoined(joined: JoinedRoom): void {
    const { room } = joined
    if (lifetime.signal.aborted) {
      room.leave()
      return
    }
    const heartbeat = startHeartbeat(room, timing.pingMs, {
      // The socket is kept for now, so that a line which has only stalled costs the player no new spawn.
      onSilent: () => reportState('reconnecting'),
      onHeard: () => reportState('connected'),
      onLost: () => recover(joined),
    })
    current = { room, heartbeat }
    token = room.reconnectionToken
    room.onMessage(DELTA_MESSAGE, (delta: StateDelta) => {
      if (current?.room !== room) return
      heartbeat.hear()
      options.onDelta(delta)
    })
    room.onLeave((code, reason) => {
      if (current?.room !== room) return
      takeRoom()
      const message = finalMessageFor(code, reason)
      if (message) reportState('closed', new Error(message))
      else recover(joined)
    })
    // It may have changed while there was no socket.
    sendName()
    reportState('connected')
  }

  async function reconnectOrJoin(): Promise<JoinedRoom> {
    const rejoined = token ? await reconnect(address.server, token, context) : null
    return rejoined ?? joinRoom(address, { name: name ?? '', build, browserId }, context)
  }

  reconnectOrJoin().then(onJoined, (error: Error) => {
    reportState('closed', new Error(`Could not join ${address.server}. ${error.message}`))
  })
  return {
    isLocal: false,
    send,
    rename(typed) {
      name = typed.slice(0, MAX_SENT_NAME_LENGTH)
      sendName()
    },
    close() {
      lifetime.abort()
      const room = takeRoom()
      if (room?.connection.isOpen) room.leave()
    },
  }
}
