import type { GpuQueue } from '../../tasks/scheduler.ts'

export interface FencedQueue extends GpuQueue {
  /** Forgets all that was sent. The fences of a lost context may not be touched again. */
  forget(): void
  dispose(): void
}

export function createGpuQueue(gl: WebGL2RenderingContext): FencedQueue {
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
