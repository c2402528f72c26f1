// How far it is from one place to all others. navcat searches for one goal at a time, and a sector's graph needs them all.
import FlatQueue from 'flatqueue'
import { getNodeByRef, getPortalPoints, type NavMesh, type NodeRef, type QueryFilter } from 'navcat'
import { distance, type Vec3 } from '../format/space.ts'
import type { Footing } from './surface.ts'
import type { Work } from './work.ts'

/** A place on the way, and the metres to it. */
interface Stop {
  position: Vec3
  metres: number
}

/** How a polygon was entered. */
interface Entry extends Stop {
  polygon: NodeRef
  /** The last turn. Straight lines from it reach all of the polygon that lies between the two points of `view`. */
  turn: Stop
  view: [Vec3, Vec3] | null
}

export type Distances = ReadonlyMap<NodeRef, Entry>

const POLYGONS_A_STEP = 64

/** Positive if, seen from `eye`, `b` is on one side of `a`, and negative on the other. */
const sideOf = (eye: Vec3, a: Vec3, b: Vec3): number =>
  (a[0] - eye[0]) * (b[2] - eye[2]) - (a[2] - eye[2]) * (b[0] - eye[0])

const isInView = ({ turn: { position: eye }, view }: Entry, point: Vec3): boolean =>
  !view || (sideOf(eye, view[0], point) >= 0 && sideOf(eye, point, view[1]) >= 0)

/** Measured from the last turn, so that the way over open ground is straight, however its polygons lie. */
function enter(from: Entry, polygon: NodeRef, left: Vec3, right: Vec3): Entry {
  const position: Vec3 = [(left[0] + right[0]) / 2, (left[1] + right[1]) / 2, (left[2] + right[2]) / 2]
  const goesStraight = isInView(from, position)
  const turn = goesStraight ? from.turn : from
  const eye = turn.position
  const view: [Vec3, Vec3] = sideOf(eye, left, right) >= 0 ? [left, right] : [right, left]
  if (goesStraight && from.view) {
    if (sideOf(eye, from.view[0], view[0]) < 0) view[0] = from.view[0]
    if (sideOf(eye, view[1], from.view[1]) < 0) view[1] = from.view[1]
  }
  return { polygon, position, metres: turn.metres + distance(eye, position), turn, view }
}

/** Dijkstra's search over the polygons that pass a filter. */
export function* distancesFrom(mesh: NavMesh, start: Footing, filter: QueryFilter): Work<Distances> {
  const entries = new Map<NodeRef, Entry>()
  const queue = new FlatQueue<Entry>()
  queue.push({ ...start, metres: 0, turn: { position: start.position, metres: 0 }, view: null }, 0)
  for (let entry = queue.pop(); entry; entry = queue.pop()) {
    if (entries.has(entry.polygon)) continue
    entries.set(entry.polygon, entry)
    for (const link of getNodeByRef(mesh, entry.polygon).links) {
      const next = mesh.links[link].toNodeRef
      if (entries.has(next) || !filter.passFilter(next, mesh)) continue
      const left: Vec3 = [0, 0, 0]
      const right: Vec3 = [0, 0, 0]
      getPortalPoints(mesh, entry.polygon, next, left, right)
      const entered = enter(entry, next, left, right)
      queue.push(entered, entered.metres)
    }
    if (entries.size % POLYGONS_A_STEP === 0) yield
  }
  return entries
}

/** Null if there is no way. */
export function metresTo(distances: Distances, { polygon, position }: Footing): number | null {
  const entry = distances.get(polygon)
  if (!entry) return null
  const from = isInView(entry, position) ? entry.turn : entry
  return from.metres + distance(from.position, position)
}
