import type { GpuQueue } from '../tasks/scheduler.ts'

/** Tells when the GPU has done all that was sent before it. */
export interface Fence {
  isPending(): boolean
  dispose(): void
}

export class FencedQueue implements GpuQueue {
  backlog = 0
  sent = 0
  readonly #createFence: () => Fence
  #fences: { fence: Fence; bytes: number }[] = []
  #unfenced = 0

  constructor(createFence: () => Fence) {
    this.#createFence = createFence
  }

  add(bytes: number): void {
    this.sent += bytes
    this.#unfenced += bytes
    this.backlog += bytes
  }

  poll(): void {
    while (this.#fences.length > 0 && !this.#fences[0].fence.isPending()) {
      const [{ fence, bytes }] = this.#fences.splice(0, 1)
      fence.dispose()
      this.backlog -= bytes
    }
    if (this.#unfenced === 0) return
    this.#fences.push({ fence: this.#createFence(), bytes: this.#unfenced })
    this.#unfenced = 0
  }

  /** Forgets all that was sent. The fences of a lost context may not be touched again. */
  forget(): void {
    this.#fences = []
    this.#unfenced = 0
    this.backlog = 0
  }

  dispose(): void {
    for (const { fence } of this.#fences) fence.dispose()
    this.forget()
  }
}

/** Both of three's renderers may draw with WebGL 2. */
export function createWebGlFence(gl: WebGL2RenderingContext): Fence {
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
  gl.flush()
  return {
    isPending: () => sync !== null && gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.UNSIGNALED,
    dispose: () => gl.deleteSync(sync),
  }
}
