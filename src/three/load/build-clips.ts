import {
  AnimationClip,
  Interpolant,
  type InterpolationModes,
  type KeyframeTrack,
  NumberKeyframeTrack,
  QuaternionKeyframeTrack,
  type TypedArray,
  VectorKeyframeTrack,
} from 'three'
import { arrayAt, type ModelPayload, type PackedTrack, unbatch } from '../../decode/payload.ts'
import type { Task } from './scheduler.ts'

/** glTF's cubic spline. Each key holds an in-tangent, a value and an out-tangent. */
class Spline extends Interpolant {
  unitLength = false

  override copySampleValue_(key: number): TypedArray {
    const size = this.valueSize
    for (let i = 0; i < size; i++) this.resultBuffer[i] = this.sampleValues[(key * 3 + 1) * size + i]
    return this.resultBuffer
  }

  override interpolate_(key: number, from: number, time: number, to: number): TypedArray {
    const { resultBuffer: result, sampleValues: values, valueSize: size } = this
    const span = to - from
    const t = (time - from) / span
    const ease = t * t * (3 - 2 * t)
    const [leaving, arriving] = [span * t * (1 - t) ** 2, span * t * t * (t - 1)]
    let squared = 0
    for (let i = 0, at = key * 3 * size; i < size; i++, at++) {
      result[i] =
        (1 - ease) * values[at - 2 * size] +
        leaving * values[at - size] +
        arriving * values[at] +
        ease * values[at + size]
      squared += result[i] ** 2
    }
    if (this.unitLength) for (let i = 0; i < size; i++) result[i] /= Math.sqrt(squared)
    return result
  }
}

function trackOf({ name, type, times, values, interpolation }: PackedTrack, buffer: ArrayBuffer): KeyframeTrack {
  const Track =
    type === 'quaternion' ? QuaternionKeyframeTrack : type === 'vector' ? VectorKeyframeTrack : NumberKeyframeTrack
  const track = new Track(name, arrayAt(buffer, times), arrayAt(buffer, values))
  if (interpolation !== 'cubic') return track.setInterpolation(interpolation as InterpolationModes)
  function createInterpolant(this: KeyframeTrack, result?: TypedArray): Interpolant {
    return Object.assign(new Spline(this.times, this.values, this.getValueSize() / 3, result), {
      unitLength: type === 'quaternion',
    })
  }
  // three's AnimationUtils know a spline track by this flag.
  return Object.assign(track, {
    createInterpolant: Object.assign(createInterpolant, { isInterpolantFactoryMethodGLTFCubicSpline: true }),
  })
}

export function* buildClips({ clips, buffer }: ModelPayload): Task<AnimationClip[]> {
  const built: AnimationClip[] = []
  for (const { name, duration, userData, tracks } of clips) {
    const clip = Object.assign(new AnimationClip(name, duration, []), { userData })
    for (const track of unbatch(tracks)) {
      clip.tracks.push(trackOf(track, buffer))
      yield
    }
    built.push(clip)
  }
  return built
}

/** The clips that can play together: each, in order, unless an earlier one already drives something that it drives. */
export function compatibleClips(clips: readonly AnimationClip[]): AnimationClip[] {
  const driven = new Set<string>()
  return clips.filter(({ tracks }) => {
    if (tracks.some(({ name }) => driven.has(name))) return false
    for (const { name } of tracks) driven.add(name)
    return true
  })
}
