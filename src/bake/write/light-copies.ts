// An instanced geometry costs a draw in each chunk and in each pass. A few copies of a light one are cheaper merged.
import { groupBy } from '../group-by.ts'
import { layoutOf, triangleCount } from '../mesh/geometry.ts'
import { hasTriangles, type MeshInstance, trianglesOfInstances } from '../zone/mesh-instance.ts'
import { needsOwnNode } from './draws.ts'
import type { Reused } from './reused.ts'

type Geometries = Reused['geometries']

/** Of the geometry, and of all its copies in one chunk. */
const MOST_TRIANGLES = { one: 1000, all: 6000 }

const isLight = (copies: readonly MeshInstance[]): boolean =>
  triangleCount(copies[0].geometry) <= MOST_TRIANGLES.one &&
  trianglesOfInstances(copies) <= MOST_TRIANGLES.all &&
  copies.every(({ instanceGroup, material }) => !instanceGroup && !needsOwnNode(material))

/** The copies of each light geometry in a chunk that would share a draw with something else. */
function lightCopiesIn(instances: readonly MeshInstance[], reused: Geometries): MeshInstance[][] {
  const byGeometry = [...groupBy(instances.filter(hasTriangles), ({ geometry }) => geometry).values()]
  const mergeable = byGeometry.filter((copies) => !reused.has(copies[0].geometry) || isLight(copies))
  return [...groupBy(mergeable, ([first]) => first.material).values()]
    .flatMap((withMaterial) => [...groupBy(withMaterial, ([first]) => layoutOf(first.geometry)).values()])
    .flatMap((oneDraw) => (oneDraw.length > 1 ? oneDraw : []))
    .filter(([first]) => reused.has(first.geometry))
}

/**
 * For the static meshes of each of a zone's chunks, the geometries that stay instanced. The lightest of the others are
 * merged first. They at most double the zone's own triangles, so a zone that is built from a kit still shares its download.
 */
export function instancedIn(chunks: readonly MeshInstance[][], reused: Geometries): Geometries[] {
  const instanced = chunks.map(() => new Map(reused))
  const candidates = chunks.flatMap((instances, chunk) =>
    lightCopiesIn(instances, reused).map((copies) => ({ chunk, copies, triangles: trianglesOfInstances(copies) })),
  )
  const own = chunks.flat().filter(({ geometry, instanceGroup }) => !instanceGroup && !reused.has(geometry))
  let trianglesLeft = trianglesOfInstances(own)
  for (const { chunk, copies, triangles } of candidates.sort((a, b) => a.triangles - b.triangles)) {
    trianglesLeft -= triangles
    if (trianglesLeft >= 0) instanced[chunk].delete(copies[0].geometry)
  }
  return instanced
}
