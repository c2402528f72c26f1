// Turns the colliders of the physics extensions into children that are tagged `colonly` or `convcolonly`.
import type { GLTF, Mesh, Node } from '@gltf-transform/core'
import { Matrix4 } from 'three'
import { createMesh } from '../mesh/create-mesh.ts'
import { type Geometry, geometryOf, isSurface, joined, positionsOnly, transformed } from '../mesh/geometry.ts'
import { tagsOf } from '../zone/annotate.ts'
import { instanceMatricesOf, instancingOf } from '../zone/instances.ts'
import { geometryOfShape, ONE_RADIUS_CAPSULE, type ShapeDefaults, type ShapeJson, sizesOf } from './collider-shapes.ts'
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

const OMI_CYLINDER = { radius: 0.5, height: 2 }
const DEFAULTS: Record<string, ShapeDefaults> = {
  [OMI_COLLIDER]: { capsule: ONE_RADIUS_CAPSULE, cylinder: OMI_CYLINDER },
  [OMI_SHAPE]: { capsule: { radiusTop: 0.5, radiusBottom: 0.5, height: 1 }, cylinder: OMI_CYLINDER },
  [KHR_BODY]: {
    capsule: { radiusTop: 0.25, radiusBottom: 0.25, height: 0.5 },
    cylinder: { radius: 0.25, height: 0.5 },
  },
}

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
  // The first draft has the shape on the node itself.
  const old = extensionOf<{ collider: number } | ShapeJson>(node, OMI_COLLIDER)
  if (!old) return null
  return { extension: OMI_COLLIDER, shape: 'type' in old ? old : shapesIn(json, OMI_COLLIDER)?.[old.collider] }
}

/** The kind of body that a node is, if it is one. */
function bodyTypeOf(node: GLTF.INode): string | undefined {
  const body = extensionOf<BodyJson>(node, OMI_BODY) ?? extensionOf<BodyJson>(node, KHR_BODY)
  return body?.motion ? (body.motion.type ?? 'dynamic') : body?.type
}

function isHull({ shape, convexHull }: Collider): boolean {
  if (!shape) return Boolean(convexHull)
  // In KHR_collision_shapes, the flag is on the shape.
  if (shape.type === 'mesh') return Boolean(extensionOf<GeometryJson>(shape, KHR_BODY)?.convexHull)
  // A box stays triangles, which can be merged with others, and cut along with the ground that it may be.
  return !['box', 'plane', 'trimesh'].includes(shape.type)
}

/** The triangles of a node and of all below it, measured from that node: its own transform is not a part of them. */
function geometriesFrom(node: Node, matrix = new Matrix4()): Geometry[] {
  const own = (node.getMesh()?.listPrimitives() ?? []).filter(isSurface).map((each) => positionsOnly(geometryOf(each)))
  const copies = instanceMatricesOf(node).map((copy) => matrix.clone().multiply(copy))
  const ofChild = (child: Node): Geometry[] =>
    geometriesFrom(child, new Matrix4().fromArray(child.getMatrix()).premultiply(matrix))
  return [
    ...copies.flatMap((copy) => own.map((each) => transformed(each, copy))),
    ...node.listChildren().flatMap(ofChild),
  ]
}

/** Null if the file does not say what the collider is. */
function meshOfCollider({ document, nodes, meshes }: IndexedDocument, collider: Collider): Mesh | null {
  const { extension, shape } = collider
  const node = nodes[collider.node ?? -1]
  if (node) {
    if (node.listChildren().length === 0 && !instancingOf(node)) return node.getMesh()
    // One mesh, since a hull is that of the node and its children together.
    const geometries = geometriesFrom(node)
    return geometries.length > 0 ? createMesh(document, joined(geometries), null) : null
  }
  const mesh = meshes[(shape ? sizesOf(shape) : collider).mesh ?? -1]
  if (mesh) return mesh.isDisposed() ? null : mesh
  const geometry = shape && geometryOfShape(shape, DEFAULTS[extension])
  return geometry ? createMesh(document, geometry, null) : null
}

/** The colliders take the place of the collision of their own node's mesh, and of all meshes of their body. */
export function addColliders(indexed: IndexedDocument): LeftOut[] {
  const { document, json, nodes } = indexed
  const definitions = json.nodes ?? []
  const bodyTypes = new Map(definitions.map((definition, index) => [nodes[index], bodyTypeOf(definition)]))
  const bodyOf = (node: Node | null): Node | null =>
    !node || bodyTypes.get(node) ? node : bodyOf(node.getParentNode())
  const leftOut: LeftOut[] = []
  const solidBodies = new Set<Node | null>()
  const replaced = new Set<Node>()
  const children = new Map<Node, Node>()

  for (const [index, node] of nodes.entries()) {
    const collider = colliderOf(definitions[index], json)
    if (!collider) continue
    const body = bodyOf(node)
    if (collider.shape?.isTrigger || (body && bodyTypes.get(body) === 'trigger')) continue
    if ([node, body].some((each) => each && tagsOf(each).collision === 'nocol')) continue
    const mesh = meshOfCollider(indexed, collider)
    if (!mesh) {
      leftOut.push({ extension: collider.extension, missing: 'the colliders whose shapes are unknown or have no size' })
      continue
    }
    const seamwalk = isHull(collider) ? 'convcolonly' : 'colonly'
    children.set(node, document.createNode().setMesh(mesh).setExtras({ seamwalk }))
    if (collider.node === index) node.traverse((each) => replaced.add(each))
    else replaced.add(node)
    if (body) solidBodies.add(body)
  }
  // Only now, since a collider may be a copy of another node with its children.
  for (const [node, child] of children) node.addChild(child)
  for (const node of children.size > 0 ? nodes : []) {
    if (node.getMesh() && (replaced.has(node) || solidBodies.has(bodyOf(node)))) imply(node, { hasColliders: true })
  }
  return leftOut
}
