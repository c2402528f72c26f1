import type { Document } from '@gltf-transform/core'
import {
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRMeshQuantization,
  KHRTextureBasisu,
} from '@gltf-transform/extensions'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { AssetRef, SharedRef } from '../../format/manifest.ts'
import type { FileStore } from '../file-store.ts'
import { packGlb } from '../read/container.ts'
import { io } from '../read/io.ts'

export type SharedFile = SharedRef & { file: string }

const IMAGE_EXTENSIONS = { 'image/webp': EXTTextureWebP, 'image/avif': EXTTextureAVIF, 'image/ktx2': KHRTextureBasisu }

/** Compresses a baked model into the store. `sharedFiles` are the images and pieces that it refers to. */
export async function storeModel(
  store: FileStore,
  document: Document,
  sharedFiles: Iterable<SharedFile>,
): Promise<AssetRef> {
  const root = document.getRoot()
  root.setDefaultScene(root.listScenes()[0])
  prepareAccessors(document)
  declareExtensions(document)
  const glb = await glbOf(document)

  const memory = root.listAccessors().reduce((sum, accessor) => sum + accessor.getByteLength(), 0)
  const asset: AssetRef = { file: store.put(glb, 'glb'), bytes: glb.length, memory, shared: {} }
  for (const { file, bytes, memory, previewed } of sharedFiles) {
    asset.bytes += bytes
    asset.shared[file] = previewed ? { bytes, memory, previewed } : { bytes, memory }
  }
  return asset
}

/** The files of a model's textures, and of the layers of its grounds. */
export function imageFilesOf(document: Document): string[] {
  const root = document.getRoot()
  const layers = root
    .listMaterials()
    .flatMap((material) => (material.getExtras()[BAKED_KEY] as BakedMaterial | undefined)?.ground?.layers ?? [])
  return [...root.listTextures().map((texture) => texture.getURI()), ...layers.map(({ file }) => file)]
}

/** Puts all accessors into one buffer, in a form that meshopt can compress. */
function prepareAccessors(document: Document): void {
  const root = document.getRoot()
  for (const buffer of root.listBuffers()) buffer.dispose()
  if (root.listAccessors().length === 0) return
  const buffer = document.createBuffer()
  for (const accessor of root.listAccessors()) accessor.setBuffer(buffer).setSparse(false)
  for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
    const indices = primitive.getIndices()
    // Meshopt has no codec for 8-bit indices.
    if (indices?.getComponentSize() === 1) indices.setArray(Uint16Array.from(indices.getArray() ?? []))
  }
}

function declareExtensions(document: Document): void {
  const root = document.getRoot()
  for (const extension of root.listExtensionsUsed()) {
    if (extension.listProperties().length === 0) extension.dispose()
  }
  for (const [type, extension] of Object.entries(IMAGE_EXTENSIONS)) {
    if (!root.listTextures().some((texture) => texture.getMimeType() === type)) continue
    document.createExtension<EXTTextureWebP>(extension as typeof EXTTextureWebP).setRequired(true)
  }
  if (root.listAccessors().length > 0) {
    document.createExtension(KHRMeshQuantization).setRequired(true)
    document.createExtension(EXTMeshoptCompression).setRequired(true)
  }
}

async function glbOf(document: Document): Promise<Uint8Array> {
  const { json, resources } = await io.writeJSON(document, { basename: 'model' })
  const bin = resources[json.buffers?.[0].uri ?? '']
  delete json.buffers?.[0].uri
  json.asset.generator = 'Seamwalk'
  // These are glTF's defaults, and add up in a small model.
  for (const accessor of json.accessors ?? []) {
    if (!accessor.normalized) delete accessor.normalized
    if (accessor.byteOffset === 0) delete accessor.byteOffset
  }
  return packGlb(json, bin)
}
