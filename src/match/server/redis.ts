import type { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type IRoomCache, matchMaker, ServerError, type SortOptions } from '@colyseus/core'
import { RedisDriver } from '@colyseus/redis-driver'
import { RedisPresence } from '@colyseus/redis-presence'
import { StartError } from './start-error.ts'

/** The part of an ioredis client that is used here. Colyseus makes three, and takes no options beside a URL. */
interface Connection extends EventEmitter {
  status: string
  options: { maxRetriesPerRequest: number | null; retryStrategy(): number }
  disconnect(): void
}

const START_TIMEOUT_MS = 5000
const RETRY_MS = 500
/** By then the other processes have listed their rooms too, so that no second room is opened under a name. */
const RESUME_DELAY_MS = 3 * RETRY_MS
const UNAVAILABLE = 'The server cannot take new players just now. Try again in a moment.'

/** Knows this process's rooms without Redis, so that their players can reconnect while it is down. */
class LocalFirstDriver extends RedisDriver {
  isAvailable = true
  /** Colyseus keeps each of these objects up to date. */
  #localRooms = new Map<string, IRoomCache>()

  override persist(room: IRoomCache, isNew?: boolean): Promise<boolean> {
    this.#localRooms.set(room.roomId, room)
    return super.persist(room, isNew)
  }

  override remove(roomId: string): Promise<boolean> {
    this.#localRooms.delete(roomId)
    return super.remove(roomId)
  }

  override async findOne(conditions: Partial<IRoomCache>, sortOptions?: SortOptions): Promise<IRoomCache> {
    const local = this.#localRooms.get(conditions.roomId ?? '')
    if (local) return local
    if (!this.isAvailable) throw new ServerError(503, UNAVAILABLE)
    return super.findOne(conditions, sortOptions)
  }

  async relistRooms(): Promise<void> {
    await Promise.all([...this.#localRooms.values()].map((room) => super.persist(room)))
  }
}

/** Stops matchmaking while any connection is down, and resumes it afterwards. */
function watchForOutages(connections: readonly Connection[], driver: LocalFirstDriver): void {
  let resumeTimer: ReturnType<typeof setTimeout> | undefined

  function onClose(): void {
    clearTimeout(resumeTimer)
    if (!driver.isAvailable || matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN) return
    driver.isAvailable = false
    console.warn('Redis does not answer. Matches play on, but nobody new can join until it is back.')
  }

  function resume(): void {
    driver.isAvailable = true
    console.warn('Redis is back.')
  }

  function onReady(): void {
    if (driver.isAvailable || connections.some(({ status }) => status !== 'ready')) return
    // Redis may have come back empty, or another process may have taken this one for dead and removed its rooms.
    Promise.all([driver.relistRooms(), matchMaker.stats.persist(true)]).catch(console.error)
    resumeTimer = setTimeout(resume, RESUME_DELAY_MS)
  }

  for (const connection of connections) {
    connection.on('close', onClose)
    connection.on('ready', onReady)
  }
}

/** Connects to the Redis through which processes share their rooms. It throws if there is no answer. */
export async function connectRedis(url: string): Promise<{ presence: RedisPresence; driver: RedisDriver }> {
  const isSocket = url.startsWith('/')
  const isRedisUrl = /^rediss?:\/\//.test(url) && URL.canParse(url)
  if (!isSocket && !isRedisUrl)
    throw new StartError('--redis takes a URL such as redis://127.0.0.1:6379, or the path of a socket.')
  const presence = new RedisPresence(url)
  const driver = new LocalFirstDriver(url)
  const connections: Connection[] = [
    Reflect.get(presence, 'pub'),
    Reflect.get(presence, 'sub'),
    Reflect.get(driver, '_client'),
  ]
  let lastError = ''
  for (const connection of connections) {
    // Commands wait for Redis to return. Colyseus does not catch those that fail, and the process would exit.
    connection.options.maxRetriesPerRequest = null
    connection.options.retryStrategy = () => RETRY_MS
    // Each retry would log the same error again.
    connection.removeAllListeners('error')
    connection.on('error', ({ message }: Error) => {
      if (message !== lastError) console.warn(`Redis: ${message}`)
      lastError = message
    })
  }
  const probe = presence.exists('seamwalk').then(
    () => true,
    () => false,
  )
  const hasAnswered = await Promise.race([probe, sleep(START_TIMEOUT_MS, false, { ref: false })])
  if (!hasAnswered) {
    // They would otherwise retry for ever, and keep the process alive.
    for (const connection of connections) connection.disconnect()
    throw new StartError(
      `Redis does not answer at ${isSocket ? url : new URL(url).host}. Start it, or leave out --redis.`,
    )
  }
  watchForOutages(connections, driver)
  return { presence, driver }
}
