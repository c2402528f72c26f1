import type { Camera } from 'three'
import { CAMERA_PRIORITY, type CameraController, type Orbit } from '../api/camera.ts'

/** All that places the camera in a frame, by priority. At equal priority, the one that was added later runs later. */
export class CameraControllers {
  /** The orbit of the last controller that placed the camera in this frame. */
  orbit: Orbit | null = null
  #entries: readonly { controller: CameraController; priority: number }[] = []
  readonly #onError: (error: unknown) => void

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError
  }

  get topPriority(): number | null {
    return this.#entries.at(-1)?.priority ?? null
  }

  /** Returns the removal. */
  add(controller: CameraController, priority: number = CAMERA_PRIORITY.app): () => void {
    if (!Number.isFinite(priority)) throw new Error(`A camera's priority is a finite number, and is ${priority}.`)
    const entry = { controller, priority }
    this.#entries = [...this.#entries, entry].sort((a, b) => a.priority - b.priority)
    return () => {
      this.#entries = this.#entries.filter((each) => each !== entry)
    }
  }

  update(camera: Camera, seconds: number): void {
    this.orbit = null
    for (const { controller } of this.#entries) {
      try {
        // A one-line arrow returns whatever its expression gives.
        const result = controller(camera, seconds)
        this.orbit = result?.centre ? result : null
      } catch (error) {
        this.#onError(error)
      }
    }
  }
}
