import { Client, CloseCode, type Room } from '@colyseus/sdk'
import { buildOf } from '../../format/manifest-file.ts'
import type { ConnectionState, Transport, TransportOptions } from '../client/transport.ts'
import type { PlayerRequest } from '../rules/protocol.ts'
import {
  DELTA_MESSAGE,
  deltaFromWire,
  type JoinOptions,
  PROTOCOL,
  REQUEST_MESSAGE,
  ROOM_TYPE,
  requestToWire,
  type WireDelta,
} from './wire.ts'

/** Which room to join, and under which name. */
export interface RoomAddress {
  server: string
  room: string
  name: string
}

/** Accepts a server as people type it: a bare `host:port` takes this page's protocol. */
const urlOf = (server: string): string => (/^(\w+:\/\/|\/)/.test(server) ? server : `${location.protocol}//${server}`)

export function sendRequest(room: Room, request: PlayerRequest): void {
  const json = JSON.stringify(requestToWire(request))
  room.sendBytes(REQUEST_MESSAGE, new TextEncoder().encode(json))
}

/** Release 0.1 stores its token under this key too, so a reload into a newer site keeps the player's slot. */
const tokenKeyOf = ({ server, room }: RoomAddress, build: string): string => `seamwalk seat ${server} ${room} ${build}`

/**
 * Lets a reloaded page reconnect to its slot. Returns the token that was stored before the reload, and stores the
 * current one as this page unloads. None is stored in between, so a duplicated tab does not take the slot.
 */
function carryTokenOverReload(key: string, currentToken: () => string | undefined, signal: AbortSignal): string | null {
  try {
    const storage = sessionStorage
    window.addEventListener('pagehide', () => storage.setItem(key, currentToken() ?? ''), { signal })
    const stored = storage.getItem(key)
    storage.removeItem(key)
    return stored
  } catch {
    // A page that is denied storage joins as a newcomer.
    return null
  }
}

async function reconnectOrJoin(
  { server, room, name }: RoomAddress,
  build: string,
  token: string | null,
): Promise<Room> {
  const client = new Client(urlOf(server.trim()))
  const reconnected = token ? await client.reconnect(token).catch(() => null) : null
  if (reconnected) return reconnected
  const options: JoinOptions = { room: room.trim().normalize(), name: name.slice(0, 128), build, protocol: PROTOCOL }
  return client.joinOrCreate(ROOM_TYPE, options)
}

function closeMessageFor(code: number, reason: string | undefined): string {
  if (code === CloseCode.SERVER_SHUTDOWN) return 'The server has shut down.'
  return code === CloseCode.WITH_ERROR && reason ? reason : 'The connection to the server was lost.'
}

/** Joins a room of a `seamwalk serve`, and comes back to the same slot after a drop. */
export function openColyseusTransport(address: RoomAddress, options: TransportOptions): Transport {
  const build = buildOf(options.manifest)
  const lifetime = new AbortController()
  const isOpen = (): boolean => !lifetime.signal.aborted
  let room: Room | null = null
  const token = carryTokenOverReload(tokenKeyOf(address, build), () => room?.reconnectionToken, lifetime.signal)

  function reportState(state: ConnectionState, error?: Error): void {
    if (isOpen()) options.onConnectionState(state, error)
  }

  function onJoined(joined: Room): void {
    if (!isOpen()) {
      joined.leave()
      return
    }
    room = joined
    // Retries go on for about as long as the server keeps the slot.
    joined.reconnection.minUptime = 0
    joined.reconnection.maxDelay = 2000
    joined.reconnection.maxRetries = 18
    joined.onMessage(DELTA_MESSAGE, (delta: WireDelta) => {
      if (isOpen()) options.onDelta(deltaFromWire(delta))
    })
    joined.onDrop(() => reportState('reconnecting'))
    joined.onReconnect(() => {
      // A retry that was already under way can succeed after `close`.
      if (isOpen()) reportState('connected')
      else queueMicrotask(() => joined.leave())
    })
    joined.onLeave((code, reason) => reportState('closed', new Error(closeMessageFor(code, reason))))
    reportState('connected')
  }

  reconnectOrJoin(address, build, token)
    .then(onJoined)
    .catch((error: Error) => {
      reportState('closed', new Error(`Could not join ${address.server}: ${error.message || 'it did not answer.'}`))
    })
  return {
    isLocal: false,
    send(request) {
      if (room?.connection.isOpen) sendRequest(room, request)
    },
    close() {
      lifetime.abort()
      if (!room) return
      room.reconnection.enabled = false
      if (room.connection.isOpen) room.leave()
    },
  }
}
