import type { Document, Node } from '@gltf-transform/core'
import type { Matrix4 } from 'three'
import { type Box, pointBox, type Vec3 } from '../../format/space.ts'
import { tracksOf } from '../extensions/pointers.ts'
import { isSurface } from '../mesh/geometry.ts'
import type { Annotation } from './annotate.ts'
import { instancingOf } from './instances.ts'
import { boundsOfInstances, type MeshInstance } from './mesh-instance.ts'

/** One node of the source, placed in the world. */
export interface SourceNode {
  node: Node
  annotation: Annotation
  matrix: Matrix4
  /** Its mesh's primitives: one list, or with `EXT_mesh_gpu_instancing` one for each copy of the mesh. */
  copies: MeshInstance[][]
  /** It is animated or skinned, or is a joint, a light, a camera, points or lines. */
  unmergeable: boolean
}

export const meshInstancesOf = (source: SourceNode): MeshInstance[] => source.copies.flat()

export const positionOf = ({ elements }: Matrix4): Vec3 => [elements[12], elements[13], elements[14]]

export function boundsOfNode(source: SourceNode): Box {
  const instances = meshInstancesOf(source)
  return instances.length > 0 ? boundsOfInstances(instances) : pointBox(positionOf(source.matrix))
}

/** Whether a node holds something that a merged mesh would lose. */
export function hasUnmergeableContent(node: Node): boolean {
  if (node.getSkin() || node.getCamera() || node.getExtension('KHR_lights_punctual')) return true
  if (tracksOf(node).length > 0) return true
  const instanceAttributes = instancingOf(node)?.listSemantics() ?? []
  if (instanceAttributes.some((name) => name.startsWith('_'))) return true
  const primitives = node.getMesh()?.listPrimitives() ?? []
  return primitives.some((primitive) => !isSurface(primitive) || primitive.listTargets().length > 0)
}

/** The top nodes of the default scene; or, in a file with no scene, all nodes with no parent. */
export function rootsOf(document: Document): Node[] {
  const root = document.getRoot()
  const scene = root.getDefaultScene() ?? root.listScenes()[0]
  return scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode())
}

export function animatedNodesOf(document: Document): Set<Node | null> {
  const channels = document
    .getRoot()
    .listAnimations()
    .flatMap((clip) => clip.listChannels())
  return new Set(channels.map((channel) => channel.getTargetNode()))
}

export function jointsOf(document: Document): Set<Node> {
  const skins = document.getRoot().listSkins()
  return new Set(skins.flatMap((skin) => skin.listJoints()))
}
