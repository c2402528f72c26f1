import type { Scheduler, Task } from '../tasks/scheduler.ts'
import type { LateBackend } from './late-backend.ts'

interface WarmEntry {
  /** The version of the renderer's settings that it was last warmed for. */
  version: number
  warm(): Task
  signal: AbortSignal
}

/** Warms things again once the app draws in a way that needs other programs. */
export class KeepWarm {
  readonly #entries = new Set<WarmEntry>()
  readonly #backend: Pick<LateBackend, 'settingsVersion'>
  readonly #scheduler: Pick<Scheduler, 'run'>
  /** The version that all entries have. */
  #commonVersion: number | null = null

  constructor(backend: Pick<LateBackend, 'settingsVersion'>, scheduler: Pick<Scheduler, 'run'>) {
    this.#backend = backend
    this.#scheduler = scheduler
  }

  /** Runs `warm` each time the renderer's settings change from `version`, until `signal` aborts. */
  add(version: number, warm: () => Task, signal: AbortSignal): void {
    const entry = { version, warm, signal }
    this.#entries.add(entry)
    signal.addEventListener('abort', () => this.#entries.delete(entry))
    if (version !== this.#commonVersion) this.#commonVersion = null
  }

  /** Call in each frame. */
  update(): void {
    const version = this.#backend.settingsVersion()
    if (version === this.#commonVersion) return
    this.#commonVersion = version
    for (const entry of this.#entries) {
      if (entry.version === version) continue
      entry.version = version
      const { signal } = entry
      this.#scheduler.run(entry.warm(), { signal }).catch((error: unknown) => {
        if (!signal.aborted) reportError(error)
      })
    }
  }
}
