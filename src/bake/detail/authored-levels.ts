// An artist's own levels, as a cluster. They say nothing of how far they are off, so that is measured.
import type { Material } from '@gltf-transform/core'
import { extentOf } from '../../format/space.ts'
import type { Painter } from '../blockout/paint.ts'
import { groupBy } from '../group-by.ts'
import { bvhOf } from '../mesh/bvh.ts'
import { type Geometry, joined, layoutOf, withIndices } from '../mesh/geometry.ts'
import { pointOf, sampleSurfaces, valueAt } from '../mesh/sample.ts'
import {
  boundsOf,
  IDENTITY,
  type LevelledObject,
  type MeshInstance,
  placed,
  placedPositions,
  trianglesOfInstances,
} from '../zone/mesh-instance.ts'
import type { ReducedLevel } from './levels.ts'

/** Finest first. Each level has one geometry for each of `materials`. */
export interface AuthoredLevels {
  materials: (Material | null)[]
  levels: ReducedLevel[]
}

const SAMPLES = 300
/** So much of the surface lies within the error. */
const SHARE_WITHIN = 0.98
/**
 * A coarser level is off by at least this share of the object's size, and by twice as much as the one before. Its
 * normals, its other materials or its other colour show even where its shape is right.
 */
const LEAST_ERROR = { sameMaterials: 1 / 512, otherMaterials: 1 / 96, otherColour: 1 / 16 }
const VISIBLE_COLOUR = 0.15
/** One that is off by more stands somewhere else, as levels do that were laid out side by side. */
const MOST_ERROR = 1 / 2
/** Each kind of object has draws and files of its own. The lightest past this many are merged at their finest instead. */
const MOST_KINDS = 64

function distanceFrom(from: Geometry, to: Geometry): number {
  const tree = bvhOf(to)
  const { samples } = sampleSurfaces([{ geometry: from, matrix: IDENTITY }], SAMPLES)
  const distances = samples.map((sample) => tree.closestPointToPoint(pointOf(sample))?.distance ?? 0)
  return distances.sort((a, b) => a - b)[Math.floor(distances.length * SHARE_WITHIN)] ?? 0
}

/** As the eye judges it, which is by something near the square root. */
function meanColourOf(meshes: readonly MeshInstance[], paint: Painter): number[] {
  const painted = meshes.map(({ geometry, material, matrix }) => ({ geometry: paint(geometry, material, 1), matrix }))
  const colours = sampleSurfaces(painted, SAMPLES).samples.map((sample) => valueAt(sample, 'COLOR_0'))
  const coverage = colours.reduce((sum, colour) => sum + colour[3], 0)
  return [0, 1, 2].map((c) => Math.sqrt(colours.reduce((sum, colour) => sum + colour[c] * colour[3], 0) / coverage))
}

function leastErrorOf(meshes: readonly MeshInstance[], finest: readonly MeshInstance[], paint: Painter): number {
  if (meshes.every(({ material }) => finest.some((each) => each.material === material)))
    return LEAST_ERROR.sameMaterials
  const [own, theirs] = [meanColourOf(meshes, paint), meanColourOf(finest, paint)]
  return own.some((value, c) => Math.abs(value - theirs[c]) > VISIBLE_COLOUR)
    ? LEAST_ERROR.otherColour
    : LEAST_ERROR.otherMaterials
}

function withErrors(
  [finest, ...coarser]: LevelledObject['levels'],
  paint: Painter,
): { error: number; meshes: MeshInstance[] }[] {
  const shape = joined(finest.map(placedPositions))
  const size = extentOf(boundsOf(shape))
  const result = [{ error: 0, meshes: finest }]
  for (const meshes of coarser) {
    const own = joined(meshes.map(placedPositions))
    const measured = Math.max(distanceFrom(shape, own), distanceFrom(own, shape))
    if (measured > size * MOST_ERROR) continue
    const least = size * leastErrorOf(meshes, finest, paint)
    const error = Math.max(measured, least, 2 * result[result.length - 1].error)
    result.push({ error: Number(error.toPrecision(2)), meshes })
  }
  return result
}

/** A level that lacks a material has a triangle of no size in its place. */
export function authoredLevelsOf(object: LevelledObject, paint: Painter): AuthoredLevels {
  const measured = withErrors(object.levels, paint)
  const isAlike = (a: MeshInstance, b: MeshInstance): boolean =>
    a.material === b.material && layoutOf(a.geometry) === layoutOf(b.geometry)
  const all = measured.flatMap(({ meshes }) => meshes)
  const slots = all.filter((mesh) => all.find((other) => isAlike(mesh, other)) === mesh)
  function geometryIn(meshes: readonly MeshInstance[], slot: MeshInstance): Geometry {
    const own = meshes.filter((mesh) => isAlike(mesh, slot))
    return own.length > 0 ? joined(own.map(placed)) : withIndices(placed(slot), [0, 0, 0])
  }
  return {
    materials: slots.map(({ material }) => material),
    levels: measured.map(({ error, meshes }) => ({ error, geometries: slots.map((slot) => geometryIn(meshes, slot)) })),
  }
}

/** The objects whose finest level is whole among `instances`, in groups that can be instanced together. */
export function levelledKindsIn(instances: readonly MeshInstance[]): LevelledObject[][] {
  const present = new Set(instances.filter(({ levelled }) => levelled))
  const objects = new Set([...present].flatMap(({ levelled }) => levelled ?? []))
  const whole = [...objects].filter(({ finest }) => finest.every((instance) => present.has(instance)))
  const materials = new Map<Material | null, number>()
  function keyOf({ hash, material, matrix }: MeshInstance): string {
    if (!materials.has(material)) materials.set(material, materials.size)
    return [hash, materials.get(material), matrix.elements.map((value) => Math.round(value * 1e4))].join()
  }
  const kinds = [...groupBy(whole, ({ levels }) => levels.map((level) => level.map(keyOf)).join('|')).values()]
  const weightOf = (kind: LevelledObject[]): number => kind.length * trianglesOfInstances(kind[0].finest)
  return kinds.sort((a, b) => weightOf(b) - weightOf(a)).slice(0, MOST_KINDS)
}

/** The meshes of coarser levels that have materials of their own, where they are drawn. Their images must be streamed too. */
export function meshesWithOtherMaterials({ finest, levels }: LevelledObject): MeshInstance[] {
  const [{ matrix, bounds }] = finest
  return levels
    .flat()
    .filter(({ material }) => !finest.some((each) => each.material === material))
    .map((mesh) => ({ ...mesh, bounds, matrix: matrix.clone().multiply(mesh.matrix) }))
}
