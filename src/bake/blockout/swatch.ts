import { Color } from 'three'
import type { Pixels } from '../write/images.ts'

/** Reads a texture's mean colour around a point. */
export interface Swatch {
  /** Adds linear colour, weighted by alpha, and alpha to `sum`. `footprint` is in UV units; `u` and `v` are in 0..1. */
  addTo(sum: Float64Array, u: number, v: number, footprint: number): void
}

const LINEAR = Float32Array.from(
  { length: 256 },
  (_, value) => new Color().setScalar(value / 255).convertSRGBToLinear().r,
)

/** `alphaOf` turns a texel's alpha into how much it covers, which depends on the material's alpha mode. */
export function createSwatch(
  { data, width, height }: Pixels,
  srgb: boolean,
  alphaOf: (alpha: number) => number,
): Swatch {
  const base = new Float32Array(data.length)
  for (let i = 0; i < data.length; i += 4) {
    const alpha = alphaOf(data[i + 3] / 255)
    for (let c = 0; c < 3; c++) base[i + c] = (srgb ? LINEAR[data[i + c]] : data[i + c] / 255) * alpha
    base[i + 3] = alpha
  }
  const levels = [{ texels: base, width, height }]
  for (let above = levels[0]; above.width > 1 || above.height > 1; above = levels[levels.length - 1]) {
    const [w, h] = [Math.ceil(above.width / 2), Math.ceil(above.height / 2)]
    const texels = new Float32Array(w * h * 4)
    for (let y = 0; y < h * 2; y++) {
      for (let x = 0; x < w * 2; x++) {
        const from = (Math.min(y, above.height - 1) * above.width + Math.min(x, above.width - 1)) * 4
        for (let c = 0; c < 4; c++) texels[((y >> 1) * w + (x >> 1)) * 4 + c] += above.texels[from + c] / 4
      }
    }
    levels.push({ texels, width: w, height: h })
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
