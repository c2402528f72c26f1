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

interface Attempt {
  abort: AbortController
  hasDownloaded: boolean
  /** Set when the loader has ended. The next tick takes it in. */
  outcome: LoadedAsset | Error | null
}

interface AssetSlot {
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

const createSlot = (request: AssetRequest): AssetSlot => ({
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
export class LifeCycle {
  readonly #load: Loader
  readonly #onChange: (asset: AssetStatus, from: ZoneState) => void
  readonly #slots = new Map<string, AssetSlot>()
  readonly #unfinished = new Set<AssetSlot>()

  constructor(load: Loader, onChange: (asset: AssetStatus, from: ZoneState) => void) {
    this.#load = load
    this.#onChange = onChange
  }

  get assets(): ReadonlyMap<string, AssetStatus> {
    return this.#slots
  }

  /** An asset that has failed several times in a row, if there is one. */
  get lost(): AssetStatus | undefined {
    return [...this.#unfinished].find((slot) => hasLasted(slot) && slot.request.kind !== 'download')
  }

  /** An occupied zone is being downloaded, or the first ground is being warmed, and detail must wait. */
  get isUrgent(): boolean {
    const isOccupiedLoading = ({ state, request }: AssetSlot): boolean =>
      state === 'loading' && request.priority < TIER.distantView
    return [...this.#unfinished].some(isOccupiedLoading) || this.#isWarmingFirstGround()
  }

  /** Makes `requests` the goal: frees or aborts what is not in it, and attaches and detaches what is ready. */
  apply(requests: ReadonlyMap<string, AssetRequest>): void {
    for (const [key, slot] of this.#slots) if (!requests.has(key)) this.#free(key, slot)
    for (const [key, request] of requests) {
      const slot = this.#slots.get(key) ?? createSlot(request)
      const needsLoad = slot.state === 'unloaded' || !isSameAsset(slot.request.asset, request.asset)
      this.#slots.set(key, slot)
      slot.request = request
      if (needsLoad) this.#restart(slot)
      this.#moveToTarget(slot)
    }
  }

  /** Takes in finished loads, starts queued ones and retries failed ones. */
  tick(now: number): void {
    if (this.#unfinished.size === 0) return
    for (const slot of [...this.#unfinished]) this.#advance(slot, now)
    this.#startQueued()
  }

  /** Makes the next tick try every failed load afresh. */
  retry(): void {
    for (const slot of this.#unfinished) {
      slot.failures = 0
      slot.retryAt = 0
    }
  }

  /** Loads again all that is warm or warming but not attached, because the GPU has lost it. */
  rewarm(): void {
    for (const slot of this.#slots.values()) if (slot.state === 'ready' || slot.state === 'warming') this.#restart(slot)
  }

  dispose(): void {
    for (const [key, slot] of this.#slots) this.#free(key, slot)
  }

  #setState(slot: AssetSlot, state: ZoneState): void {
    const from = slot.state
    slot.state = state
    if (state === 'ready' || state === 'attached' || state === 'unloaded') this.#unfinished.delete(slot)
    else this.#unfinished.add(slot)
    this.#onChange(slot, from)
  }

  #releaseOutgoing(slot: AssetSlot): void {
    slot.outgoing?.detach()
    slot.outgoing?.release()
    slot.outgoing = null
  }

  #abandon(slot: AssetSlot): void {
    const outcome = slot.attempt?.outcome
    slot.attempt?.abort.abort()
    slot.attempt = null
    if (outcome && !(outcome instanceof Error)) outcome.release()
    slot.loaded?.release()
    slot.loaded = null
  }

  #detach(slot: AssetSlot): void {
    slot.loaded?.detach()
    this.#setState(slot, 'ready')
  }

  #free(key: string, slot: AssetSlot): void {
    this.#releaseOutgoing(slot)
    if (slot.state === 'attached') this.#detach(slot)
    this.#abandon(slot)
    this.#slots.delete(key)
    this.#setState(slot, 'unloaded')
  }

  #restart(slot: AssetSlot): void {
    if (slot.state === 'attached') {
      slot.outgoing = slot.loaded
      slot.loaded = null
    }
    this.#abandon(slot)
    slot.failures = 0
    this.#setState(slot, 'queued')
  }

  #moveToTarget(slot: AssetSlot): void {
    const shouldAttach = slot.request.target === 'attached'
    if (!shouldAttach || slot.state === 'ready') this.#releaseOutgoing(slot)
    if (!shouldAttach && slot.state === 'attached') this.#detach(slot)
    if (shouldAttach && slot.state === 'ready') {
      slot.loaded?.attach()
      this.#setState(slot, 'attached')
    }
  }

  #start(slot: AssetSlot): void {
    const attempt: Attempt = { abort: new AbortController(), hasDownloaded: false, outcome: null }
    const { signal } = attempt.abort
    slot.attempt = attempt
    this.#setState(slot, 'loading')
    const job: LoadJob = {
      get request() {
        return slot.request
      },
      signal,
      warming() {
        attempt.hasDownloaded = true
      },
    }
    this.#load(job).then(
      (loaded) => {
        if (signal.aborted) loaded.release()
        else attempt.outcome = loaded
      },
      (error: unknown) => {
        attempt.outcome = asError(error)
      },
    )
    this.#moveToTarget(slot)
  }

  #advance(slot: AssetSlot, now: number): void {
    const { attempt } = slot
    if (slot.state === 'failed' && slot.retryAt <= now) this.#setState(slot, 'queued')
    if (!attempt) return
    const { outcome } = attempt
    if (outcome instanceof Error) {
      slot.attempt = null
      slot.error = outcome
      slot.failures++
      slot.retryAt = now + backOff(slot.failures)
      this.#setState(slot, 'failed')
      return
    }
    if (slot.state === 'loading' && (outcome || attempt.hasDownloaded)) this.#setState(slot, 'warming')
    if (!outcome) return
    slot.attempt = null
    slot.loaded = outcome
    slot.failures = 0
    slot.error = null
    this.#setState(slot, 'ready')
    this.#moveToTarget(slot)
  }

  /** Nothing can be stood on yet. Any other load would take bandwidth from Rapier, and time from the first step. */
  #isWarmingFirstGround(): boolean {
    const underfoot = [...this.#unfinished].filter(({ request }) => request.priority < TIER.occupied)
    if (!underfoot.some(({ state }) => state === 'warming')) return false
    return ![...this.#slots.values()].some(({ state, request }) => state === 'attached' && request.kind === 'closeup')
  }

  #startQueued(): void {
    const byPriority = [...this.#unfinished].sort((a, b) => a.request.priority - b.request.priority)
    const isStarting = this.#isWarmingFirstGround()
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
        this.#start(slot)
        downloads++
      }
      if (slot.state !== 'loading') continue
      // The zones underfoot have all the bandwidth, and then the other occupied ones.
      if (isUnderfoot) isUnderfootLoading = true
      bytesAhead += isOccupied ? Infinity : slot.request.asset.bytes
    }
  }
}
