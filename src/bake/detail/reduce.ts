import { MeshoptSimplifier } from 'meshoptimizer'
import { groupBy } from '../group-by.ts'
import { type Component, componentsOf, scaled } from '../mesh/components.ts'
import {
  type Geometry,
  joined,
  totalAreaOf,
  triangleCount,
  vertexCount,
  withAttribute,
  withIndices,
  withTriangles,
} from '../mesh/geometry.ts'

/** An attribute that is 1 on the vertices that must stay, so that the mesh still meets its neighbours. It never ships. */
export const LOCK = 'lock'

/** A change of 1 in an attribute, over a triangle, counts as this share of the triangle's size. */
const WEIGHTS: Record<string, number> = { NORMAL: 0.15, COLOR_0: 1, _SURFACE: 0.3 }
const MOST_UV_WEIGHT = 100
/** A component keeps its form under an error of this share of its length, and of its girth. */
const FORM = { length: 1 / 4, girth: 0.15, mostHalvings: 2 }
/** From afar, a component of up to `size` times the error may be off by `error` times that, if it keeps its form. */
const SMALL = { size: 32, error: 4, length: 0.3 }

/** For each vertex, the attributes that are weighed along with its position. */
function weighedAttributesOf(geometry: Geometry, error: number, uvSets: readonly string[]): [Float32Array, number[]] {
  const metres = Math.sqrt(totalAreaOf(geometry))
  // A texture may slide by the error, over a triangle that is some sixteen times as large as that.
  const uvWeightOf = (set: string): number =>
    Math.min(MOST_UV_WEIGHT, metres / Math.sqrt(totalAreaOf(geometry, set)) / (16 * error) || 0)
  const channels = Object.entries(geometry.attributes).flatMap(([name, { values, size }]) => {
    const weight = uvSets.includes(name) ? uvWeightOf(name) : WEIGHTS[name]
    return weight ? Array.from({ length: size }, (_, at) => ({ name, values, size, at, weight })) : []
  })
  const packed = new Float32Array(vertexCount(geometry) * channels.length)
  for (const [i, { name, values, size, at }] of channels.entries()) {
    // The eye judges colour by something nearer its square root than its energy.
    const isColour = name === 'COLOR_0'
    for (let vertex = 0; vertex * size < values.length; vertex++) {
      const value = values[vertex * size + at]
      packed[vertex * channels.length + i] = isColour ? Math.sqrt(Math.max(0, value)) : value
    }
  }
  return [packed, channels.map(({ weight }) => weight)]
}

function simplify(geometry: Geometry, error: number, uvSets: readonly string[]): Geometry {
  const [attributes, weights] = weighedAttributesOf(geometry, error, uvSets)
  const [indices] = MeshoptSimplifier.simplifyWithAttributes(
    geometry.indices,
    geometry.attributes.POSITION.values,
    3,
    attributes,
    weights.length,
    weights,
    Uint8Array.from(geometry.attributes[LOCK].values),
    0,
    error,
    ['ErrorAbsolute', 'Permissive'],
  )
  return withIndices(geometry, indices)
}

/** Moves the vertices that stay, since a round thing of few faces would otherwise shrink. */
function simplifyKeepingVolume(geometry: Geometry, error: number, uvSets: readonly string[]): Geometry {
  const [attributes, weights] = weighedAttributesOf(geometry, error, uvSets)
  const indices = geometry.indices.slice()
  const positions = geometry.attributes.POSITION.values.slice()
  const [corners] = MeshoptSimplifier.simplifyWithUpdate(
    indices,
    positions,
    3,
    attributes,
    weights.length,
    weights,
    null,
    0,
    error,
    ['ErrorAbsolute', 'Permissive'],
  )
  return withIndices(withAttribute(geometry, 'POSITION', positions, 3), indices.subarray(0, corners))
}

/**
 * A speck is a component that is hardly larger than the error. One alone is dropped. A clump of them, such as a hedge's
 * leaves, is seen however small each is: so a few of them stay, grown to cover as much.
 */
function thinSpecks(geometry: Geometry, specks: readonly Component[], error: number): Geometry[] {
  const cubeOf = ({ centre }: Component): string => centre.map((value) => Math.floor(value / (4 * error))).join()
  const thinned: Geometry[] = []
  for (const clump of groupBy(specks, cubeOf).values()) {
    const area = clump.reduce((sum, speck) => sum + speck.area, 0)
    if (area < error ** 2) continue
    const grownArea = clump.reduce((sum, speck) => sum + speck.area * ((2 * error) / (speck.size || 1)) ** 2, 0)
    const count = Math.min(clump.length, Math.ceil((clump.length * area) / grownArea))
    const staying = Array.from({ length: count }, (_, i) => clump[Math.floor(((i + 0.5) * clump.length) / count)])
    const growth = Math.sqrt(area / staying.reduce((sum, speck) => sum + speck.area, 0))
    for (const speck of staying) thinned.push(scaled(geometry, speck, Math.min(growth, (2 * error) / speck.size) || 1))
  }
  return thinned
}

/**
 * Simplifies a geometry that has a `LOCK` attribute, to within about `error`. `mapped` names the texture coordinates
 * that its material reads. With `isFar`, small components give more. At least one triangle stays.
 */
export function reduce(geometry: Geometry, error: number, mapped: readonly string[], isFar = false): Geometry {
  const { indices, attributes } = geometry
  const uvSets = mapped.filter((set) => set in attributes)
  const locks = attributes[LOCK].values
  const hasLock = (triangle: number): boolean =>
    locks[indices[triangle * 3]] + locks[indices[triangle * 3 + 1]] + locks[indices[triangle * 3 + 2]] > 0
  /** A pole or a wire is thinner than the error and would vanish, though it is long enough to be seen. */
  function halvingsFor({ size, area, triangles }: Component): number | 'speck' {
    if (size < 2 * error && !triangles.some(hasLock)) return 'speck'
    const allowed = Math.min(size * FORM.length, (area / size) * FORM.girth) || 0
    return Math.min(FORM.mostHalvings, Math.max(0, Math.ceil(Math.log2(error / allowed))))
  }

  const isSmall = ({ size, triangles }: Component): boolean =>
    isFar && size >= 2 * error && size <= SMALL.size * error && !triangles.some(hasLock)
  /** In steps, so that many are simplified in one call. */
  function errorOfSmall({ size, area }: Component): number {
    const allowed = Math.min(size * SMALL.length, (area / size) * FORM.girth, SMALL.error * error)
    return Math.max(error / 2 ** FORM.mostHalvings, error * 2 ** (Math.floor(2 * Math.log2(allowed / error)) / 2))
  }

  const parts = [withTriangles(geometry, [])]
  const all = componentsOf(geometry)
  for (const [allowed, components] of groupBy(all.filter(isSmall), errorOfSmall)) {
    const triangles = components.flatMap((component) => component.triangles)
    parts.push(simplifyKeepingVolume(withTriangles(geometry, triangles), allowed, uvSets))
  }
  const others = all.filter((each) => !isSmall(each))
  for (const [halvings, components] of groupBy(others, halvingsFor)) {
    if (halvings === 'speck') {
      const thinned = thinSpecks(geometry, components, error)
      if (thinned.length > 0) parts.push(simplify(joined(thinned), error / 4, uvSets))
    } else {
      const triangles = components.flatMap((component) => component.triangles)
      parts.push(simplify(withTriangles(geometry, triangles), error / 2 ** halvings, uvSets))
    }
  }
  const reduced = joined(parts)
  return triangleCount(reduced) > 0 ? reduced : withTriangles(geometry, [0])
}
