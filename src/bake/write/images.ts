import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Document, ImageUtils, type Texture } from '@gltf-transform/core'
import { getTextureColorSpace, listTextureSlots } from '@gltf-transform/functions'
import sharp, { type Sharp } from 'sharp'
import { BAKED_KEY, type BakedImage } from '../../format/extras.ts'
import type { SharedRef } from '../../format/manifest.ts'
import { BakeError } from '../bake-error.ts'
import { digest, type FileStore, writeWhole } from '../file-store.ts'
import { LIMITS } from '../limits.ts'
import { decodeKtx2 } from '../read/basis.ts'
import type { FileSettings } from '../settings.ts'

export interface Pixels {
  /** RGBA. */
  data: Uint8Array
  width: number
  height: number
}

/** An image in the store. */
export interface StoredImage extends SharedRef {
  name: string
  width: number
  height: number
  file: string
  /** A small copy, from which blockouts take their colours. */
  thumbnail: Pixels
}

const THUMBNAIL_SIZE = 512
const PREVIEW_SIZE = 64
/** A smaller file arrives about as soon as the model that would hold its preview. */
const PREVIEW_FROM_BYTES = 96 * 1024
const EXTENSIONS: Record<string, string> = { png: 'png', jpeg: 'jpg', webp: 'webp', heif: 'avif' }

// Browsers are told to ignore colour profiles, as glTF asks, so the bake ignores them too.
const open = (bytes: Uint8Array): Sharp => sharp(bytes, { ignoreIcc: true, failOn: 'error', limitInputPixels: false })
const fromPixels = ({ data, width, height }: Pixels): Sharp => sharp(data, { raw: { width, height, channels: 4 } })
const within = (image: Sharp, size: number): Sharp =>
  image.resize(size, size, { fit: 'inside', withoutEnlargement: true, kernel: 'linear' })

async function pixelsOf(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}

type Encode = typeof import('ktx2-encoder').encodeToKTX2
let encoder: Promise<Encode> | undefined

/** The encoder reports on every image to the `console.log` that it finds when it starts, which would spoil `--json`. */
async function loadEncoder(): Promise<Encode> {
  const { encodeToKTX2 } = await import('ktx2-encoder')
  const { log } = console
  const blank = { data: new Uint8Array(64), width: 4, height: 4 }
  console.log = () => {}
  await encodeToKTX2(blank.data, { imageDecoder: async () => blank }).finally(() => Object.assign(console, { log }))
  return encodeToKTX2
}

/** Encoding takes seconds an image, so it has a cache of its own, which outlives changes to the rest of the model. */
async function asKtx2(bytes: Uint8Array, colour: boolean, store: FileStore): Promise<Uint8Array> {
  const memo = join(store.folder, `${digest(bytes)}-${colour ? 'colour' : 'data'}.memo`)
  const known = existsSync(memo) ? readFileSync(memo, 'utf8') : null
  if (known && store.has(known)) return store.get(known)
  encoder ??= loadEncoder()
  const encodeToKTX2 = await encoder
  const { width, height } = await open(bytes).metadata()
  // Block formats need sides that divide by four, and the encoder takes at most about 12 million texels.
  const fit = Math.min(1, Math.sqrt(12e6 / (width * height)))
  const [wide, high] = [width, height].map((side) => Math.max(4, Math.floor((side * fit) / 4) * 4))
  const pixels = await pixelsOf(open(bytes).resize(wide, high, { fit: 'fill' }))
  const encoded = await encodeToKTX2(bytes, {
    imageDecoder: async () => pixels,
    // ETC1S is the smaller, but mixes channels, which ruins normals and packed data.
    isUASTC: !colour,
    needSupercompression: !colour,
    qualityLevel: 192,
    compressionLevel: 1,
    isPerceptual: colour,
    isSetKTX2SRGBTransferFunc: colour,
    generateMipmap: true,
  })
  writeWhole(memo, store.put(encoded, 'ktx2'))
  return encoded
}

/** A texture in no slot is a layer of a ground. */
const isColour = (texture: Texture): boolean =>
  getTextureColorSpace(texture) === 'srgb' || listTextureSlots(texture).length === 0

async function storeImage(texture: Texture, { textures }: FileSettings, store: FileStore): Promise<StoredImage> {
  let bytes: Uint8Array = texture.getImage() ?? new Uint8Array()
  const isKtx2 = ImageUtils.getMimeType(bytes) === 'image/ktx2'
  const [width, height] = (isKtx2 && ImageUtils.getSize(bytes, 'image/ktx2')) || [0, 0]
  const size = isKtx2 ? { width, height, format: 'ktx2' } : await open(bytes).metadata()
  if (Math.max(size.width, size.height) > LIMITS.textureSize) {
    throw new Error(`it is ${size.width} × ${size.height} pixels, and the limit is ${LIMITS.textureSize}`)
  }
  const thumbnail = await pixelsOf(
    within(isKtx2 ? fromPixels(await decodeKtx2(bytes, THUMBNAIL_SIZE)) : open(bytes), THUMBNAIL_SIZE),
  )
  let extension = isKtx2 ? 'ktx2' : EXTENSIONS[size.format]
  // Palettes are tiny, and block compression would smear their swatches.
  if (textures === 'ktx2' && !isKtx2 && Math.min(size.width, size.height) > 128) {
    ;[bytes, extension] = [await asKtx2(bytes, isColour(texture), store), 'ktx2']
  }
  if (!extension) [bytes, extension] = [await open(bytes).png().toBuffer(), 'png']

  const baked: BakedImage = {}
  if (bytes.length >= PREVIEW_FROM_BYTES) {
    baked.preview = (await within(fromPixels(thumbnail), PREVIEW_SIZE).webp({ quality: 70 }).toBuffer()).toString(
      'base64',
    )
  }
  const file = store.put(bytes, extension)
  // The model refers to the file from here on. One byte stands in for the image, so that copying it costs nothing.
  texture
    .setImage(new Uint8Array(1))
    .setURI(file)
    .setMimeType(ImageUtils.extensionToMimeType(extension))
    .setExtras({ ...texture.getExtras(), [BAKED_KEY]: baked })
  // On the GPU, with its mipmaps.
  const memory = Math.round((size.width * size.height * (extension === 'ktx2' ? 1 : 4) * 4) / 3)
  return {
    name: texture.getName(),
    width: size.width,
    height: size.height,
    file,
    bytes: bytes.length,
    memory,
    previewed: baked.preview ? true : undefined,
    thumbnail,
  }
}

/** Moves a document's images into the store, where zones that use the same image share one file. */
export async function storeImages(
  document: Document,
  settings: FileSettings,
  store: FileStore,
  label: string,
): Promise<Map<string, StoredImage>> {
  const images = new Map<string, StoredImage>()
  for (const [index, texture] of document.getRoot().listTextures().entries()) {
    const image = await storeImage(texture, settings, store).catch((error: Error) => {
      const cause = error.message.split('\n')[0]
      throw new BakeError(
        `${label}: image "${texture.getName() || index}" cannot be used: ${cause}. Save it again as PNG or JPEG.`,
      )
    })
    images.set(image.file, image)
  }
  return images
}
