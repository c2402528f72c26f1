import { availableParallelism } from 'node:os'
import { Tinypool } from 'tinypool'
import { BakeError } from './bake-error.ts'
import { bakeFile, bakeGroup, bakeSectors, bakeSkies, encodeImage, listImages, surveyFile } from './thread.ts'

const tasks = { bakeFile, bakeGroup, bakeSectors, bakeSkies, encodeImage, listImages, surveyFile }
type Tasks = typeof tasks

/** Runs a task in a worker thread, or else in this one after those before it, which spares starting a thread. */
export type Runner = <Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  inThread: boolean,
) => ReturnType<Tasks[Name]>

/** A thread that has nothing to do is kept this long, since the next stage may need it. */
const IDLE_MS = 60_000

/** After this many tasks, what threads hold is worth the time that new ones take to start. */
const WORTH_RESTART = 100

export interface TaskRunner {
  run: Runner
  /** Call between stages. A thread keeps all the memory that its WebAssembly has ever needed, so busy ones are ended. */
  endStage(): Promise<void>
  dispose(): Promise<void>
}

/** After `signal` has aborted, it takes no more tasks. */
export function createRunner(threads: number = availableParallelism(), signal?: AbortSignal): TaskRunner {
  let pool: Tinypool | undefined
  let queue: Promise<unknown> = Promise.resolve()

  function run(name: keyof Tasks, input: never, inThread: boolean): Promise<unknown> {
    if (signal?.aborted) return Promise.reject(signal.reason)
    if (!inThread || threads < 2) {
      const result = queue.then((): Promise<unknown> => tasks[name](input))
      queue = result.catch(() => {})
      return result
    }
    pool ??= new Tinypool({
      filename: new URL('./thread.js', import.meta.url).href,
      minThreads: 1,
      maxThreads: threads,
      idleTimeout: IDLE_MS,
    })
    return pool.run(input, { name }).catch((error: Error) => {
      // An error loses its class on the way from a thread, but keeps its stack.
      throw error.stack?.startsWith('BakeError') ? new BakeError(error.message) : error
    })
  }

  async function dispose(): Promise<void> {
    const ending = pool
    pool = undefined
    await ending?.destroy()
  }

  async function endStage(): Promise<void> {
    if (pool && pool.completed >= WORTH_RESTART) await dispose()
  }
  return { run: run as Runner, endStage, dispose }
}
