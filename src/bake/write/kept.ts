import type { Animation, AnimationSampler, Document, Mesh, Node, Skin } from '@gltf-transform/core'
import type { Inventory, Thing } from '../zone/inventory.ts'
import type { Part } from '../zone/parts.ts'
import type { Reused } from './draws.ts'
import { type ModelWriter, place } from './model-writer.ts'

/** Copies objects that an app can drive into a baked model, with their ancestors, skins and animations. */
export interface KeptWriter {
  add(parent: Node, things: readonly Thing[]): void
  has(node: Node): boolean
  /** Call once, after all nodes are in. */
  finish(): void
}

export function createKeptWriter(
  writer: ModelWriter,
  source: Document,
  { placement }: Inventory,
  reused: Reused,
): KeptWriter {
  const { document } = writer
  const copies = new Map<Node, Node>()
  const ancestors = new Set<Node>()
  const meshes = new Map<Mesh, Mesh>()
  /** Each chunk has its own copy of the ancestors that it needs, under a node that applies world.json's placement. */
  const trees = new Map<Node, Map<Node | null, Node>>()

  function ensure(chunk: Node, node: Node | null): Node {
    const tree = trees.get(chunk) ?? new Map<Node | null, Node>()
    trees.set(chunk, tree)
    let copy = tree.get(node)
    if (copy) return copy
    if (node) {
      ancestors.add(node)
      copy = writer
        .group(ensure(chunk, node.getParentNode()), node.getName())
        .setTranslation(node.getTranslation())
        .setRotation(node.getRotation())
        .setScale(node.getScale())
        .setExtras(node.getExtras())
    } else copy = place(writer.group(chunk, ''), placement)
    tree.set(node, copy)
    return copy
  }

  /** A mesh that other zones have too is made of pieces, unless a piece would lose some of it. */
  function copyMesh(mesh: Mesh, parts: readonly Part[]): Mesh {
    const isPlain = mesh
      .listPrimitives()
      .every((each) => each.listTargets().length === 0 && !each.getAttribute('JOINTS_0'))
    if (!isPlain || !parts.every(({ geometry }) => reused.get(geometry))) return writer.copy(mesh)
    if (!meshes.has(mesh)) {
      const made = document.createMesh(mesh.getName()).setExtras(mesh.getExtras())
      for (const [i, { geometry }] of parts.entries()) {
        const material = mesh.listPrimitives()[i].getMaterial()
        const single = writer.mesh(geometry, material && writer.copy(material), reused.get(geometry))
        made.addPrimitive(single.listPrimitives()[0])
        single.dispose()
      }
      meshes.set(mesh, made)
    }
    return meshes.get(mesh) as Mesh
  }

  function copySkin(skin: Skin): Skin | null {
    const joints = skin.listJoints().map((joint) => copies.get(joint))
    if (joints.includes(undefined)) return null
    const binds = skin.getInverseBindMatrices()
    const copy = document.createSkin(skin.getName()).setInverseBindMatrices(binds && writer.copy(binds))
    for (const joint of joints) copy.addJoint(joint as Node)
    return copy
  }

  function copyAnimation(animation: Animation): void {
    let copy: Animation | undefined
    const samplers = new Map<AnimationSampler, AnimationSampler>()
    for (const channel of animation.listChannels()) {
      const [target, sampler, path] = [
        copies.get(channel.getTargetNode() as Node),
        channel.getSampler(),
        channel.getTargetPath(),
      ]
      if (!target || !sampler || !path || (path === 'weights' && !target.getMesh())) continue
      copy ??= document.createAnimation(animation.getName()).setExtras(animation.getExtras())
      if (!samplers.has(sampler)) samplers.set(sampler, writer.copy(sampler))
      const own = samplers.get(sampler) as AnimationSampler
      copy
        .addSampler(own)
        .addChannel(document.createAnimationChannel().setTargetNode(target).setTargetPath(path).setSampler(own))
    }
  }

  return {
    has: (node) => ancestors.has(node),
    add(parent, things) {
      for (const { node, instances } of things) {
        const copy = ensure(parent, node)
        copies.set(node, copy)
        const [mesh, camera] = [node.getMesh(), node.getCamera()]
        const drawn = instances[0]?.[0]?.drawn === 'kept'
        if (mesh && drawn) copy.setMesh(copyMesh(mesh, instances[0])).setWeights(node.getWeights())
        if (camera) copy.setCamera(writer.copy(camera))
        for (const name of ['KHR_lights_punctual', ...(drawn ? ['EXT_mesh_gpu_instancing'] : [])]) {
          const extension = node.getExtension(name)
          if (extension) copy.setExtension(name, writer.copy(extension))
        }
      }
    },
    finish() {
      const skins = new Map<Skin, Skin | null>()
      for (const [node, copy] of copies) {
        const skin = node.getSkin()
        if (!skin || !copy.getMesh()) continue
        if (!skins.has(skin)) skins.set(skin, copySkin(skin))
        copy.setSkin(skins.get(skin) ?? null)
      }
      source.getRoot().listAnimations().forEach(copyAnimation)
    },
  }
}
