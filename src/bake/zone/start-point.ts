import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from 'three'
import { MeshBVH } from 'three-mesh-bvh'
import { type Box, boxOfPoints, type Vec3 } from '../../format/space.ts'
import { centroidsOf, type Geometry, joined, positionsOnly, transformed } from '../mesh/geometry.ts'
import type { Spawn } from './inventory.ts'
import type { Part } from './parts.ts'

/** A place on the sample grid where a person could stand. */
interface Spot {
  point: Vector3
  column: number
  row: number
  /** Nothing is above it. */
  open: boolean
  links: Spot[]
}

interface Hit {
  y: number
  /** The upward part of the face's normal. */
  up: number
}

const SAMPLES = 17
const HEADROOM = 1.9
/** The cosine of the steepest ground to start on. */
const LEVEL = 0.85
/** How much room is worth having, in metres. */
const ENOUGH_ROOM = 4
const DOWN = new Vector3(0, -1, 0)
const COMPASS = Array.from(
  { length: 8 },
  (_, i) => new Vector3(-Math.sin((i * Math.PI) / 4), 0, -Math.cos((i * Math.PI) / 4)),
)

function createProbe(geometry: Geometry) {
  const mesh = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(geometry.attributes.POSITION.values, 3))
    .setIndex(new BufferAttribute(geometry.indices.slice(), 1))
  const bvh = new MeshBVH(mesh)
  return {
    /** Every surface on a vertical line, from the top. */
    column: (x: number, top: number, z: number): Hit[] =>
      bvh
        .raycast(new Ray(new Vector3(x, top, z), DOWN), DoubleSide)
        .map((hit) => ({ y: hit.point.y, up: hit.face?.normal.y ?? 0 }))
        .sort((a, b) => b.y - a.y),
    /** How far one can see from `height` above a point, up to `far`. */
    reach: (point: Vector3, height: number, direction: Vector3, far: number): number =>
      bvh.raycastFirst(new Ray(point.clone().setY(point.y + height), direction), DoubleSide, 0, far)?.distance ?? far,
  }
}
type Probe = ReturnType<typeof createProbe>

/** Where the detail is: a huge ground plane must not draw the search away from the town on it. */
function busyArea(geometry: Geometry, bounds: Box): Box {
  const centroids = centroidsOf(geometry)
  const area: Box = { min: [...bounds.min], max: [...bounds.max] }
  if (centroids.length < 300) return area
  for (const axis of [0, 2]) {
    const sorted = centroids.filter((_, i) => i % 3 === axis).sort()
    const [low, high] = [0.05, 0.95].map((share) => sorted[Math.floor(sorted.length * share)])
    const slack = Math.max(20, (high - low) / 4)
    area.min[axis] = Math.max(bounds.min[axis], low - slack)
    area.max[axis] = Math.min(bounds.max[axis], high + slack)
  }
  return area
}

function findSpots(probe: Probe, area: Box, eitherSide: boolean): Spot[] {
  const cells = new Map<number, Spot[]>()
  const along = (axis: number, step: number): number =>
    area.min[axis] + ((step + 0.5) / SAMPLES) * (area.max[axis] - area.min[axis])
  for (let i = 0; i < SAMPLES ** 2; i++) {
    const [column, row] = [i % SAMPLES, Math.floor(i / SAMPLES)]
    const [x, z] = [along(0, column), along(2, row)]
    const hits = probe.column(x, area.max[1] + 1, z)
    const spots = hits.flatMap(({ y, up }, at): Spot[] => {
      if ((eitherSide ? Math.abs(up) : up) < LEVEL) return []
      const earlier = hits.slice(0, at)
      if (earlier.some((hit) => hit.y - y < 0.01 && Math.sign(hit.up) === Math.sign(up))) return []
      const above = earlier.findLast((hit) => hit.y - y >= 0.01)
      // Under a face that looks up, one is inside a solid.
      if (above && (above.y - y < HEADROOM || (above.up > 0 && !eitherSide))) return []
      return [{ point: new Vector3(x, y, z), column, row, open: !above, links: [] }]
    })
    cells.set(i, spots)
    const before = [...((column > 0 && cells.get(i - 1)) || []), ...(cells.get(i - SAMPLES) ?? [])]
    for (const spot of spots) {
      for (const other of before) {
        const way = other.point.clone().sub(spot.point)
        const length = way.length()
        if (Math.abs(way.y) > 0.3 + length * 0.35 || probe.reach(spot.point, 1, way.normalize(), length) < length)
          continue
        spot.links.push(other)
        other.links.push(spot)
      }
    }
  }
  return [...cells.values()].flat()
}

/** The connected stretches of ground, the most inviting first: large, open to the sky, and low rather than a roof. */
function stretchesOf(spots: Spot[], area: Box): Spot[][] {
  const seen = new Set<Spot>()
  const stretches = spots.flatMap((first) => {
    if (seen.has(first)) return []
    const stretch = new Set([first])
    for (const spot of stretch) for (const link of spot.links) stretch.add(link)
    for (const spot of stretch) seen.add(spot)
    return [[...stretch]]
  })
  const heightOf = ({ point }: Spot): number => (point.y - area.min[1]) / Math.max(1, area.max[1] - area.min[1])
  const worthOf = (stretch: Spot[]): number =>
    stretch.reduce((sum, spot) => sum + (spot.open ? 1 : 0.7) * (1 - 0.8 * heightOf(spot)), 0)
  return stretches.sort((a, b) => worthOf(b) - worthOf(a))
}

/** Metres to the nearest wall or drop. */
function roomAt(probe: Probe, { point }: Spot): number {
  let room = ENOUGH_ROOM
  for (const direction of COMPASS) {
    room = Math.min(room, probe.reach(point, 0.6, direction, room), probe.reach(point, 1.5, direction, room))
    for (const step of [0.4, 1, 2.5]) {
      if (
        step < room &&
        probe.reach(point.clone().addScaledVector(direction, step), 1.5, DOWN, 1.7 + step / 3) >= 1.7 + step / 3
      )
        room = step - 0.1
    }
  }
  return room
}

/** Finds open, walkable ground near the middle of things, or null if there is nowhere to stand. */
export function findStart(parts: readonly Part[]): Spawn | null {
  // Water and glass are solid by default, but are nobody's idea of ground.
  const opaque = parts.filter((part) => part.solid && part.material?.getAlphaMode() !== 'BLEND')
  const solids = opaque.length > 0 ? opaque : parts.filter((part) => part.solid)
  if (solids.length === 0) return null
  const geometry = joined(solids.map((part) => transformed(positionsOnly(part.geometry), part.matrix)))
  if (geometry.indices.length === 0) return null
  const probe = createProbe(geometry)
  const area = busyArea(geometry, boxOfPoints(geometry.attributes.POSITION.values))
  const offCentre = ({ column, row }: Spot): number =>
    Math.hypot(column - (SAMPLES - 1) / 2, row - (SAMPLES - 1) / 2) / SAMPLES

  // The second pass serves ground whose faces point down, as they do in models that rely on double-sided materials.
  for (const eitherSide of [false, true]) {
    for (const stretch of stretchesOf(findSpots(probe, area, eitherSide), area).slice(0, 24)) {
      let best = { score: -Infinity, spot: stretch[0] }
      for (const spot of stretch.sort((a, b) => offCentre(a) - offCentre(b))) {
        const promise = (spot.open ? 1 : 0) + spot.links.length / 4 - 3 * offCentre(spot)
        if (promise + ENOUGH_ROOM <= best.score) continue
        const room = roomAt(probe, spot)
        if (room >= 0.6 && promise + room > best.score) best = { score: promise + room, spot }
      }
      if (best.score === -Infinity) continue
      const { point } = best.spot
      const toCentre = new Vector3(
        (area.min[0] + area.max[0]) / 2 - point.x,
        0,
        (area.min[2] + area.max[2]) / 2 - point.z,
      )
      const views = COMPASS.map(
        (direction) =>
          probe.reach(point, 1.5, direction, 12) +
          probe.reach(point, 1.5, direction.clone().negate(), 5) +
          Math.sign(Math.round(direction.dot(toCentre))),
      )
      return { position: point.toArray() as Vec3, yaw: (views.indexOf(Math.max(...views)) * Math.PI) / 4 }
    }
  }
  return null
}
