import type { Material } from '@gltf-transform/core'
import { type Box, extentOf } from '../../format/space.ts'
import { textureUsesOf } from '../image/texture-uses.ts'
import { borderLocks } from '../mesh/borders.ts'
import {
  type Geometry,
  joined,
  positionRemapOf,
  positionsOnly,
  triangleCount,
  vertexCount,
  withAttribute,
} from '../mesh/geometry.ts'
import { thinClumps } from './foliage.ts'
import { LOCK, reduce } from './reduce.ts'

/** A mesh that is to be reduced. */
export interface Reducible {
  geometry: Geometry
  material: Material | null
}

/** Some meshes, all simplified to within `error`. */
export interface ReducedLevel {
  error: number
  geometries: Geometry[]
}

/** A mesh with fewer triangles, or a cluster with fewer in all, gains less than a request costs. */
export const LEAST_TRIANGLES = { mesh: 96, instanced: 200, cluster: 2000 }
/** A level has at most this share of the triangles of the one before, which weighs the triangles drawn against the download. */
const SHARE = 0.62
/** The coarsest level is what the first step waits for, so it is worth having for less. */
const LAST_SHARE = 0.8
/** Each try starts from the last, and their errors add up. */
const ERROR_SHARE = 0.9
const FEW_TRIANGLES = 48
/**
 * Thinning changes most pixels of a tree a little, whatever the size of its leaves. So it waits for these errors, in
 * metres, at which a tree is a small part of the picture. It takes parts of up to `partSize` times the error.
 */
const THINNING = { errors: [0.175, 0.5], partSize: 14 }

const trianglesOf = (geometries: readonly Geometry[]): number =>
  geometries.reduce((sum, each) => sum + triangleCount(each), 0)

/** Locks the vertices at which meshes meet one another or the next zone, so that any mix of levels has no crack. */
export function withLocks<Mesh extends Reducible>(meshes: readonly Mesh[], bounds: Box): Mesh[] {
  const all = joined(meshes.map(({ geometry }) => positionsOnly(geometry)))
  const remap = positionRemapOf(all)
  const locks = borderLocks(all, bounds)
  const firsts = [0]
  for (const { geometry } of meshes) {
    const first = firsts[firsts.length - 1]
    const end = first + vertexCount(geometry)
    for (let vertex = first; vertex < end; vertex++) if (remap[vertex] < first) locks[remap[vertex]] = 1
    firsts.push(end)
  }
  return meshes.map((mesh, i) => {
    const values = Float32Array.from(remap.subarray(firsts[i], firsts[i + 1]), (vertex) => locks[vertex])
    return { ...mesh, geometry: withAttribute(mesh.geometry, LOCK, values) }
  })
}

export const withoutLocks = (geometry: Geometry): Geometry => withAttribute(geometry, LOCK, null)

/** The errors to try, in order. They double, and `extra` ones come between. */
function errorsUpTo(mostError: number, bounds: Box, extra: readonly number[]): number[] {
  const least = 2 ** Math.floor(Math.log2(Math.min(mostError / 8, Math.max(2 ** -7, extentOf(bounds) / 4096)) || 1))
  const errors = new Set(extra.filter((error) => error <= mostError))
  for (let error = least; error <= mostError; error *= 2) errors.add(error)
  return [...errors].sort((a, b) => a - b)
}

/**
 * The levels of meshes that `withLocks` gave, finest first, up to `mostError`. The first is the meshes themselves.
 * `unit` is the metres that one of their units has.
 */
export function levelsOf(meshes: readonly Reducible[], bounds: Box, mostError: number, unit = 1): ReducedLevel[] {
  const uvSets = meshes.map(({ material }) => [...new Set(textureUsesOf(material).map(({ semantic }) => semantic))])
  const thinningErrors = THINNING.errors.map((metres) => metres / unit)
  let tried: ReducedLevel = { error: 0, geometries: meshes.map(({ geometry }) => geometry) }
  const levels = [tried]
  const keepIfWithin = (share: number): void => {
    if (trianglesOf(tried.geometries) <= share * trianglesOf(levels[levels.length - 1].geometries)) levels.push(tried)
  }
  for (const error of errorsUpTo(mostError, bounds, thinningErrors)) {
    if (trianglesOf(tried.geometries) <= FEW_TRIANGLES) break
    const geometries = tried.geometries
      .map((each) => (thinningErrors.includes(error) ? thinClumps(each, error * THINNING.partSize) : each))
      .map((each, i) => reduce(each, error * ERROR_SHARE, uvSets[i], error >= thinningErrors[0]))
    tried = { error, geometries }
    keepIfWithin(SHARE)
  }
  keepIfWithin(LAST_SHARE)
  return levels.map(({ error, geometries }) => ({ error, geometries: geometries.map(withoutLocks) }))
}
