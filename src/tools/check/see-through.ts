// The bake has noted the points of each close-up that its blockout lacks. This looks at them from where one can stand.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DoubleSide, Ray, Vector3 } from 'three'
import type { MeshBVH } from 'three-mesh-bvh'
import { type CaptureMesh, parseCaptureMesh } from '../../bake/blockout/capture-mesh.ts'
import type { LostPoint } from '../../bake/blockout/measure.ts'
import { bvhOf } from '../../bake/mesh/bvh.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import type { MeasuredChunk } from '../../bake/write/zone-models.ts'
import { isAuthored } from '../../bake/zone/placeables.ts'
import { type Box, boxDistance, distance, pointBox, union, type Vec3 } from '../../format/space.ts'
import { DEFAULT_MEMORY_MB } from '../../streaming/detail/device-budget.ts'
import { errorInPixels, pixelSizeAt } from '../../streaming/view/viewpoint.ts'
import { keyOf, type Plan } from '../../streaming/zones/plan.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { createPlanner, occupiedAt, viewpointOver } from './planner.ts'

interface Standpoint {
  zone: LinkedZone
  position: Vec3
  plan?: Plan
}

/** A hole is at least this many pixels across, and at least this many lost points are seen to be missing. */
const HOLE = { pixels: 8, points: 3 }
/** What shows through it lies at least this many metres behind, or is the sky. */
const LEAST_DEPTH = 10
/** Each zone's ground is tried on a grid of this many places a side, and each chunk from this many at most. */
const STANDPOINTS = { side: 5, most: 96 }

/** Returns the metres along a ray to the first blockout that is drawn there, up to `far`. */
function createBlockoutCaster({ world, zonesWithin }: CheckContext): (ray: Ray, far: number) => number {
  const trees = new Map<string, CaptureMesh & { tree: MeshBVH }>()
  function treeOf(file: string): CaptureMesh & { tree: MeshBVH } {
    const known = trees.get(file)
    if (known) return known
    const mesh = parseCaptureMesh(readFileSync(join(world.store, file)))
    const withTree = { ...mesh, tree: bvhOf(mesh.geometry) }
    trees.set(file, withTree)
    return withTree
  }
  return (ray, far) => {
    const ends = union([ray.origin, ray.at(far, new Vector3())].map((point) => pointBox(point.toArray())))
    let nearest = far
    for (const { captureMesh, bounds } of zonesWithin(ends, 0)) {
      if (!captureMesh || boxDistance(ends, bounds) > 0) continue
      const { origin, geometry, tree } = treeOf(captureMesh)
      const local = new Ray(ray.origin.clone().sub(new Vector3(...origin)), ray.direction)
      for (const { face, distance: metres } of tree.raycast(local, DoubleSide, 0, nearest)) {
        const isDrawn =
          face && (face.normal.dot(ray.direction) < 0 || geometry.attributes._SURFACE.values[face.a * 4 + 3] > 0.5)
        if (isDrawn) nearest = Math.min(nearest, metres)
      }
    }
    return nearest
  }
}

async function groundOf(zone: LinkedZone, { readTerrain }: CheckContext): Promise<Vec3[]> {
  const { min, max } = zone.solid as Box
  const terrain = await readTerrain([zone])
  return Array.from({ length: STANDPOINTS.side ** 2 }, (_, i): Vec3[] => {
    const x = min[0] + ((max[0] - min[0]) * ((i % STANDPOINTS.side) + 0.5)) / STANDPOINTS.side
    const z = min[2] + ((max[2] - min[2]) * (Math.floor(i / STANDPOINTS.side) + 0.5)) / STANDPOINTS.side
    // The lowest, since a roof can seldom be reached.
    return terrain
      .floorsAt(x, z)
      .slice(-1)
      .map((y) => [x, y, z])
  }).flat()
}

/** Returns a check of one zone. It finds where its blockout is drawn, and one sees through what should be there. */
export function createSeeThroughCheck(context: CheckContext): (zone: LinkedZone) => Promise<Finding[]> {
  const { world, neighboursOf, zonesWithin, readTerrain } = context
  const { horizon, closeUpRange, memoryMB = DEFAULT_MEMORY_MB.desktop } = world.manifest.settings
  const planAt = createPlanner(context)
  const castAtBlockouts = createBlockoutCaster(context)
  const standpoints = new Map<LinkedZone, Standpoint[]>()

  async function standpointsAround(bounds: Box): Promise<Standpoint[]> {
    const all: Standpoint[] = []
    for (const zone of zonesWithin(bounds, horizon)) {
      if (!zone.solid || zone.start.flyTowards) continue
      const positions = standpoints.has(zone) ? [] : [zone.start.position, ...(await groundOf(zone, context))]
      if (!standpoints.has(zone))
        standpoints.set(
          zone,
          positions.map((position) => ({ zone, position })),
        )
      all.push(...(standpoints.get(zone) as Standpoint[]))
    }
    const metresTo = ({ position }: Standpoint): number => boxDistance(pointBox(position), bounds)
    return all.sort((a, b) => metresTo(a) - metresTo(b))
  }

  const occupiedFrom = ({ zone, position }: Standpoint): string[] => occupiedAt(position, [zone, ...neighboursOf(zone)])

  /**
   * A blockout is drawn where it is seen to be off until something better has come, and for good if the budget leaves
   * no room. The first counts only for an authored one, whose artist can fix it.
   */
  function isWronglyBlockout(zone: LinkedZone, chunk: MeasuredChunk, from: Standpoint): boolean {
    const { position } = from
    const occupied = occupiedFrom(from)
    if (occupied.includes(zone.id) && boxDistance(pointBox(position), chunk.bounds) <= closeUpRange) return false
    if (isAuthored(chunk.name)) return true
    const viewpoints = [viewpointOver(position)]
    if (position !== from.zone.start.position || errorInPixels(viewpoints, chunk) <= 1) return false
    from.plan ??= planAt(position, { occupied, memoryMB, viewpoints })
    return from.plan.requests.has(keyOf('blockout', zone.id)) && !from.plan.detailed.has(zone.id)
  }

  async function holesFrom(from: Standpoint, lost: readonly LostPoint[]): Promise<LostPoint[]> {
    const viewpoint = viewpointOver(from.position)
    const eye = new Vector3(...viewpoint.position)
    const occupied = occupiedFrom(from)
    const around = await readTerrain([from.zone, ...neighboursOf(from.zone)].filter(({ id }) => occupied.includes(id)))
    return lost.filter(({ position, normal, gap }) => {
      const ray = new Ray(eye, new Vector3(...position).sub(eye).normalize())
      const metres = distance(viewpoint.position, position)
      if (gap < HOLE.pixels * pixelSizeAt([viewpoint], pointBox(position))) return false
      if (normal && ray.direction.dot(new Vector3(...normal)) >= 0) return false
      const far = metres + Math.max(LEAST_DEPTH, 2 * gap)
      return castAtBlockouts(ray, far) === far && !around.cast(viewpoint.position, ray.direction.toArray(), metres)
    })
  }

  async function checkChunk(zone: LinkedZone, chunk: MeasuredChunk): Promise<Finding[]> {
    const around = await standpointsAround(chunk.bounds)
    for (const from of around.filter((each) => isWronglyBlockout(zone, chunk, each)).slice(0, STANDPOINTS.most)) {
      const holes = await holesFrom(from, chunk.lost)
      if (holes.length < HOLE.points) continue
      const { position, object } = holes[holes.length >> 1]
      const fix = isAuthored(chunk.name)
        ? 'Its "-BL" lacks that part, and stands in until the close-up has come, or memory runs short. Add the part to it.'
        : 'Its blockout lacks that part, and there is no room for more. Raise "memoryMB", or give the zones around it fewer draws.'
      const message = `From ${placeOf(from.position)} in "${from.zone.id}", one sees through ${object ? `"${object}"` : 'a surface'} at ${placeOf(position)} in "${zone.id}". ${fix}`
      return [
        { code: 'see-through', severity: 'warning', zone: zone.id, object: object || undefined, position, message },
      ]
    }
    return []
  }

  return async (zone) => {
    const findings: Finding[] = []
    for (const chunk of zone.lost)
      if (chunk.lost.length >= HOLE.points) findings.push(...(await checkChunk(zone, chunk)))
    return findings
  }
}
