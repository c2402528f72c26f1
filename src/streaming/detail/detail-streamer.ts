import type { SurfacePatch } from '../../format/detail.ts'
import { type Box, distance } from '../../format/space.ts'
import { createDisposeScope, type DisposeScope, disposeNow } from '../../tasks/dispose-scope.ts'
import { asError, backOff, hasLasted } from '../../tasks/retry.ts'
import { nextSlice, type Scheduler, type Task } from '../../tasks/scheduler.ts'
import type { DetailHandle, DetailLevel } from '../handles.ts'
import { differInLens, type Viewpoint } from '../view/viewpoint.ts'
import { TIER } from '../zones/plan.ts'
import { createEntry, type DetailEntry, nothingHeld } from './detail-entry.ts'
import { createCoverageMeter, stepTowards, worthOf } from './detail-order.ts'
import { BASE, excessOf, magnificationOf, planDetailInSteps, ROOM_SHARE } from './detail-plan.ts'
import type { GpuMemory } from './gpu-memory.ts'

export interface DetailFrame {
  now: number
  /** Null asks for everything in full, whatever the budget. */
  viewpoints: readonly Viewpoint[] | null
  /** Returns a test of whether a box is in the camera's picture, as that is now. */
  picture(): (box: Box) => boolean
  /** GPU bytes that the models themselves need, or soon will. */
  baseMemory: number
  /** The bandwidth is needed for an occupied zone. */
  isPaused: boolean
  /** `settled()` is being awaited, so levels that are too fine are dropped without delay. */
  isAwaited: boolean
}

/** The images and clusters that one zone shows. */
export interface ZoneDetail {
  /** The levels that they have now, and their finest. */
  held: DetailLevel[]
  finest: DetailLevel[]
  /** By how many times the blurriest image is coarser than the screen calls for. */
  coarseness: number
}

/** A level that is finer than needed stays for this many seconds, so that pacing to and fro fetches nothing. */
const LINGER_SECONDS = 5
/** The plan is made again at most this often, once a viewpoint has moved this far. */
const REPLAN = { seconds: 0.25, metres: 0.2 }
const MOST_JOBS = 6
const MOST_BYTES_ON_THE_WAY = 2 ** 20
/** What is off by this many times its tolerance is refined before neighbours are warmed. */
const PLAINLY_COARSE = 4

function haveMoved(viewpoints: DetailFrame['viewpoints'], before: DetailFrame['viewpoints']): boolean {
  if (!viewpoints || !before || viewpoints.length !== before.length) return viewpoints !== before
  return viewpoints.some(
    (each, i) => differInLens(each, before[i]) || distance(each.position, before[i].position) > REPLAN.metres,
  )
}

function detailByZone(entries: Iterable<DetailEntry>, viewpoints: readonly Viewpoint[]): Map<string, ZoneDetail> {
  const byZone = new Map<string, ZoneDetail>()
  for (const entry of entries) {
    const { levels, held } = entry
    for (const { zone, patches } of entry.uses) {
      const detail = byZone.get(zone) ?? { held: [], finest: [], coarseness: 1 }
      byZone.set(zone, detail)
      detail.finest.push(levels[levels.length - 1])
      if (held.level !== BASE) detail.held.push(levels[held.level])
      if (!entry.isImage || held.level === levels.length - 1) continue
      const magnification = magnificationOf(patches, viewpoints)
      detail.coarseness = Math.max(detail.coarseness, excessOf({ ...entry, magnification }, held.level))
    }
  }
  return byZone
}

/** Keeps each image and cluster at the level that `planDetail` gives it. It is the only code that changes one. */
export class DetailStreamer {
  readonly #memory: GpuMemory
  readonly #scheduler: Scheduler
  readonly #lifetime: AbortSignal
  readonly #onFailure: (zone: string, error: Error, failures: number) => void
  readonly #entries = new Map<DetailHandle, DetailEntry>()
  /** The entries that do not hold the level that is wanted. */
  readonly #pending = new Set<DetailEntry>()
  readonly #running = new Set<DetailEntry>()
  #planned = { memory: 0, coarseness: 1 }
  #plannedFor: Pick<DetailFrame, 'now' | 'viewpoints'> & { room: number } = {
    now: -Infinity,
    viewpoints: [],
    room: 0,
  }
  #plan: 'current' | 'stale' | 'being made' = 'current'
  #hasNewUses = false
  #clock = 0

  constructor(
    memory: GpuMemory,
    scheduler: Scheduler,
    lifetime: AbortSignal,
    onFailure: (zone: string, error: Error, failures: number) => void,
  ) {
    this.#memory = memory
    this.#scheduler = scheduler
    this.#lifetime = lifetime
    this.#onFailure = onFailure
  }

  /** The totals of the last plan. */
  get planned(): { memory: number; coarseness: number } {
    return this.#planned
  }

  get isSettled(): boolean {
    return this.#plan === 'current' && !this.#hasNewUses && [...this.#pending].every(hasLasted)
  }

  get isRetrying(): boolean {
    return [...this.#pending].some(({ failures }) => failures > 0)
  }

  /** Says that a zone shows a target on some patches, until `scope` ends. */
  use(target: DetailHandle, zone: string, patches: readonly SurfacePatch[], scope: DisposeScope): void {
    const entry = this.#entries.get(target) ?? createEntry(target)
    const use = { zone, patches }
    this.#entries.set(target, entry)
    entry.uses.add(use)
    this.#hasNewUses = true
    scope.add(() => {
      entry.uses.delete(use)
      this.#hasNewUses = true
      if (entry.uses.size > 0) return
      entry.wanted = BASE
      this.#dropToBase(entry)
      this.#entries.delete(target)
    })
  }

  byZone(): Map<string, ZoneDetail> {
    return detailByZone(this.#entries.values(), this.#plannedFor.viewpoints ?? [])
  }

  tick(frame: DetailFrame): void {
    this.#clock = frame.now
    this.#replanIfNeeded(frame)
    if (this.#pending.size > 0) this.#startLoads(frame)
  }

  /** Frees at least `bytes`, the least visible first. With `canWait`, it returns true instead if a running load will free some. */
  shed(bytes: number, canWait: boolean): boolean {
    if (canWait && [...this.#running].some(({ job, held }) => job && job.level < held.level)) return true
    const goal = this.#memory.used.detail - bytes
    for (const entry of this.#running) if (this.#memory.used.detail > goal) this.#cancelJob(entry)
    const holding = [...this.#entries.values()].filter(({ held }) => held.level !== BASE)
    const costOf = ({ coverage, levels, held }: DetailEntry): number => coverage / levels[held.level].memory
    for (const entry of holding.sort((a, b) => costOf(a) - costOf(b)))
      if (this.#memory.used.detail > goal) this.#dropToBase(entry)
    return false
  }

  /** Counts bytes that must be uploaded now, and drops finer levels to make room for them. */
  reserveNow(bytes: number, scope: DisposeScope): void {
    const key = {}
    const shortfall = this.#memory.shortfallFor(key, bytes)
    if (shortfall > 0) this.shed(shortfall, false)
    this.#memory.take(key, bytes, 'base', scope)
  }

  /** Drops every finer level, as is needed when the GPU context was lost. */
  reset(): void {
    for (const entry of this.#entries.values()) this.#dropToBase(entry)
  }

  retry(): void {
    for (const entry of this.#pending) {
      entry.failures = 0
      entry.retryAt = 0
    }
  }

  #cancelJob(entry: DetailEntry): void {
    entry.job?.abort.abort()
    if (entry.job) disposeNow(entry.job.scope)
    entry.job = null
    this.#running.delete(entry)
  }

  #hold(entry: DetailEntry, held: DetailEntry['held']): void {
    disposeNow(entry.held.scope)
    entry.held = held
    if (held.level === entry.wanted) this.#pending.delete(entry)
    else this.#pending.add(entry)
  }

  #dropToBase(entry: DetailEntry): void {
    this.#cancelJob(entry)
    entry.target.showBase()
    this.#hold(entry, nothingHeld())
  }

  async #load(entry: DetailEntry, level: number): Promise<void> {
    const job = { level, scope: createDisposeScope(), abort: new AbortController() }
    const { signal } = job.abort
    const priority = (): number => (excessOf(entry, entry.held.level) > PLAINLY_COARSE ? TIER.plainDetail : TIER.detail)
    entry.job = job
    this.#running.add(entry)
    this.#memory.take(entry.levels[level].key, entry.levels[level].memory, 'detail', job.scope)
    try {
      // Waking a worker can take a millisecond, and several loads may start at once.
      await this.#scheduler.run(nextSlice(), { signal })
      const show = await entry.target.load(entry.levels[level], job.scope, { signal, priority })
      if (signal.aborted) return
      show()
      entry.job = null
      entry.failures = 0
      this.#running.delete(entry)
      this.#hold(entry, { level, scope: job.scope })
    } catch (error) {
      if (signal.aborted) return
      this.#cancelJob(entry)
      entry.failures++
      entry.retryAt = this.#clock + backOff(entry.failures)
      this.#onFailure([...entry.uses][0].zone, asError(error), entry.failures)
    }
  }

  #want(entry: DetailEntry, level: number): void {
    if (entry.wanted >= entry.held.level) entry.neededAt = this.#clock
    entry.wanted = level
    const isJobUseless =
      entry.job && Math.sign(entry.job.level - entry.held.level) !== Math.sign(level - entry.held.level)
    if (isJobUseless) this.#cancelJob(entry)
    if (level === entry.held.level) this.#pending.delete(entry)
    else this.#pending.add(entry)
  }

  *#makePlan({ viewpoints, picture }: DetailFrame, room: number): Task {
    const all = [...this.#entries.values()]
    const coverageOf = createCoverageMeter(picture(), viewpoints ?? [])
    for (const [i, entry] of all.entries()) {
      const patches = [...entry.uses].flatMap((use) => use.patches)
      entry.magnification = magnificationOf(patches, viewpoints ?? [])
      entry.coverage = coverageOf(patches)
      if (i % 32 === 31) yield
    }
    const inFull = {
      levels: all.map(({ levels }) => levels.length - 1),
      memory: this.#memory.used.detail,
      coarseness: 1,
    }
    const { levels, ...totals } = viewpoints ? yield* planDetailInSteps(all, room) : inFull
    for (const [i, entry] of all.entries()) if (entry.uses.size > 0) this.#want(entry, levels[i])
    this.#planned = totals
    this.#plan = 'current'
  }

  #replanIfNeeded(frame: DetailFrame): void {
    if (this.#plan === 'being made') return
    const room = (this.#memory.ceiling - Math.max(frame.baseMemory, this.#memory.used.base)) * ROOM_SHARE
    const hasRoomChanged =
      room !== this.#plannedFor.room && (this.#planned.coarseness > 1 || room < this.#planned.memory)
    if (
      this.#hasNewUses ||
      hasRoomChanged ||
      (this.#entries.size > 0 && haveMoved(frame.viewpoints, this.#plannedFor.viewpoints))
    )
      this.#plan = 'stale'
    if (this.#plan === 'current' || frame.now - this.#plannedFor.now < REPLAN.seconds) return
    this.#plan = 'being made'
    this.#hasNewUses = false
    this.#plannedFor = { now: frame.now, viewpoints: frame.viewpoints, room }
    this.#scheduler.run(this.#makePlan(frame, room), { signal: this.#lifetime }).catch((error: unknown) => {
      if (!this.#lifetime.aborted) reportError(error)
    })
  }

  /** Starts a load if there is bandwidth and memory for it. */
  #tryToStart(entry: DetailEntry, level: number): void {
    const bytes = [...this.#running].reduce((sum, { levels, job }) => sum + (job ? levels[job.level].bytes : 0), 0)
    if (this.#running.size >= MOST_JOBS || bytes >= MOST_BYTES_ON_THE_WAY) return
    const fits = (): boolean => this.#memory.shortfallFor(entry.levels[level].key, entry.levels[level].memory) === 0
    // With no room for both levels at once, and none to come, the base is shown meanwhile.
    if (!fits() && this.#running.size === 0) this.#dropToBase(entry)
    if (fits()) void this.#load(entry, level)
  }

  #startLoads({ now, viewpoints, isAwaited, isPaused }: DetailFrame): void {
    const idle = [...this.#pending].filter(({ job }) => !job)
    const tooFine = idle.filter(({ held, wanted }) => held.level > wanted)
    const surplus = tooFine.reduce((sum, { levels, held }) => sum + levels[held.level].memory, 0)
    const needsRoom = this.#planned.memory + surplus > this.#plannedFor.room
    for (const entry of tooFine) {
      if (!needsRoom && !isAwaited && now - entry.neededAt < LINGER_SECONDS) continue
      if (entry.wanted === BASE || (needsRoom && entry.failures > 0)) this.#dropToBase(entry)
      else if (entry.retryAt <= now && !isPaused) this.#tryToStart(entry, entry.wanted)
    }
    if (isPaused || this.#running.size >= MOST_JOBS) return
    const steps = idle
      .filter(({ held, wanted, retryAt, job }) => held.level < wanted && retryAt <= now && !job)
      .map((entry) => {
        const level = viewpoints ? stepTowards(entry, entry.held.level, entry.wanted) : entry.wanted
        return { entry, level, worth: worthOf(entry, entry.coverage, entry.held.level, level) }
      })
    for (const { entry, level } of steps.sort((a, b) => b.worth - a.worth)) this.#tryToStart(entry, level)
  }
}
