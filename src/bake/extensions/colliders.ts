// Turns the colliders of the physics extensions into children that are tagged `colonly` or `convcolonly`.
import type { GLTF, Mesh, Node } from '@gltf-transform/core'
import { createMesh } from '../mesh/create-mesh.ts'
import { tagsOf } from '../zone/annotate.ts'
import { geometryOfShape, type ShapeDefaults, type ShapeJson, sizesOf } from './collider-shapes.ts'
import { imply } from './implied.ts'
import { extensionOf, type IndexedDocument } from './indexed.ts'
import type { LeftOut } from './left-out.ts'

const OMI_COLLIDER = 'OMI_collider'
const OMI_BODY = 'OMI_physics_body'
const OMI_SHAPE = 'OMI_physics_shape'
const KHR_BODY = 'KHR_physics_rigid_bodies'
/** The second is the name in earlier drafts. */
const KHR_SHAPES = ['KHR_implicit_shapes', 'KHR_collision_shapes']

export const PHYSICS_EXTENSIONS: readonly string[] = [OMI_COLLIDER, OMI_BODY, OMI_SHAPE, KHR_BODY, ...KHR_SHAPES]

const OMI_DEFAULTS: ShapeDefaults = { radius: 0.5, capsuleHeight: 1, cylinderHeight: 2 }
const KHR_DEFAULTS: ShapeDefaults = { radius: 0.25, capsuleHeight: 0.5, cylinderHeight: 0.5 }

interface GeometryJson {
  shape?: number
  node?: number
  mesh?: number
  convexHull?: boolean
}

interface BodyJson {
  /** Only in the first drafts of OMI_physics_body. */
  type?: string
  motion?: { type?: string }
  collider?: GeometryJson & { geometry?: GeometryJson }
}

/** A node's collider: a shape, or else a mesh or a node. */
interface Collider extends Omit<GeometryJson, 'shape'> {
  extension: string
  shape?: ShapeJson
}

const shapesIn = (json: GLTF.IGLTF, name: string): ShapeJson[] | undefined => {
  const root = extensionOf<{ shapes?: ShapeJson[]; colliders?: ShapeJson[] }>(json, name)
  return root?.shapes ?? root?.colliders
}

function colliderOf(node: GLTF.INode, json: GLTF.IGLTF): Collider | null {
  const khr = extensionOf<BodyJson>(node, KHR_BODY)?.collider
  if (khr) {
    const { shape, ...others } = khr.geometry ?? khr
    const shapes = shapesIn(json, KHR_SHAPES[0]) ?? shapesIn(json, KHR_SHAPES[1])
    return { ...others, extension: KHR_BODY, shape: shapes?.[shape ?? -1] }
  }
  // A shape of -1 is none: the node only gathers the colliders below it.
  const omi =
    (extensionOf<BodyJson>(node, OMI_BODY)?.collider ?? extensionOf<GeometryJson>(node, OMI_SHAPE))?.shape ?? -1
  if (omi >= 0) return { extension: OMI_SHAPE, shape: shapesIn(json, OMI_SHAPE)?.[omi] }
  const old = extensionOf<{ collider: number }>(node, OMI_COLLIDER)
  return old ? { extension: OMI_COLLIDER, shape: shapesIn(json, OMI_COLLIDER)?.[old.collider] } : null
}

/** The kind of body that a node is, if it is one. */
function bodyTypeOf(node: GLTF.INode): string | undefined {
  const body = extensionOf<BodyJson>(node, OMI_BODY) ?? extensionOf<BodyJson>(node, KHR_BODY)
  return body?.motion ? (body.motion.type ?? 'dynamic') : body?.type
}

/** Null if the file does not say what the collider is. */
function createCollider({ document, nodes, meshes }: IndexedDocument, collider: Collider): Node | null {
  const { extension, shape, convexHull } = collider
  // A box stays triangles, which can be merged with others, and cut along with the ground that it may be.
  const isHull = shape ? !['box', 'plane', 'mesh', 'trimesh'].includes(shape.type) : convexHull
  const extras = { seamwalk: isHull ? 'convcolonly' : 'colonly' }
  const withMesh = (mesh: Mesh | null): Node => document.createNode().setMesh(mesh).setExtras(extras)
  function copyOf(node: Node): Node {
    const copy = withMesh(node.getMesh()).setMatrix(node.getMatrix())
    for (const child of node.listChildren()) copy.addChild(copyOf(child))
    return copy
  }

  const node = nodes[collider.node ?? -1]
  if (node) return copyOf(node)
  const mesh = meshes[(shape ? sizesOf(shape) : collider).mesh ?? -1]
  if (mesh) return mesh.isDisposed() ? null : withMesh(mesh)
  const geometry = shape && geometryOfShape(shape, extension === KHR_BODY ? KHR_DEFAULTS : OMI_DEFAULTS)
  return geometry ? withMesh(createMesh(document, geometry, null)) : null
}

/** The colliders take the place of the collision of their own node's mesh, and of all meshes of their body. */
export function addColliders(indexed: IndexedDocument): LeftOut[] {
  const { json, nodes } = indexed
  const definitions = json.nodes ?? []
  const bodyTypes = new Map(definitions.map((definition, index) => [nodes[index], bodyTypeOf(definition)]))
  const bodyOf = (node: Node | null): Node | null =>
    !node || bodyTypes.get(node) ? node : bodyOf(node.getParentNode())
  const leftOut: LeftOut[] = []
  const solidBodies = new Set<Node | null>()
  const children = new Map<Node, Node>()

  for (const [index, node] of nodes.entries()) {
    const collider = colliderOf(definitions[index], json)
    if (!collider) continue
    const body = bodyOf(node)
    if (collider.shape?.isTrigger || (body && bodyTypes.get(body) === 'trigger')) continue
    if ([node, body].some((each) => each && tagsOf(each).collision === 'nocol')) continue
    const child = createCollider(indexed, collider)
    if (!child) {
      leftOut.push({ extension: collider.extension, missing: 'the colliders whose shapes are unknown or have no size' })
      continue
    }
    children.set(node, child)
    if (body) solidBodies.add(body)
  }
  // Only now, since a collider may be a copy of another node with its children.
  for (const [node, child] of children) node.addChild(child)
  for (const node of children.size > 0 ? nodes : []) {
    if (node.getMesh() && (children.has(node) || solidBodies.has(bodyOf(node)))) imply(node, { hasColliders: true })
  }
  return leftOut
}
