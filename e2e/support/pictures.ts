import sharp from 'sharp'

type ColourTest = (r: number, g: number, b: number) => boolean

/** A pixel differs visibly when a channel is off by more than this, out of 255. */
const VISIBLE = 24

const pixelsOf = (png: Buffer): Promise<Buffer> => sharp(png).removeAlpha().raw().toBuffer()

/** The share of pixels in which two PNGs differ visibly. */
export async function difference(first: Buffer, second: Buffer): Promise<number> {
  const [a, b] = await Promise.all([first, second].map(pixelsOf))
  let differing = 0
  for (let i = 0; i < a.length; i += 3) if ([0, 1, 2].some((c) => Math.abs(a[i + c] - b[i + c]) > VISIBLE)) differing++
  return differing / (a.length / 3)
}

/** The share of a PNG's pixels for which `isIt(r, g, b)` holds. */
export async function shareOf(png: Buffer, isIt: ColourTest): Promise<number> {
  const pixels = await pixelsOf(png)
  let count = 0
  for (let i = 0; i < pixels.length; i += 3) if (isIt(pixels[i], pixels[i + 1], pixels[i + 2])) count++
  return count / (pixels.length / 3)
}

export const isRed: ColourTest = (r, g, b) => r > 90 && r > 1.8 * g && r > 1.8 * b
export const isBlue: ColourTest = (r, g, b) => b > 90 && b > 1.8 * r && b > 1.5 * g
/** The viewer's sky by day, from its haze to its zenith. */
export const isSky: ColourTest = (r, g, b) => b > 215 && b > g + 10 && g > r + 15
