/**
 * Knows how much has been sent to the GPU and not yet done. Uploads return at once but fill a queue, and whichever call
 * finds that queue full blocks the page: so work is admitted only as fences show that earlier work has passed.
 */
export interface GpuQueue {
  /** Bytes that are still on their way. */
  readonly backlog: number
  /** Bytes ever added. */
  readonly sent: number
  add(bytes: number): void
  /** Fences what was added since the last call, and takes off what has passed. Call once a frame. */
  poll(): void
}

/** A mesh that is drawn in one of the app's own frames, where nobody sees it. That uploads its buffers. */
export interface UnseenDraw {
  bytes: number
  /** Has the mesh drawn, until the returned function is called. */
  begin(): () => void
}

/** What a task yields: a chance to pause; room for an upload; a condition; or draws, after all of which it goes on. */
export type Step = undefined | { upload: number } | { until(): boolean } | { draw: UnseenDraw[] }
export type Task<Result = void> = Generator<Step, Result, void>

export interface TaskOptions {
  /** A task with no signal is clean-up, and is always finished. */
  signal?: AbortSignal
  /** Lower goes first. Default 0. */
  priority?(): number
}

interface Budget {
  sliceMs: number
  /** The time between two frames that tasks may take: this share of the frame's length, and at least `leastMs`. */
  frameShare: number
  leastMs: number
  /** Bytes that may be on their way to the GPU. */
  backlog: number
  /** Unseen draws in one frame, and their bytes. */
  draws: number
  drawBytes: number
}

const MB = 2 ** 20
const SMOOTH: Budget = { sliceMs: 1, frameShare: 0.2, leastMs: 3, backlog: 1.5 * MB, draws: 6, drawBytes: MB }
const BLOCKING_PLAYER: Budget = {
  sliceMs: 4,
  frameShare: 4,
  leastMs: 100,
  backlog: 48 * MB,
  draws: 200,
  drawBytes: 16 * MB,
}
/** A headset's frame is about 11 ms, and a late one is felt. So these have no least time, even while the player waits. */
const IN_HEADSET: Budget = { sliceMs: 0.5, frameShare: 0.15, leastMs: 0, backlog: MB, draws: 4, drawBytes: 0.7 * MB }
const WAITING_IN_HEADSET: Budget = { ...IN_HEADSET, frameShare: 0.4, backlog: 3 * MB, draws: 12, drawBytes: 2 * MB }
/** How much longer than the last one a headset's frame is believed to be. */
const HEADSET_FRAME_GROWTH = 1.02

interface RunningTask {
  task: Task<unknown>
  isCleanUp: boolean
  priority(): number
  waitsFor: Step
  finish(outcome: { value: unknown } | { error: unknown }): void
}

/** A task with nothing to do. Waiting for it moves what follows out of the app's frame. */
export function* nextSlice(): Task {}

const drawsAwaitedBy = ({ waitsFor }: RunningTask): UnseenDraw[] | null =>
  waitsFor && 'draw' in waitsFor ? waitsFor.draw : null

/** Runs tasks in slices between frames. It never skips or delays one of the app's frames. */
export class Scheduler {
  isPlayerWaiting = false
  /** The frames are a headset's. */
  isInHeadset = false
  readonly #queue: GpuQueue
  readonly #now: () => number
  readonly #running = new Set<RunningTask>()
  // A message, not a timer: it starts a task of the browser's right after the frame, and is never clamped.
  readonly #channel = new MessageChannel()
  #isSlicePosted = false
  #byPriority: RunningTask[] = []
  /** Ends each unseen draw of the last frame. */
  readonly #drawEnds: (() => void)[] = []
  #msLeft = 0
  /** How many frames at 60 Hz a frame has lately taken. Fences pass only once a frame, so slow frames must carry more. */
  #slowness = 1
  #frameSeconds = 0

  constructor(queue: GpuQueue, now: () => number = () => performance.now()) {
    this.#queue = queue
    this.#now = now
    this.#channel.port1.onmessage = () => this.#runSlice()
  }

  /** The player is waiting anyway, so tasks may take most of each frame. That is never so in a headset. */
  get isBlockingPlayer(): boolean {
    return this.isPlayerWaiting && !this.isInHeadset
  }

  get isIdle(): boolean {
    return this.#running.size === 0
  }

  run<Result>(task: Task<Result>, { signal, priority = () => 0 }: TaskOptions = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const abort = (): void => added.finish({ error: signal?.reason })
      const added: RunningTask = {
        task,
        isCleanUp: !signal,
        priority,
        waitsFor: undefined,
        finish: (outcome) => {
          this.#running.delete(added)
          signal?.removeEventListener('abort', abort)
          if ('error' in outcome) reject(outcome.error)
          else resolve(outcome.value as Result)
        },
      }
      signal?.addEventListener('abort', abort)
      this.#running.add(added)
      const place = this.#byPriority.findIndex((other) => other.priority() > priority())
      this.#byPriority.splice(place < 0 ? this.#byPriority.length : place, 0, added)
      this.#postSlice()
    })
  }

  /** Call before each frame is drawn. A busy frame, such as one that attaches a zone, gets no work. */
  frame(seconds: number, isBusy: boolean): void {
    this.#endDraws()
    this.#queue.poll()
    this.#slowness += (Math.max(1, seconds * 60) - this.#slowness) * Math.min(1, seconds * 4)
    this.#byPriority = [...this.#running].sort((a, b) => a.priority() - b.priority())
    for (const each of this.#byPriority) if (drawsAwaitedBy(each)?.length === 0) each.waitsFor = undefined
    // Slow frames leave more time between them, and a slow device needs it to keep up with the player. But in a headset,
    // more work after a dropped frame would drop the next one too.
    const longest = this.isInHeadset ? Math.max(1 / 120, this.#frameSeconds * HEADSET_FRAME_GROWTH) : Infinity
    this.#frameSeconds = Math.min(seconds, longest)
    const { leastMs, frameShare } = this.#budget()
    this.#msLeft = isBusy ? 0 : Math.max(leastMs, this.#frameSeconds * 1000 * frameShare)
    if (!isBusy) this.#beginDraws()
    this.#postSlice()
  }

  /** Finishes the clean-up, and stops. */
  dispose(): void {
    this.#endDraws()
    this.#channel.port1.close()
    this.#byPriority = []
    for (const each of this.#running) while (each.isCleanUp && this.#running.has(each)) this.#advance(each)
  }

  #budget(): Budget {
    if (this.isInHeadset) return this.isPlayerWaiting ? WAITING_IN_HEADSET : IN_HEADSET
    return this.isPlayerWaiting ? BLOCKING_PLAYER : SMOOTH
  }

  #fits(bytes: number): boolean {
    return this.#queue.backlog === 0 || this.#queue.backlog + bytes <= this.#budget().backlog * this.#slowness
  }

  #postSlice(): void {
    if (this.#isSlicePosted || this.#msLeft <= 0 || this.#running.size === 0) return
    this.#isSlicePosted = true
    this.#channel.port2.postMessage(null)
  }

  #nextToAdvance(): RunningTask | undefined {
    let isQueueFull = false
    for (const each of this.#byPriority) {
      const step = each.waitsFor
      if (!this.#running.has(each)) continue
      if (!step || ('until' in step && step.until())) return each
      if (!('upload' in step)) continue
      // An upload that matters less must not take the room that an earlier one is waiting for.
      if (!this.#fits(step.upload)) isQueueFull = true
      if (!isQueueFull) return each
    }
  }

  #advance(each: RunningTask): void {
    if (each.waitsFor && 'upload' in each.waitsFor) this.#queue.add(each.waitsFor.upload)
    try {
      const result = each.task.next()
      if (result.done) each.finish({ value: result.value })
      else each.waitsFor = result.value
    } catch (error) {
      each.finish({ error })
    }
  }

  #runSlice(): void {
    this.#isSlicePosted = false
    const started = this.#now()
    const sliceMs = Math.min(this.#msLeft, this.#budget().sliceMs)
    let next = sliceMs > 0 ? this.#nextToAdvance() : undefined
    while (next) {
      this.#advance(next)
      if (this.#now() - started >= sliceMs) break
      next = this.#nextToAdvance()
    }
    this.#msLeft -= this.#now() - started
    if (next) this.#postSlice()
  }

  #beginDraws(): void {
    let bytesLeft = this.#budget().drawBytes * this.#slowness
    for (const draws of this.#byPriority.map(drawsAwaitedBy)) {
      for (let next = draws?.at(-1); next; next = draws?.at(-1)) {
        // The first draw of a frame may be of any size, or a large mesh would never get its turn.
        const isOverBudget =
          this.#drawEnds.length >= this.#budget().draws * this.#slowness ||
          (this.#drawEnds.length > 0 && next.bytes > bytesLeft)
        if (isOverBudget || !this.#fits(next.bytes)) return
        draws?.pop()
        bytesLeft -= next.bytes
        this.#queue.add(next.bytes)
        this.#drawEnds.push(next.begin())
      }
    }
  }

  #endDraws(): void {
    for (const end of this.#drawEnds.splice(0)) end()
  }
}
