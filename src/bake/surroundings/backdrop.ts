// A sky that an artist has modelled belongs to no zone. It is baked as a model of its own, the file's backdrop.
import type { Document, Material, Mesh, Node } from '@gltf-transform/core'
import { KHRMaterialsUnlit } from '@gltf-transform/extensions'
import type { Backdrop } from '../../format/manifest.ts'
import { addBakedExtras } from '../baked-extras.ts'
import { filesOfDetail } from '../detail/model-images.ts'
import { type FileContext, writeCloseup } from '../write/zone-models.ts'
import { type Inventory, meshInstancesIn } from '../zone/inventory.ts'
import { makeLocal } from '../zone/local-zone.ts'
import { boundsOfInstances, type MeshInstance } from '../zone/mesh-instance.ts'
import { placeablesOf } from '../zone/placeables.ts'
import { meshInstancesOf, type SourceNode } from '../zone/source-node.ts'
import { roundedOutwards } from '../zone/zone-contents.ts'
import { isEmissive, keyOfMesh } from './outline.ts'

export interface BakedBackdrop extends Backdrop {
  /** The levels of its clusters and images. Only its model names them. */
  detailFiles: string[]
}

const NOTHING_REUSED = { geometries: new Map(), colliderParts: new Map() }

/** A copy that shows the colours as they were painted, whatever the light. The sun would leave half of a dome dark. */
function paintedCopyOf(document: Document, material: Material | null): Material {
  const copy = material?.clone() ?? document.createMaterial()
  const isBlack = copy.getBaseColorFactor().every((value, i) => i === 3 || value === 0)
  const hasPaintInBase = copy.getBaseColorTexture() !== null && !isBlack && !copy.getEmissiveTexture()
  if (isEmissive(copy) && !hasPaintInBase && !copy.getExtension('KHR_materials_unlit')) {
    copy.setBaseColorFactor([...copy.getEmissiveFactor(), copy.getAlpha()])
    copy.setBaseColorTexture(copy.getEmissiveTexture())
    const info = copy.getEmissiveTextureInfo()
    if (info) copy.getBaseColorTextureInfo()?.copy(info)
  }
  copy.setEmissiveFactor([0, 0, 0]).setEmissiveTexture(null)
  copy.setNormalTexture(null).setOcclusionTexture(null).setMetallicRoughnessTexture(null)
  copy.setExtension('KHR_materials_unlit', document.createExtension(KHRMaterialsUnlit).createUnlit())
  addBakedExtras(copy, { shader: 'backdrop' })
  return copy
}

/** Takes the sky's faces off a node, which may have others too. Returns their node, painted and not solid. */
function detachSky(document: Document, source: SourceNode, isSky: (instance: MeshInstance) => boolean): SourceNode {
  const { node } = source
  // Other nodes may place the same mesh.
  const rest = (node.getMesh() as Mesh).clone()
  const primitives = rest.listPrimitives()
  const mesh = document.createMesh(rest.getName()).setExtras(rest.getExtras())
  const others = source.copies[0].filter((instance) => !isSky(instance))
  const skyNode = others.length > 0 ? document.createNode() : node
  const meshes: MeshInstance[] = []
  for (const [i, instance] of source.copies[0].entries()) {
    if (!isSky(instance)) continue
    const material = paintedCopyOf(document, instance.material)
    mesh.addPrimitive(primitives[i].clone().setMaterial(material))
    rest.removePrimitive(primitives[i])
    meshes.push({ ...instance, node: skyNode, material, solid: null, levelled: undefined })
  }
  source.copies = others.length > 0 ? [others] : []
  if (skyNode !== node) node.setMesh(rest).addChild(skyNode)
  return { ...source, node: skyNode.setMesh(mesh), copies: [meshes] }
}

/** Takes the sky's meshes out of an inventory, and returns an inventory of those alone. Null if there are none. */
export function takeSky(document: Document, inventory: Inventory, keys: readonly string[]): Inventory | null {
  if (keys.length === 0) return null
  const isSky = (instance: MeshInstance): boolean => instance.drawn !== null && keys.includes(keyOfMesh(instance))
  const owners = [...inventory.nodes.values()].filter((source) => meshInstancesOf(source).some(isSky))
  if (owners.length === 0) return null
  // The nodes above the sky name it, place it, and may turn it.
  const above = new Set<Node>()
  for (const { node } of owners) for (let at: Node | null = node; at; at = at.getParentNode()) above.add(at)
  const nodes = new Map<Node, SourceNode>()
  for (const [node, source] of inventory.nodes) if (above.has(node)) nodes.set(node, { ...source, copies: [] })

  for (const owner of owners) {
    const sky = detachSky(document, owner, isSky)
    nodes.set(sky.node, sky)
    const hasMore = owner.copies.length > 0 || owner.node.listChildren().length > 0
    if (!hasMore) inventory.nodes.delete(owner.node)
  }
  inventory.applied.sky = owners.map(({ node }) => node.getName())
  return { ...inventory, nodes, levelled: [] }
}

/** `source` is the id of the file. */
export async function bakeBackdrop(source: string, sky: Inventory, context: FileContext): Promise<BakedBackdrop> {
  const bounds = roundedOutwards(boundsOfInstances(meshInstancesIn(sky)))
  const local = makeLocal({ placeables: placeablesOf(sky, Infinity), bounds })
  const { asset, detail } = await writeCloseup({ ...context, inventory: sky }, local, new Set(), NOTHING_REUSED, [])
  // No zone's id begins with a slash.
  return { id: `/sky/${source}`, bounds, asset, detailFiles: filesOfDetail(detail) }
}
