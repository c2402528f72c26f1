import type { IncomingMessage } from 'node:http'
import type { BlockList } from 'node:net'
import { forwardedClientsOf, isListed, isLoopback } from './proxies.ts'
import { createRateLimiter, type RateLimit, type RateLimiter } from './rate-limiter.ts'

const CLIENT_LIMIT: RateLimit = { perSecond: 1, burst: 40 }
/**
 * For all the clients of a proxy on loopback that `--trust-proxy` does not list. It may be one that writes no header, and
 * then a client can name itself anew in each request.
 */
const UNLISTED_PROXY_LIMIT: RateLimit = { perSecond: 20, burst: 200 }
const MAX_TRACKED_CLIENTS = 10_000

/** Returns a function that counts a request to join, and says whether it is within the limits. */
export function createJoinLimiter(proxies: BlockList): (request: IncomingMessage) => boolean {
  /** The one that was used longest ago comes first. */
  const limitersByClient = new Map<string, RateLimiter>()
  const unlistedProxyLimiter = createRateLimiter(UNLISTED_PROXY_LIMIT)
  let hasWarned = false

  function tryCount(client: string): boolean {
    const limiter = limitersByClient.get(client) ?? createRateLimiter(CLIENT_LIMIT)
    limitersByClient.delete(client)
    limitersByClient.set(client, limiter)
    const [oldest] = limitersByClient.keys()
    if (limitersByClient.size > MAX_TRACKED_CLIENTS) limitersByClient.delete(oldest)
    return limiter.tryConsume()
  }

  function warnOfSharedLimit(ip: string): void {
    if (hasWarned) return
    hasWarned = true
    console.warn(
      `${ip} is past the limit on joins. If it is your proxy, have it set X-Forwarded-For, and start the server with --trust-proxy ${ip}.`,
    )
  }

  return ({ socket, headers }) => {
    const ip = socket.remoteAddress ?? ''
    const isListedProxy = isListed(ip, proxies)
    const isProxy = isListedProxy || isLoopback(ip)
    const clients = forwardedClientsOf(headers, proxies)
    if (!isProxy || clients.length === 0) {
      const isWithinLimit = tryCount(ip)
      if (!isWithinLimit && (isProxy || clients.length > 0)) warnOfSharedLimit(ip)
      return isWithinLimit
    }
    // A client that is past its own limit takes nothing from the one that all share.
    if (!clients.every(tryCount)) return false
    const isWithinLimit = isListedProxy || unlistedProxyLimiter.tryConsume()
    if (!isWithinLimit) warnOfSharedLimit(ip)
    return isWithinLimit
  }
}
