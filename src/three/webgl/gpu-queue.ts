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
  /** Forgets all that was sent. The fences of a lost context may not be touched again. */
  forget(): void
  dispose(): void
}

export function createGpuQueue(gl: WebGL2RenderingContext): GpuQueue {
  const fences: { sync: WebGLSync | null; bytes: number }[] = []
  let unfenced = 0
  let backlog = 0
  let sent = 0
  const isPending = (sync: WebGLSync | null): boolean =>
    sync !== null && gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.UNSIGNALED
  return {
    get backlog() {
      return backlog
    },
    get sent() {
      return sent
    },
    add(bytes) {
      sent += bytes
      unfenced += bytes
      backlog += bytes
    },
    poll() {
      while (fences.length > 0 && !isPending(fences[0].sync)) {
        gl.deleteSync(fences[0].sync)
        backlog -= fences[0].bytes
        fences.shift()
      }
      if (unfenced === 0) return
      fences.push({ sync: gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), bytes: unfenced })
      gl.flush()
      unfenced = 0
    },
    forget() {
      fences.length = 0
      unfenced = 0
      backlog = 0
    },
    dispose() {
      for (const { sync } of fences.splice(0)) gl.deleteSync(sync)
    },
  }
}
