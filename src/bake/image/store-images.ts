import { type Document, ImageUtils, Material, type Texture } from '@gltf-transform/core'
import { getTextureColorSpace, listTextureSlots } from '@gltf-transform/functions'
import type { Level } from '../../format/detail.ts'
import type { Pixels } from '../../format/mipmaps.ts'
import { BakeError } from '../bake-error.ts'
import type { FileStore } from '../file-store.ts'
import type { FileSettings } from '../settings.ts'
import { type ImageTask, knownSizes, recordOf, sizesOf } from './image-task.ts'
import { mergeTextures } from './merge-textures.ts'
import { type ImageSizes, ImageTooLarge, type SizeOptions, texelsToEncode } from './sizes.ts'

/** An image in the store. */
export interface StoredImage extends ImageSizes {
  name: string
  /** Its full size. */
  full: Level
  /** Reads it from the store each time, since a file may have thousands. */
  readThumbnail(): Pixels
}

export interface StoredImages {
  /** By the file of their full size. */
  images: Map<string, StoredImage>
  /** Those that are plain for now, and are still to be encoded as KTX2. */
  pendingImages: ImageTask[]
  /** The files by which a later bake knows that the others are encoded. They never ship. */
  imageRecords: string[]
}

export interface ImageContext extends Pick<FileSettings, 'textures'> {
  store: FileStore
  /** Names the source file in an error. */
  label: string
  /** An image whose KTX2 is not in the store stays plain, rather than being encoded now. */
  defersKtx2?: boolean
}

/** A texture in no slot is a layer of a ground. */
const isColour = (texture: Texture): boolean =>
  getTextureColorSpace(texture) === 'srgb' || listTextureSlots(texture).length === 0

/** The materials that cut out or blend by its alpha. */
const seeThroughMaterialsOf = (texture: Texture): Material[] =>
  [...new Set(texture.listParents())]
    .filter((parent) => parent instanceof Material)
    .filter((material) => material.getBaseColorTexture() === texture && material.getAlphaMode() !== 'OPAQUE')

/** Gives see-through materials their own copy of a texture that others use too, which need its clear texels as they are. */
function separateSeeThroughUses(document: Document): void {
  const root = document.getRoot()
  for (const texture of root.listTextures()) {
    const materials = seeThroughMaterialsOf(texture)
    const others = texture.listParents().filter((parent) => parent !== root && !materials.includes(parent as Material))
    if (materials.length === 0 || others.length === 0) continue
    const copy = texture.clone()
    for (const material of materials) material.swap(texture, copy)
  }
}

/** What its alpha is tested against, if it is the colour of cut-outs and of nothing that is blended. */
function cutoffOf(texture: Texture): number | undefined {
  const materials = seeThroughMaterialsOf(texture)
  const cutOut = materials.find((material) => material.getAlphaMode() === 'MASK')
  if (!cutOut || materials.some((material) => material.getAlphaMode() === 'BLEND')) return undefined
  const cutoff = cutOut.getAlphaCutoff() / cutOut.getAlpha()
  return cutoff > 0 && cutoff <= 1 ? cutoff : undefined
}

const bytesOf = (texture: Texture): Uint8Array => texture.getImage() ?? new Uint8Array()

/** How a texture is stored, and the task that encodes it if that is as KTX2 and has not been done. */
async function planOf(
  texture: Texture,
  { textures, store }: ImageContext,
): Promise<{ options: SizeOptions; task?: ImageTask }> {
  const bytes = bytesOf(texture)
  // An image that cannot be read is reported when it is decoded.
  const texels = textures === 'ktx2' ? await texelsToEncode(bytes).catch(() => 0) : 0
  const options = {
    isColour: isColour(texture),
    isSeeThrough: seeThroughMaterialsOf(texture).length > 0 || undefined,
    cutoff: cutoffOf(texture),
    asKtx2: texels > 0,
  }
  if (!options.asKtx2) return { options }
  const record = recordOf(bytes, options)
  if (knownSizes(record, store)) return { options }
  return { options, task: { source: store.put(bytes, 'image'), options, texels, record } }
}

/** What is still to be encoded as KTX2, for `storeImages` to find all of a document's images done. */
export async function imageTasksOf(document: Document, context: ImageContext): Promise<ImageTask[]> {
  separateSeeThroughUses(document)
  const tasks: ImageTask[] = []
  for (const texture of document.getRoot().listTextures()) {
    const { task } = await planOf(texture, context)
    if (task) tasks.push(task)
  }
  return tasks
}

function storedImageOf(sizes: ImageSizes, name: string, store: FileStore): StoredImage {
  const { file, width, height } = sizes.thumbnail
  const readThumbnail = (): Pixels => ({ data: store.get(file), width, height })
  return { ...sizes, name, full: sizes.levels[sizes.levels.length - 1], readThumbnail }
}

async function storeImage(texture: Texture, context: ImageContext, stored: StoredImages): Promise<void> {
  const { store } = context
  const bytes = bytesOf(texture)
  const plan = await planOf(texture, context)
  const pending = context.defersKtx2 ? plan.task : undefined
  const options = pending ? { ...plan.options, asKtx2: false } : plan.options
  const image = storedImageOf(await sizesOf(bytes, options, store), texture.getName(), store)
  const { file } = image.full
  stored.images.set(file, image)
  if (options.asKtx2) stored.imageRecords.push(recordOf(bytes, options), image.thumbnail.file)
  if (pending) stored.pendingImages.push(pending)
  // The model refers to the file from here on. One byte stands in for the image, so that copying it costs nothing.
  texture
    .setImage(new Uint8Array(1))
    .setURI(file)
    .setMimeType(ImageUtils.extensionToMimeType(file.split('.')[1]))
}

/** Moves a document's images into the store, where zones that use the same image share its files. */
export async function storeImages(document: Document, context: ImageContext): Promise<StoredImages> {
  separateSeeThroughUses(document)
  const stored: StoredImages = { images: new Map(), pendingImages: [], imageRecords: [] }
  for (const [index, texture] of document.getRoot().listTextures().entries()) {
    await storeImage(texture, context, stored).catch((error: Error) => {
      const cause = error.message.split('\n')[0]
      const fix = error instanceof ImageTooLarge ? 'Resize it.' : 'Save it again as PNG or JPEG.'
      throw new BakeError(`${context.label}: image "${texture.getName() || index}" cannot be used: ${cause}. ${fix}`)
    })
  }
  // Textures that differed, such as a copy for see-through materials, may have come to the same file.
  mergeTextures(document, (texture) => texture.getURI())
  return stored
}
