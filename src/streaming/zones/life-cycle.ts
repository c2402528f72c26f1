import type { AssetRef } from '../../format/manifest.ts'
import { asError, backOff, hasLasted } from '../../tasks/retry.ts'
import { type AssetRequest, TIER } from './plan.ts'

/** Where an asset is in its life. `ready` means decoded, uploaded, compiled and its colliders built. */
export type ZoneState = 'unloaded' | 'queued' | 'loading' | 'warming' | 'ready' | 'attached' | 'failed'

/** An asset that is ready. The life cycle alternates `attach` and `detach`, and calls `release` once, when detached. */
export interface LoadedAsset {
  attach(): void
  detach(): void
  release(): void
}

/** One attempt at loading an asset. */
export interface LoadJob {
  /** Kept current: priority and reason change while the job runs. */
  readonly request: AssetRequest
  readonly signal: AbortSignal
  /** The loader calls this when the downloads that it waits for are in. */
  warming(): void
}

/** A loader that rejects has released whatever it took. */
export type Loader = (job: LoadJob) => Promise<LoadedAsset>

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
  /** An occupied zone is being downloaded, or the first ground is being warmed, and detail must wait. */
  readonly isUrgent: boolean
  /** Makes `requests` the goal: frees or aborts what is not in it, and attaches and detaches what is ready. */
  apply(requests: ReadonlyMap<string, AssetRequest>): void
  /** Takes in finished loads, starts queued ones and retries failed ones. */
  tick(now: number): void
  /** Makes the next tick try every failed load afresh. */
  retry(): void
  /** Loads again all that is warm or warming but not attached, because the GPU has lost it. */
  rewarm(): void
  dispose(): void
}

interface Attempt {
  abort: AbortController
  hasDownloaded: boolean
  /** Set when the loader has ended. The next tick takes it in. */
  outcome: LoadedAsset | Error | null
}

interface Slot {
  request: AssetRequest
  state: ZoneState
  failures: number
  error: Error | null
  retryAt: number
  attempt: Attempt | null
  loaded: LoadedAsset | null
  /** The version that a changed file replaces. It stays attached until its successor is ready. */
  outgoing: LoadedAsset | null
}

/** Downloads share the bandwidth, so one starts only while few bytes of higher priority are on their way. */
const MAX_BYTES_AHEAD = 2 ** 20
const MAX_DOWNLOADS = 12

const createSlot = (request: AssetRequest): Slot => ({
  request,
  state: 'unloaded',
  failures: 0,
  error: null,
  retryAt: 0,
  attempt: null,
  loaded: null,
  outgoing: null,
})

const isSameAsset = (a: AssetRef, b: AssetRef): boolean => a.file === b.file && a.colliders === b.colliders

/** The one place where an asset changes state. It does so only inside `apply` and `tick`, so never mid-frame. */
export function createLifeCycle(load: Loader, onChange: (asset: AssetStatus, from: ZoneState) => void): LifeCycle {
  const slots = new Map<string, Slot>()
  const unfinished = new Set<Slot>()

  function setState(slot: Slot, state: ZoneState): void {
    const from = slot.state
    slot.state = state
    if (state === 'ready' || state === 'attached' || state === 'unloaded') unfinished.delete(slot)
    else unfinished.add(slot)
    onChange(slot, from)
  }

  function releaseOutgoing(slot: Slot): void {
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
    setState(slot, 'ready')
  }

  function free(key: string, slot: Slot): void {
    releaseOutgoing(slot)
    if (slot.state === 'attached') detach(slot)
    abandon(slot)
    slots.delete(key)
    setState(slot, 'unloaded')
  }

  function restart(slot: Slot): void {
    if (slot.state === 'attached') {
      slot.outgoing = slot.loaded
      slot.loaded = null
    }
    abandon(slot)
    slot.failures = 0
    setState(slot, 'queued')
  }

  function moveToTarget(slot: Slot): void {
    const shouldAttach = slot.request.target === 'attached'
    if (!shouldAttach || slot.state === 'ready') releaseOutgoing(slot)
    if (!shouldAttach && slot.state === 'attached') detach(slot)
    if (shouldAttach && slot.state === 'ready') {
      slot.loaded?.attach()
      setState(slot, 'attached')
    }
  }

  function start(slot: Slot): void {
    const attempt: Attempt = { abort: new AbortController(), hasDownloaded: false, outcome: null }
    const { signal } = attempt.abort
    slot.attempt = attempt
    setState(slot, 'loading')
    const job: LoadJob = {
      get request() {
        return slot.request
      },
      signal,
      warming() {
        attempt.hasDownloaded = true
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
    moveToTarget(slot)
  }

  function advance(slot: Slot, now: number): void {
    const { attempt } = slot
    if (slot.state === 'failed' && slot.retryAt <= now) setState(slot, 'queued')
    if (!attempt) return
    const { outcome } = attempt
    if (outcome instanceof Error) {
      slot.attempt = null
      slot.error = outcome
      slot.failures++
      slot.retryAt = now + backOff(slot.failures)
      setState(slot, 'failed')
      return
    }
    if (slot.state === 'loading' && (outcome || attempt.hasDownloaded)) setState(slot, 'warming')
    if (!outcome) return
    slot.attempt = null
    slot.loaded = outcome
    slot.failures = 0
    slot.error = null
    setState(slot, 'ready')
    moveToTarget(slot)
  }

  /** Nothing can be stood on yet. Any other load would take bandwidth from Rapier, and time from the first step. */
  function isWarmingFirstGround(): boolean {
    const underfoot = [...unfinished].filter(({ request }) => request.priority < TIER.occupied)
    if (!underfoot.some(({ state }) => state === 'warming')) return false
    return ![...slots.values()].some(({ state, request }) => state === 'attached' && request.kind === 'closeup')
  }

  function startQueued(): void {
    const byPriority = [...unfinished].sort((a, b) => a.request.priority - b.request.priority)
    const isStarting = isWarmingFirstGround()
    let downloads = byPriority.filter((slot) => slot.state === 'loading').length
    let bytesAhead = 0
    let isUnderfootLoading = false
    for (const slot of byPriority) {
      const isUnderfoot = slot.request.priority < TIER.occupied
      const isOccupied = slot.request.priority < TIER.distantView
      if (slot.state === 'queued') {
        const hasTurn = isOccupied ? isUnderfoot || !isUnderfootLoading : bytesAhead < MAX_BYTES_AHEAD
        if (isStarting && !isUnderfoot) return
        if (!hasTurn || downloads >= MAX_DOWNLOADS * (isOccupied ? 2 : 1)) return
        start(slot)
        downloads++
      }
      if (slot.state !== 'loading') continue
      // The zones underfoot have all the bandwidth, and then the other occupied ones.
      if (isUnderfoot) isUnderfootLoading = true
      bytesAhead += isOccupied ? Infinity : slot.request.asset.bytes
    }
  }

  return {
    assets: slots,
    get lost() {
      return [...unfinished].find((slot) => hasLasted(slot) && slot.request.kind !== 'download')
    },
    get isUrgent() {
      const isOccupiedLoading = ({ state, request }: Slot): boolean =>
        state === 'loading' && request.priority < TIER.distantView
      return [...unfinished].some(isOccupiedLoading) || isWarmingFirstGround()
    },
    apply(requests) {
      for (const [key, slot] of slots) if (!requests.has(key)) free(key, slot)
      for (const [key, request] of requests) {
        const slot = slots.get(key) ?? createSlot(request)
        const needsLoad = slot.state === 'unloaded' || !isSameAsset(slot.request.asset, request.asset)
        slots.set(key, slot)
        slot.request = request
        if (needsLoad) restart(slot)
        moveToTarget(slot)
      }
    },
    tick(now) {
      if (unfinished.size === 0) return
      for (const slot of [...unfinished]) advance(slot, now)
      startQueued()
    },
    retry() {
      for (const slot of unfinished) {
        slot.failures = 0
        slot.retryAt = 0
      }
    },
    rewarm() {
      for (const slot of slots.values()) if (slot.state === 'ready' || slot.state === 'warming') restart(slot)
    },
    dispose() {
      for (const [key, slot] of slots) free(key, slot)
    },
  }
}
