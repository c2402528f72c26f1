import { Document, type Material, type Mesh, type Node, type Property, type Scene } from '@gltf-transform/core'
import { EXTMeshGPUInstancing, type InstancedMesh, type KHRMeshQuantization } from '@gltf-transform/extensions'
import { copyToDocument, createDefaultPropertyResolver } from '@gltf-transform/functions'
import { Matrix4, Quaternion, Vector3 } from 'three'
import { BAKED_KEY, type BakedNode, type BakedPrimitive, objectRunsOf } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { type Box, centreOf, plus, type Vec3 } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, mapAttributes, withTriangles, writeVector } from '../mesh/geometry.ts'
import { setTransform } from '../mesh/transform.ts'
import { copyCountOf, forEachCopy, type PlacedCopies } from '../zone/instance-groups.ts'
import { type MeshUse, ownPrecisionOf, worldPrecisionOf } from './precision.ts'
import { createAccessor, createPrimitive } from './primitive.ts'
import { type SharedFile, storeModel } from './store-model.ts'

/** Where a mesh is drawn. In a close-up, also the object id of the object that it is there. */
export interface MeshPlacement extends PlacedCopies {
  objectId?: number
}

/** The part of the world that a model lies in. Its bounds, and all that is placed in it, are measured from `origin`. */
export interface LocalSpace {
  origin: Vec3
  bounds: Box
}

/** Builds one baked model. */
export interface ModelWriter {
  readonly document: Document
  /** Copies a material, mesh, camera or light of the source, once. */
  copy<T extends Property>(property: T): T
  group(parent: Scene | Node, name: string, baked?: BakedNode): Node
  /** Adds a geometry that is already in its place. */
  addPlaced(parent: Node | Scene, geometry: Geometry, material: Material | null, use?: Partial<MeshUse>): Node
  /** A mesh in its own coordinates. With `sharedGeometry`, a placeholder for the geometry in that file. */
  mesh(geometry: Geometry, material: Material | null, sharedGeometry?: SharedFile): Mesh
  /** Adds a mesh at each of `placements`, none of which may be sheared. Returns the nodes that draw it. */
  addInstances(parent: Node, mesh: Mesh, placements: readonly MeshPlacement[]): Node[]
  /** A writer for another model in the same place. */
  createSibling(): ModelWriter
  /** Writes the model into the store. `images` are those that it cannot be drawn without. */
  finish(images?: readonly SharedFile[]): Promise<AssetRef>
}

const MIRROR = new Matrix4().makeScale(-1, 1, 1)

/** `source` is the document that `copy` takes from. */
export function createModelWriter(store: FileStore, space: LocalSpace, source = new Document()): ModelWriter {
  const { bounds, origin } = space
  const document = new Document()
  const sharedGeometries = new Map<string, SharedFile>()
  // Vertices are stored relative to this, and only nodes, which have 64-bit floats, are in world coordinates.
  const centre = centreOf(bounds).map(Math.round) as Vec3

  function group(parent: Scene | Node, name: string, baked?: BakedNode): Node {
    const node = document.createNode(name).setExtras(baked ? { [BAKED_KEY]: baked } : {})
    parent.addChild(node)
    return node
  }

  const addPlaced: ModelWriter['addPlaced'] = (parent, geometry, material, use) => {
    const precision = worldPrecisionOf(geometry, bounds, { material, ...use })
    const primitive = createPrimitive(document, relativeTo(centre, geometry), precision)
    const placed = document.createMesh().addPrimitive(primitive.setMaterial(material))
    return group(parent, '').setTranslation(plus(origin, centre)).setMesh(placed)
  }

  function mesh(geometry: Geometry, material: Material | null, sharedGeometry?: SharedFile): Mesh {
    // A placeholder is one triangle with the shared geometry's attributes, so that a loader picks the right variant of the
    // material.
    const stored = sharedGeometry ? withTriangles(geometry, [0]) : geometry
    const primitive = createPrimitive(document, stored, ownPrecisionOf(stored))
    if (sharedGeometry) {
      sharedGeometries.set(sharedGeometry.file, sharedGeometry)
      primitive.setExtras({ [BAKED_KEY]: { piece: sharedGeometry.file } satisfies BakedPrimitive })
    }
    return document.createMesh().addPrimitive(primitive.setMaterial(material))
  }

  function inWorld(node: Node, matrix: Matrix4): Node {
    return setTransform(node, matrix).setTranslation(plus(origin, node.getTranslation()))
  }

  function addInstances(parent: Node, instanced: Mesh, placements: readonly MeshPlacement[]): Node[] {
    if (placements.length === 1 && !placements[0].instanceGroup) {
      return [inWorld(group(parent, '', extrasOf(placements)).setMesh(instanced), placements[0].matrix)]
    }
    const nodes: Node[] = []
    // A renderer reverses the winding for a mirrored node but not for a mirrored instance, so those get their own node.
    for (const mirrored of [false, true]) {
      const members = placements.filter(({ matrix }) => isMirrored(matrix) === mirrored)
      if (members.length === 0) continue
      const frame = new Matrix4().makeTranslation(...centre).multiply(mirrored ? MIRROR : new Matrix4())
      const instancing = createInstancing(document, members, frame)
      const node = inWorld(group(parent, '', extrasOf(members)).setMesh(instanced), frame)
      nodes.push(node.setExtension(EXTMeshGPUInstancing.EXTENSION_NAME, instancing))
    }
    return nodes
  }

  const finish: ModelWriter['finish'] = (images = []) =>
    storeModel(store, document, [...sharedGeometries.values(), ...images])

  const createSibling = (): ModelWriter => createModelWriter(store, space)
  return { document, copy: createCopier(document, source), group, addPlaced, mesh, addInstances, createSibling, finish }
}

const isMirrored = (matrix: Matrix4): boolean => matrix.determinant() < 0

function extrasOf(placements: readonly MeshPlacement[]): BakedNode | undefined {
  const objectIds = placements.flatMap((each) =>
    each.objectId === undefined ? [] : new Array(copyCountOf(each)).fill(each.objectId),
  )
  return objectIds.length > 0 ? { objectRuns: objectRunsOf(objectIds) } : undefined
}

function relativeTo(origin: Vec3, geometry: Geometry): Geometry {
  const attributes = mapAttributes(geometry, ({ values }, name) =>
    name === 'POSITION' ? values.map((value, i) => value - origin[i % 3]) : values,
  )
  return { ...geometry, attributes }
}

function createCopier(document: Document, source: Document): ModelWriter['copy'] {
  // A property can be copied only into a document that has its extension.
  for (const extension of source.getRoot().listExtensionsUsed()) {
    if (extension.listProperties().length === 0) continue
    document.createExtension(extension.constructor as typeof KHRMeshQuantization)
  }
  const resolve = createDefaultPropertyResolver(document, source)
  const copies = new Map<Property, Property>()
  return <T extends Property>(property: T): T => {
    if (!copies.has(property)) {
      for (const [original, copy] of copyToDocument(document, source, [property], resolve)) copies.set(original, copy)
    }
    return copies.get(property) as T
  }
}

/** Instances at `placements`, for a node that is itself placed by `frame`. */
function createInstancing(document: Document, placements: readonly MeshPlacement[], frame: Matrix4): InstancedMesh {
  const inverse = frame.clone().invert()
  const count = placements.reduce((sum, placement) => sum + copyCountOf(placement), 0)
  const [translations, rotations, scales] = [3, 4, 3].map((size) => new Float32Array(count * size))
  const [local, translation, rotation, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()]
  let at = 0
  function add(matrix: Matrix4): void {
    local.multiplyMatrices(inverse, matrix).decompose(translation, rotation, scale)
    writeVector(translation, translations, at * 3)
    writeVector(rotation.normalize(), rotations, at * 4)
    rotations[at * 4 + 3] = rotation.w
    writeVector(scale, scales, at * 3)
    at++
  }
  for (const placement of placements) forEachCopy(placement, add)
  return document
    .createExtension(EXTMeshGPUInstancing)
    .setRequired(true)
    .createInstancedMesh()
    .setAttribute('TRANSLATION', createAccessor(document, translations, 3))
    .setAttribute('ROTATION', createAccessor(document, rotations, 4))
    .setAttribute('SCALE', createAccessor(document, scales, 3))
}
