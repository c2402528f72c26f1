import type { Camera } from 'three'

/** The order in which controllers place the camera in a frame. Each starts from where the one before has put it. */
const ORDER = ['player', 'mode', 'cutscene', 'fixed'] as const

export type CameraOwner = (typeof ORDER)[number]
export type CameraController = (camera: Camera, seconds: number) => void

/** All that Seamwalk does to the camera in a frame. The outcome does not depend on the order in which they were set. */
export interface CameraControllers {
  /** Sets an owner's controller, in place of its last. Returns the removal. */
  set(owner: CameraOwner, controller: CameraController): () => void
  has(owner: CameraOwner): boolean
  /** The one that has the last word. */
  readonly owner: CameraOwner | undefined
  clear(owner: CameraOwner): void
  update(camera: Camera, seconds: number): void
}

export function createCameraControllers(): CameraControllers {
  const controllers = new Map<CameraOwner, CameraController>()
  return {
    set(owner, controller) {
      controllers.set(owner, controller)
      return () => {
        if (controllers.get(owner) === controller) controllers.delete(owner)
      }
    },
    has: (owner) => controllers.has(owner),
    get owner() {
      return ORDER.findLast((owner) => controllers.has(owner))
    },
    clear(owner) {
      controllers.delete(owner)
    },
    update(camera, seconds) {
      for (const owner of ORDER) controllers.get(owner)?.(camera, seconds)
    },
  }
}
