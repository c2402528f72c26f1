// Plans on the graph of crossings. It needs no tiles, but those of sectors in which a door or a layer has changed.
import FlatQueue from 'flatqueue'
import {
  type GraphNode,
  type PathLink,
  type SectorGraph,
  STEP_TO_SIDE,
  sectorOfTile,
  tileAt,
} from '../format/navmesh.ts'
import { boxDistance, distance, pointBox, type Vec3 } from '../format/space.ts'
import { metresTo } from './distances.ts'
import type { Navmesh, Sector } from './navmesh.ts'
import type { RouteEnd } from './places.ts'
import { costBetween, nodesAcross } from './sector-graph.ts'
import { reachAround } from './surface.ts'
import type { Work } from './work.ts'

/** A place that a route passes. From one to the next is a way within one sector, a step over a border, or a path. */
export interface Waypoint {
  position: Vec3
  sector: Sector
  /** From the start. */
  metres: number
  /** Set if it is come to by a path. */
  path?: PathLink
}

/** A node of a sector's graph. */
export interface NodeInSector {
  sector: Sector
  graph: SectorGraph
  index: number
}

interface ReachedNode extends Waypoint {
  /** Null at the start and at the goal. */
  node: NodeInSector | null
  before: ReachedNode | null
}

/** The estimate is raised by this, which spares most of the search, and may lengthen a route by as much. */
const HASTE = 1.03
/** A path counts as a walk of this many metres, so that none is taken to save a few steps. */
const PATH_METRES = 10
/** The flood from the goal takes one step for so many of the search. */
const STEPS_A_FLOOD = 8

const graphNodeOf = ({ graph, index }: NodeInSector): GraphNode => graph.nodes[index]

const nodesOf = ({ sector, graph, metresToNodes }: RouteEnd): NodeInSector[] =>
  metresToNodes.flatMap((metres, index) => (metres === null ? [] : [{ sector, graph, index }]))

/** Those that a node is joined to within its sector. */
export const nodesBeside = (node: NodeInSector): NodeInSector[] =>
  node.graph.nodes.flatMap((_, index) =>
    index !== node.index && costBetween(node.graph, node.index, index) >= 0 ? [{ ...node, index }] : [],
  )

/** Those that a crossing leads to, in the next sector. */
export function* nodesOverBorder(navmesh: Navmesh, node: NodeInSector): Work<NodeInSector[]> {
  const { crossing } = graphNodeOf(node)
  if (!crossing) return []
  const [x, z] = STEP_TO_SIDE[crossing.side]
  const sector = yield* navmesh.sectorAt([node.sector.place[0] + x, node.sector.place[1] + z])
  if (!sector) return []
  const graph = yield* navmesh.graphOf(sector)
  return nodesAcross(crossing, graph).map((index) => ({ sector, graph, index }))
}

/** Where a path comes out. An entrance beside a border may have a node in each sector, of which its own is preferred. */
function* entranceOf(navmesh: Navmesh, path: PathLink): Work<NodeInSector | undefined> {
  const own = yield* navmesh.sectorAt(sectorOfTile(tileAt(path.entrance, navmesh.index.tileSize)))
  for (const sector of [...(own ? [own] : []), ...(yield* navmesh.sectorsIn(reachAround(path.entrance)))]) {
    const graph = yield* navmesh.graphOf(sector)
    const index = graph.nodes.findIndex(({ entrance }) => entrance === path.id)
    if (index >= 0) return { sector, graph, index }
  }
  return undefined
}

/** A* over the nodes of all sectors. */
class GraphSearch {
  readonly #navmesh: Navmesh
  readonly #goal: RouteEnd
  readonly #paths: readonly PathLink[]
  readonly #queue = new FlatQueue<ReachedNode>()
  readonly #best = new Map<GraphNode, ReachedNode>()
  /** Any route that takes a path has at least this far to go from its last one. */
  readonly #afterPaths: number
  /**
   * Spreads from the goal, so that a goal which is shut off is known as such without a search of all the world. Null
   * once it has met the search, or an entrance.
   */
  #flood: { open: NodeInSector[]; seen: Set<GraphNode> } | null

  constructor(navmesh: Navmesh, start: RouteEnd, goal: RouteEnd, paths: readonly PathLink[]) {
    this.#navmesh = navmesh
    this.#goal = goal
    this.#paths = paths
    this.#afterPaths = paths.reduce(
      (least, { entrance }) => Math.min(least, PATH_METRES + distance(entrance, goal.position)),
      Infinity,
    )
    const first: ReachedNode = { position: start.position, sector: start.sector, metres: 0, node: null, before: null }
    for (const node of nodesOf(start)) this.#offer(first, node, start.metresToNodes[node.index] as number)
    const direct = start.sector === goal.sector ? metresTo(start.distances, goal.footing) : null
    if (direct !== null) this.#offerGoal(first, direct)
    const open = nodesOf(goal)
    this.#flood = direct === null ? { open, seen: new Set(open.map(graphNodeOf)) } : null
  }

  *run(): Work<Waypoint[] | null> {
    for (let step = 0, visit = this.#queue.pop(); visit; step++, visit = this.#queue.pop()) {
      if (!visit.node) return waypointsTo(visit)
      if (step % STEPS_A_FLOOD === 0 && (yield* this.#isGoalShutOff())) return null
      if (this.#best.get(graphNodeOf(visit.node)) === visit) yield* this.#expand(visit, visit.node)
      yield
    }
    return null
  }

  *#expand(visit: ReachedNode, node: NodeInSector): Work {
    const { graph, index } = node
    const toGoal = graph === this.#goal.graph ? this.#goal.metresToNodes[index] : null
    if (toGoal !== null) this.#offerGoal(visit, toGoal)
    // What came to it within this sector has gone to the others by a way that is no longer.
    if (visit.path || visit.before?.sector !== node.sector) {
      for (const next of nodesBeside(node)) this.#offer(visit, next, costBetween(graph, index, next.index))
    }
    for (const next of yield* nodesOverBorder(this.#navmesh, node)) this.#offer(visit, next, 0)
    const { exit } = graphNodeOf(node)
    const path = exit === undefined ? undefined : this.#paths.find(({ id }) => id === exit)
    const entrance = path && (yield* entranceOf(this.#navmesh, path))
    if (entrance) this.#offer(visit, entrance, PATH_METRES, path)
  }

  #offer(before: ReachedNode, node: NodeInSector, cost: number, path?: PathLink): void {
    const graphNode = graphNodeOf(node)
    const { position } = graphNode
    // Costs are rounded.
    const metres = before.metres + (path ? cost : Math.max(cost, distance(before.position, position)))
    if (metres >= (this.#best.get(graphNode)?.metres ?? Infinity)) return
    const visit: ReachedNode = { position, sector: node.sector, metres, path, node, before }
    this.#best.set(graphNode, visit)
    this.#queue.push(visit, metres + HASTE * this.#estimateFrom(position))
  }

  #offerGoal(before: ReachedNode, cost: number): void {
    const { position, sector } = this.#goal
    const metres = before.metres + cost
    this.#queue.push({ position, sector, metres, node: null, before }, metres)
  }

  #estimateFrom(position: Vec3): number {
    let least = distance(position, this.#goal.position)
    if (least <= this.#afterPaths) return least
    for (const { exit } of this.#paths) {
      least = Math.min(least, boxDistance(pointBox(position), exit) + this.#afterPaths)
    }
    return least
  }

  *#isGoalShutOff(): Work<boolean> {
    const flood = this.#flood
    const node = flood?.open.pop()
    if (!flood || !node) return flood !== null
    if (this.#best.has(graphNodeOf(node)) || graphNodeOf(node).entrance !== undefined) this.#flood = null
    for (const next of [...nodesBeside(node), ...(yield* nodesOverBorder(this.#navmesh, node))]) {
      if (!flood.seen.has(graphNodeOf(next))) flood.open.unshift(next)
      flood.seen.add(graphNodeOf(next))
    }
    return false
  }
}

function waypointsTo(last: ReachedNode): Waypoint[] {
  const waypoints: Waypoint[] = []
  for (let visit: ReachedNode | null = last; visit; visit = visit.before) {
    const { position, sector, metres, path } = visit
    waypoints.push({ position, sector, metres, path })
  }
  return waypoints.reverse()
}

/** From the start to the goal, both included, with any of `paths`. Null if there is no way. */
export const searchGraph = (
  navmesh: Navmesh,
  start: RouteEnd,
  goal: RouteEnd,
  paths: readonly PathLink[],
): Work<Waypoint[] | null> => new GraphSearch(navmesh, start, goal, paths).run()
