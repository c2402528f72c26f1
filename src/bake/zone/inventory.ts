import type { Animation, Document, Node, Primitive } from '@gltf-transform/core'
import { MathUtils, Matrix4, Vector3 } from 'three'
import { cornersOf, grow, pointBox, type Vec3 } from '../../format/space.ts'
import { BakeError } from '../bake-error.ts'
import { LEAST_TRIANGLES } from '../detail/levels.ts'
import { LIMITS } from '../limits.ts'
import { triangleCount } from '../mesh/geometry.ts'
import type { FileSettings } from '../settings.ts'
import { type Annotation, type Annotations, annotate } from './annotate.ts'
import { markCutscenes } from './cutscenes.ts'
import { boundsOfCopies, instanceGroupsOf, type PlacedCopies } from './instance-groups.ts'
import { instanceMatricesOf, instancingOf } from './instances.ts'
import { takeCoarserLevels } from './levelled-objects.ts'
import {
  boundsOf,
  createGeometryReader,
  type GeometryReader,
  type LevelledObject,
  type MeshInstance,
  posed,
} from './mesh-instance.ts'
import {
  animatedNodesOf,
  boundsOfNode,
  hasUnmergeableContent,
  jointsOf,
  meshInstancesOf,
  positionOf,
  rootsOf,
  type SourceNode,
} from './source-node.ts'
import { vectorsOf } from './triggers.ts'

/** Where a player stands, and which way they face. */
export interface StandingPoint {
  position: Vec3
  yaw: number
}

/** With the name of the object that it came from. */
export type Named<What> = What & { object: string }

/** What a source file holds, in world coordinates. */
export interface Inventory extends Pick<Annotations, 'applied' | 'warnings'> {
  /** Parents first. */
  nodes: Map<Node, SourceNode>
  roots: Node[]
  clips: Animation[]
  /** From world.json. */
  placement: Matrix4
  /** The objects that have authored levels. Only the nodes of their finest are in `nodes`. */
  levelled: LevelledObject[]
  /** The points of each authored trigger. */
  triggers: number[][]
  spawns: Named<StandingPoint>[]
  exits: Named<{ path: string; points: number[] }>[]
  entrances: Named<StandingPoint & { path: string }>[]
  cutscenes: { name: string; points: number[]; camera: Node }[]
}

type TaggedObjects = Pick<Inventory, 'triggers' | 'spawns' | 'exits' | 'entrances' | 'cutscenes'>

/** The corners of the volume that an empty stands for. */
const UNIT_CUBE = cornersOf(grow(pointBox([0, 0, 0]), 1))

export const meshInstancesIn = ({ nodes }: Inventory): MeshInstance[] => [...nodes.values()].flatMap(meshInstancesOf)

/** `paired` are the file's exits and entrances that have a partner. `label` names the file in errors. */
export function takeInventory(
  document: Document,
  settings: FileSettings,
  label: string,
  paired: readonly string[],
): Inventory {
  const roots = rootsOf(document)
  const cameras = markCutscenes(document, roots)
  const cutsceneTags = [...cameras.keys()].map((name) => `${name}-cutscene`)
  const { nodes: annotations, applied, warnings } = annotate(roots, new Set([...paired, ...cutsceneTags]))
  const readGeometry = createGeometryReader()
  const nodes = placeNodes(document, annotations, readGeometry, settings, label)
  const levelled = takeCoarserLevels(nodes)
  const tagged = listTaggedObjects(nodes.values(), cameras, readGeometry)
  const clips = document.getRoot().listAnimations()
  return { nodes, roots, clips, levelled, placement: placementOf(settings), applied, warnings, ...tagged }
}

function placementOf({ position = [0, 0, 0], rotationY = 0, scale = 1 }: FileSettings): Matrix4 {
  return new Matrix4()
    .makeRotationY(MathUtils.degToRad(rotationY))
    .scale(new Vector3(scale, scale, scale))
    .setPosition(...position)
}

function createWorldMatrixReader(placement: Matrix4): (node: Node) => Matrix4 {
  const matrices = new Map<Node, Matrix4>()
  return function worldMatrixOf(node: Node): Matrix4 {
    const known = matrices.get(node)
    if (known) return known
    const parent = node.getParentNode()
    const matrix = new Matrix4().fromArray(node.getMatrix()).premultiply(parent ? worldMatrixOf(parent) : placement)
    matrices.set(node, matrix)
    return matrix
  }
}

/** The mesh of such a node only gives the volume's shape: it is neither drawn nor solid. */
const isVolume = ({ role }: Annotation): boolean => role === 'trigger' || role === 'exit' || role === 'cutscene'

function placeNodes(
  document: Document,
  annotations: ReadonlyMap<Node, Annotation>,
  readGeometry: GeometryReader,
  settings: FileSettings,
  label: string,
): Map<Node, SourceNode> {
  const worldMatrixOf = createWorldMatrixReader(placementOf(settings))
  const animated = animatedNodesOf(document)
  const joints = jointsOf(document)
  const moving = new Set<Node | null>()
  const nodes = new Map<Node, SourceNode>()

  for (const [node, annotation] of annotations) {
    if (animated.has(node) || node.getSkin() || moving.has(node.getParentNode())) moving.add(node)
    const unmergeable = animated.has(node) || joints.has(node) || hasUnmergeableContent(node)
    const source: SourceNode = { node, annotation, matrix: worldMatrixOf(node), copies: [], unmergeable }
    nodes.set(node, source)
    if (isVolume(annotation)) continue

    const solid = solidityOf(annotation, settings.collide === 'all' && !moving.has(node))
    source.copies = placeMesh(source, solid, readGeometry, worldMatrixOf)
    refuseIfTooFar(source, label)
  }
  return nodes
}

function solidityOf({ collision, chunk }: Annotation, byDefault: boolean): MeshInstance['solid'] {
  if (chunk?.side === 'bl' || collision === 'nocol') return null
  if (collision) return collision.startsWith('conv') ? 'hull' : 'mesh'
  return byDefault ? 'mesh' : null
}

function drawingOf({ collision, chunk }: Annotation): MeshInstance['drawn'] {
  if (collision?.endsWith('only')) return null
  return chunk?.side === 'bl' ? 'blockout' : 'static'
}

/** A heavier mesh gets levels, a hull is a collider of its own, and a volume needs a node for its scale. */
function mayGroupInstances(node: Node, solid: MeshInstance['solid'], readGeometry: GeometryReader): boolean {
  const isLight = (primitive: Primitive): boolean =>
    triangleCount(readGeometry(primitive).geometry) < LEAST_TRIANGLES.instanced &&
    !primitive.getMaterial()?.getExtension('KHR_materials_volume')
  if (!instancingOf(node) || solid === 'hull' || node.getSkin()) return false
  return node.getMesh()?.listPrimitives().every(isLight) === true
}

function placeMesh(
  source: SourceNode,
  solid: MeshInstance['solid'],
  readGeometry: GeometryReader,
  worldMatrixOf: (node: Node) => Matrix4,
): MeshInstance[][] {
  const { node } = source
  const primitives = node.getMesh()?.listPrimitives() ?? []
  if (primitives.length === 0) return []
  const drawn = drawingOf(source.annotation)
  const { isHidden } = source.annotation
  const placements =
    (mayGroupInstances(node, solid, readGeometry) && instanceGroupsOf(node, source.matrix)) ||
    instanceMatricesOf(node).map((local): PlacedCopies => ({ matrix: source.matrix.clone().multiply(local) }))
  return placements.map(({ instanceGroup, ...placement }) =>
    primitives.map((primitive): MeshInstance => {
      const read = readGeometry(primitive)
      const atRest = posed(node, primitive, read.geometry, worldMatrixOf)
      const { geometry, hash, matrix } = atRest ?? { ...read, ...placement }
      const bounds = instanceGroup ? boundsOfCopies(geometry, { matrix, instanceGroup }) : boundsOf(geometry, matrix)
      return {
        node,
        geometry,
        hash,
        matrix,
        bounds,
        material: primitive.getMaterial(),
        drawn,
        solid,
        isHidden,
        instanceGroup,
      }
    }),
  )
}

function refuseIfTooFar(source: SourceNode, label: string): void {
  const { min, max } = boundsOfNode(source)
  if ([...min, ...max].every((value) => Math.abs(value) <= LIMITS.distance)) return
  throw new BakeError(
    `${label}: "${source.node.getName()}" lies over ${LIMITS.distance} m from the origin. Move it, or set "scale".`,
  )
}

function listTaggedObjects(
  nodes: Iterable<SourceNode>,
  cameras: ReadonlyMap<string, Node>,
  readGeometry: GeometryReader,
): TaggedObjects {
  const tagged: TaggedObjects = { triggers: [], spawns: [], exits: [], entrances: [], cutscenes: [] }
  for (const source of nodes) {
    const object = source.node.getName()
    const { role, path = '' } = source.annotation
    if (role === 'spawn') tagged.spawns.push({ object, ...standingPointOf(source) })
    if (role === 'entrance') tagged.entrances.push({ object, path, ...standingPointOf(source) })
    if (role === 'trigger') tagged.triggers.push(pointsOfVolume(source, readGeometry))
    if (role === 'exit') tagged.exits.push({ object, path, points: pointsOfVolume(source, readGeometry) })
    if (role === 'cutscene') {
      // Only a cutscene that has a camera is given this role.
      const camera = cameras.get(path) as Node
      tagged.cutscenes.push({ name: path, points: pointsOfVolume(source, readGeometry), camera })
    }
  }
  return tagged
}

function pointsOfVolume({ node, matrix }: SourceNode, readGeometry: GeometryReader): number[] {
  const primitives = node.getMesh()?.listPrimitives() ?? []
  const points = primitives.flatMap((primitive) => [...readGeometry(primitive).geometry.attributes.POSITION.values])
  return vectorsOf(points.length > 0 ? points : UNIT_CUBE).flatMap((point) => point.applyMatrix4(matrix).toArray())
}

export function standingPointOf(source: SourceNode): StandingPoint {
  const [x, y, z] = positionOf(source.matrix)
  const { elements } = source.matrix
  // A spawn that is a solid mesh is a pad to stand on.
  const isPad = meshInstancesOf(source).some((instance) => instance.solid)
  const top = isPad ? boundsOfNode(source).max[1] : y
  return { position: [x, top, z], yaw: Math.atan2(elements[8], elements[10]) }
}
