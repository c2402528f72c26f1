// A lightmap may be linear, and brighter than white. It ships as an ordinary sRGB image, with a factor.
import type { Texture } from '@gltf-transform/core'
import { KHR_DF_TRANSFER_SRGB, read } from 'ktx-parse'
import { FloatType } from 'three'
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js'
import { formatOf } from '../../format/image-file.ts'
import { fromLight, hasAlpha } from '../../format/mipmaps.ts'
import { decodeImage, isKtx2 } from '../image/sizes.ts'
import { fromPixels } from '../read/pixels.ts'

/** Linear RGBA. */
interface Light {
  data: Float32Array
  width: number
  height: number
}

/** The brightest texels are clipped, so that one lamp's hot spot does not cost the rest its precision. */
const UNCLIPPED_SHARE = 0.999
const SAMPLES = 100_000
/** Unity's encoding, in which Third Room's exporter writes. */
const RGBM = { range: 34.49, gamma: 2.2 }

function whiteOf({ data }: Light): number {
  const stride = Math.ceil(data.length / 4 / SAMPLES)
  const brightest = new Float32Array(Math.floor(data.length / 4 / stride)).map((_, i) =>
    Math.max(...data.subarray(i * stride * 4, i * stride * 4 + 3)),
  )
  return Math.max(1, brightest.sort()[Math.floor(brightest.length * UNCLIPPED_SHARE)])
}

/** Makes `texture` an sRGB image of the light. Returns the light that its white stands for. */
async function store(texture: Texture, light: Light): Promise<number> {
  const white = whiteOf(light)
  const data = new Uint8Array(light.data.length).fill(255)
  for (let i = 0; i < data.length; i++) {
    if (i % 4 < 3) data[i] = Math.round(fromLight(Math.min(1, light.data[i] / white)) * 255)
  }
  const image = fromPixels({ ...light, data }).removeAlpha()
  texture.setImage(await image.png().toBuffer()).setMimeType('image/png')
  return white
}

const isRadiance = (bytes: Uint8Array): boolean => Buffer.from(bytes.subarray(0, 2)).toString() === '#?'

/** Converts a texture that holds a Radiance `.hdr` file, and returns its factor. That of any other image is 1. */
export async function convertRadiance(texture: Texture): Promise<number> {
  const bytes = texture.getImage() ?? new Uint8Array()
  if (!isRadiance(bytes)) return 1
  return store(texture, new HDRLoader().setDataType(FloatType).parse(Uint8Array.from(bytes).buffer) as Light)
}

/** Converts a texture as Hubs reads a lightmap: linear, unless it is a KTX2 file that says otherwise. Returns its factor. */
export async function convertLinear(texture: Texture): Promise<number> {
  const bytes = texture.getImage() ?? new Uint8Array()
  if (isRadiance(bytes)) return convertRadiance(texture)
  // An image that cannot be read is reported when it is stored, with its name.
  const pixels = await decodeImage(bytes).catch(() => null)
  if (!pixels) return 1
  if (isKtx2(bytes) && read(bytes).dataFormatDescriptor[0].transferFunction === KHR_DF_TRANSFER_SRGB) return 1
  const srgb = Array.from({ length: 256 }, (_, value) => Math.round(fromLight(value / 255) * 255))
  const image = fromPixels({ ...pixels, data: pixels.data.map((value) => srgb[value]) }).removeAlpha()
  // What was lossy would be many times larger as a PNG.
  const isPng = formatOf(bytes) === 'png'
  const converted = isPng ? image.png() : image.jpeg({ quality: 95, chromaSubsampling: '4:4:4' })
  texture.setImage(await converted.toBuffer()).setMimeType(isPng ? 'image/png' : 'image/jpeg')
  return 1
}

/** Converts a texture whose alpha multiplies its colour, and returns its factor. One with no alpha is an ordinary image. */
export async function convertRgbm(texture: Texture): Promise<number> {
  const pixels = await decodeImage(texture.getImage() ?? new Uint8Array())
  if (!hasAlpha(pixels)) return 1
  const multipliers = Array.from({ length: 256 }, (_, alpha) => (RGBM.range * (alpha / 255) ** RGBM.gamma) / 255)
  const data = Float32Array.from(pixels.data).map((value, i) => value * multipliers[pixels.data[i | 3]])
  return store(texture, { ...pixels, data })
}
