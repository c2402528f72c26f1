import type { SurfacePatch } from '../../format/detail.ts'
import { type Box, distance } from '../../format/space.ts'
import { createDisposeScope, type DisposeScope, disposeNow } from '../../tasks/dispose-scope.ts'
import { asError, backOff, hasLasted } from '../../tasks/retry.ts'
import { nextSlice, type Scheduler, type Task } from '../../tasks/scheduler.ts'
import type { DetailHandle, DetailLevel } from '../handles.ts'
import { differInLens, type Viewpoint } from '../view/viewpoint.ts'
import { TIER } from '../zones/plan.ts'
import { createCoverageMeter, stepTowards, worthOf } from './detail-order.ts'
import { BASE, type DetailItem, excessOf, magnificationOf, planDetailInSteps, ROOM_SHARE } from './detail-plan.ts'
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
  /** Someone waits for the world to settle, so nothing lingers. */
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

/** Keeps each image and cluster at the level that `planDetail` gives it. It is the only code that changes one. */
export interface DetailStreamer {
  /** Of the last plan. */
  readonly planned: { memory: number; coarseness: number }
  readonly isSettled: boolean
  readonly isRetrying: boolean
  /** Says that a zone shows a target on some patches, until `scope` ends. */
  use(target: DetailHandle, zone: string, patches: readonly SurfacePatch[], scope: DisposeScope): void
  byZone(): Map<string, ZoneDetail>
  tick(frame: DetailFrame): void
  /** Gives up at least `bytes`, the least visible first. With `canWait`, it only says whether that is under way anyway. */
  shed(bytes: number, canWait: boolean): boolean
  /** Counts bytes that are about to be uploaded, and cannot wait. It gives up as much as they need. */
  reserveNow(bytes: number, scope: DisposeScope): void
  /** Gives up all, as when the GPU has lost it. */
  reset(): void
  retry(): void
}

interface Entry extends DetailItem {
  levels: readonly DetailLevel[]
  target: DetailHandle
  uses: Set<{ zone: string; patches: readonly SurfacePatch[] }>
  /** About how many pixels it covers. */
  coverage: number
  wanted: number
  held: { level: number; scope: DisposeScope }
  /** When it was last wanted as fine as it is held. */
  neededAt: number
  job: { level: number; scope: DisposeScope; abort: AbortController } | null
  failures: number
  retryAt: number
}

/** A level that is finer than needed stays for this many seconds, so that pacing to and fro fetches nothing. */
const LINGER_SECONDS = 5
/** The plan is made again at most this often, once a viewpoint has moved this far. */
const REPLAN = { seconds: 0.25, metres: 0.2 }
const MOST_JOBS = 6
const MOST_BYTES_ON_THE_WAY = 2 ** 20
/** What is off by this many times its tolerance is refined before neighbours are warmed. */
const PLAINLY_COARSE = 4

const nothingHeld = (): Entry['held'] => ({ level: BASE, scope: createDisposeScope() })

function haveMoved(viewpoints: DetailFrame['viewpoints'], before: DetailFrame['viewpoints']): boolean {
  if (!viewpoints || !before || viewpoints.length !== before.length) return viewpoints !== before
  return viewpoints.some(
    (each, i) => differInLens(each, before[i]) || distance(each.position, before[i].position) > REPLAN.metres,
  )
}

function detailByZone(entries: Iterable<Entry>, viewpoints: readonly Viewpoint[]): Map<string, ZoneDetail> {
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

export function createDetailStreamer(
  memory: GpuMemory,
  scheduler: Scheduler,
  lifetime: AbortSignal,
  onFailure: (zone: string, error: Error, failures: number) => void,
): DetailStreamer {
  const entries = new Map<DetailHandle, Entry>()
  /** Those that do not hold the level that is wanted. */
  const pending = new Set<Entry>()
  const running = new Set<Entry>()
  let planned = { memory: 0, coarseness: 1 }
  let plannedFor: Pick<DetailFrame, 'now' | 'viewpoints'> & { room: number } = {
    now: -Infinity,
    viewpoints: [],
    room: 0,
  }
  let plan: 'current' | 'stale' | 'being made' = 'current'
  let hasNewUses = false
  let clock = 0

  function cancelJob(entry: Entry): void {
    entry.job?.abort.abort()
    if (entry.job) disposeNow(entry.job.scope)
    entry.job = null
    running.delete(entry)
  }

  function hold(entry: Entry, held: Entry['held']): void {
    disposeNow(entry.held.scope)
    entry.held = held
    if (held.level === entry.wanted) pending.delete(entry)
    else pending.add(entry)
  }

  function dropToBase(entry: Entry): void {
    cancelJob(entry)
    entry.target.showBase()
    hold(entry, nothingHeld())
  }

  async function load(entry: Entry, level: number): Promise<void> {
    const job = { level, scope: createDisposeScope(), abort: new AbortController() }
    const { signal } = job.abort
    const priority = (): number => (excessOf(entry, entry.held.level) > PLAINLY_COARSE ? TIER.plainDetail : TIER.detail)
    entry.job = job
    running.add(entry)
    memory.take(entry.levels[level].key, entry.levels[level].memory, 'detail', job.scope)
    try {
      // Waking a worker can take a millisecond, and several loads may start at once.
      await scheduler.run(nextSlice(), { signal })
      const show = await entry.target.load(entry.levels[level], job.scope, { signal, priority })
      if (signal.aborted) return
      show()
      entry.job = null
      entry.failures = 0
      running.delete(entry)
      hold(entry, { level, scope: job.scope })
    } catch (error) {
      if (signal.aborted) return
      cancelJob(entry)
      entry.failures++
      entry.retryAt = clock + backOff(entry.failures)
      onFailure([...entry.uses][0].zone, asError(error), entry.failures)
    }
  }

  function want(entry: Entry, level: number): void {
    if (entry.wanted >= entry.held.level) entry.neededAt = clock
    entry.wanted = level
    const isJobUseless =
      entry.job && Math.sign(entry.job.level - entry.held.level) !== Math.sign(level - entry.held.level)
    if (isJobUseless) cancelJob(entry)
    if (level === entry.held.level) pending.delete(entry)
    else pending.add(entry)
  }

  function* makePlan({ viewpoints, picture }: DetailFrame, room: number): Task {
    const all = [...entries.values()]
    const coverageOf = createCoverageMeter(picture(), viewpoints ?? [])
    for (const [i, entry] of all.entries()) {
      const patches = [...entry.uses].flatMap((use) => use.patches)
      entry.magnification = magnificationOf(patches, viewpoints ?? [])
      entry.coverage = coverageOf(patches)
      if (i % 32 === 31) yield
    }
    const inFull = { levels: all.map(({ levels }) => levels.length - 1), memory: memory.used.detail, coarseness: 1 }
    const { levels, ...totals } = viewpoints ? yield* planDetailInSteps(all, room) : inFull
    for (const [i, entry] of all.entries()) if (entry.uses.size > 0) want(entry, levels[i])
    planned = totals
    plan = 'current'
  }

  function replanIfNeeded(frame: DetailFrame): void {
    if (plan === 'being made') return
    const room = (memory.ceiling - Math.max(frame.baseMemory, memory.used.base)) * ROOM_SHARE
    const hasRoomChanged = room !== plannedFor.room && (planned.coarseness > 1 || room < planned.memory)
    if (hasNewUses || hasRoomChanged || (entries.size > 0 && haveMoved(frame.viewpoints, plannedFor.viewpoints)))
      plan = 'stale'
    if (plan === 'current' || frame.now - plannedFor.now < REPLAN.seconds) return
    plan = 'being made'
    hasNewUses = false
    plannedFor = { now: frame.now, viewpoints: frame.viewpoints, room }
    scheduler.run(makePlan(frame, room), { signal: lifetime }).catch((error: unknown) => {
      if (!lifetime.aborted) reportError(error)
    })
  }

  /** Starts a load if there is bandwidth and memory for it. */
  function tryToStart(entry: Entry, level: number): void {
    const bytes = [...running].reduce((sum, { levels, job }) => sum + (job ? levels[job.level].bytes : 0), 0)
    if (running.size >= MOST_JOBS || bytes >= MOST_BYTES_ON_THE_WAY) return
    const fits = (): boolean => memory.shortfallFor(entry.levels[level].key, entry.levels[level].memory) === 0
    // With no room for both levels at once, and none to come, the base is shown meanwhile.
    if (!fits() && running.size === 0) dropToBase(entry)
    if (fits()) void load(entry, level)
  }

  function startLoads({ now, viewpoints, isAwaited, isPaused }: DetailFrame): void {
    const idle = [...pending].filter(({ job }) => !job)
    const tooFine = idle.filter(({ held, wanted }) => held.level > wanted)
    const surplus = tooFine.reduce((sum, { levels, held }) => sum + levels[held.level].memory, 0)
    const needsRoom = planned.memory + surplus > plannedFor.room
    for (const entry of tooFine) {
      if (!needsRoom && !isAwaited && now - entry.neededAt < LINGER_SECONDS) continue
      if (entry.wanted === BASE || (needsRoom && entry.failures > 0)) dropToBase(entry)
      else if (entry.retryAt <= now && !isPaused) tryToStart(entry, entry.wanted)
    }
    if (isPaused || running.size >= MOST_JOBS) return
    const steps = idle
      .filter(({ held, wanted, retryAt, job }) => held.level < wanted && retryAt <= now && !job)
      .map((entry) => {
        const level = viewpoints ? stepTowards(entry, entry.held.level, entry.wanted) : entry.wanted
        return { entry, level, worth: worthOf(entry, entry.coverage, entry.held.level, level) }
      })
    for (const { entry, level } of steps.sort((a, b) => b.worth - a.worth)) tryToStart(entry, level)
  }

  return {
    get planned() {
      return planned
    },
    get isSettled() {
      return plan === 'current' && !hasNewUses && [...pending].every(hasLasted)
    },
    get isRetrying() {
      return [...pending].some(({ failures }) => failures > 0)
    },
    use(target, zone, patches, scope) {
      const entry: Entry = entries.get(target) ?? {
        ...{ target, isImage: target.isImage, baseError: target.baseError, levels: target.levels, uses: new Set() },
        ...{
          magnification: 0,
          coverage: 0,
          wanted: BASE,
          held: nothingHeld(),
          neededAt: 0,
          job: null,
          failures: 0,
          retryAt: 0,
        },
      }
      const use = { zone, patches }
      entries.set(target, entry)
      entry.uses.add(use)
      hasNewUses = true
      scope.add(() => {
        entry.uses.delete(use)
        hasNewUses = true
        if (entry.uses.size > 0) return
        entry.wanted = BASE
        dropToBase(entry)
        entries.delete(target)
      })
    },
    byZone: () => detailByZone(entries.values(), plannedFor.viewpoints ?? []),
    tick(frame) {
      clock = frame.now
      replanIfNeeded(frame)
      if (pending.size > 0) startLoads(frame)
    },
    shed(bytes, canWait) {
      if (canWait && [...running].some(({ job, held }) => job && job.level < held.level)) return true
      const goal = memory.used.detail - bytes
      for (const entry of running) if (memory.used.detail > goal) cancelJob(entry)
      const holding = [...entries.values()].filter(({ held }) => held.level !== BASE)
      const costOf = ({ coverage, levels, held }: Entry): number => coverage / levels[held.level].memory
      for (const entry of holding.sort((a, b) => costOf(a) - costOf(b)))
        if (memory.used.detail > goal) dropToBase(entry)
      return false
    },
    reserveNow(bytes, scope) {
      const key = {}
      const shortfall = memory.shortfallFor(key, bytes)
      if (shortfall > 0) this.shed(shortfall, false)
      memory.take(key, bytes, 'base', scope)
    },
    reset: () => entries.forEach(dropToBase),
    retry() {
      for (const entry of pending) {
        entry.failures = 0
        entry.retryAt = 0
      }
    },
  }
}
