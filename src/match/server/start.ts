import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ServerOptions as ColyseusOptions, Server } from '@colyseus/core'
import { WebSocketTransport } from '@colyseus/ws-transport'
import { ROOM_TYPE } from '../colyseus/wire.ts'
import { guardRequests } from './http-guard.ts'
import { MAX_MESSAGE_BYTES } from './messages.ts'
import { defineMatchRoom, type RoomOptions } from './room.ts'

export interface ServerOptions extends RoomOptions {
  port: number
  host: string
  redis?: string
  publicAddress?: string
}

/** A server could not start. The message is written for its user. */
export class StartError extends Error {}

const REDIS_TIMEOUT_MS = 5000

/** Attaches to an HTTP server that is already listening, so that the port is known before Colyseus announces it. */
class AttachedTransport extends WebSocketTransport {
  override listen(_port: number, _host?: string, _backlog?: number, onListening?: () => void): this {
    onListening?.()
    return this
  }
}

async function connectRedis(url: string): Promise<Pick<ColyseusOptions, 'presence' | 'driver'>> {
  const isSocket = url.startsWith('/')
  const isRedisUrl = /^rediss?:\/\//.test(url) && URL.canParse(url)
  if (!isSocket && !isRedisUrl)
    throw new StartError('--redis takes a URL such as redis://127.0.0.1:6379, or the path of a socket.')
  const [{ RedisPresence }, { RedisDriver }] = await Promise.all([
    import('@colyseus/redis-presence'),
    import('@colyseus/redis-driver'),
  ])
  const presence = new RedisPresence(url)
  const probe = presence.exists('seamwalk').then(
    () => true,
    () => false,
  )
  const hasAnswered = await Promise.race([probe, sleep(REDIS_TIMEOUT_MS, false, { ref: false })])
  if (hasAnswered) return { presence, driver: new RedisDriver(url) }
  // Its connections would otherwise retry for ever, and keep the process alive.
  for (const connection of ['pub', 'sub']) Reflect.get(presence, connection).disconnect()
  throw new StartError(
    `Redis does not answer at ${isSocket ? url : new URL(url).host}. Start it, or leave out --redis.`,
  )
}

/** The options by which Colyseus finds its other processes, and sends players to this one. */
async function clusterOptionsOf(
  { host, redis, publicAddress }: ServerOptions,
  listeningAt: string,
): Promise<Pick<ColyseusOptions, 'presence' | 'driver' | 'publicAddress'>> {
  if (redis === undefined) return { publicAddress }
  if (!publicAddress && ['0.0.0.0', '::'].includes(host))
    throw new StartError(`Players cannot be sent to ${host}. Say where they reach this process, with --public-address.`)
  const { presence, driver } = await connectRedis(redis)
  return { presence, driver, publicAddress: publicAddress ?? listeningAt }
}

/** Runs a match server until the process is told to stop. Resolves with its URL. */
export async function startServer(options: ServerOptions): Promise<string> {
  const { port, host } = options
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
    await server.listen(port, host)
  } catch (error) {
    http.close()
    throw error
  }
  guardRequests(http)
  return `http://${listeningAt}`
}
