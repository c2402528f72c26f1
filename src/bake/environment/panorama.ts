import { Vector3 } from 'three'

/** Linear RGB all around a point, as three maps an equirectangular image. The first row is the top. */
export interface Panorama {
  data: Float32Array
  width: number
  height: number
}

export const createPanorama = (width: number, height: number): Panorama => ({
  data: new Float32Array(width * height * 3),
  width,
  height,
})

/** Of the middle of a texel. */
export function directionOfTexel({ width, height }: Panorama, x: number, y: number): Vector3 {
  const longitude = ((x + 0.5) / width - 0.5) * 2 * Math.PI
  const latitude = (0.5 - (y + 0.5) / height) * Math.PI
  const level = Math.cos(latitude)
  return new Vector3(level * Math.cos(longitude), Math.sin(latitude), level * Math.sin(longitude))
}

/** Of each texel in a row. */
export const solidAngleOf = ({ width, height }: Panorama, y: number): number =>
  (Math.sin(((y + 0.5) / height) * Math.PI) * 2 * Math.PI ** 2) / (width * height)

/** Each texel is the mean of those that it covers. `lightAt` gives one channel of one of them. */
export function resampled(
  source: { width: number; height: number },
  lightAt: (x: number, y: number, channel: number) => number,
  width: number,
): Panorama {
  const result = createPanorama(width, width / 2)
  const edgeOf = (index: number, side: number): number => Math.floor(index * side)
  const [across, down] = [source.width / width, source.height / result.height]
  for (let i = 0; i < result.data.length; i++) {
    const texel = Math.floor(i / 3)
    const [column, row] = [texel % width, Math.floor(texel / width)]
    const [left, top] = [edgeOf(column, across), edgeOf(row, down)]
    const right = Math.max(left + 1, edgeOf(column + 1, across))
    const bottom = Math.max(top + 1, edgeOf(row + 1, down))
    let sum = 0
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) sum += lightAt(x, y, i % 3)
    }
    result.data[i] = sum / ((right - left) * (bottom - top))
  }
  return result
}

export const halved = (panorama: Panorama): Panorama =>
  resampled(panorama, (x, y, channel) => panorama.data[(y * panorama.width + x) * 3 + channel], panorama.width / 2)

/** A texel that counts for less than this share of the one straight ahead is left out. */
const LEAST_WEIGHT = 1e-4

/** The texels that a surface mirrors if it faces the first texel of a row. For the rest of the row they only shift. */
function kernelOf(panorama: Panorama, row: number, roughness: number): { x: number; y: number; weight: number }[] {
  const normal = directionOfTexel(panorama, 0, row)
  const alphaSquared = roughness ** 4
  const kernel = []
  for (let y = 0; y < panorama.height; y++) {
    for (let x = 0; x < panorama.width; x++) {
      const cosine = directionOfTexel(panorama, x, y).dot(normal)
      // GGX, seen along the normal, as a share of its peak.
      const lobe = (alphaSquared / (1 + ((1 + cosine) / 2) * (alphaSquared - 1))) ** 2
      if (lobe * cosine > LEAST_WEIGHT) kernel.push({ x, y, weight: lobe * cosine * solidAngleOf(panorama, y) })
    }
  }
  return kernel
}

/** Gives a row its mean. At a pole, which every floor faces, rounding errors decide which texel is read. */
function evenOut({ data, width }: Panorama, row: number): void {
  const texels = data.subarray(row * width * 3, (row + 1) * width * 3)
  const mean = [0, 0, 0]
  for (const [i, value] of texels.entries()) mean[i % 3] += value / width
  for (let i = 0; i < texels.length; i += 3) texels.set(mean, i)
}

/** What a surface of some roughness mirrors of it. At 1, that is its diffuse light. */
export function blurred(panorama: Panorama, roughness: number): Panorama {
  const { data, width, height } = panorama
  const result = createPanorama(width, height)
  for (let row = 0; row < height; row++) {
    const kernel = kernelOf(panorama, row, roughness)
    const total = kernel.reduce((sum, { weight }) => sum + weight, 0)
    for (const { x, y, weight } of kernel) {
      for (let i = 0; i < width * 3; i++) {
        result.data[row * width * 3 + i] += (data[y * width * 3 + ((x * 3 + i) % (width * 3))] * weight) / total
      }
    }
  }
  for (const pole of [0, height - 1]) evenOut(result, pole)
  return result
}

/** The first two bands, in the order of three's SphericalHarmonics3, as RGB triples. */
export function harmonicsOf(panorama: Panorama): number[] {
  const { data, width, height } = panorama
  const harmonics = new Array<number>(12).fill(0)
  for (let texel = 0; texel < width * height; texel++) {
    const row = Math.floor(texel / width)
    const { x, y, z } = directionOfTexel(panorama, texel % width, row)
    for (const [k, basis] of [0.282095, 0.488603 * y, 0.488603 * z, 0.488603 * x].entries()) {
      for (let c = 0; c < 3; c++) harmonics[k * 3 + c] += basis * solidAngleOf(panorama, row) * data[texel * 3 + c]
    }
  }
  return harmonics
}
