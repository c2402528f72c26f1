import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { CloseCode, type ServerOptions as ColyseusOptions, matchMaker, Server } from '@colyseus/core'
import { WebSocketTransport } from '@colyseus/ws-transport'
import { ROOM_TYPE } from '../colyseus/wire.ts'
import { guardRequests } from './http-guard.ts'
import { MAX_MESSAGE_BYTES } from './messages.ts'
import { readProxies } from './proxies.ts'
import { defineMatchRoom, type RoomOptions } from './room.ts'
import { StartError } from './start-error.ts'

export interface ServerOptions extends RoomOptions {
  port: number
  host: string
  redis?: string
  publicAddress?: string
  /** The addresses and subnets of the proxies that are believed when they name a client. */
  trustProxy?: string[]
}

export { StartError }

const SHUTDOWN_TIMEOUT_MS = 2000
/** Time for the closing frames to go out. */
const CLOSING_MS = 500

/** Attaches to an HTTP server that is already listening, so that the port is known before Colyseus announces it. */
class AttachedTransport extends WebSocketTransport {
  override listen(_port: number, _host?: string, _backlog?: number, onListening?: () => void): this {
    onListening?.()
    return this
  }
}

/** Colyseus's shutdown begins with a write to Redis, which waits for as long as Redis is down. */
async function exitIfShutdownHangs(): Promise<void> {
  await sleep(SHUTDOWN_TIMEOUT_MS)
  matchMaker.disconnectAll(CloseCode.SERVER_SHUTDOWN)
  await sleep(CLOSING_MS)
  process.exit(1)
}

/** The options by which Colyseus finds its other processes, and sends players to this one. */
async function clusterOptionsOf(
  { host, redis, publicAddress }: ServerOptions,
  listeningAt: string,
): Promise<Pick<ColyseusOptions, 'presence' | 'driver' | 'publicAddress'>> {
  if (redis === undefined) return { publicAddress }
  if (!publicAddress && ['0.0.0.0', '::'].includes(host))
    throw new StartError(`Players cannot be sent to ${host}. Say where they reach this process, with --public-address.`)
  const { connectRedis } = await import('./redis.ts')
  const { presence, driver } = await connectRedis(redis)
  return { presence, driver, publicAddress: publicAddress ?? listeningAt }
}

/** Runs a match server until the process is told to stop. Resolves with its URL. */
export async function startServer(options: ServerOptions): Promise<string> {
  const { port, host } = options
  const proxies = readProxies(options.trustProxy ?? [])
  // On a reconnection Colyseus reads `WebSocket.OPEN`, and Node 20 has no such global.
  if (!('WebSocket' in globalThis)) Object.assign(globalThis, { WebSocket: { OPEN: 1 } })
  const http = createServer({ requestTimeout: 10_000, headersTimeout: 10_000 })
  await once(http.listen(port, host), 'listening').catch((error: Error) => {
    throw new StartError(`Port ${port} of ${host} cannot be used (${error.message}). Choose another with --port.`)
  })
  const listeningAt = `${isIPv6(host) ? `[${host}]` : host}:${(http.address() as AddressInfo).port}`
  try {
    const cluster = await clusterOptionsOf(options, listeningAt)
    // A page that is loading may run no script for a while, but its browser answers pings by itself.
    const transport = new AttachedTransport({
      noServer: true,
      maxPayload: MAX_MESSAGE_BYTES,
      pingMaxRetries: 4,
    }).attachToServer(http)
    const server = new Server({ ...cluster, transport, greet: false })
    server.define(ROOM_TYPE, defineMatchRoom(options)).filterBy(['room'])
    if (options.redis !== undefined) server.onBeforeShutdown(() => void exitIfShutdownHangs())
    await server.listen(port, host)
  } catch (error) {
    http.close()
    throw error
  }
  guardRequests(http, proxies)
  return `http://${listeningAt}`
}
