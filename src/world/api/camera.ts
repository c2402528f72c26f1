import type { Camera } from 'three'
import type { Vec3 } from '../../format/space.ts'

/** The sphere in which a camera stays, however it is turned. Detail is loaded for all of it, so a turn waits for none. */
export interface Orbit {
  centre: Vec3
  radius: number
}

/** Places the camera, once in each frame. It starts from where controllers of lower priority have put it. */
// biome-ignore lint/suspicious/noConfusingVoidType: a controller with no `return` must fit
export type CameraController = (camera: Camera, seconds: number) => Orbit | undefined | void

/** The priorities of Seamwalk's own controllers, and the default of an app's. The highest has the last word. */
export const CAMERA_PRIORITY = {
  player: 0,
  overview: 5,
  app: 10,
  mode: 20,
  cutscene: 30,
  look: 40,
  headset: 50,
} as const
