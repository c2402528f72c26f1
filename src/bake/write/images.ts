import { type Document, ImageUtils, type Texture } from '@gltf-transform/core'
import { getTextureColorSpace, listTextureSlots } from '@gltf-transform/functions'
import { BAKED_KEY, type BakedImage } from '../../format/extras.ts'
import type { SharedRef } from '../../format/manifest.ts'
import { BakeError } from '../bake-error.ts'
import type { FileStore } from '../file-store.ts'
import { LIMITS } from '../limits.ts'
import { decodeKtx2 } from '../read/basis.ts'
import { fromPixels, openImage, type Pixels, pixelsOf, shrunkTo } from '../read/pixels.ts'
import type { FileSettings } from '../settings.ts'
import { encodeKtx2 } from './ktx2.ts'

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

/** A texture in no slot is a layer of a ground. */
const isColour = (texture: Texture): boolean =>
  getTextureColorSpace(texture) === 'srgb' || listTextureSlots(texture).length === 0

interface ImageInfo {
  width: number
  height: number
  /** Undefined for a format that browsers cannot read. */
  extension: string | undefined
}

async function infoOf(bytes: Uint8Array): Promise<ImageInfo> {
  if (ImageUtils.getMimeType(bytes) === 'image/ktx2') {
    const [width, height] = ImageUtils.getSize(bytes, 'image/ktx2') ?? [0, 0]
    return { width, height, extension: 'ktx2' }
  }
  const { width, height, format } = await openImage(bytes).metadata()
  return { width, height, extension: EXTENSIONS[format] }
}

/** The image as it ships: as KTX2 if that was asked for, as PNG if browsers cannot read it, or else as it came. */
async function encodeForShipping(
  texture: Texture,
  { width, height, extension }: ImageInfo,
  settings: FileSettings,
  store: FileStore,
): Promise<{ bytes: Uint8Array; extension: string }> {
  const bytes = texture.getImage() as Uint8Array
  // Palettes are tiny, and block compression would smear their colours.
  if (settings.textures === 'ktx2' && extension !== 'ktx2' && Math.min(width, height) > 128) {
    return { bytes: await encodeKtx2(bytes, isColour(texture), store), extension: 'ktx2' }
  }
  if (!extension) return { bytes: await openImage(bytes).png().toBuffer(), extension: 'png' }
  return { bytes, extension }
}

async function previewOf(thumbnail: Pixels): Promise<string> {
  const webp = await shrunkTo(fromPixels(thumbnail), PREVIEW_SIZE).webp({ quality: 70 }).toBuffer()
  return webp.toString('base64')
}

async function storeImage(texture: Texture, settings: FileSettings, store: FileStore): Promise<StoredImage> {
  const original = texture.getImage() ?? new Uint8Array()
  const info = await infoOf(original)
  const { width, height } = info
  if (Math.max(width, height) > LIMITS.textureSize) {
    throw new Error(`it is ${width} × ${height} pixels, and the limit is ${LIMITS.textureSize}`)
  }
  const image = info.extension === 'ktx2' ? fromPixels(await decodeKtx2(original, THUMBNAIL_SIZE)) : openImage(original)
  const thumbnail = await pixelsOf(shrunkTo(image, THUMBNAIL_SIZE))
  const { bytes, extension } = await encodeForShipping(texture, info, settings, store)
  const baked: BakedImage = bytes.length >= PREVIEW_FROM_BYTES ? { preview: await previewOf(thumbnail) } : {}
  const file = store.put(bytes, extension)
  // The model refers to the file from here on. One byte stands in for the image, so that copying it costs nothing.
  texture
    .setImage(new Uint8Array(1))
    .setURI(file)
    .setMimeType(ImageUtils.extensionToMimeType(extension))
    .setExtras({ ...texture.getExtras(), [BAKED_KEY]: baked })
  // On the GPU, with its mipmaps.
  const memory = Math.round((width * height * (extension === 'ktx2' ? 1 : 4) * 4) / 3)
  return {
    name: texture.getName(),
    width,
    height,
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
