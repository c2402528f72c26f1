// A leaf has no triangle to spare, so no simplifier can reduce a tree. Its leaves are thinned instead.
import { Triangle, Vector3 } from 'three'
import { boxOfPoints, centreOf, distance, extentOf } from '../../format/space.ts'
import { OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import { groupBy } from '../group-by.ts'
import { type Component, componentsOf, scaled } from '../mesh/components.ts'
import { type Geometry, joined, readVector, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { partition } from '../mesh/partition.ts'

/** A clump is so many parts of like size, at most `spread` times their size apart. */
const CLUMP = { least: 8, most: 40, spread: 16 }
/** Each part that stays stands for about this many. */
const NEIGHBOURS = 5
/** A part with more triangles is no card. */
const CARD_TRIANGLES = 8
/** About the largest part that is thinned within a zone's reach. */
const LEAF_METRES = 2.5

const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length
const centresOf = (parts: readonly Component[]): number[] => parts.flatMap(({ centre }) => centre)
const sizeOf = (parts: readonly Component[]): number => meanOf(parts.map(({ size }) => size))

function splitUntil(parts: readonly Component[], fits: (group: Component[]) => boolean): Component[][] {
  const partsOf = (group: Uint32Array): Component[] => Array.from(group, (i) => parts[i])
  return partition(centresOf(parts), (group) => fits(partsOf(group))).map(partsOf)
}

function clumpsOf({ attributes, indices }: Geometry, parts: readonly Component[]): Component[][] {
  const isClump = (group: Component[]): boolean =>
    group.length <= CLUMP.most && extentOf(boxOfPoints(centresOf(group))) <= CLUMP.spread * sizeOf(group)
  // An app may hide or move an object, so none stands for another.
  const objectOf = ({ triangles }: Component): number =>
    attributes[OBJECT_ID_ATTRIBUTE]?.values[indices[triangles[0] * 3]]
  // By area, which does not change as a part is turned.
  const kindOf = (part: Component): string => `${objectOf(part)} ${Math.floor(Math.log2(part.area) / 3)}`
  return [...groupBy(parts, kindOf).values()].flatMap((alike) => splitUntil(alike, isClump))
}

/** The least variance of some vectors along any direction, to within a factor of three. */
function leastVarianceOf(vectors: readonly Vector3[]): number {
  const [a, b, c] = [0, 1, 2].map((axis) =>
    vectors.reduce((sum, each) => sum.addScaledVector(each, each.getComponent(axis) / vectors.length), new Vector3()),
  )
  const minors = a.x * b.y - a.y * b.x + a.x * c.z - a.z * c.x + b.y * c.z - b.z * c.y
  return a.dot(b.cross(c)) / minors || 0
}

/** Bricks, tiles and crates lie in rows, or on a surface. Leaves fill a volume. */
function fillsVolume(clump: readonly Component[]): boolean {
  const size = sizeOf(clump)
  const isInRows = [0, 1, 2].some((axis) => {
    const places = clump.map(({ centre }) => centre[axis]).sort((a, b) => a - b)
    return places.filter((place, i) => place - places[i - 1] < size / 500).length >= clump.length * 0.4
  })
  const middle = new Vector3(...centreOf(boxOfPoints(centresOf(clump))))
  const offsets = clump.map(({ centre }) => new Vector3(...centre).sub(middle))
  return !isInRows && leastVarianceOf(offsets) > (size / 10) ** 2
}

/** Panes and boards face a few ways. Grass and ivy face every way. */
function facesEveryWay({ attributes, indices }: Geometry, clump: readonly Component[]): boolean {
  if (clump.some(({ triangles }) => triangles.length > CARD_TRIANGLES)) return false
  const face = new Triangle()
  const ways = clump.map(({ triangles: [first] }) => {
    for (const [k, corner] of [face.a, face.b, face.c].entries())
      readVector(attributes.POSITION.values, indices[first * 3 + k] * 3, corner)
    return face.getNormal(new Vector3()).multiplyScalar(8).round().toArray().join()
  })
  return new Set(ways).size > clump.length * 0.6
}

/** The part that is nearest to the middle of its neighbours, grown to cover as much as they all do. */
function oneFor(geometry: Geometry, neighbours: readonly Component[]): Geometry {
  const middle = centreOf(boxOfPoints(centresOf(neighbours)))
  const part = neighbours.reduce((a, b) => (distance(b.centre, middle) < distance(a.centre, middle) ? b : a))
  const area = neighbours.reduce((sum, each) => sum + each.area, 0)
  return scaled(geometry, part, Math.sqrt(area / part.area))
}

/** The clumps of parts up to `mostSize` that lie in no order, as leaves do. */
function foliageAmong(geometry: Geometry, parts: readonly Component[], mostSize: number): Component[][] {
  const small = parts.filter(({ size, area }) => size <= mostSize && area > 0)
  return clumpsOf(geometry, small).filter(
    (clump) => clump.length >= CLUMP.least && (fillsVolume(clump) || facesEveryWay(geometry, clump)),
  )
}

/** Whether most triangles of a geometry, which is in metres, can be thinned. */
export function isFoliage(geometry: Geometry): boolean {
  const parts = foliageAmong(geometry, componentsOf(geometry), LEAF_METRES).flat()
  return parts.reduce((sum, { triangles }) => sum + triangles.length, 0) > triangleCount(geometry) / 2
}

/** Keeps one of every few parts of foliage, of those up to `mostSize`. All else stays as it is. */
export function thinClumps(geometry: Geometry, mostSize: number): Geometry {
  const all = componentsOf(geometry)
  const clumps = foliageAmong(geometry, all, mostSize)
  if (clumps.length === 0) return geometry
  const thinned = new Set(clumps.flat())
  const others = all.flatMap((part) => (thinned.has(part) ? [] : part.triangles))
  const groups = clumps.flatMap((clump) => splitUntil(clump, (group) => group.length <= 1.5 * NEIGHBOURS))
  return joined([withTriangles(geometry, others), ...groups.map((group) => oneFor(geometry, group))])
}
