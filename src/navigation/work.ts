import { type GpuQueue, Scheduler, type Task } from '../tasks/scheduler.ts'

/** It may be paused at each `yield`. A promise that it yields is waited for. */
export type Work<Result = void> = Generator<Promise<unknown> | undefined, Result, unknown>

export function* wait<Result>(promise: Promise<Result>): Work<Result> {
  return (yield promise) as Result
}

/** For work that waits for nothing. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next()
    if (step.done) return step.value
  }
}

type WorkStep<Result> = IteratorResult<Promise<unknown> | undefined, Result>

const NO_UPLOADS: GpuQueue = { backlog: 0, sent: 0, add() {}, poll() {} }

/** Goes on from `resume` until the work ends, or has to wait. */
function* untilWaiting<Result>(work: Work<Result>, resume: () => WorkStep<Result>): Task<WorkStep<Result>> {
  let step = resume()
  while (!step.done && !step.value) {
    yield
    step = work.next()
  }
  return step
}

/** Runs work: in slices between frames, or else as fast as it can. */
export class WorkRunner {
  readonly #scheduler: Scheduler | null
  readonly #abort = new AbortController()
  #running = 0

  constructor(isSliced: boolean) {
    this.#scheduler = isSliced ? new Scheduler(NO_UPLOADS) : null
  }

  get isIdle(): boolean {
    return this.#running === 0
  }

  get isDisposed(): boolean {
    return this.#abort.signal.aborted
  }

  /** Lower priorities go first. It rejects if the runner is disposed of meanwhile. */
  async run<Result>(work: Work<Result>, priority = 0): Promise<Result> {
    const { signal } = this.#abort
    let resume = (): WorkStep<Result> => work.next()
    this.#running++
    try {
      for (;;) {
        signal.throwIfAborted()
        const task = untilWaiting(work, resume)
        const step = this.#scheduler
          ? await this.#scheduler.run(task, { signal, priority: () => priority })
          : finish(task as Work<WorkStep<Result>>)
        if (step.done) return step.value
        const [outcome] = await Promise.allSettled([step.value])
        resume = () => (outcome.status === 'fulfilled' ? work.next(outcome.value) : work.throw(outcome.reason))
      }
    } finally {
      this.#running--
    }
  }

  /** Grants the time between this frame and the next. */
  frame(seconds: number, isInHeadset: boolean): void {
    if (!this.#scheduler) return
    this.#scheduler.isInHeadset = isInHeadset
    this.#scheduler.frame(seconds, false)
  }

  dispose(): void {
    this.#abort.abort()
    this.#scheduler?.dispose()
  }
}
