import { Interpolant, type KeyframeTrack, type TypedArray } from 'three'

/** glTF's cubic spline, which GLTFLoader has but does not export. Each key holds an in-tangent, a value and an out-tangent. */
class CubicSpline extends Interpolant {
  isQuaternion = false

  override copySampleValue_(key: number): TypedArray {
    const size = this.valueSize
    for (let i = 0; i < size; i++) this.resultBuffer[i] = this.sampleValues[(key * 3 + 1) * size + i]
    return this.resultBuffer
  }

  override interpolate_(key: number, from: number, time: number, to: number): TypedArray {
    const { resultBuffer: result, sampleValues: values, valueSize: size } = this
    const span = to - from
    const t = (time - from) / span
    const endWeight = t * t * (3 - 2 * t)
    const outTangentWeight = span * t * (1 - t) ** 2
    const inTangentWeight = span * t * t * (t - 1)
    let squaredLength = 0
    for (let i = 0; i < size; i++) {
      const inTangent = key * 3 * size + i
      result[i] =
        (1 - endWeight) * values[inTangent - 2 * size] +
        outTangentWeight * values[inTangent - size] +
        inTangentWeight * values[inTangent] +
        endWeight * values[inTangent + size]
      squaredLength += result[i] ** 2
    }
    if (this.isQuaternion) for (let i = 0; i < size; i++) result[i] /= Math.sqrt(squaredLength)
    return result
  }
}

function createInterpolant(this: KeyframeTrack, result?: TypedArray): Interpolant {
  const spline = new CubicSpline(this.times, this.values, this.getValueSize() / 3, result)
  spline.isQuaternion = this.ValueTypeName === 'quaternion'
  return spline
}
// three's AnimationUtils know a spline track by this flag.
createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline = true

export function setCubicSpline(track: KeyframeTrack): void {
  Reflect.set(track, 'createInterpolant', createInterpolant)
}
