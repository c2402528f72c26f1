import { distance, type Vec3 } from '../../format/space.ts'
import { REPLAN_DISTANCE } from '../zones/occupancy.ts'
import { ahead, createRecentMotion, type RecentMotion, speedOf, updateMotion } from '../zones/velocity.ts'
import { differInLens, type Viewpoint } from './viewpoint.ts'

/** Follows the camera, and says from where the world is seen or soon will be. */
export interface CameraTracker {
  readonly motion: RecentMotion
  /** Takes the camera of this frame. Returns true if it has changed enough to need a new plan. */
  update(camera: Viewpoint | null, now: number): boolean
  /** The camera's own viewpoint first, and then those along its way, so that a car looks farther ahead than a walker. */
  viewpoints(): Viewpoint[]
  /** The camera as it would be over feet at `position`. A `coarseness` of 2 asks for half the detail. */
  viewpointAt(position: Vec3, coarseness?: number): Viewpoint[]
}

/** A prediction farther ahead is less certain, so it asks for less detail. */
const AHEAD = [
  { seconds: 1, coarseness: 1.5 },
  { seconds: 2.5, coarseness: 3 },
]
const EYE_HEIGHT = 1.5

export function createCameraTracker(): CameraTracker {
  const motion = createRecentMotion([0, 0, 0])
  let current: Viewpoint | null = null
  let reported: Viewpoint | null = null
  const movedTo = (position: Vec3, coarseness: number): Viewpoint[] =>
    current ? [{ ...current, position, pixel: current.pixel * coarseness }] : []
  return {
    motion,
    update(camera, now) {
      current = camera
      if (!camera) return false
      const hasStopped = updateMotion(motion, camera.position, now)
      const isSimilar =
        reported && !differInLens(camera, reported) && distance(camera.position, reported.position) < REPLAN_DISTANCE
      if (isSimilar && !hasStopped) return false
      reported = camera
      return true
    },
    viewpoints() {
      const camera = current
      if (!camera) return []
      const later = speedOf(motion) > 0 ? AHEAD : []
      return [
        camera,
        ...later.flatMap(({ seconds, coarseness }) => movedTo(ahead(camera.position, motion, seconds), coarseness)),
      ]
    },
    viewpointAt: ([x, y, z], coarseness = 1) => movedTo([x, y + EYE_HEIGHT, z], coarseness),
  }
}
