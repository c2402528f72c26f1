import type { Animation, AnimationSampler, Document, Mesh, Node, Primitive, Skin } from '@gltf-transform/core'
import type { Matrix4 } from 'three'
import { addBakedExtras } from '../baked-extras.ts'
import { layoutOf, withTriangles } from '../mesh/geometry.ts'
import { setTransform } from '../mesh/transform.ts'
import { isInvisible } from '../zone/annotate.ts'
import { hasTriangles, type MeshInstance, trianglesOfInstances } from '../zone/mesh-instance.ts'
import type { SourceNode } from '../zone/source-node.ts'
import type { ModelWriter } from './model-writer.ts'
import type { Reused } from './reused.ts'

/** Copies objects that an app can drive into a baked model, with their ancestors, skins and animations. */
export interface KeptWriter {
  add(chunk: Node, sources: readonly SourceNode[]): void
  /** Whether a source node was copied, for itself or as an ancestor. */
  has(node: Node): boolean
  /** The object ids that have been given out are the numbers below this. */
  readonly objectIdCount: number
  /** The object id of a kept object that is solid or merged. */
  objectIdOfNode(node: Node): number | undefined
  /** The object id of one mesh of a merged object. */
  objectIdOfMesh(instance: MeshInstance): number | undefined
  /** Call once, after all nodes are in. */
  finish(): void
}

/** `placement` is the transform that world.json gives the file. */
export function createKeptWriter(
  writer: ModelWriter,
  source: Document,
  placement: Matrix4,
  reused: Reused,
  mergedObjects: ReadonlySet<Node>,
): KeptWriter {
  const keptCopies = new Map<Node, Node>()
  const copied = new Set<Node>()
  const copyMesh = createMeshCopier(writer, reused)
  const placeholderOf = createPlaceholderWriter(writer)
  const objectIds = new Map<Node | MeshInstance, number>()
  let objectIdCount = 0
  /** By the copy that they are under. */
  const mergedGroups = new Map<Node, Node>()
  /**
   * Each chunk has its own copy of the ancestors that it needs. Under `null` is their root, which applies `placement`.
   */
  const copiesByChunk = new Map<Node, Map<Node | null, Node>>()

  function parentFor(chunk: Node, node: Node): Node {
    const sourceParent = node.getParentNode()
    const parent = copyWithAncestors(chunk, sourceParent)
    if (!mergedObjects.has(node) || mergedObjects.has(sourceParent as Node)) return parent
    const group = mergedGroups.get(parent) ?? writer.group(parent, '', { dormant: true })
    mergedGroups.set(parent, group)
    return group
  }

  /** A loader makes one mesh of an object with one primitive, and a group of meshes of one with more. */
  function giveObjectIds(node: Node, copy: Node, meshes: readonly MeshInstance[]): void {
    const ids = { index: objectIdCount, parts: meshes.length > 1 ? meshes.length : 0 }
    objectIds.set(node, ids.index)
    for (const [i, mesh] of meshes.entries()) objectIds.set(mesh, ids.index + (ids.parts > 0 ? i + 1 : 0))
    objectIdCount += 1 + ids.parts
    addBakedExtras(copy, { marker: ids })
  }

  function copyWithAncestors(chunk: Node, node: Node | null): Node {
    const copies = copiesByChunk.get(chunk) ?? new Map<Node | null, Node>()
    copiesByChunk.set(chunk, copies)
    let copy = copies.get(node)
    if (copy) return copy
    if (node) {
      copied.add(node)
      copy = writer
        .group(parentFor(chunk, node), node.getName())
        .setTranslation(node.getTranslation())
        .setRotation(node.getRotation())
        .setScale(node.getScale())
        .setExtras(node.getExtras())
      if (isInvisible(node)) addBakedExtras(copy, { hidden: true })
    } else {
      copy = setTransform(writer.group(chunk, ''), placement)
    }
    copies.set(node, copy)
    return copy
  }

  return {
    has: (node) => copied.has(node),
    get objectIdCount() {
      return objectIdCount
    },
    objectIdOfNode: (node) => objectIds.get(node),
    objectIdOfMesh: (instance) => objectIds.get(instance),
    add(chunk, sources) {
      for (const { node, copies } of sources) {
        const copy = copyWithAncestors(chunk, node)
        keptCopies.set(node, copy)
        const mesh = node.getMesh()
        const camera = node.getCamera()
        const isDrawn = copies[0]?.[0]?.drawn === 'kept'
        if (mesh && isDrawn) copy.setMesh(copyMesh(mesh, copies[0])).setWeights(node.getWeights())
        const merged = mergedObjects.has(node) ? (copies[0] ?? []).filter(({ drawn }) => drawn === 'static') : []
        if (mesh && merged.length > 0) copy.setMesh(placeholderOf(mesh, merged))
        // A skinned mesh does not follow its node, so its collider stays where it is at rest.
        const isSolid = copies[0]?.some(({ solid }) => solid) && !node.getSkin()
        if (isSolid || merged.length > 0) giveObjectIds(node, copy, merged)
        if (camera) copy.setCamera(writer.copy(camera))
        copyExtension(writer, 'KHR_lights_punctual', node, copy)
        if (isDrawn) copyExtension(writer, 'EXT_mesh_gpu_instancing', node, copy)
      }
    },
    finish() {
      copySkins(writer, keptCopies)
      for (const animation of source.getRoot().listAnimations()) copyAnimation(writer, animation, keptCopies)
    },
  }
}

function copyExtension(writer: ModelWriter, name: string, from: Node, to: Node): void {
  const extension = from.getExtension(name)
  if (extension) to.setExtension(name, writer.copy(extension))
}

/** A merged object's mesh has its names and materials, and one triangle with its attributes, as a shared geometry's placeholder has. */
function createPlaceholderWriter(writer: ModelWriter): (mesh: Mesh, instances: readonly MeshInstance[]) => Mesh {
  const placeholders = new Map<Mesh, Mesh>()
  const triangles = new Map<string, Primitive>()

  function triangleLike({ geometry }: MeshInstance): Primitive {
    const layout = layoutOf(geometry)
    const known = triangles.get(layout)
    if (known) return known.clone()
    const written = writer.mesh(withTriangles(geometry, [0]), null)
    const [primitive] = written.listPrimitives()
    written.dispose()
    triangles.set(layout, primitive)
    return primitive
  }

  return (mesh, instances) => {
    const known = placeholders.get(mesh)
    if (known) return known
    const placeholder = writer.document.createMesh(mesh.getName()).setExtras(mesh.getExtras())
    for (const instance of instances) {
      placeholder.addPrimitive(triangleLike(instance).setMaterial(instance.material && writer.copy(instance.material)))
    }
    placeholders.set(mesh, placeholder)
    return placeholder
  }
}

/** A lighter mesh is copied exactly as it was exported. */
const COMPRESSED_FROM_TRIANGLES = 1000

/**
 * A mesh that other zones have too is made of shared geometries, and a heavy one is compressed. Neither holds for one that is
 * morphed or skinned.
 */
function createMeshCopier(
  writer: ModelWriter,
  reused: Reused,
): (mesh: Mesh, instances: readonly MeshInstance[]) => Mesh {
  const rewritten = new Map<Mesh, Mesh>()
  return (mesh, instances) => {
    const primitives = mesh.listPrimitives()
    const isRigid = primitives.every((each) => each.listTargets().length === 0 && !each.getAttribute('JOINTS_0'))
    const isAllShared = instances.every(({ geometry }) => reused.geometries.get(geometry))
    const isHeavy = instances.every(hasTriangles) && trianglesOfInstances(instances) >= COMPRESSED_FROM_TRIANGLES
    if (!isRigid || !(isAllShared || isHeavy)) return writer.copy(mesh)
    const known = rewritten.get(mesh)
    if (known) return known

    const copy = writer.document.createMesh(mesh.getName()).setExtras(mesh.getExtras())
    for (const [i, { geometry }] of instances.entries()) {
      const material = primitives[i].getMaterial()
      const written = writer.mesh(geometry, material && writer.copy(material), reused.geometries.get(geometry))
      const [primitive] = written.listPrimitives()
      copy.addPrimitive(primitive.setExtras({ ...primitives[i].getExtras(), ...primitive.getExtras() }))
      written.dispose()
    }
    rewritten.set(mesh, copy)
    return copy
  }
}

function copySkins(writer: ModelWriter, copies: ReadonlyMap<Node, Node>): void {
  const skins = new Map<Skin, Skin | null>()
  for (const [node, copy] of copies) {
    const skin = node.getSkin()
    if (!skin || !copy.getMesh()) continue
    if (!skins.has(skin)) skins.set(skin, copySkin(writer, skin, copies))
    copy.setSkin(skins.get(skin) ?? null)
  }
}

/** Null if one of its joints was not copied. */
function copySkin(writer: ModelWriter, skin: Skin, copies: ReadonlyMap<Node, Node>): Skin | null {
  const joints = skin.listJoints().map((joint) => copies.get(joint))
  if (joints.includes(undefined)) return null
  const binds = skin.getInverseBindMatrices()
  const copy = writer.document.createSkin(skin.getName()).setInverseBindMatrices(binds && writer.copy(binds))
  for (const joint of joints) copy.addJoint(joint as Node)
  return copy
}

/** Copies the channels whose targets were copied. */
function copyAnimation(writer: ModelWriter, animation: Animation, copies: ReadonlyMap<Node, Node>): void {
  const { document } = writer
  let copy: Animation | undefined
  for (const channel of animation.listChannels()) {
    const target = copies.get(channel.getTargetNode() as Node)
    const sourceSampler = channel.getSampler()
    const path = channel.getTargetPath()
    if (!target || !sourceSampler || !path || (path === 'weights' && !target.getMesh())) continue
    copy ??= document.createAnimation(animation.getName()).setExtras(animation.getExtras())
    const sampler: AnimationSampler = writer.copy(sourceSampler)
    copy.addSampler(sampler)
    copy.addChannel(document.createAnimationChannel().setTargetNode(target).setTargetPath(path).setSampler(sampler))
  }
}
