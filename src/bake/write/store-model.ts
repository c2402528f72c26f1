import type { Document, GLTF } from '@gltf-transform/core'
import {
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRMeshQuantization,
  KHRTextureBasisu,
} from '@gltf-transform/extensions'
import { deflate } from 'pako'
import { type AssetRef, MODEL_EXTENSION, type SharedRef } from '../../format/manifest.ts'
import { paddedBytes } from '../../format/vertex.ts'
import type { FileStore } from '../file-store.ts'
import { packGlb } from '../read/container.ts'
import { io } from '../read/io.ts'
import { groundOf } from '../zone/grounds.ts'
import { instancingOf } from '../zone/instances.ts'
import type { DracoPrimitive } from './draco.ts'
import { dracoOf } from './primitive.ts'
import { keepPublishedParts } from './published-parts.ts'

export type SharedFile = SharedRef & { file: string }

const DRACO = 'KHR_draco_mesh_compression'
const COMPONENT_TYPES = { short: 5123, int: 5125, float: 5126 } as const
const IMAGE_EXTENSIONS = { 'image/webp': EXTTextureWebP, 'image/avif': EXTTextureAVIF, 'image/ktx2': KHRTextureBasisu }

export function storeGlb(store: FileStore, glb: Uint8Array): Pick<AssetRef, 'file' | 'bytes'> {
  // Not Node's own zlib, whose output depends on its build and on the processor.
  const bytes = deflate(glb)
  return { file: store.put(bytes, MODEL_EXTENSION), bytes: bytes.length }
}

/** Compresses a baked model into the store. `sharedFiles` are the images and shared geometries that it refers to. */
export async function storeModel(
  store: FileStore,
  document: Document,
  sharedFiles: Iterable<SharedFile>,
): Promise<AssetRef> {
  const root = document.getRoot()
  root.setDefaultScene(root.listScenes()[0])
  prepareAccessors(document)
  declareExtensions(document)
  const asset: AssetRef = { ...storeGlb(store, await glbOf(document)), memory: memoryOf(document), shared: {} }
  for (const { file, bytes, memory } of sharedFiles) {
    asset.bytes += bytes
    asset.shared[file] = { bytes, memory }
  }
  return asset
}

/** The bytes of its geometry on the GPU. An instance is a whole matrix there, which is 24 bytes more than it is here. */
function memoryOf(document: Document): number {
  const root = document.getRoot()
  let bytes = 0
  for (const accessor of root.listAccessors()) {
    const size = accessor.getElementSize()
    bytes +=
      size === 1 ? accessor.getByteLength() : accessor.getCount() * paddedBytes(size, accessor.getComponentSize())
  }
  for (const node of root.listNodes()) bytes += 24 * (instancingOf(node)?.listAttributes()[0]?.getCount() ?? 0)
  for (const mesh of root.listMeshes()) {
    for (const primitive of mesh.listPrimitives()) bytes += dracoOf.get(primitive)?.memory ?? 0
  }
  return bytes
}

/** The files of a model's textures, and of the layers of its grounds. */
export function imageFilesOf(document: Document): string[] {
  const root = document.getRoot()
  const layers = root.listMaterials().flatMap((material) => groundOf(material)?.layers ?? [])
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

/** Declares a compressed primitive in the JSON. Returns the bytes to add to the first buffer. */
function addDraco(json: GLTF.IGLTF, primitive: GLTF.IMeshPrimitive, compressed: DracoPrimitive): Uint8Array[] {
  const { data, attributes, vertices, triangles } = compressed
  json.buffers ??= [{ byteLength: 0 }]
  json.bufferViews ??= []
  json.accessors ??= []
  const { accessors, bufferViews } = json
  const [buffer] = json.buffers
  const padding = new Uint8Array(-buffer.byteLength & 3)
  const byteOffset = buffer.byteLength + padding.length
  const bufferView = bufferViews.push({ buffer: 0, byteOffset, byteLength: data.length }) - 1
  buffer.byteLength = byteOffset + data.length

  const ids: Record<string, number> = {}
  for (const [semantic, { id, size, min, max }] of Object.entries(attributes)) {
    const type = (size === 1 ? 'SCALAR' : `VEC${size}`) as GLTF.AccessorType
    const bounds = semantic === 'POSITION' ? { min, max } : {}
    const accessor = { type, componentType: COMPONENT_TYPES.float, count: vertices, ...bounds }
    primitive.attributes[semantic] = accessors.push(accessor) - 1
    ids[semantic] = id
  }
  const componentType = vertices < 65535 ? COMPONENT_TYPES.short : COMPONENT_TYPES.int
  primitive.indices = accessors.push({ type: 'SCALAR', componentType, count: triangles * 3 }) - 1
  primitive.extensions = { ...primitive.extensions, [DRACO]: { bufferView, attributes: ids } }
  json.extensionsUsed = [...new Set([...(json.extensionsUsed ?? []), DRACO])]
  json.extensionsRequired = [...new Set([...(json.extensionsRequired ?? []), DRACO])]
  return [padding, data]
}

async function glbOf(document: Document): Promise<Uint8Array> {
  const { json, resources } = await io.writeJSON(document, { basename: 'model' })
  const sections: Uint8Array[] = json.buffers ? [resources[json.buffers[0].uri ?? '']] : []
  delete json.buffers?.[0].uri
  for (const [i, mesh] of document.getRoot().listMeshes().entries()) {
    for (const [k, primitive] of mesh.listPrimitives().entries()) {
      const compressed = dracoOf.get(primitive)
      if (compressed && json.meshes) sections.push(...addDraco(json, json.meshes[i].primitives[k], compressed))
    }
  }
  keepPublishedParts(json)
  // These are glTF's defaults, and add up in a small model.
  for (const accessor of json.accessors ?? []) {
    if (!accessor.normalized) delete accessor.normalized
    if (accessor.byteOffset === 0) delete accessor.byteOffset
  }
  return packGlb(json, sections.length > 0 ? Buffer.concat(sections) : undefined)
}
