// The bake makes an image's smaller sizes, and the worker its mipmaps, in the same way. So a size that is streamed
// looks like the mipmap that it stands for.

export interface Pixels {
  /** RGBA, not premultiplied. */
  data: Uint8Array
  width: number
  height: number
}

export interface MipmapOptions {
  /** The colours are sRGB, and so are averaged as light. */
  isColour: boolean
  /** See `ImageEncoding.isSeeThrough`. */
  isSeeThrough?: true
  /** See `ImageEncoding.cutoff`. */
  cutoff?: number
}

/** Light is counted in this many steps, so that the sum of four texels can be looked up. */
const STEPS = 4095
const toLight = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
export const fromLight = (value: number): number =>
  value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055

function tablesFor(decode: (value: number) => number, encode: (value: number) => number): [Uint16Array, Uint8Array] {
  return [
    new Uint16Array(256).map((_, value) => Math.round(decode(value / 255) * STEPS)),
    new Uint8Array(4 * STEPS + 1).map((_, sum) => Math.round(encode(sum / (4 * STEPS)) * 255)),
  ]
}
const TABLES = { colour: tablesFor(toLight, fromLight), data: tablesFor(Number, Number) }

/** The first and the last of `size` texels that lie under texel `at` of `half`, which are not a pair if `size` is odd. */
const firstUnder = (at: number, size: number, half: number): number => Math.floor((at * size) / half)
const lastUnder = (at: number, size: number, half: number): number => Math.floor(((at + 1) * size - 1) / half)

function halved({ data, width, height }: Pixels, { isColour, isSeeThrough }: MipmapOptions): Pixels {
  const [decoded, meanOf] = isColour ? TABLES.colour : TABLES.data
  const half = { width: Math.max(1, width >> 1), height: Math.max(1, height >> 1) }
  const out = new Uint8Array(half.width * half.height * 4)
  const lefts = new Uint32Array(half.width).map((_, x) => firstUnder(x, width, half.width) * 4)
  const rights = new Uint32Array(half.width).map((_, x) => lastUnder(x, width, half.width) * 4)
  const weighted = (texel: number, channel: number): number => decoded[data[texel + channel]] * data[texel + 3]
  for (let y = 0, at = 0; y < half.height; y++) {
    const top = firstUnder(y, height, half.height) * width * 4
    const bottom = lastUnder(y, height, half.height) * width * 4
    for (let x = 0; x < half.width; x++, at += 4) {
      const a = top + lefts[x]
      const b = top + rights[x]
      const c = bottom + lefts[x]
      const d = bottom + rights[x]
      const alphas = data[a + 3] + data[b + 3] + data[c + 3] + data[d + 3]
      const isWeighted = isSeeThrough && alphas > 0 && alphas < 4 * 255
      for (let i = 0; i < 3; i++) {
        const sum = isWeighted
          ? Math.round((4 * (weighted(a, i) + weighted(b, i) + weighted(c, i) + weighted(d, i))) / alphas)
          : decoded[data[a + i]] + decoded[data[b + i]] + decoded[data[c + i]] + decoded[data[d + i]]
        out[at + i] = meanOf[sum]
      }
      out[at + 3] = (alphas + 2) >> 2
    }
  }
  return { data: out, ...half }
}

/** For each alpha, the share of the texels that have at least as much. */
function sharesByAlpha({ data }: Pixels): Float64Array {
  const shares = new Float64Array(257)
  for (let i = 3; i < data.length; i += 4) shares[data[i]] += 4 / data.length
  for (let alpha = 255; alpha >= 0; alpha--) shares[alpha] += shares[alpha + 1]
  return shares
}

/** The share of the texels that pass an alpha test. */
export const coverageOf = (pixels: Pixels, cutoff: number): number =>
  sharesByAlpha(pixels)[Math.min(256, Math.ceil(cutoff * 255))]

/** Averaging makes leaves thin out. This scales the alpha so that about `coverage` of the texels pass again. */
function withCoverage(pixels: Pixels, cutoff: number, coverage: number): Pixels {
  const shares = sharesByAlpha(pixels)
  const passing = Math.min(255, Math.ceil(cutoff * 255))
  // Texels with more alpha than `least` will pass, and as many of those with just that alpha as are needed.
  const least = Math.max(
    1,
    shares.findLastIndex((share) => share >= coverage - 1e-9),
  )
  const neededShare = (coverage - shares[least + 1]) / (shares[least] - shares[least + 1])
  const data = pixels.data.slice()
  let owed = 0.5
  for (let i = 3; i < data.length; i += 4) {
    const isOnTheEdge = data[i] === least
    data[i] = Math.min(255, Math.floor((data[i] * passing) / least))
    if (!isOnTheEdge) continue
    owed += neededShare
    if (owed >= 1) owed--
    else data[i]--
  }
  return { ...pixels, data }
}

/** An image, and then each of its mipmaps down to one texel. */
export function mipmapsOf(image: Pixels, options: MipmapOptions): Pixels[] {
  const { cutoff } = options
  const coverage = cutoff ? coverageOf(image, cutoff) : 0
  const mipmaps = [image]
  for (let last = image; last.width > 1 || last.height > 1; ) {
    last = halved(last, options)
    mipmaps.push(cutoff && coverage > 0 ? withCoverage(last, cutoff, coverage) : last)
  }
  return mipmaps
}

export function hasAlpha({ data }: Pixels): boolean {
  for (let i = 3; i < data.length; i += 4) if (data[i] < 255) return true
  return false
}
