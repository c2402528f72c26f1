import {
  type Accessor,
  Document,
  type Material,
  type Mesh,
  type Node,
  type Property,
  type Scene,
} from '@gltf-transform/core'
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRMeshQuantization,
  KHRTextureBasisu,
} from '@gltf-transform/extensions'
import { copyToDocument, createDefaultPropertyResolver } from '@gltf-transform/functions'
import { Matrix4, Quaternion, Vector3 } from 'three'
import { BAKED_KEY, type BakedMaterial, type BakedNode, type BakedPrimitive } from '../../format/extras.ts'
import type { AssetRef, SharedRef } from '../../format/manifest.ts'
import { type Box, centreOf, extentOf } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, mapAttributes, withTriangles } from '../mesh/geometry.ts'
import { packGlb } from '../read/container.ts'
import { io } from '../read/io.ts'
import { createAccessor, createPrimitive, worldStepFor } from './primitive.ts'

export type SharedFile = SharedRef & { file: string }

/** Builds one baked model. */
export interface ModelWriter {
  readonly document: Document
  /** Copies a material, mesh, camera or light of the source, once. */
  copy<T extends Property>(property: T): T
  group(parent: Scene | Node, name: string, baked?: BakedNode): Node
  /** Adds a geometry that is in world coordinates. */
  addPlaced(parent: Node, geometry: Geometry, material: Material | null): Node
  /** A mesh in its own coordinates. With `piece`, a placeholder for the geometry in that file. */
  mesh(geometry: Geometry, material: Material | null, piece?: SharedFile): Mesh
  /** Adds a mesh at each of `matrices`, none of which may be sheared. */
  addInstances(parent: Node, mesh: Mesh, matrices: readonly Matrix4[]): void
  finish(images?: ReadonlyMap<string, SharedFile>): Promise<AssetRef>
}

const MIRROR = new Matrix4().makeScale(-1, 1, 1)
const IMAGE_EXTENSIONS = { 'image/webp': EXTTextureWebP, 'image/avif': EXTTextureAVIF, 'image/ktx2': KHRTextureBasisu }

function decompose(matrix: Matrix4): [Vector3, Quaternion, Vector3] {
  const parts: [Vector3, Quaternion, Vector3] = [new Vector3(), new Quaternion(), new Vector3()]
  matrix.decompose(...parts)
  parts[1].normalize()
  return parts
}

/** Whether a node or an instance, which have only translation, rotation and scale, can stand for this matrix. */
export function isUnsheared(matrix: Matrix4): boolean {
  const { elements } = new Matrix4().compose(...decompose(matrix))
  const tolerance = 1e-4 * matrix.getMaxScaleOnAxis()
  return matrix.determinant() !== 0 && elements.every((value, i) => Math.abs(value - matrix.elements[i]) <= tolerance)
}

export function place(node: Node, matrix: Matrix4): Node {
  const [position, rotation, scale] = decompose(matrix)
  node.setTranslation(position.toArray())
  return matrix.determinant() === 0 ? node : node.setRotation(rotation.toArray()).setScale(scale.toArray())
}

/** `bounds` are those of what the model holds; `source` is the document that `copy` takes from. */
export function createModelWriter(store: FileStore, bounds: Box, source = new Document()): ModelWriter {
  const document = new Document()
  const root = document.getRoot()
  const resolve = createDefaultPropertyResolver(document, source)
  const copies = new Map<Property, Property>()
  const pieces = new Map<string, SharedFile>()
  // Vertices are stored relative to a whole-metre origin, so that a zone far out keeps its precision on the GPU.
  const origin = centreOf(bounds).map(Math.round) as [number, number, number]
  const step = worldStepFor(extentOf(bounds))

  for (const extension of source.getRoot().listExtensionsUsed()) {
    if (extension.listProperties().length > 0)
      document.createExtension(extension.constructor as typeof KHRMeshQuantization)
  }
  const meshOf = (geometry: Geometry, material: Material | null, snap?: number): Mesh =>
    document.createMesh().addPrimitive(createPrimitive(document, geometry, snap).setMaterial(material))

  const writer: ModelWriter = {
    document,
    copy<T extends Property>(property: T): T {
      if (!copies.has(property))
        for (const pair of copyToDocument(document, source, [property], resolve)) copies.set(...pair)
      return copies.get(property) as T
    },
    group(parent, name, baked) {
      const node = document.createNode(name).setExtras(baked ? { [BAKED_KEY]: baked } : {})
      parent.addChild(node)
      return node
    },
    addPlaced(parent, geometry, material) {
      const attributes = mapAttributes(geometry, ({ values }, name) =>
        name === 'POSITION' ? values.map((value, i) => value - origin[i % 3]) : values,
      )
      return writer
        .group(parent, '')
        .setTranslation(origin)
        .setMesh(meshOf({ ...geometry, attributes }, material, step))
    },
    mesh(geometry, material, piece) {
      if (!piece) return meshOf(geometry, material)
      pieces.set(piece.file, piece)
      // One triangle with the piece's attributes, so that a loader picks the right variant of the material.
      const mesh = meshOf(withTriangles(geometry, [0]), material)
      mesh.listPrimitives()[0].setExtras({ [BAKED_KEY]: { piece: piece.file } satisfies BakedPrimitive })
      return mesh
    },
    addInstances(parent, mesh, matrices) {
      if (matrices.length === 1) return void place(writer.group(parent, '').setMesh(mesh), matrices[0])
      // A renderer reverses the winding for a mirrored node but not for a mirrored instance, so those get a node of their own.
      for (const mirrored of [false, true]) {
        const frame = new Matrix4().makeTranslation(...origin).multiply(mirrored ? MIRROR : new Matrix4())
        const inverse = frame.clone().invert()
        const all = matrices
          .filter((matrix) => matrix.determinant() < 0 === mirrored)
          .map((matrix) => decompose(matrix.clone().premultiply(inverse)))
        if (all.length === 0) continue
        const batch = document.createExtension(EXTMeshGPUInstancing).setRequired(true).createInstancedMesh()
        for (const [i, name] of ['TRANSLATION', 'ROTATION', 'SCALE'].entries()) {
          batch.setAttribute(
            name,
            createAccessor(document, Float32Array.from(all.flatMap((each) => [...each[i].toArray()])), i === 1 ? 4 : 3),
          )
        }
        place(writer.group(parent, '').setMesh(mesh), frame).setExtension(EXTMeshGPUInstancing.EXTENSION_NAME, batch)
      }
    },
    async finish(images = new Map()) {
      root.setDefaultScene(root.listScenes()[0])
      const accessors: Accessor[] = root.listAccessors()
      for (const buffer of root.listBuffers()) buffer.dispose()
      if (accessors.length > 0) {
        const buffer = document.createBuffer()
        for (const accessor of accessors) accessor.setBuffer(buffer).setSparse(false)
      }
      for (const indices of root
        .listMeshes()
        .flatMap((mesh) => mesh.listPrimitives().map((each) => each.getIndices()))) {
        // Meshopt has no codec for 8-bit indices.
        if (indices?.getComponentSize() === 1) indices.setArray(Uint16Array.from(indices.getArray() ?? []))
      }
      for (const extension of root.listExtensionsUsed())
        if (extension.listProperties().length === 0) extension.dispose()
      for (const [type, extension] of Object.entries(IMAGE_EXTENSIONS)) {
        if (root.listTextures().some((texture) => texture.getMimeType() === type))
          document.createExtension<EXTTextureWebP>(extension as typeof EXTTextureWebP).setRequired(true)
      }
      if (accessors.length > 0) {
        document.createExtension(KHRMeshQuantization).setRequired(true)
        document.createExtension(EXTMeshoptCompression).setRequired(true)
      }
      const { json, resources } = await io.writeJSON(document, { basename: 'model' })
      const bin = resources[json.buffers?.[0].uri ?? '']
      delete json.buffers?.[0].uri
      json.asset.generator = 'Seamwalk'
      const glb = packGlb(json, bin)

      const layers = root
        .listMaterials()
        .flatMap((material) => (material.getExtras()[BAKED_KEY] as BakedMaterial | undefined)?.ground?.layers ?? [])
      const used = [...root.listTextures().map((texture) => texture.getURI()), ...layers.map(({ file }) => file)]
      const shared = new Set([...pieces.values(), ...used.flatMap((file) => images.get(file) ?? [])])
      return {
        file: store.put(glb, 'glb'),
        bytes: [...shared].reduce((sum, each) => sum + each.bytes, glb.length),
        memory: accessors.reduce((sum, accessor) => sum + accessor.getByteLength(), 0),
        shared: Object.fromEntries(
          [...shared].map(({ file, bytes, memory, previewed }) => [
            file,
            { bytes, memory, ...(previewed && { previewed }) },
          ]),
        ),
      }
    },
  }
  return writer
}
