// Where on a zone's surface a material is, and how large its textures are there.
import type { SurfacePatch } from '../../format/detail.ts'
import { type Box, centreOf, emptyBox, extentOf, union, type Vec3 } from '../../format/space.ts'
import { areaIn, type Geometry, totalAreaOf, transformPoints, triangleCount } from '../mesh/geometry.ts'
import { partition } from '../mesh/partition.ts'
import { copyCountOf } from '../zone/instance-groups.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'

/** A texture is sharp enough on this share of a patch's area. The rest is slivers, on which it is stretched. */
const SHARP_SHARE = 0.9
/**
 * A face whose corners share one texel reads a palette. It counts as this many metres across, so that the palette stays
 * large for as long as the face is seen.
 */
const PALETTE_SCALE = 64
/** Surfaces are gathered in cubes of this share of the zone's size, and of at least this many metres. */
const CUBE = { share: 1 / 8, least: 2 }

/** Areas, by the scale that they have. Scales are rounded up to a quarter of an octave. */
type Scales = Map<number, number>

function addScale(scales: Scales, scale: number, area: number): void {
  const step = Math.ceil(Math.log2(scale) * 4)
  scales.set(step, (scales.get(step) ?? 0) + area)
}

function typicalScaleOf(scales: Scales): number {
  const sorted = [...scales].sort((a, b) => a[0] - b[0])
  let left = sorted.reduce((sum, [, area]) => sum + area, 0) * SHARP_SHARE
  for (const [step, area] of sorted) {
    left -= area
    if (left <= 0) return 2 ** (step / 4)
  }
  return 0
}

/** Metres for each unit of the texture coordinates, on a triangle of `area`. It is 1 with no `semantic`. */
function scaleOn({ attributes, indices }: Geometry, triangle: number, area: number, semantic?: string): number {
  if (!semantic) return 1
  const uvArea = semantic in attributes ? areaIn(attributes[semantic], indices, triangle) : 0
  const scale = Math.sqrt(area / uvArea)
  return uvArea < 2 ** -22 ? Math.min(scale, PALETTE_SCALE) : scale
}

/** A geometry's area and scale, in its own units. */
function summaryOf(geometry: Geometry, semantic?: string): Omit<SurfacePatch, 'box'> {
  const scales: Scales = new Map()
  for (let triangle = 0; triangle < triangleCount(geometry); triangle++) {
    const area = areaIn(geometry.attributes.POSITION, geometry.indices, triangle)
    if (area > 0) addScale(scales, scaleOn(geometry, triangle, area, semantic), area)
  }
  // Points and lines have no area, and may have a texture all the same.
  return scales.size > 0
    ? { area: totalAreaOf(geometry), scale: typicalScaleOf(scales) }
    : { area: 1, scale: PALETTE_SCALE }
}

/** The patches that instances cover. With `semantic`, their scale is that of those texture coordinates. */
export function patchesOf(instances: readonly MeshInstance[], zoneBounds: Box, semantic?: string): SurfacePatch[] {
  const side = Math.max(CUBE.least, extentOf(zoneBounds) * CUBE.share)
  const cubes = new Map<number, { box: Box; area: number; scales: Scales }>()
  const summaries = new Map<Geometry, Omit<SurfacePatch, 'box'>>()

  /** `corners` are the offsets of points in `points`. The first says which cube they go to. */
  function add(points: ArrayLike<number>, corners: readonly number[], area: number, scale: number): void {
    const indexOn = (axis: number): number => Math.floor((points[corners[0] + axis] - zoneBounds.min[axis]) / side)
    const key = indexOn(0) * 4096 + indexOn(1) * 64 + indexOn(2)
    const cube = cubes.get(key) ?? { box: emptyBox(), area: 0, scales: new Map() }
    cubes.set(key, cube)
    for (const corner of corners) {
      for (let axis = 0; axis < 3; axis++) {
        cube.box.min[axis] = Math.min(cube.box.min[axis], points[corner + axis])
        cube.box.max[axis] = Math.max(cube.box.max[axis], points[corner + axis])
      }
    }
    cube.area += area
    addScale(cube.scales, scale, area)
  }

  function addWhole(instance: MeshInstance): void {
    const { geometry, matrix, bounds } = instance
    const { area, scale } = summaries.get(geometry) ?? summaryOf(geometry, semantic)
    summaries.set(geometry, { area, scale })
    const size = matrix.getMaxScaleOnAxis()
    if (size > 0)
      add([...bounds.min, ...bounds.max], [0, 3], area * size ** 2 * copyCountOf(instance), semantic ? scale * size : 1)
  }

  function addByTriangle({ geometry, matrix }: MeshInstance): void {
    const { indices } = geometry
    const positions = { values: transformPoints(geometry.attributes.POSITION.values, matrix), size: 3 }
    for (let triangle = 0; triangle < triangleCount(geometry); triangle++) {
      const area = areaIn(positions, indices, triangle)
      const corners = [indices[triangle * 3] * 3, indices[triangle * 3 + 1] * 3, indices[triangle * 3 + 2] * 3]
      if (area > 0) add(positions.values, corners, area, scaleOn(geometry, triangle, area, semantic))
    }
  }

  for (const instance of instances) {
    const { bounds, geometry, heavilyInstanced, instanceGroup } = instance
    if (heavilyInstanced || instanceGroup || extentOf(bounds) <= side || triangleCount(geometry) === 0)
      addWhole(instance)
    else addByTriangle(instance)
  }
  return [...cubes.values()].map(({ box, area, scales }) => ({ box, area, scale: typicalScaleOf(scales) }))
}

const roundedBox = ({ min, max }: Box): Box => ({
  min: min.map((value) => Math.floor(value * 10) / 10) as Vec3,
  max: max.map((value) => Math.ceil(value * 10) / 10 + 0) as Vec3,
})

/** Joins neighbouring patches until there are about `most`, and rounds them for shipping. */
export function fewerPatches(patches: readonly SurfacePatch[], most: number): SurfacePatch[] {
  const centres = patches.flatMap(({ box }) => centreOf(box))
  const groups = partition(centres, (group) => group.length <= (1.5 * patches.length) / most)
  return groups.map((group) => {
    const members = Array.from(group, (i) => patches[i])
    const scales: Scales = new Map()
    // A hair less, or each scale would be rounded up once more.
    for (const { scale, area } of members) addScale(scales, scale * 0.999, area)
    return {
      box: roundedBox(union(members.map(({ box }) => box))),
      area: Number(members.reduce((sum, { area }) => sum + area, 0).toPrecision(2)),
      scale: Number(typicalScaleOf(scales).toPrecision(3)),
    }
  })
}
