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

/** Samplers are 0.6 MB each, and a file may have thousands of images. */
const MOST_KEPT = 64

interface MipLevel {
  /** `at` is where a texel begins, as in `Pixels.data`. */
  read(at: number, channel: number): number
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
      for (let c = 0; c < 4; c++) texels[to + c] += level.read(from, c) / 4
    }
  }
  return { read: (at, channel) => texels[at + channel], width, height }
}

/** `alphaOf` turns a texel's alpha into how much it covers, which depends on the material's alpha mode. */
export function createTextureSampler(
  { data, width, height }: Pixels,
  srgb: boolean,
  alphaOf: (alpha: number) => number,
): TextureSampler {
  const colours = Float64Array.from(LINEAR, (linear, value) => (srgb ? linear : value / 255))
  const alphas = Float64Array.from(LINEAR, (_, value) => alphaOf(value / 255))
  const read = (at: number, channel: number): number =>
    Math.fround((channel < 3 ? colours[data[at + channel]] : 1) * alphas[data[at + 3]])
  const levels: MipLevel[] = [{ read, width, height }]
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
      for (let c = 0; c < 4; c++) sum[c] += level.read((y * level.width + x) * 4, c)
    },
  }
}

/** Gives the sampler that has a key, or else makes it. Only those that were used last are kept. */
export function createSamplerCache(): (key: string, create: () => TextureSampler) => TextureSampler {
  const samplers = new Map<string, TextureSampler>()
  return (key, create) => {
    const sampler = samplers.get(key) ?? create()
    // A map keeps its keys in the order in which they were added.
    samplers.delete(key)
    samplers.set(key, sampler)
    if (samplers.size > MOST_KEPT) samplers.delete(samplers.keys().next().value as string)
    return sampler
  }
}
