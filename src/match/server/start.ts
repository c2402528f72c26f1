import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ServerOptions as ColyseusOptions, Server } from '@colyseus/core'
import { WebSocketTransport } from '@colyseus/ws-transport'
import { ROOM_TYPE } from '../colyseus/wire.ts'
import { guardRequests } from './http-guard.ts'
import { LONGEST_MESSAGE } from './messages.ts'
import { defineMatchRoom, type RoomOptions } from './room.ts'

export interface ServerOptions extends RoomOptions {
  port: number
  host: string
  redis?: string
  publicAddress?: string
}

/** Why a server could not start, in words for its user. */
export class StartError extends Error {}

const REDIS_PATIENCE_MS = 5000

/** It joins a server that is already listening, so that the port is known before Colyseus announces it. */
class AttachedTransport extends WebSocketTransport {
  override listen(_port: number, _host?: string, _backlog?: number, onListening?: () => void): this {
    onListening?.()
    return this
  }
}

async function shareThrough(url: string): Promise<Pick<ColyseusOptions, 'presence' | 'driver'>> {
  const isSocket = url.startsWith('/')
  if (!isSocket && !(/^rediss?:\/\//.test(url) && URL.canParse(url)))
    throw new StartError('--redis takes a URL such as redis://127.0.0.1:6379, or the path of a socket.')
  const [{ RedisPresence }, { RedisDriver }] = await Promise.all([
    import('@colyseus/redis-presence'),
    import('@colyseus/redis-driver'),
  ])
  const presence = new RedisPresence(url)
  const answers = presence.exists('seamwalk').then(
    () => true,
    () => false,
  )
  if (await Promise.race([answers, sleep(REDIS_PATIENCE_MS, false, { ref: false })]))
    return { presence, driver: new RedisDriver(url) }
  // It would otherwise try for ever, and keep the process alive.
  for (const connection of ['pub', 'sub']) Reflect.get(presence, connection).disconnect()
  throw new StartError(
    `Redis does not answer at ${isSocket ? url : new URL(url).host}. Start it, or leave out --redis.`,
  )
}

/** Runs a match server until the process is told to stop. Resolves with its URL. */
export async function startServer({ port, host, redis, publicAddress, ...rest }: ServerOptions): Promise<string> {
  // On a reconnection Colyseus reads `WebSocket.OPEN`, and Node 20 has no such global.
  if (!('WebSocket' in globalThis)) Object.assign(globalThis, { WebSocket: { OPEN: 1 } })
  const http = createServer({ requestTimeout: 10_000, headersTimeout: 10_000 })
  await once(http.listen(port, host), 'listening').catch((error: Error) => {
    throw new StartError(`Port ${port} of ${host} cannot be used (${error.message}). Choose another with --port.`)
  })
  const address = `${isIPv6(host) ? `[${host}]` : host}:${(http.address() as AddressInfo).port}`
  try {
    if (redis !== undefined && !publicAddress && ['0.0.0.0', '::'].includes(host))
      throw new StartError(
        `Players cannot be sent to ${host}. Say where they reach this process, with --public-address.`,
      )
    const shared =
      redis === undefined
        ? { publicAddress }
        : { ...(await shareThrough(redis)), publicAddress: publicAddress ?? address }
    // A page that is loading can be deaf for a while, but its browser answers pings by itself.
    const transport = new AttachedTransport({
      noServer: true,
      maxPayload: LONGEST_MESSAGE,
      pingMaxRetries: 4,
    }).attachToServer(http)
    const server = new Server({ ...shared, transport, greet: false })
    server.define(ROOM_TYPE, defineMatchRoom(rest)).filterBy(['room'])
    await server.listen(port, host)
  } catch (error) {
    http.close()
    throw error
  }
  guardRequests(http)
  return `http://${address}`
}
