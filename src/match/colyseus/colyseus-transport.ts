import { Client, CloseCode, type Room } from '@colyseus/sdk'
import { buildOf } from '../../format/manifest-file.ts'
import type { OpenTransport } from '../client/transport.ts'
import type { PlayerRequest } from '../rules/protocol.ts'
import { DELTA_MESSAGE, deltaFromWire, PROTOCOL, REQUEST_MESSAGE, ROOM_TYPE, requestToWire } from './wire.ts'

export interface RoomAddress {
  server: string
  room: string
  name: string
}

/** A server as people type it: `host:port` will do, and takes this page's security. */
const urlOf = (server: string): string => (/^(\w+:\/\/|\/)/.test(server) ? server : `${location.protocol}//${server}`)

export const sendRequest = (room: Room, request: PlayerRequest): void =>
  room.sendBytes(REQUEST_MESSAGE, new TextEncoder().encode(JSON.stringify(requestToWire(request))))

/** A page that is reloaded takes its slot again. The token is left only as the page goes, so a copied tab has none. */
function keepSlot(key: string, token: () => string | undefined, signal: AbortSignal): string | null {
  try {
    const storage = sessionStorage
    window.addEventListener('pagehide', () => storage.setItem(key, token() ?? ''), { signal })
    const left = storage.getItem(key)
    storage.removeItem(key)
    return left
  } catch {
    // A page that is denied storage joins as a newcomer.
    return null
  }
}

function reasonFor(code: number, reason: string | undefined): string {
  if (code === CloseCode.SERVER_SHUTDOWN) return 'The server has shut down.'
  return code === CloseCode.WITH_ERROR && reason ? reason : 'The connection to the server was lost.'
}

/** Joins a room of a `seamwalk serve`, and comes back to the same slot after a drop. */
export const colyseusTransport =
  ({ server, room: roomName, name }: RoomAddress): OpenTransport =>
  ({ manifest, onDelta, onConnectionState }) => {
    const life = new AbortController()
    const isOpen = (): boolean => !life.signal.aborted
    let room: Room | null = null
    const token = keepSlot(
      `seamwalk seat ${server} ${roomName} ${buildOf(manifest)}`,
      () => room?.reconnectionToken,
      life.signal,
    )

    async function join(): Promise<void> {
      const client = new Client(urlOf(server.trim()))
      const options = {
        room: roomName.trim().normalize(),
        name: name.slice(0, 128),
        build: buildOf(manifest),
        protocol: PROTOCOL,
      }
      const kept = token ? await client.reconnect(token).catch(() => null) : null
      const joined = kept ?? (await client.joinOrCreate(ROOM_TYPE, options))
      if (!isOpen()) return void joined.leave()
      room = joined
      // Tries go on for about as long as the server keeps the slot.
      Object.assign(joined.reconnection, { minUptime: 0, maxDelay: 2000, maxRetries: 18 })
      joined.onMessage(DELTA_MESSAGE, (delta) => isOpen() && onDelta(deltaFromWire(delta)))
      joined.onDrop(() => isOpen() && onConnectionState('reconnecting'))
      joined.onReconnect(() => (isOpen() ? onConnectionState('connected') : queueMicrotask(() => joined.leave())))
      joined.onLeave((code, reason) => isOpen() && onConnectionState('closed', new Error(reasonFor(code, reason))))
      onConnectionState('connected')
    }

    join().catch((error: Error) => {
      if (isOpen())
        onConnectionState('closed', new Error(`Could not join ${server}: ${error.message || 'it did not answer.'}`))
    })
    return {
      send: (request) => (room?.connection.isOpen ? sendRequest(room, request) : undefined),
      close() {
        life.abort()
        if (room) room.reconnection.enabled = false
        if (room?.connection.isOpen) void room.leave()
      },
    }
  }
