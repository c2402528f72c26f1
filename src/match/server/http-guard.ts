import type { IncomingHttpHeaders, IncomingMessage, RequestListener, Server } from 'node:http'
import { MAX_MESSAGE_BYTES } from './messages.ts'
import { createRateLimiter, type RateLimit, type RateLimiter } from './rate-limiter.ts'

/** For each IP address. Loopback is exempt, since behind a proxy every request comes from there. */
const JOIN_LIMIT: RateLimit = { perSecond: 1, burst: 40 }
const MAX_TRACKED_IPS = 10_000
const LOOPBACK_IP = /^(::1$|(::ffff:)?127\.)/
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

/** Passes on only health checks and small requests to join, since Colyseus limits neither their size nor their rate. */
export function guardRequests(server: Server): void {
  const colyseusListeners = server.listeners('request') as RequestListener[]
  const limitersByIp = new Map<string, RateLimiter>()

  /** Counts a request to join, and returns whether it is within the limit. */
  function tryCountJoin(ip = ''): boolean {
    if (LOOPBACK_IP.test(ip)) return true
    if (limitersByIp.size > MAX_TRACKED_IPS) limitersByIp.clear()
    const limiter = limitersByIp.get(ip) ?? createRateLimiter(JOIN_LIMIT)
    limitersByIp.set(ip, limiter)
    return limiter.tryConsume()
  }

  server.removeAllListeners('request')
  server.on('request', (request, response) => {
    let errorStatus = errorStatusOf(request)
    if (errorStatus === null && request.method === 'POST') {
      const isWithinLimit = tryCountJoin(request.socket.remoteAddress)
      if (!isWithinLimit) errorStatus = 429
    }
    if (errorStatus !== null) {
      response.writeHead(errorStatus, { Connection: 'close' }).end()
      return
    }
    request.headers = safeHeadersOf(request.headers)
    for (const listener of colyseusListeners) listener(request, response)
  })
}
