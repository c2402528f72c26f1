import { TELEPORT_DISTANCE } from '../../format/body.ts'
import { distance, type Vec3 } from '../../format/space.ts'

/** How something has lately moved. */
export interface RecentMotion {
  /** Metres a second. It is zero until the thing has moved for two samples in a row, so a jump has none. */
  velocity: Vec3
  /** It has stopped, and `velocity` does not show that yet. */
  isStopping: boolean
  latest: Vec3
  sample: { position: Vec3; time: number; velocity: Vec3 } | null
}

const STILL: Vec3 = [0, 0, 0]
const SAMPLE_SECONDS = 0.2
/** Slower than this, in metres a second, is standing still. */
const LEAST_SPEED = 0.5

export const createRecentMotion = (position: Vec3): RecentMotion => ({
  velocity: STILL,
  isStopping: false,
  latest: position,
  sample: null,
})

export const speedOf = ({ velocity }: Pick<RecentMotion, 'velocity'>): number => Math.hypot(...velocity)

/** Where something will be in `seconds`, if it goes on as it does. */
export const ahead = (position: Vec3, { velocity }: RecentMotion, seconds: number): Vec3 =>
  position.map((value, axis) => value + velocity[axis] * seconds) as Vec3

/** Takes the position at time `now`. Returns whether the thing has just come to rest. */
export function updateMotion(motion: RecentMotion, position: Vec3, now: number): boolean {
  const wasMoving = speedOf(motion) > 0
  const step = distance(position, motion.latest)
  const { sample } = motion
  if (!sample || step > TELEPORT_DISTANCE) {
    motion.sample = { position, time: now, velocity: STILL }
    motion.velocity = STILL
  } else if (now - sample.time >= SAMPLE_SECONDS) {
    const velocity = position.map((value, axis) => (value - sample.position[axis]) / (now - sample.time)) as Vec3
    motion.sample = { position, time: now, velocity }
    const slower = speedOf(sample) < speedOf(motion.sample) ? sample : motion.sample
    motion.velocity = speedOf(slower) < LEAST_SPEED ? STILL : slower.velocity
  }
  motion.latest = position
  motion.isStopping = step < 1e-4 && speedOf(motion) > 0
  return wasMoving && speedOf(motion) === 0
}
