import { Color } from 'three'
import type { Pixels } from '../../format/mipmaps.ts'

/** Reads a texture's mean colour around a point. */
export interface TextureSampler {
  /** Adds linear colour, weighted by alpha, and alpha to `sum`. `footprint` is in UV units; `u` and `v` are in 0..1. */
  addTo(sum: Float64Array, u: number, v: number, footprint: number): void
}

const LINEAR = Float32Array.from(
  { length: 256 },
  (_, value) => new Color().setScalar(value / 255).convertSRGBToLinear().r,
)

interface MipLevel {
  texels: Float32Array
  width: number
  height: number
}

function halved(level: MipLevel): MipLevel {
  const width = Math.ceil(level.width / 2)
  const height = Math.ceil(level.height / 2)
  const texels = new Float32Array(width * height * 4)
  for (let y = 0; y < height * 2; y++) {
    for (let x = 0; x < width * 2; x++) {
      const from = (Math.min(y, level.height - 1) * level.width + Math.min(x, level.width - 1)) * 4
      const to = ((y >> 1) * width + (x >> 1)) * 4
      for (let c = 0; c < 4; c++) texels[to + c] += level.texels[from + c] / 4
    }
  }
  return { texels, width, height }
}

/** `alphaOf` turns a texel's alpha into how much it covers, which depends on the material's alpha mode. */
export function createTextureSampler(
  { data, width, height }: Pixels,
  srgb: boolean,
  alphaOf: (alpha: number) => number,
): TextureSampler {
  const base = new Float32Array(data.length)
  for (let i = 0; i < data.length; i += 4) {
    const alpha = alphaOf(data[i + 3] / 255)
    for (let c = 0; c < 3; c++) base[i + c] = (srgb ? LINEAR[data[i + c]] : data[i + c] / 255) * alpha
    base[i + 3] = alpha
  }
  const levels: MipLevel[] = [{ texels: base, width, height }]
  let smallest = levels[0]
  while (smallest.width > 1 || smallest.height > 1) {
    smallest = halved(smallest)
    levels.push(smallest)
  }
  return {
    addTo(sum, u, v, footprint) {
      const wanted = Math.floor(Math.log2(Math.max(1, footprint * Math.max(width, height))))
      const level = levels[Math.min(levels.length - 1, wanted || 0)]
      const x = Math.min(level.width - 1, Math.floor(u * level.width) || 0)
      const y = Math.min(level.height - 1, Math.floor(v * level.height) || 0)
      for (let c = 0; c < 4; c++) sum[c] += level.texels[(y * level.width + x) * 4 + c]
    },
  }
}
