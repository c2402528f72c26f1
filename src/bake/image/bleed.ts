import { mipmapsOf, type Pixels } from '../../format/mipmaps.ts'

/** Gives a clear texel the mean colour of the visible ones around it. False if there are none. */
function takeFromNeighbours({ data, width, height }: Pixels, x: number, y: number, faint: number): boolean {
  let [red, green, blue, weight] = [0, 0, 0, 0]
  for (let v = Math.max(0, y - 1); v <= Math.min(height - 1, y + 1); v++) {
    for (let u = Math.max(0, x - 1); u <= Math.min(width - 1, x + 1); u++) {
      const at = (v * width + u) * 4
      const alpha = data[at + 3] > faint ? data[at + 3] : 0
      red += data[at] * alpha
      green += data[at + 1] * alpha
      blue += data[at + 2] * alpha
      weight += alpha
    }
  }
  if (weight === 0) return false
  const at = (y * width + x) * 4
  data[at] = Math.round(red / weight)
  data[at + 1] = Math.round(green / weight)
  data[at + 2] = Math.round(blue / weight)
  return true
}

function fill(image: Pixels, half: Pixels, faint: number): void {
  const { data, width, height } = image
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor((y * half.height) / height) * half.width
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at + 3] > faint || takeFromNeighbours(image, x, y, faint)) continue
      const from = (row + Math.floor((x * half.width) / width)) * 4
      for (let c = 0; c < 3; c++) data[at + c] = half.data[from + c]
    }
  }
}

/**
 * A copy in which each clear texel has the colour of the visible ones nearest to it. A GPU's filtering and lossy
 * encoders mix in what lies under an alpha of 0, which most programs save as black or white.
 * A texel with an alpha of at most `faint` counts as clear.
 */
export function withBleed(image: Pixels, faint = 0): Pixels {
  const mipmaps = mipmapsOf({ ...image, data: Uint8Array.from(image.data) }, { isColour: true, isSeeThrough: true })
  for (let level = mipmaps.length - 2; level >= 0; level--) fill(mipmaps[level], mipmaps[level + 1], faint)
  return mipmaps[0]
}
