import { TELEPORT_DISTANCE } from '../../format/body.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import { type TimedPosition, UPDATE_RATE } from '../rules/protocol.ts'

/** Plays another player's poses back a moment late, so that there is nearly always a next one to move towards. */
export interface PoseBuffer {
  add(pose: TimedPosition): void
  /** Lets `seconds` pass, and returns the interpolated pose. Null until one has been added. */
  advance(seconds: number): { position: Vec3; yaw: number } | null
}

/** Playback stays this many of the sender's intervals behind the newest pose, within these limits in seconds. */
const DELAY = { intervals: 2.5, min: 0.12, max: 1 }
/** To keep that delay, playback runs faster or slower by up to this share, which is too little to see. */
const MAX_SPEED_CHANGE = 0.15
const MAX_POSES = 100

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value))

/** False after a respawn, a teleport or a restart of the sender's clock, none of which is interpolated. */
const isContinuous = (last: TimedPosition, next: TimedPosition): boolean =>
  last.sequence === next.sequence && next.time > last.time && distance(last.position, next.position) < TELEPORT_DISTANCE

export function createPoseBuffer(): PoseBuffer {
  let poses: TimedPosition[] = []
  /** On the sender's clock. */
  let playbackTime = 0
  /** A running average of the seconds between the sender's poses. */
  let interval = 1 / UPDATE_RATE
  return {
    add(pose) {
      const last = poses.at(-1)
      if (last && isContinuous(last, pose)) {
        interval += (Math.min(pose.time - last.time, DELAY.max) - interval) / 8
        poses = [...poses.slice(-MAX_POSES), pose]
      } else {
        poses = [pose]
        playbackTime = pose.time - DELAY.min
      }
    },
    advance(seconds) {
      const last = poses.at(-1)
      if (!last) return null
      const delay = clamp(interval * DELAY.intervals, DELAY.min, DELAY.max)
      const lag = last.time - delay - playbackTime
      const speed = 1 + clamp(lag * 2, -MAX_SPEED_CHANGE, MAX_SPEED_CHANGE)
      // A long lag is skipped, not caught up with.
      const step = lag > DELAY.max ? lag : seconds * speed
      playbackTime = Math.min(playbackTime + step, last.time)

      while (poses.length > 1 && poses[1].time <= playbackTime) poses.shift()
      const from = poses[0]
      const to = poses[1] ?? from
      const share = clamp((playbackTime - from.time) / (to.time - from.time || 1), 0, 1)
      return {
        position: from.position.map((value, axis) => value + (to.position[axis] - value) * share) as Vec3,
        yaw: to.yaw,
      }
    },
  }
}
