import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { type Document, ImageUtils, Material, type Texture } from '@gltf-transform/core'
import { getTextureColorSpace, listTextureSlots } from '@gltf-transform/functions'
import type { Level } from '../../format/detail.ts'
import { BakeError } from '../bake-error.ts'
import { BAKER_VERSION } from '../baker-version.ts'
import { digest, type FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import type { FileSettings } from '../settings.ts'
import { writeAtomically } from '../write-file.ts'
import { type ImageSizes, ImageTooLarge, type SizeOptions, writeSizes } from './sizes.ts'

/** An image in the store. */
export interface StoredImage extends ImageSizes {
  name: string
  /** Its full size. */
  full: Level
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

/** Many source files may hold the same image, so its sizes are remembered by its content. */
async function sizesOf(bytes: Uint8Array, options: SizeOptions, store: FileStore): Promise<ImageSizes> {
  const record = `${digest(JSON.stringify([digest(bytes), options, BAKER_VERSION]))}.sizes`
  const known: ImageSizes | null = store.has(record) ? deserialize(store.get(record)) : null
  if (known?.levels.every(({ file }) => store.has(file))) return known
  const sizes = await writeSizes(bytes, options, store)
  writeAtomically(join(store.folder, record), serialize(sizes))
  return sizes
}

async function storeImage(texture: Texture, settings: FileSettings, store: FileStore): Promise<StoredImage> {
  const options = {
    isColour: isColour(texture),
    isSeeThrough: seeThroughMaterialsOf(texture).length > 0 || undefined,
    cutoff: cutoffOf(texture),
    asKtx2: settings.textures === 'ktx2',
  }
  const sizes = await sizesOf(texture.getImage() ?? new Uint8Array(), options, store)
  const full = sizes.levels[sizes.levels.length - 1]
  // The model refers to the file from here on. One byte stands in for the image, so that copying it costs nothing.
  texture
    .setImage(new Uint8Array(1))
    .setURI(full.file)
    .setMimeType(ImageUtils.extensionToMimeType(full.file.split('.')[1]))
  return { ...sizes, name: texture.getName(), full }
}

/** Textures that differed, such as a copy for see-through materials, may have come to the same file. */
function mergeEqualTextures(document: Document): void {
  const root = document.getRoot()
  for (const [first, ...others] of groupBy(root.listTextures(), (texture) => texture.getURI()).values()) {
    for (const other of others) {
      for (const parent of other.listParents()) if (parent !== root) parent.swap(other, first)
      other.dispose()
    }
  }
}

/** Moves a document's images into the store, where zones that use the same image share its files. */
export async function storeImages(
  document: Document,
  settings: FileSettings,
  store: FileStore,
  label: string,
): Promise<Map<string, StoredImage>> {
  separateSeeThroughUses(document)
  const images = new Map<string, StoredImage>()
  for (const [index, texture] of document.getRoot().listTextures().entries()) {
    const image = await storeImage(texture, settings, store).catch((error: Error) => {
      const cause = error.message.split('\n')[0]
      const fix = error instanceof ImageTooLarge ? 'Resize it.' : 'Save it again as PNG or JPEG.'
      throw new BakeError(`${label}: image "${texture.getName() || index}" cannot be used: ${cause}. ${fix}`)
    })
    images.set(image.full.file, image)
  }
  mergeEqualTextures(document)
  return images
}
