import { Color, FloatType } from 'three'
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js'
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js'
import { ENVIRONMENT_MAP } from '../../format/environment.ts'
import { BakeError } from '../bake-error.ts'
import { decodeImage } from '../image/sizes.ts'
import { type Panorama, resampled } from './panorama.ts'

interface DecodedLight {
  width: number
  height: number
  lightAt(x: number, y: number, channel: number): number
}

const LIGHT_OF_BYTE = Array.from(
  { length: 256 },
  (_, byte) => new Color().setScalar(byte / 255).convertSRGBToLinear().r,
)
/** The most that a half float holds. Renderers write infinity for a sun that is brighter. */
const MOST_LIGHT = 65_504

async function decode(bytes: Uint8Array, extension: string): Promise<DecodedLight> {
  if (extension !== 'hdr' && extension !== 'exr') {
    const { data, width, height } = await decodeImage(bytes)
    return { width, height, lightAt: (x, y, channel) => LIGHT_OF_BYTE[data[(y * width + x) * 4 + channel]] }
  }
  const loader = extension === 'hdr' ? new HDRLoader() : new EXRLoader()
  const parsed = loader.setDataType(FloatType).parse(Uint8Array.from(bytes).buffer)
  const { data, width, height } = parsed as { data: Float32Array; width: number; height: number }
  if (data.length < width * height * 4) throw new Error('it is cut short')
  return {
    width,
    height,
    lightAt(x, y, channel) {
      // EXRLoader begins with the bottom row.
      const row = extension === 'exr' ? height - 1 - y : y
      return Math.min(MOST_LIGHT, Math.max(0, data[(row * width + x) * 4 + channel])) || 0
    },
  }
}

/** Reads an equirectangular image at the size that ships. `label` names it in errors. */
export async function readPanorama(bytes: Uint8Array, extension: string, label: string): Promise<Panorama> {
  const image = await decode(bytes, extension).catch((error: Error) => {
    const cause = error.message.replace(/^THREE\.\w+: |\.$/g, '')
    throw new BakeError(`${label} could not be read as an image (${cause}). Save it again.`, { cause: error })
  })
  const { width, height } = image
  if (!(Math.abs(width / height - 2) < 0.1)) {
    throw new BakeError(
      `${label} is ${width} × ${height} pixels. An environment is an equirectangular panorama, twice as wide as it is high.`,
    )
  }
  return resampled(image, image.lightAt, ENVIRONMENT_MAP.width)
}
