// A rough description of a file's meshes. With one for each file, skies and seas are found before any file is baked.
import type { Material } from '@gltf-transform/core'
import { WALKABLE_NORMAL_Y } from '../../format/body.ts'
import { type Box, centreOf, extentOf, footprintOf, type Vec3, widthOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { triangleCount } from '../mesh/geometry.ts'
import { type Inventory, meshInstancesIn } from '../zone/inventory.ts'
import {
  boundsOfInstances,
  hasTriangles,
  isInCloseup,
  type MeshInstance,
  trianglesOfInstances,
} from '../zone/mesh-instance.ts'
import { isSheet } from '../zone/scale-hint.ts'
import type { SourceNode } from '../zone/source-node.ts'
import { type Face, faceOf, sampleFaces, sampleOf, spreadIndices, sumOf } from './faces.ts'
import { findShells, type Shell } from './shells.ts'

/** The faces of a part that are flat enough to walk on. */
export interface TopFaces {
  /** As seen from above. */
  area: number
  lowest: number
  highest: number
}

/** A shell, a wide mesh or a layer of tiles; or else all the rest of a file. */
export interface OutlinePart {
  bounds: Box
  /** Of its widest mesh. */
  meshWidth: number
  meshes: number
  triangles: number
  isDrawn: boolean
  /** Most of its meshes are unlit or emissive. */
  isSelfLit: boolean
  /** A sample of the centres of its triangles. */
  points: Vec3[]
  /** A sample of the places on which its meshes stand. */
  feet: Vec3[]
  top?: TopFaces
  /** With the keys of its meshes. */
  shell?: Shell & { keys: string[] }
}

const WIDEST_PARTS = 10
/** A sky is among the largest meshes, and at least this share of the size of all that stands in its file. */
const SKY_CANDIDATES = { most: 16, share: 1 / 3 }
const SAMPLES = { ofPart: 12, ofRest: 32, faces: 400, tiles: 16 }
/** Meshes of one height are a layer of tiles if they cover this share of their bounds. */
const TILE_COVER = 0.25

/** Finds a mesh again when its file is read for the bake. */
export const keyOfMesh = ({ bounds, geometry }: MeshInstance): string =>
  [bounds.min, bounds.max, triangleCount(geometry)].join()

export const isEmissive = (material: Material): boolean => material.getEmissiveFactor().some((value) => value > 0)

const isSelfLit = ({ material }: MeshInstance): boolean =>
  material !== null && (material.getExtension('KHR_materials_unlit') !== null || isEmissive(material))

function pointsOn(members: readonly MeshInstance[], count: number): Vec3[] {
  const countOf = ({ geometry }: MeshInstance): number => triangleCount(geometry)
  const triangles = sumOf(members, countOf)
  const points: Vec3[] = []
  let member = 0
  let before = 0
  for (const triangle of spreadIndices(triangles, Math.min(count, Math.ceil(Math.sqrt(triangles)))).sort(
    (a, b) => a - b,
  )) {
    while (triangle >= before + countOf(members[member])) before += countOf(members[member++])
    const instance = members[member]
    points.push(
      instance.instanceGroup ? centreOf(instance.bounds) : faceOf(instance, triangle - before).centre.toArray(),
    )
  }
  return points
}

/** The flat faces that look up; or those that look down, in a mesh that is inside out and relies on having two sides. */
function upperSideOf(faces: readonly Face[]): Face[] {
  const [up, down] = [1, -1].map((sign) => faces.filter(({ normal }) => normal.y * sign > WALKABLE_NORMAL_Y))
  const highestOf = (some: readonly Face[]): number => Math.max(...some.map(({ centre }) => centre.y))
  return highestOf(up) >= highestOf(down) ? up : down
}

function topFacesOf(members: readonly MeshInstance[]): TopFaces | undefined {
  const sample = sampleOf(members, SAMPLES.tiles)
  const walkable = sample.flatMap((instance) => upperSideOf(sampleFaces(instance, SAMPLES.faces)))
  if (walkable.length === 0) return undefined
  const heights = walkable.flatMap(({ corners }) => corners.map(({ y }) => y))
  return {
    area: (sumOf(walkable, ({ area, normal }) => area * Math.abs(normal.y)) * members.length) / sample.length,
    lowest: Math.min(...heights),
    highest: Math.max(...heights),
  }
}

function partOf(members: readonly MeshInstance[], samples: number): OutlinePart {
  return {
    bounds: boundsOfInstances(members),
    meshWidth: members.reduce((widest, { bounds }) => Math.max(widest, widthOf(bounds)), 0),
    meshes: members.length,
    triangles: trianglesOfInstances(members),
    isDrawn: members.some(isInCloseup),
    isSelfLit: members.filter(isSelfLit).length > members.length / 2,
    points: pointsOn(members, samples),
    feet: sampleOf(members, samples).map(({ bounds }) => centreOf(bounds).with(1, bounds.min[1]) as Vec3),
  }
}

/** Each mesh by itself, unless it is one of a layer of tiles. The widest come first. */
function layersOf(instances: readonly MeshInstance[]): MeshInstance[][] {
  const byHeight = groupBy(instances, ({ bounds: { min, max } }) => `${min[1].toFixed(2)} ${max[1].toFixed(2)}`)
  return [...byHeight.values()]
    .flatMap((alike) => {
      const covered = sumOf(alike, ({ bounds }) => footprintOf(bounds))
      return covered >= footprintOf(boundsOfInstances(alike)) * TILE_COVER ? [alike] : alike.map((each) => [each])
    })
    .map((members) => ({ members, area: footprintOf(boundsOfInstances(members)) }))
    .sort((a, b) => b.area - a.area)
    .map(({ members }) => members)
}

/** What an author has made solid, and glass, are no sky. Nor is a floor, although it may close a dome. */
function skyCandidatesOf(instances: readonly MeshInstance[], { nodes }: Inventory): MeshInstance[] {
  function mayBeSky(instance: MeshInstance): boolean {
    const { annotation, copies } = nodes.get(instance.node) as SourceNode
    const { collision, chunk } = annotation
    const isTagged = chunk !== undefined || (collision !== undefined && collision !== 'nocol')
    const isGlass = instance.material?.getExtension('KHR_materials_transmission')
    return isInCloseup(instance) && copies.length === 1 && !instance.instanceGroup && !isTagged && !isGlass
  }
  const isFloor = ({ bounds: sheet }: MeshInstance): boolean =>
    isSheet(sheet) &&
    instances.some(({ bounds }) => widthOf(bounds) < widthOf(sheet) / 2 && Math.abs(bounds.min[1] - sheet.max[1]) < 1)
  const leastSize =
    extentOf(boundsOfInstances(instances.filter(({ bounds }) => !isSheet(bounds)))) * SKY_CANDIDATES.share
  const large = instances.filter(({ bounds }) => extentOf(bounds) >= leastSize)
  const bySize = large.filter(mayBeSky).sort((a, b) => extentOf(b.bounds) - extentOf(a.bounds))
  return bySize.slice(0, SKY_CANDIDATES.most).filter((instance) => !isFloor(instance))
}

export function outlineOf(inventory: Inventory): OutlinePart[] {
  const instances = meshInstancesIn(inventory).filter(
    (instance) => hasTriangles(instance) && instance.drawn !== 'blockout' && !instance.isHidden,
  )
  const shells = findShells(skyCandidatesOf(instances, inventory))
  const inShells = new Set(shells.flatMap(({ members }) => members))
  const layers = layersOf(instances.filter((instance) => !inShells.has(instance)))
  const withTop = (members: readonly MeshInstance[]): OutlinePart => ({
    ...partOf(members, SAMPLES.ofPart),
    top: members[0].instanceGroup ? undefined : topFacesOf(members),
  })
  const rest = layers.slice(WIDEST_PARTS).flat()
  return [
    ...shells.map(({ members, shell }) => ({ ...withTop(members), shell: { ...shell, keys: members.map(keyOfMesh) } })),
    ...layers.slice(0, WIDEST_PARTS).map(withTop),
    ...(rest.length > 0 ? [partOf(rest, SAMPLES.ofRest)] : []),
  ]
}
