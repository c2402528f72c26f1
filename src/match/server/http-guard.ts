import type { IncomingMessage, RequestListener, Server } from 'node:http'
import { createLimiter, LONGEST_MESSAGE } from './messages.ts'

/** For each address. Loopback is exempt, since behind a proxy that is everybody. */
const JOINS = { perSecond: 1, burst: 40 }
const MOST_ADDRESSES = 10_000

function refusalOf({ method, url = '', headers }: IncomingMessage): number | null {
  if (method === 'GET' && url === '/__healthcheck') return null
  if (!/^\/matchmake\/(joinOrCreate|reconnect)\/[\w-]+(\?.*)?$/.test(url)) return 404
  if (method === 'OPTIONS') return null
  if (method !== 'POST') return 405
  return Number(headers['content-length']) <= LONGEST_MESSAGE ? null : 413
}

/** Lets only small requests to join through to Colyseus, which sets no limit on their size or their number. */
export function guardRequests(server: Server): void {
  const listeners = server.listeners('request') as RequestListener[]
  const limiters = new Map<string, () => boolean>()

  function isTooEager(address = ''): boolean {
    if (/^(::1$|(::ffff:)?127\.)/.test(address)) return false
    if (limiters.size > MOST_ADDRESSES) limiters.clear()
    const mayPass = limiters.get(address) ?? createLimiter(JOINS)
    limiters.set(address, mayPass)
    return !mayPass()
  }

  server.removeAllListeners('request').on('request', (request, response) => {
    const status =
      refusalOf(request) ?? (request.method === 'POST' && isTooEager(request.socket.remoteAddress) ? 429 : null)
    if (status) return void response.writeHead(status, { Connection: 'close' }).end()
    // Colyseus makes a URL of the host and the forwarded protocol, and would throw on a malformed one.
    const { origin, 'content-length': length } = request.headers
    const kept = { host: 'server', 'content-type': 'application/json', origin, 'content-length': length }
    request.headers = Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined))
    for (const listener of listeners) listener(request, response)
  })
}
