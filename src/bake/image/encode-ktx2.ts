import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { read } from 'ktx-parse'
import sharp, { type Sharp } from 'sharp'
import { hasAlpha, type MipmapOptions, mipmapsOf, type Pixels } from '../../format/mipmaps.ts'
import { digest, type FileStore } from '../file-store.ts'
import { fromPixels, pixelsOf } from '../read/pixels.ts'
import { writeAtomically } from '../write-file.ts'
import { asMipmaps } from './basis-file.ts'
import { withBleed } from './bleed.ts'
import { stripKtx2, writeWithoutKeys } from './ktx2.ts'

type Encode = typeof import('ktx2-encoder').encodeToKTX2
export type EncoderSettings = NonNullable<Parameters<Encode>[1]>

/** ETC1S. The next `compressionLevel` takes over twice as long, for half a decibel. */
const COLOUR: EncoderSettings = {
  isUASTC: false,
  needSupercompression: false,
  qualityLevel: 192,
  compressionLevel: 0,
  isPerceptual: true,
  isSetKTX2SRGBTransferFunc: true,
}
/**
 * ETC1S is the smaller, but mixes channels, which ruins normals and packed data. The next level of UASTC takes over three
 * times as long for a quarter of a decibel, and the one before loses 3 to 6.
 */
const DATA: EncoderSettings = {
  isUASTC: true,
  needSupercompression: true,
  uastcLDRQualityLevel: 1,
  isPerceptual: false,
  isSetKTX2SRGBTransferFunc: false,
}

/** The encoder takes about 12 million texels, which include any mipmaps that it is given. */
export const MOST_TEXELS = { alone: 12e6, withMipmaps: 3072 ** 2 }
/** The texels of a block share their hue, so the colour under an alpha up to this would tint what is seen beside it. */
const FAINT_ALPHA = 8
/** About how far the encoder moves an alpha. */
const ALPHA_ERROR = 16
const CLEAR: Pixels = { data: new Uint8Array(64), width: 4, height: 4 }

let encoder: Promise<Encode> | undefined

/** The encoder reports on every image to the `console.log` that it finds when it starts, which would spoil `--json`. */
async function loadEncoder(): Promise<Encode> {
  const { encodeToKTX2 } = await import('ktx2-encoder')
  const { log } = console
  console.log = () => {}
  try {
    await encodeToKTX2(CLEAR.data, { imageDecoder: async () => CLEAR })
  } finally {
    console.log = log
  }
  return encodeToKTX2
}

export async function runEncoder(images: readonly Pixels[], settings: EncoderSettings): Promise<Uint8Array> {
  encoder ??= loadEncoder()
  const byData = new Map(images.map((image) => [image.data, image]))
  const imageDecoder = async (data: Uint8Array): Promise<Pixels> => byData.get(data) as Pixels
  // Its types name only the six faces of a cube, which is what it takes a list of six for.
  return (await encoder)([...byData.keys()] as Parameters<Encode>[0], { ...settings, imageDecoder })
}

/** Colour and alpha are resized apart. Together, sharp would premultiply them, and leave black under an alpha of 0. */
async function resizedApart(image: Pixels, width: number, height: number): Promise<Pixels> {
  async function resize(part: Sharp, channels: 1 | 3): Promise<Pixels> {
    const raw = { width: image.width, height: image.height, channels }
    const alone = sharp(await part.raw().toBuffer(), { raw, limitInputPixels: false })
    return pixelsOf(alone.resize(width, height, { fit: 'fill' }))
  }
  const colour = await resize(fromPixels(image).removeAlpha(), 3)
  const alpha = await resize(fromPixels(image).extractChannel('alpha'), 1)
  for (let i = 0; i < colour.data.length; i += 4) colour.data[i + 3] = alpha.data[i]
  return colour
}

/** Block formats need sides that divide by four. */
async function fitted(image: Pixels, { isSeeThrough }: MipmapOptions): Promise<Pixels> {
  const mostTexels = isSeeThrough ? MOST_TEXELS.withMipmaps : MOST_TEXELS.alone
  const scale = Math.min(1, Math.sqrt(mostTexels / (image.width * image.height)))
  const [width, height] = [image.width, image.height].map((side) => Math.max(4, Math.floor((side * scale) / 4) * 4))
  if (width === image.width && height === image.height) return image
  if (!isSeeThrough) return resizedApart(image, width, height)
  // Premultiplied in 8 bits, a faint texel would lose its colour. A sharper kernel overshoots, which brightens edges.
  const precise = fromPixels(image).pipelineColourspace('rgb16')
  return pixelsOf(precise.resize(width, height, { fit: 'fill', kernel: 'linear' }))
}

/** Most of a small mipmap's alphas lie next to the cutoff. This moves them so far off that they stay on their side. */
function awayFromCutoff(pixels: Pixels, passing: number): Pixels {
  const moved = (alpha: number): number =>
    alpha >= passing
      ? Math.max(alpha, Math.min(255, passing + ALPHA_ERROR))
      : Math.min(alpha, Math.max(0, passing - ALPHA_ERROR))
  return { ...pixels, data: pixels.data.map((value, i) => (i % 4 === 3 ? moved(value) : value)) }
}

function seeThroughMipmapsOf(pixels: Pixels, options: MipmapOptions): Pixels[] {
  if (!options.cutoff) return mipmapsOf(withBleed(pixels, FAINT_ALPHA), options)
  const passing = Math.ceil(options.cutoff * 255)
  const [full, ...smaller] = mipmapsOf(withBleed(pixels, Math.min(FAINT_ALPHA, passing - 1)), options)
  return [full, ...smaller.map((mipmap) => awayFromCutoff(mipmap, passing))]
}

/** The encoder's own mipmaps weigh all texels alike, which darkens edges, and let a cut-out thin out until it is gone. */
async function encodeSeeThrough(pixels: Pixels, options: MipmapOptions): Promise<Uint8Array> {
  const settings = { ...COLOUR, generateMipmap: false }
  const basis = await runEncoder(seeThroughMipmapsOf(pixels, options), { ...settings, isKTX2File: false })
  return writeWithoutKeys(asMipmaps(basis, read(await runEncoder([CLEAR], settings))))
}

/** Encoding takes seconds an image, so it has a cache of its own, which outlives a new release of the bake. */
export async function encodeKtx2(image: Pixels, options: MipmapOptions, store: FileStore): Promise<Uint8Array> {
  const settings = options.isColour ? COLOUR : DATA
  const key = JSON.stringify([digest(image.data), image.width, settings, options.isSeeThrough, options.cutoff])
  const memo = join(store.folder, `${digest(key)}.memo`)
  const known = existsSync(memo) ? readFileSync(memo, 'utf8') : null
  if (known && store.has(known)) return store.get(known)
  const pixels = await fitted(image, options)
  const encoded =
    options.isSeeThrough && hasAlpha(pixels)
      ? await encodeSeeThrough(pixels, options)
      : stripKtx2(await runEncoder([pixels], { ...settings, generateMipmap: true }))
  writeAtomically(memo, store.put(encoded, 'ktx2'))
  return encoded
}
