// How far a blockout is from the truth is measured, not taken from the simplifier, which knows nothing of what was
// dropped, grown or painted over.
import { Triangle, type Vector3 } from 'three'
import type { HitPointInfo } from 'three-mesh-bvh'
import type { Vec3 } from '../../format/space.ts'
import { bvhOf } from '../mesh/bvh.ts'
import { type Geometry, joined, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { pointOf, type Sample, sampleSurfaces, valueAt } from '../mesh/sample.ts'
import { roughly } from '../zone/heavily-instanced.ts'
import { withCopiesApart } from '../zone/instance-groups.ts'
import { IDENTITY, type MeshInstance, placedPositions, trianglesOfInstances } from '../zone/mesh-instance.ts'
import type { Painter } from './paint.ts'
import type { FeatureMeter } from './texture-features.ts'

/** A point of the close-up that has no blockout near it. */
export interface LostPoint {
  position: Vec3
  /** Null if it has two sides. */
  normal: Vec3 | null
  /** Metres to the nearest blockout. */
  gap: number
  object: string
}

export interface Measurement {
  /** Metres: the blockout's shape, or its colours, cannot be told from the close-up's where a pixel covers as much. */
  shapeError: number
  colourError: number
  lost: LostPoint[]
}

const SAMPLES = { least: 200, most: 4000, trianglesEach: 16 }
/** A flaw counts once it is this many times as wide as it is deep: a stray twig is no hole. */
const FLAW_WIDTH = 4
/** The colours must be right on this share of the surface. */
const COLOUR_SHARE = 0.9
const VISIBLE_COLOUR = 0.09
/** Past this, the close-up is not searched for what the blockout has too much. */
const MOST_SEARCHED_TRIANGLES = 1_000_000
const LOST = { metres: 1, most: 48 }

const rounded = (error: number): number => (error < 1e-3 ? 0 : Number(error.toPrecision(2)))

/** The largest distance by which a patch of surface of some size is off. Each sample stands for `area`. */
function shapeErrorOf(distances: readonly number[], area: number): number {
  const sorted = [...distances].sort((a, b) => b - a)
  // One sample alone may lie on something tiny.
  return sorted.reduce(
    (most, distance, others) => Math.max(most, Math.min(distance, Math.sqrt(others * area) / FLAW_WIDTH)),
    0,
  )
}

/** A search for the nearest point of a geometry. Its triangles are numbered as in the `geometry` that is returned. */
function searchOf(original: Geometry): { geometry: Geometry; nearest(point: Vector3): HitPointInfo } {
  const tree = bvhOf(original)
  const geometry = { ...original, indices: tree.geometry.index?.array as Uint32Array }
  return { geometry, nearest: (point) => tree.closestPointToPoint(point) as HitPointInfo }
}

/** The size of the blockout's triangle at a point, if it has visibly another colour there than the close-up. */
function wrongColourAt(sample: Sample<MeshInstance>, blockout: Geometry, hit: HitPointInfo, paint: Painter): number {
  const { geometry, material, matrix } = sample.on
  const painted = paint(withTriangles(geometry, [sample.triangle]), material, matrix.getMaxScaleOnAxis())
  const own = valueAt({ ...sample, on: { geometry: painted }, triangle: 0 }, 'COLOR_0')
  const face = new Triangle()
  for (const [i, corner] of [face.a, face.b, face.c].entries()) {
    corner.fromArray(blockout.attributes.POSITION.values, blockout.indices[hit.faceIndex * 3 + i] * 3)
  }
  const weights = face.getBarycoord(hit.point, hit.point.clone())?.toArray() ?? [1, 0, 0]
  const theirs = valueAt({ on: { geometry: blockout }, triangle: hit.faceIndex, weights }, 'COLOR_0')
  const isWrong = [0, 1, 2].some((c) => Math.abs(Math.sqrt(own[c]) - Math.sqrt(theirs[c])) > VISIBLE_COLOUR)
  return isWrong ? Math.sqrt(face.getArea()) / 4 : 0
}

/** How far a blockout stands out from its close-up, as a swollen hedge does. */
function swellingOf(blockout: Geometry, closeup: readonly MeshInstance[], count: number): number {
  if (trianglesOfInstances(closeup) > MOST_SEARCHED_TRIANGLES) return 0
  const { nearest } = searchOf(joined(closeup.map(placedPositions)))
  const { samples, area } = sampleSurfaces([{ geometry: blockout, matrix: IDENTITY }], count)
  const distances = samples.map((sample) => nearest(pointOf(sample)).distance)
  return shapeErrorOf(distances, area)
}

function lostPointOf(sample: Sample<MeshInstance>, gap: number): LostPoint {
  const { node, material, matrix } = sample.on
  const [a, b, c] = [0, 1, 2].map((corner) => pointOf({ ...sample, weights: [0, 0, 0].with(corner, 1) as Vec3 }))
  const normal = new Triangle(a, b, c).getNormal(a.clone()).multiplyScalar(Math.sign(matrix.determinant()))
  return {
    position: pointOf(sample).toArray(),
    normal: material?.getDoubleSided() ? null : normal.toArray(),
    gap,
    object: node.getName(),
  }
}

/** Compares one chunk's painted blockout, or null if it has none, with the meshes of its close-up. */
export function measureBlockout(
  instances: readonly MeshInstance[],
  blockout: Geometry | null,
  { paint, featureAt }: { paint: Painter; featureAt: FeatureMeter },
): Measurement {
  const triangles = trianglesOfInstances(instances)
  const closeup = withCopiesApart(instances, SAMPLES.most)
  // The copies of a heavily instanced mesh are all off alike.
  const distinct = instances.reduce(
    (sum, { geometry, heavilyInstanced }) => sum + triangleCount(geometry) / (heavilyInstanced?.copies ?? 1),
    0,
  )
  const count = Math.min(SAMPLES.most, SAMPLES.least + Math.floor(distinct / SAMPLES.trianglesEach))
  const { samples, area } = sampleSurfaces(closeup, count)
  const points = samples.map(pointOf)
  const search = blockout && samples.length > 0 ? searchOf(blockout) : null
  const hits = points.map((point) => search?.nearest(point))
  const gaps = hits.map((hit) => hit?.distance ?? Math.sqrt(area * count))

  const colourErrors = samples.map((sample, i) => {
    const hit = hits[i]
    return Math.max(featureAt(sample), search && hit ? wrongColourAt(sample, search.geometry, hit, paint) : 0)
  })
  const colourError = colourErrors.sort((a, b) => a - b)[Math.floor(samples.length * COLOUR_SHARE)] ?? 0
  const swelling =
    blockout && search && triangleCount(blockout) !== triangles ? swellingOf(blockout, closeup.map(roughly), count) : 0

  const hidesAll = ({ on }: Sample<MeshInstance>): boolean => (on.material?.getAlphaMode() ?? 'OPAQUE') === 'OPAQUE'
  const lost = samples.flatMap((sample, i) => (gaps[i] > LOST.metres && hidesAll(sample) ? i : []))
  const stride = Math.ceil(lost.length / LOST.most)
  return {
    shapeError: rounded(Math.max(shapeErrorOf(gaps, area), swelling)),
    colourError: rounded(colourError),
    lost: lost.filter((_, n) => n % stride === 0).map((i) => lostPointOf(samples[i], gaps[i])),
  }
}
