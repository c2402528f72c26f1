export interface RateLimit {
  perSecond: number
  /** The most tokens that can be saved up. */
  burst: number
}

/** A token bucket. */
export interface RateLimiter {
  /** Takes `cost` tokens, by default 1. Returns false, and takes none, if there are too few. */
  tryConsume(cost?: number): boolean
}

export function createRateLimiter({ perSecond, burst }: RateLimit): RateLimiter {
  let tokens = burst
  let lastRefillMs = performance.now()
  return {
    tryConsume(cost = 1) {
      const nowMs = performance.now()
      tokens = Math.min(burst, tokens + ((nowMs - lastRefillMs) / 1000) * perSecond)
      lastRefillMs = nowMs
      if (tokens < cost) return false
      tokens -= cost
      return true
    },
  }
}
