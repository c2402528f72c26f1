import type { IncomingHttpHeaders, IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http'
import type { BlockList } from 'node:net'
import { createJoinLimiter } from './join-limiter.ts'
import { MAX_MESSAGE_BYTES } from './messages.ts'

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
  const tryCountJoin = createJoinLimiter(proxies)

  server.removeAllListeners('request')
  server.on('request', (request, response) => {
    let errorStatus = errorStatusOf(request)
    if (errorStatus === null && request.method === 'POST') {
      const isWithinLimit = tryCountJoin(request)
      if (!isWithinLimit) errorStatus = 429
    }
    if (errorStatus !== null) {
      refuse(request, response, errorStatus)
      return
    }
    request.headers = safeHeadersOf(request.headers)
    for (const listener of colyseusListeners) listener(request, response)
  })
}
