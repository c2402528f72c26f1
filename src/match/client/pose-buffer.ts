import { distance, type Vec3 } from '../../format/space.ts'
import type { Pose } from '../rules/protocol.ts'

/** Plays another player's poses back a moment late, so that there is nearly always a next one to move towards. */
export interface PoseBuffer {
  add(pose: Pose): void
  /** Lets `seconds` pass. Null until there is a pose. */
  advance(seconds: number): { position: Vec3; yaw: number } | null
}

/** Playback stays this many of the sender's intervals behind, and at least this many seconds. */
const DELAY = { intervals: 2.5, least: 0.12, most: 1 }
/** It runs up to this much faster or slower to keep that delay, which nobody sees. */
const STRETCH = 0.15
const TELEPORT_METRES = 30
const MOST_POSES = 100

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value))

export function createPoseBuffer(): PoseBuffer {
  let poses: Pose[] = []
  let [now, interval] = [0, 0.05]
  return {
    add(pose) {
      const last = poses.at(-1)
      const follows = last?.sequence === pose.sequence && pose.time > last.time
      if (follows && distance(last.position, pose.position) < TELEPORT_METRES) {
        interval += (Math.min(pose.time - last.time, DELAY.most) - interval) / 8
        poses = [...poses.slice(-MOST_POSES), pose]
      } else [poses, now] = [[pose], pose.time - DELAY.least]
    },
    advance(seconds) {
      const last = poses.at(-1)
      if (!last) return null
      const behind = last.time - clamp(interval * DELAY.intervals, DELAY.least, DELAY.most) - now
      now += behind > DELAY.most ? behind : seconds * (1 + clamp(behind * 2, -STRETCH, STRETCH))
      now = Math.min(now, last.time)
      while (poses.length > 1 && poses[1].time <= now) poses.shift()
      const [from, to = from] = poses
      const share = clamp((now - from.time) / (to.time - from.time || 1), 0, 1)
      return {
        position: from.position.map((value, axis) => value + (to.position[axis] - value) * share) as Vec3,
        yaw: to.yaw,
      }
    },
  }
}
