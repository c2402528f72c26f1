import type { AssetRequest } from './plan.ts'
import { asError, backOff, hasLasted } from './retry.ts'

/** Where an asset is in its life. `ready` means decoded, uploaded, compiled and its colliders built. */
export type ZoneState = 'unloaded' | 'queued' | 'loading' | 'warming' | 'ready' | 'attached' | 'failed'

/** An asset that is ready. The life cycle alternates `attach` and `detach`, and calls `release` once, when detached. */
export interface Loaded {
  attach(): void
  detach(): void
  release(): void
}

/** One attempt at loading an asset. */
export interface Job {
  /** Kept current: priority and reason change while the job runs. */
  readonly request: AssetRequest
  readonly signal: AbortSignal
  /** Resolves once an observer is in the zone, so that coarse and soon beats sharp and late. */
  readonly urgent: Promise<void>
  /** The loader calls this when the downloads that it waits for are in. */
  warming(): void
}

/** A loader that rejects has released whatever it took. */
export type Loader = (job: Job) => Promise<Loaded>

export interface AssetStatus {
  readonly request: AssetRequest
  readonly state: ZoneState
  /** Failures in a row, and the last of them. */
  readonly failures: number
  readonly error: Error | null
}

export interface LifeCycle {
  readonly assets: ReadonlyMap<string, AssetStatus>
  /** An asset whose failure has lasted, if there is one. */
  readonly lost: AssetStatus | undefined
  /** Makes `wants` the goal: frees or aborts what is not in it, and attaches and detaches what is ready. */
  apply(requests: ReadonlyMap<string, AssetRequest>): void
  /** Takes in finished loads, starts queued ones and retries failed ones. */
  tick(now: number): void
  /** Makes the next tick try every failed load afresh. */
  retry(): void
  /** Loads again all that is warm or warming but not attached, because the GPU has lost it. */
  rewarm(): void
  dispose(): void
}

interface Slot {
  request: AssetRequest
  state: ZoneState
  failures: number
  error: Error | null
  retryAt: number
  attempt: { abort: AbortController; hurry(): void; downloaded?: true; outcome?: Loaded | Error } | null
  loaded: Loaded | null
  /** The version that a changed file replaces. It stays attached until its successor is ready. */
  outgoing: Loaded | null
}

/** Downloads share one line, so one starts only when little that matters more is in flight. */
const MAX_BYTES_AHEAD = 2 ** 20
const MAX_DOWNLOADS = 12

/** The one place where an asset changes state. It does so only inside `apply` and `tick`, so never mid-frame. */
export function createLifeCycle(load: Loader, onChange: (asset: AssetStatus, from: ZoneState) => void): LifeCycle {
  const slots = new Map<string, Slot>()
  const unfinished = new Set<Slot>()

  function enter(slot: Slot, state: ZoneState): void {
    const from = slot.state
    slot.state = state
    if (state === 'ready' || state === 'attached' || state === 'unloaded') unfinished.delete(slot)
    else unfinished.add(slot)
    onChange(slot, from)
  }

  function retireOutgoing(slot: Slot): void {
    slot.outgoing?.detach()
    slot.outgoing?.release()
    slot.outgoing = null
  }

  function abandon(slot: Slot): void {
    const outcome = slot.attempt?.outcome
    slot.attempt?.abort.abort()
    slot.attempt = null
    if (outcome && !(outcome instanceof Error)) outcome.release()
    slot.loaded?.release()
    slot.loaded = null
  }

  function detach(slot: Slot): void {
    slot.loaded?.detach()
    enter(slot, 'ready')
  }

  function free(key: string, slot: Slot): void {
    retireOutgoing(slot)
    if (slot.state === 'attached') detach(slot)
    abandon(slot)
    slots.delete(key)
    enter(slot, 'unloaded')
  }

  function restart(slot: Slot): void {
    if (slot.state === 'attached') [slot.outgoing, slot.loaded] = [slot.loaded, null]
    abandon(slot)
    slot.failures = 0
    enter(slot, 'queued')
  }

  function pursue(slot: Slot): void {
    const attach = slot.request.target === 'attached'
    if (slot.request.reason === 'occupied') slot.attempt?.hurry()
    if (!attach || slot.state === 'ready') retireOutgoing(slot)
    if (!attach && slot.state === 'attached') detach(slot)
    if (attach && slot.state === 'ready') {
      slot.loaded?.attach()
      enter(slot, 'attached')
    }
  }

  function start(slot: Slot): void {
    const attempt: NonNullable<Slot['attempt']> = { abort: new AbortController(), hurry() {} }
    const { signal } = attempt.abort
    slot.attempt = attempt
    enter(slot, 'loading')
    const job: Job = {
      get request() {
        return slot.request
      },
      signal,
      urgent: new Promise((resolve) => {
        attempt.hurry = resolve
      }),
      warming() {
        attempt.downloaded = true
      },
    }
    load(job).then(
      (loaded) => {
        if (signal.aborted) loaded.release()
        else attempt.outcome = loaded
      },
      (error: unknown) => {
        attempt.outcome = asError(error)
      },
    )
    pursue(slot)
  }

  function advance(slot: Slot, now: number): void {
    const { attempt } = slot
    if (slot.state === 'failed' && slot.retryAt <= now) enter(slot, 'queued')
    if (!attempt) return
    const { outcome } = attempt
    if (outcome instanceof Error) {
      slot.attempt = null
      slot.error = outcome
      slot.retryAt = now + backOff(++slot.failures)
      enter(slot, 'failed')
      return
    }
    if (slot.state === 'loading' && (outcome || attempt.downloaded)) enter(slot, 'warming')
    if (!outcome) return
    Object.assign(slot, { attempt: null, loaded: outcome, failures: 0, error: null })
    enter(slot, 'ready')
    pursue(slot)
  }

  function startQueued(): void {
    const byPriority = [...unfinished].sort((a, b) => a.request.priority - b.request.priority)
    let downloads = byPriority.filter((slot) => slot.state === 'loading').length
    let bytesAhead = 0
    for (const slot of byPriority) {
      const occupied = slot.request.reason === 'occupied'
      if (slot.state === 'queued') {
        if (downloads >= MAX_DOWNLOADS * (occupied ? 2 : 1) || (!occupied && bytesAhead >= MAX_BYTES_AHEAD)) return
        start(slot)
        downloads++
      }
      // While an occupied zone downloads, it has the line to itself.
      if (slot.state === 'loading') bytesAhead += occupied ? Infinity : slot.request.asset.bytes
    }
  }

  return {
    assets: slots,
    get lost() {
      return [...unfinished].find(hasLasted)
    },
    apply(requests) {
      for (const [key, slot] of slots) if (!requests.has(key)) free(key, slot)
      for (const [key, request] of requests) {
        let slot = slots.get(key)
        const changed = slot?.request.asset.file !== request.asset.file
        slot ??= {
          request,
          state: 'unloaded',
          failures: 0,
          error: null,
          retryAt: 0,
          attempt: null,
          loaded: null,
          outgoing: null,
        }
        slots.set(key, slot)
        slot.request = request
        if (changed) restart(slot)
        pursue(slot)
      }
    },
    tick(now) {
      if (unfinished.size === 0) return
      for (const slot of [...unfinished]) advance(slot, now)
      startQueued()
    },
    retry() {
      for (const slot of unfinished) Object.assign(slot, { failures: 0, retryAt: 0 })
    },
    rewarm() {
      for (const slot of slots.values()) if (slot.state === 'ready' || slot.state === 'warming') restart(slot)
    },
    dispose() {
      for (const [key, slot] of slots) free(key, slot)
    },
  }
}
