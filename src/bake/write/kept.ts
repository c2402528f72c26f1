import type { Animation, AnimationSampler, Document, Mesh, Node, Skin } from '@gltf-transform/core'
import type { Matrix4 } from 'three'
import { setTransform } from '../mesh/transform.ts'
import { hasTriangles, type MeshInstance, trianglesOfInstances } from '../zone/mesh-instance.ts'
import type { SourceNode } from '../zone/source-node.ts'
import type { ModelWriter } from './model-writer.ts'
import type { Reused } from './pieces.ts'

/** Copies objects that an app can drive into a baked model, with their ancestors, skins and animations. */
export interface KeptWriter {
  add(chunk: Node, sources: readonly SourceNode[]): void
  /** Whether a source node was copied, for itself or as an ancestor. */
  has(node: Node): boolean
  /** Call once, after all nodes are in. */
  finish(): void
}

/** `placement` is the transform that world.json gives the file. */
export function createKeptWriter(
  writer: ModelWriter,
  source: Document,
  placement: Matrix4,
  reused: Reused,
): KeptWriter {
  const keptCopies = new Map<Node, Node>()
  const copied = new Set<Node>()
  const copyMesh = createMeshCopier(writer, reused)
  /**
   * Each chunk has its own copy of the ancestors that it needs. Under `null` is their root, which applies `placement`.
   */
  const copiesByChunk = new Map<Node, Map<Node | null, Node>>()

  function copyWithAncestors(chunk: Node, node: Node | null): Node {
    const copies = copiesByChunk.get(chunk) ?? new Map<Node | null, Node>()
    copiesByChunk.set(chunk, copies)
    let copy = copies.get(node)
    if (copy) return copy
    if (node) {
      copied.add(node)
      copy = writer
        .group(copyWithAncestors(chunk, node.getParentNode()), node.getName())
        .setTranslation(node.getTranslation())
        .setRotation(node.getRotation())
        .setScale(node.getScale())
        .setExtras(node.getExtras())
    } else {
      copy = setTransform(writer.group(chunk, ''), placement)
    }
    copies.set(node, copy)
    return copy
  }

  return {
    has: (node) => copied.has(node),
    add(chunk, sources) {
      for (const { node, copies } of sources) {
        const copy = copyWithAncestors(chunk, node)
        keptCopies.set(node, copy)
        const mesh = node.getMesh()
        const camera = node.getCamera()
        const isDrawn = copies[0]?.[0]?.drawn === 'kept'
        if (mesh && isDrawn) copy.setMesh(copyMesh(mesh, copies[0])).setWeights(node.getWeights())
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

/** A lighter mesh is copied exactly as it was exported. */
const COMPRESSED_FROM_TRIANGLES = 1000

/**
 * A mesh that other zones have too is made of pieces, and a heavy one is compressed. Neither holds for one that is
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
    const isAllPieces = instances.every(({ geometry }) => reused.geometries.get(geometry))
    const isHeavy = instances.every(hasTriangles) && trianglesOfInstances(instances) >= COMPRESSED_FROM_TRIANGLES
    if (!isRigid || !(isAllPieces || isHeavy)) return writer.copy(mesh)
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
