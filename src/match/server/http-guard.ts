import type { IncomingHttpHeaders, IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http'
import type { BlockList } from 'node:net'
import { MAX_MESSAGE_BYTES } from './messages.ts'
import { senderOf } from './proxies.ts'
import { createRateLimiter, type RateLimit, type RateLimiter } from './rate-limiter.ts'

/** For each IP address. Loopback is exempt, since behind a proxy on this machine every request comes from there. */
const JOIN_LIMIT: RateLimit = { perSecond: 1, burst: 40 }
const MAX_TRACKED_IPS = 10_000
const LOOPBACK_IP = /^(::1$|(::ffff:)?127\.)/
const TOO_MANY_JOINS = 'There have been too many tries to join from your address. Wait a moment.'
const JOIN_URL = /^\/matchmake\/(joinOrCreate|reconnect)\/[\w-]+(\?.*)?$/

/** The HTTP status with which a request is refused for its URL, method or size. Null if it is acceptable. */
function errorStatusOf({ method, url = '', headers }: IncomingMessage): number | null {
  if (method === 'GET' && url === '/__healthcheck') return null
  if (!JOIN_URL.test(url)) return 404
  if (method === 'OPTIONS') return null
  if (method !== 'POST') return 405
  return Number(headers['content-length']) <= MAX_MESSAGE_BYTES ? null : 413
}

/** Colyseus makes a URL of the host and the forwarded protocol, and would throw on a malformed one. */
function safeHeadersOf({ origin, 'content-length': length }: IncomingHttpHeaders): IncomingHttpHeaders {
  const headers: IncomingHttpHeaders = { host: 'server', 'content-type': 'application/json' }
  if (origin !== undefined) headers.origin = origin
  if (length !== undefined) headers['content-length'] = length
  return headers
}

/** Answers as Colyseus does. Without the CORS headers, a page would see only that its request has failed. */
function refuse({ headers }: IncomingMessage, response: ServerResponse, status: number): void {
  response.setHeader('Connection', 'close')
  response.setHeader('Access-Control-Allow-Origin', headers.origin ?? '*')
  response.setHeader('Access-Control-Allow-Credentials', 'true')
  if (status !== 429) {
    response.writeHead(status).end()
    return
  }
  response.writeHead(status, { 'Content-Type': 'application/json' })
  response.end(JSON.stringify({ code: status, error: TOO_MANY_JOINS }))
}

/** Passes on only health checks and small requests to join, since Colyseus limits neither their size nor their rate. */
export function guardRequests(server: Server, proxies: BlockList): void {
  const colyseusListeners = server.listeners('request') as RequestListener[]
  const limitersByIp = new Map<string, RateLimiter>()
  let hasWarned = false

  /** Counts a request to join, and returns whether it is within the limit. */
  function tryCountJoin(ip: string): boolean {
    if (LOOPBACK_IP.test(ip)) return true
    if (limitersByIp.size > MAX_TRACKED_IPS) limitersByIp.clear()
    const limiter = limitersByIp.get(ip) ?? createRateLimiter(JOIN_LIMIT)
    limitersByIp.set(ip, limiter)
    return limiter.tryConsume()
  }

  function warnOfUntrustedProxy({ headers, socket }: IncomingMessage): void {
    if (hasWarned || proxies.rules.length > 0 || !headers['x-forwarded-for']) return
    hasWarned = true
    const ip = socket.remoteAddress
    console.warn(`${ip} is past the limit on joins. If it is your proxy, start the server with --trust-proxy ${ip}.`)
  }

  server.removeAllListeners('request')
  server.on('request', (request, response) => {
    let errorStatus = errorStatusOf(request)
    if (errorStatus === null && request.method === 'POST') {
      const isWithinLimit = tryCountJoin(senderOf(request, proxies))
      if (!isWithinLimit) {
        errorStatus = 429
        warnOfUntrustedProxy(request)
      }
    }
    if (errorStatus !== null) {
      refuse(request, response, errorStatus)
      return
    }
    request.headers = safeHeadersOf(request.headers)
    for (const listener of colyseusListeners) listener(request, response)
  })
}
