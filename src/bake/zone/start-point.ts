import { DoubleSide, Ray, Vector3 } from 'three'
import type { MeshBVH } from 'three-mesh-bvh'
import { CHARACTER } from '../../format/body.ts'
import type { Start } from '../../format/manifest.ts'
import { type Box, boxOfPoints, centreOf, extentOf, moved, plus, union, type Vec3 } from '../../format/space.ts'
import { bvhOf } from '../mesh/bvh.ts'
import { centroidsOf, type Geometry, joined } from '../mesh/geometry.ts'
import { FACING, facingOf } from '../mesh/slope.ts'
import { roughly } from './heavily-instanced.ts'
import { withCopiesApart } from './instance-groups.ts'
import type { StandingPoint } from './inventory.ts'
import type { LocalZone } from './local-zone.ts'
import { boundsOfInstances, type MeshInstance, placedPositions } from './mesh-instance.ts'

/** A place on the sample grid where a person could stand. */
interface StartCandidate {
  point: Vector3
  column: number
  row: number
  /** Nothing is above it. */
  open: boolean
  /** Those next to it that can be walked to. */
  neighbours: StartCandidate[]
}

/** A face that a vertical line passes through. */
interface Crossing {
  y: number
  normalY: number
}

const SAMPLES = 17
const HEADROOM = CHARACTER.height + 0.15
/** The least Y of the normal of ground to start on. It is flatter than ground that can merely be walked. */
const FLAT_NORMAL_Y = 0.85
/** The metres of room around it that a start needs, and that are worth having. */
const LEAST_ROOM = 2 * CHARACTER.radius
const ENOUGH_ROOM = 4
const DOWN = new Vector3(0, -1, 0)
const COMPASS = Array.from(
  { length: 8 },
  (_, i) => new Vector3(-Math.sin((i * Math.PI) / 4), 0, -Math.cos((i * Math.PI) / 4)),
)

/** Of grouped instances that are no ground, this many are enough to tell where they stand thick. */
const MOST_OBSTACLES = 2000

function isGround(instance: MeshInstance): boolean {
  const { attributes, indices } = placedPositions(instance)
  return indices.some((_, i) => i % 3 === 0 && facingOf(attributes.POSITION.values, indices, i) !== FACING.steep)
}

function solidShapesOf(instances: readonly MeshInstance[]): MeshInstance[] {
  const solids = instances.filter((instance) => instance.solid).map(roughly)
  const obstacles = new Set(solids.filter((instance) => instance.instanceGroup && !isGround(instance)))
  return [
    ...withCopiesApart(solids.filter((each) => !obstacles.has(each))),
    ...withCopiesApart([...obstacles], MOST_OBSTACLES),
  ]
}

/** Ground this many metres above a sea is dry. */
export const DRY = 0.002

const dryMeshesOf = ({ instances, origin }: LocalZone, seaLevel: number): MeshInstance[] =>
  instances.filter(({ solid, bounds }) => solid && origin[1] + bounds.max[1] > seaLevel + DRY)

/** The bounds of a zone's colliders that rise above a sea, in world coordinates. */
export function landOf(zone: LocalZone, seaLevel: number): Box | null {
  const dry = dryMeshesOf(zone, seaLevel)
  return dry.length > 0 ? moved(boundsOfInstances(dry), zone.origin) : null
}

/** Finds open, walkable ground near the middle of things, on land if there is any. Null if there is nowhere to stand. */
export function findStart(zone: LocalZone, seaLevel?: number): StandingPoint | null {
  const { instances, origin } = zone
  const onLand = seaLevel === undefined ? null : startAbove(seaLevel + DRY, dryMeshesOf(zone, seaLevel), origin)
  return onLand ?? startAbove(-Infinity, instances, origin)
}

function startAbove(height: number, instances: readonly MeshInstance[], origin: Vec3): StandingPoint | null {
  const solids = solidShapesOf(instances)
  if (solids.length === 0) return null
  // Water and glass are solid by default, but are a last resort as ground.
  const opaque = solids.filter(({ material }) => material?.getAlphaMode() !== 'BLEND')
  const geometry = joined((opaque.length > 0 ? opaque : solids).map(placedPositions))
  if (geometry.indices.length === 0) return null
  const bvh = bvhOf(geometry)
  const area = detailedArea(geometry)

  // The second pass serves ground whose faces point down, as they do in models that rely on double-sided materials.
  for (const eitherSide of [false, true]) {
    const patches = connectedPatches(findCandidates(bvh, area, eitherSide, height - origin[1]), area)
    for (const patch of patches.slice(0, 24)) {
      const best = bestOfPatch(bvh, patch)
      if (best) return { position: plus(origin, best.point.toArray()), yaw: yawAt(bvh, best.point, area) }
    }
  }
  return null
}

/** Where there is nowhere to stand, a camera looks at the whole from in front. */
export function flyingStart(zone: string, bounds: Box): Start {
  const target = centreOf(bounds)
  const away = Math.max(extentOf(bounds), 0.05) * 1.3
  return {
    zone,
    position: [target[0], target[1] + away * 0.35, bounds.max[2] + away * 0.8],
    yaw: 0,
    flyTowards: target,
  }
}

interface StartedZone {
  id: string
  bounds: Box
  start: Start
  triangles: number
  spawns: StandingPoint[]
  sea?: { level: number }
}

export const startsOnLand = ({ start, sea }: StartedZone): boolean =>
  !start.flyTowards && start.position[1] > (sea?.level ?? -Infinity) + DRY

/** The start of the zone that has the file's first spawn; or else of the walkable zone with the most triangles. */
export function startOfFile(zones: readonly StartedZone[], firstSpawn: StandingPoint | undefined): Start {
  const withSpawn = zones.find(({ spawns }) => spawns.some(({ position }) => position === firstSpawn?.position))
  if (withSpawn) return withSpawn.start
  const walkable = zones.filter(zones.some(startsOnLand) ? startsOnLand : (zone) => !zone.start.flyTowards)
  if (walkable.length === 0) return flyingStart(zones[0].id, union(zones.map((zone) => zone.bounds)))
  return walkable.reduce((a, b) => (b.triangles > a.triangles ? b : a)).start
}

/** Every face on a vertical line, from the top. */
function crossingsBelow(bvh: MeshBVH, top: Vector3): Crossing[] {
  return bvh
    .raycast(new Ray(top, DOWN), DoubleSide)
    .map((hit) => ({ y: hit.point.y, normalY: hit.face?.normal.y ?? 0 }))
    .sort((a, b) => b.y - a.y)
}

/** How far a ray goes from `height` above a point, up to `far`. */
function rayDistance(bvh: MeshBVH, point: Vector3, height: number, direction: Vector3, far: number): number {
  const ray = new Ray(point.clone().setY(point.y + height), direction)
  return bvh.raycastFirst(ray, DoubleSide, 0, far)?.distance ?? far
}

/** Where most triangles are: a huge ground plane must not draw the search away from the town on it. */
function detailedArea(geometry: Geometry): Box {
  const area = boxOfPoints(geometry.attributes.POSITION.values)
  const centroids = centroidsOf(geometry)
  if (centroids.length < 300) return area
  for (const axis of [0, 2]) {
    const sorted = centroids.filter((_, i) => i % 3 === axis).sort()
    const low = sorted[Math.floor(sorted.length * 0.05)]
    const high = sorted[Math.floor(sorted.length * 0.95)]
    const slack = Math.max(20, (high - low) / 4)
    area.min[axis] = Math.max(area.min[axis], low - slack)
    area.max[axis] = Math.min(area.max[axis], high + slack)
  }
  return area
}

type FloorHit = { y: number } & Pick<StartCandidate, 'open'>

/** The crossings that are flat, and have room above them. */
function floorsAmong(crossings: Crossing[], eitherSide: boolean): FloorHit[] {
  return crossings.flatMap(({ y, normalY }, index): FloorHit[] => {
    if ((eitherSide ? Math.abs(normalY) : normalY) < FLAT_NORMAL_Y) return []
    const higher = crossings.slice(0, index)
    const isDuplicate = higher.some((each) => each.y - y < 0.01 && Math.sign(each.normalY) === Math.sign(normalY))
    if (isDuplicate) return []
    const above = higher.findLast((each) => each.y - y >= 0.01)
    if (!above) return [{ y, open: true }]
    const isInsideSolid = above.normalY > 0 && !eitherSide
    return above.y - y < HEADROOM || isInsideSolid ? [] : [{ y, open: false }]
  })
}

function canWalkBetween(bvh: MeshBVH, from: Vector3, to: Vector3): boolean {
  const offset = to.clone().sub(from)
  const length = offset.length()
  if (Math.abs(offset.y) > 0.3 + length * 0.35) return false
  return rayDistance(bvh, from, 1, offset.normalize(), length) >= length
}

function findCandidates(bvh: MeshBVH, area: Box, eitherSide: boolean, lowest: number): StartCandidate[] {
  const bySample: StartCandidate[][] = []
  const along = (axis: number, step: number): number =>
    area.min[axis] + ((step + 0.5) / SAMPLES) * (area.max[axis] - area.min[axis])
  for (let i = 0; i < SAMPLES ** 2; i++) {
    const column = i % SAMPLES
    const row = Math.floor(i / SAMPLES)
    const top = new Vector3(along(0, column), area.max[1] + 1, along(2, row))
    const floors = floorsAmong(crossingsBelow(bvh, top), eitherSide).filter(({ y }) => y > lowest)
    bySample[i] = floors.map(({ y, open }) => ({ point: top.clone().setY(y), column, row, open, neighbours: [] }))

    const west = column > 0 ? bySample[i - 1] : []
    const north = row > 0 ? bySample[i - SAMPLES] : []
    for (const candidate of bySample[i]) {
      for (const other of [...west, ...north]) {
        if (!canWalkBetween(bvh, candidate.point, other.point)) continue
        candidate.neighbours.push(other)
        other.neighbours.push(candidate)
      }
    }
  }
  return bySample.flat()
}

/** The connected patches of ground, the best first: large, open to the sky, and low rather than a roof. */
function connectedPatches(candidates: StartCandidate[], area: Box): StartCandidate[][] {
  const seen = new Set<StartCandidate>()
  const patches: StartCandidate[][] = []
  for (const first of candidates) {
    if (seen.has(first)) continue
    const patch = new Set([first])
    for (const candidate of patch) {
      seen.add(candidate)
      for (const neighbour of candidate.neighbours) patch.add(neighbour)
    }
    patches.push([...patch])
  }
  const heightOf = ({ point }: StartCandidate): number =>
    (point.y - area.min[1]) / Math.max(1, area.max[1] - area.min[1])
  const scoreOf = (patch: StartCandidate[]): number =>
    patch.reduce((sum, each) => sum + (each.open ? 1 : 0.7) * (1 - 0.8 * heightOf(each)), 0)
  return patches.sort((a, b) => scoreOf(b) - scoreOf(a))
}

/** The candidate that is most open, central and roomy; or null if all are cramped. */
function bestOfPatch(bvh: MeshBVH, patch: StartCandidate[]): StartCandidate | null {
  const offCentre = ({ column, row }: StartCandidate): number =>
    Math.hypot(column - (SAMPLES - 1) / 2, row - (SAMPLES - 1) / 2) / SAMPLES
  let best: StartCandidate | null = null
  let bestScore = -Infinity
  for (const candidate of patch.toSorted((a, b) => offCentre(a) - offCentre(b))) {
    const baseScore = (candidate.open ? 1 : 0) + candidate.neighbours.length / 4 - 3 * offCentre(candidate)
    // Measuring the room takes many rays, so it is skipped where no amount would win.
    if (baseScore + ENOUGH_ROOM <= bestScore) continue
    const room = roomAt(bvh, candidate.point)
    if (room < LEAST_ROOM || baseScore + room <= bestScore) continue
    best = candidate
    bestScore = baseScore + room
  }
  return best
}

/** Metres to the nearest wall or drop. */
function roomAt(bvh: MeshBVH, point: Vector3): number {
  let room = ENOUGH_ROOM
  for (const direction of COMPASS) {
    room = Math.min(room, rayDistance(bvh, point, 0.6, direction, room), rayDistance(bvh, point, 1.5, direction, room))
    for (const step of [0.4, 1, 2.5]) {
      if (step >= room) continue
      const ahead = point.clone().addScaledVector(direction, step)
      const drop = 1.7 + step / 3
      if (rayDistance(bvh, ahead, 1.5, DOWN, drop) >= drop) room = step - 0.1
    }
  }
  return room
}

/** Faces the way that has open space ahead, room for the camera behind, and the middle of `area` in front. */
function yawAt(bvh: MeshBVH, point: Vector3, area: Box): number {
  const [x, , z] = centreOf(area)
  const toCentre = new Vector3(x - point.x, 0, z - point.z)
  const scores = COMPASS.map((direction) => {
    const ahead = rayDistance(bvh, point, 1.5, direction, 12)
    const behind = rayDistance(bvh, point, 1.5, direction.clone().negate(), 5)
    return ahead + behind + Math.sign(Math.round(direction.dot(toCentre)))
  })
  return (scores.indexOf(Math.max(...scores)) * Math.PI) / 4
}
