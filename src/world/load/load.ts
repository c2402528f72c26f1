import type { LoadedAsset, LoadJob } from '../../streaming/zones/life-cycle.ts'
import type { AssetRequest } from '../../streaming/zones/plan.ts'
import { createDisposeScope } from '../../tasks/dispose-scope.ts'
import { nextSlice, type Scheduler, type Task } from '../../tasks/scheduler.ts'

/** Takes one kind of asset from its files to something that the life cycle can attach. */
export type AssetLoader = (load: Load) => Promise<LoadedAsset>

/** One load, from its start until it is freed. It owns all that the load takes. */
export class Load {
  readonly scope = createDisposeScope()
  /** Counts its buffers. It ends after `scope` has freed them. */
  readonly memoryScope = createDisposeScope()
  /** Runs first when it is freed. */
  beforeFree: (() => Task) | null = null
  /** The life cycle has released it, and its memory has not been freed yet. */
  isReleased = false
  readonly #job: LoadJob
  readonly #scheduler: Scheduler
  readonly #lifetime = new AbortController()
  readonly #onFreed: () => void
  #isFreeing = false

  constructor(job: LoadJob, scheduler: Scheduler, onFreed: () => void) {
    this.#job = job
    this.#scheduler = scheduler
    this.#onFreed = onFreed
    job.signal.addEventListener('abort', () => this.#lifetime.abort())
  }

  get request(): AssetRequest {
    return this.#job.request
  }

  /** Also aborts when it is freed, so that no step of a load that has failed goes on. */
  get signal(): AbortSignal {
    return this.#lifetime.signal
  }

  readonly priority = (): number => this.request.priority

  /** Reports that its downloads have finished. */
  beginWarming(): void {
    this.#job.warming()
  }

  run<Result>(task: Task<Result>): Promise<Result> {
    return this.#scheduler.run(task, { signal: this.signal, priority: this.priority })
  }

  readonly free = (): void => {
    if (this.#isFreeing) return
    this.#isFreeing = true
    this.isReleased = true
    this.#lifetime.abort()
    void this.#scheduler.run(this.#freeInSlices())
  };

  *#freeInSlices(): Task {
    if (this.beforeFree) yield* this.beforeFree()
    yield* this.scope.dispose()
    yield* this.memoryScope.dispose()
    this.#onFreed()
  }
}

/** The loads of one baked world. */
export class Loads {
  readonly #all = new Set<Load>()
  readonly #scheduler: Scheduler

  constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler
  }

  /** Some asset has been released, and its memory has not been freed yet. */
  get isReleasing(): boolean {
    return [...this.#all].some(({ isReleased }) => isReleased)
  }

  async start(job: LoadJob, loader: AssetLoader): Promise<LoadedAsset> {
    const load: Load = new Load(job, this.#scheduler, () => this.#all.delete(load))
    this.#all.add(load)
    try {
      // The life cycle starts a load inside the app's frame.
      if (!this.#scheduler.isBlockingPlayer) await this.#scheduler.run(nextSlice(), { signal: job.signal })
      return await loader(load)
    } catch (error) {
      load.free()
      throw error
    }
  }

  dispose(): void {
    for (const load of this.#all) load.free()
  }
}
