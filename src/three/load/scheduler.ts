import type { GpuQueue } from '../webgl/gpu-queue.ts'

/** An object that is drawn, with nothing to show, in one of the app's own frames. That uploads its buffers. */
export interface Rehearsal {
  bytes: number
  show(): void
  hide(): void
}

/** What work yields: a chance to pause, or what must be granted or happen before it goes on. */
export type Step = undefined | { upload: number } | { until(): boolean } | { rehearse: Rehearsal[] }
export type Task<Result = void> = Generator<Step, Result, void>

export interface TaskOptions {
  signal?: AbortSignal
  /** Lower goes first. */
  priority(): number
}

/** Runs work in slices between frames. It never skips or delays one of the app's frames. */
export interface Scheduler {
  readonly idle: boolean
  /** The player is waiting anyway, so work may take most of each frame. */
  hurry: boolean
  run<Result>(work: Task<Result>, terms: TaskOptions): Promise<Result>
  /** Call before each frame is drawn. A `quiet` frame, such as one that attaches a zone, gets no work. */
  frame(seconds: number, quiet: boolean): void
  /** Finishes the work that has no signal, which is clean-up, and stops. */
  dispose(): void
}

const MB = 2 ** 20
/** What one frame admits, when the player is walking and when the player is waiting. */
export const PACE = {
  smooth: { sliceMs: 1, leastMs: 3, share: 0.2, backlog: 1.5 * MB, draws: 6, drawBytes: MB },
  hurried: { sliceMs: 4, leastMs: 12, share: 4, backlog: 48 * MB, draws: 200, drawBytes: 16 * MB },
}

interface RunningTask extends TaskOptions {
  work: Task<unknown>
  waitsFor: Step
  finish(outcome: { value: unknown } | { error: unknown }): void
}

export function createScheduler(gpu: GpuQueue, now: () => number = () => performance.now()): Scheduler {
  const tasks = new Set<RunningTask>()
  const onStage = new Set<Rehearsal>()
  // A message, not a timer: it starts a task of its own right after the frame, and is never clamped.
  const { port1, port2 } = new MessageChannel()
  let order: RunningTask[] = []
  let budgetMs = 0
  /** How many frames at 60 Hz a frame has lately taken. Fences pass only once a frame, so slow frames must carry more. */
  let slowness = 1
  let posted = false

  const pace = (): (typeof PACE)['smooth'] => (scheduler.hurry ? PACE.hurried : PACE.smooth)
  const fits = (bytes: number): boolean => gpu.backlog === 0 || gpu.backlog + bytes <= pace().backlog * slowness

  function wake(): void {
    if (posted || budgetMs <= 0 || tasks.size === 0) return
    posted = true
    port2.postMessage(null)
  }

  function nextTask(): RunningTask | undefined {
    let gpuIsFull = false
    return order.find((task) => {
      const step = task.waitsFor
      if (!tasks.has(task)) return false
      if (!step || 'until' in step) return !step || step.until()
      if ('rehearse' in step) return false
      // What matters less must not take the room that this is waiting for.
      gpuIsFull ||= !fits(step.upload)
      return !gpuIsFull
    })
  }

  function advance(task: RunningTask): void {
    if (task.waitsFor && 'upload' in task.waitsFor) gpu.add(task.waitsFor.upload)
    try {
      const result = task.work.next()
      if (result.done) task.finish({ value: result.value })
      else task.waitsFor = result.value
    } catch (error) {
      task.finish({ error })
    }
  }

  port1.onmessage = () => {
    posted = false
    const started = now()
    const sliceMs = Math.min(budgetMs, pace().sliceMs)
    let task = sliceMs > 0 ? nextTask() : undefined
    while (task) {
      advance(task)
      if (now() - started >= sliceMs) break
      task = nextTask()
    }
    budgetMs -= now() - started
    if (task) wake()
  }

  function rehearse(): void {
    let { draws, drawBytes } = pace()
    for (const { waitsFor } of order) {
      if (!waitsFor || !('rehearse' in waitsFor)) continue
      for (let next = waitsFor.rehearse.at(-1); next; next = waitsFor.rehearse.at(-1)) {
        if (draws-- <= 0 || !fits(next.bytes) || (onStage.size > 0 && next.bytes > drawBytes)) return
        waitsFor.rehearse.pop()
        drawBytes -= next.bytes
        gpu.add(next.bytes)
        onStage.add(next)
        next.show()
      }
    }
  }

  function clearStage(): void {
    for (const rehearsal of onStage) rehearsal.hide()
    onStage.clear()
  }

  const scheduler: Scheduler = {
    get idle() {
      return tasks.size === 0
    },
    hurry: false,
    run: <Result>(work: Task<Result>, { signal, priority }: TaskOptions) =>
      new Promise<Result>((resolve, reject) => {
        signal?.throwIfAborted()
        const abort = (): void => task.finish({ error: signal?.reason })
        const task: RunningTask = {
          work,
          signal,
          priority,
          waitsFor: undefined,
          finish(outcome) {
            tasks.delete(task)
            signal?.removeEventListener('abort', abort)
            if ('error' in outcome) reject(outcome.error)
            else resolve(outcome.value as Result)
          },
        }
        signal?.addEventListener('abort', abort)
        tasks.add(task)
        const place = order.findIndex((other) => other.priority() > priority())
        order.splice(place < 0 ? order.length : place, 0, task)
        wake()
      }),
    frame(seconds, quiet) {
      clearStage()
      gpu.poll()
      slowness += (Math.min(6, Math.max(1, seconds * 60)) - slowness) / 16
      order = [...tasks].sort((a, b) => a.priority() - b.priority())
      for (const task of order)
        if (task.waitsFor && 'rehearse' in task.waitsFor && task.waitsFor.rehearse.length === 0)
          task.waitsFor = undefined
      // Slow frames leave more time between them, and a slow device needs it to keep up with the player.
      budgetMs = quiet ? 0 : Math.max(pace().leastMs, seconds * 1000 * pace().share)
      if (!quiet) rehearse()
      wake()
    },
    dispose() {
      clearStage()
      port1.close()
      for (const task of tasks) while (tasks.has(task) && !task.signal) advance(task)
      gpu.dispose()
    },
  }
  return scheduler
}
