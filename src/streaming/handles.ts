// What streaming knows of the things that are drawn. The render layer turns each call into changes of three's objects.
import type { Level } from '../format/detail.ts'
import type { Box } from '../format/space.ts'
import type { DisposeScope } from '../tasks/dispose-scope.ts'
import type { TaskOptions } from '../tasks/scheduler.ts'

/** A part of a model that fades as one. */
export interface ChunkHandle {
  /** A close-up and its blockout name their chunks alike. */
  readonly name: string
  readonly bounds: Box | null
  /** Metres by which its blockout is off. */
  readonly error: number
  /** Each pixel of the screen has a fixed number from 0 to 1. The chunk draws those from `from` up to `to`. */
  setRange(from: number, to: number): void
}

/** A model that is warm. */
export interface ModelHandle {
  readonly chunks: readonly ChunkHandle[]
  /** Puts it into the scene, or takes it out. */
  setShown(isShown: boolean): void
}

/** Levels with the same `key` are one thing on the GPU. */
export type DetailLevel = Level & { key: string }

/** An image or a cluster that can change level. */
export interface DetailHandle {
  readonly isImage: boolean
  readonly baseError: number
  readonly levels: readonly DetailLevel[]
  /** Fetches and uploads a level into `scope`. Resolves with a function that shows it. */
  load(level: DetailLevel, scope: DisposeScope, options: Required<TaskOptions>): Promise<() => void>
  showBase(): void
}
