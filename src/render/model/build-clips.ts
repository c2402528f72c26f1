import {
  AnimationClip,
  type InterpolationModes,
  type KeyframeTrack,
  NumberKeyframeTrack,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from 'three'
import { arrayAt, type ModelPayload, type PackedTrack, unbatch } from '../../decode/payload.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { setCubicSpline } from './cubic-spline.ts'

const TRACKS: Record<string, typeof NumberKeyframeTrack> = {
  quaternion: QuaternionKeyframeTrack,
  vector: VectorKeyframeTrack,
}

function buildTrack({ name, type, times, values, interpolation }: PackedTrack, buffer: ArrayBuffer): KeyframeTrack {
  const Track = TRACKS[type] ?? NumberKeyframeTrack
  const track = new Track(name, arrayAt(buffer, times), arrayAt(buffer, values))
  if (interpolation === 'cubic') setCubicSpline(track)
  else track.setInterpolation(interpolation as InterpolationModes)
  return track
}

export function* buildClips({ clips, buffer }: ModelPayload): Task<AnimationClip[]> {
  const built: AnimationClip[] = []
  for (const { name, duration, userData, tracks } of clips) {
    const clip = new AnimationClip(name, duration, [])
    clip.userData = userData
    for (const track of unbatch(tracks)) {
      clip.tracks.push(buildTrack(track, buffer))
      yield
    }
    built.push(clip)
  }
  return built
}
