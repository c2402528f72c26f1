// Where the player can get to from the start.
import { addToGroup } from '../../bake/group-by.ts'
import { navmeshAreaOf } from '../../bake/navmesh/areas.ts'
import type { Ground } from '../../bake/navmesh/grounds.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { boundsOfSector, keyOf } from '../../format/navmesh.ts'
import {
  type Box,
  boxDistance,
  boxOfPoints,
  containsBox,
  distanceXZ,
  grow,
  pointBox,
  type Vec3,
} from '../../format/space.ts'
import type { CheckContext } from './finding.ts'
import { edgesOf, type GroundMap } from './ground-map.ts'
import { FARTHEST_LANDING, groundsPastNarrowFloors, hasRoom, jumpsFrom } from './jumps.ts'
import { feetAt, wallAt } from './spawns.ts'

/** A ground, or the bounds of a ride's way. */
type GroundOrRide = Ground | Box

/** A ride or an exit is got into from ground within so many metres: sideways, and up or down. */
const BOARDING = { sideways: 3, vertical: 1.7 }

const boardingAreaOf = ({ min, max }: Box): Box => ({
  min: [min[0] - BOARDING.sideways, min[1] - BOARDING.vertical, min[2] - BOARDING.sideways],
  max: [max[0] + BOARDING.sideways, max[1] + BOARDING.vertical, max[2] + BOARDING.sideways],
})

async function groundsIn(box: Box, map: GroundMap): Promise<Ground[]> {
  const polygons = (await map.read(box)).polygonsIn(box).filter(({ bounds }) => boxDistance(bounds, box) === 0)
  return [...new Set(polygons.map(({ ground }) => ground))]
}

/** The ground that a player who is put at a place comes to stand on. In a wall there is none. */
export async function groundUnder(position: Vec3, context: CheckContext): Promise<Ground | undefined> {
  const { zonesWithin, readTerrain, groundMap } = context
  const terrain = await readTerrain(zonesWithin(pointBox(position), 0))
  const feet = feetAt(terrain, position) ?? position
  if (wallAt(terrain, feet)) return undefined
  return (await (await groundMap()).grounds.near(feet))[0]?.ground
}

/** A very wide zone, such as a sea, has a navmesh in one part only. What lies on the rest of it may well be reached. */
async function groundsBeyondNavmesh({ world, zonesWithin }: CheckContext, map: GroundMap): Promise<Ground[]> {
  const found: Ground[][] = []
  for (const zone of world.zones) {
    if (!zone.solid || containsBox(navmeshAreaOf(zone), zone.solid)) continue
    for (const other of zonesWithin(zone.solid, BOARDING.sideways)) {
      if (other.solid && distanceXZ(other.solid, navmeshAreaOf(zone)) > 0)
        found.push(await groundsIn(grow(navmeshAreaOf(other), 1), map))
    }
  }
  return found.flat()
}

export class Reach {
  readonly #context: CheckContext
  readonly #map: GroundMap
  readonly #reached = new Set<GroundOrRide>()
  /** Where paths and rides lead. */
  readonly #links = new Map<GroundOrRide, GroundOrRide[]>()
  /** The grounds from which no jump has been tried yet. */
  #untried: Ground[] = []

  /** What walking, doors, paths and rides lead to. Null if the player does not start on ground. */
  static async fromStart(context: CheckContext): Promise<Reach | null> {
    const { start } = context.world.manifest
    const ground = start && !start.flyTowards && (await groundUnder(start.position, context))
    if (!ground) return null
    const map = await context.groundMap()
    const reach = new Reach(context, map)
    await reach.#linkRides()
    const entrances = await reach.#linkPaths()
    reach.add([ground, ...entrances, ...(await groundsBeyondNavmesh(context, map))])
    return reach
  }

  private constructor(context: CheckContext, map: GroundMap) {
    this.#context = context
    this.#map = map
  }

  has(ground: Ground): boolean {
    return this.#reached.has(ground)
  }

  /** Adds grounds, and all that paths and rides lead to from them. */
  add(grounds: Iterable<Ground>): void {
    const open = new Set<GroundOrRide>(grounds)
    // The loop also visits the stops that it adds.
    for (const stop of open) {
      if (this.#reached.has(stop)) continue
      this.#reached.add(stop)
      if ('sectors' in stop) this.#untried.push(stop)
      for (const next of this.#links.get(stop) ?? []) open.add(next)
    }
  }

  /** Adds what jumps and drops lead to, until there is no more or `isEnough`. */
  async jump(isEnough = (): boolean => false): Promise<void> {
    while (this.#untried.length > 0 && !isEnough()) {
      const grounds = new Set(this.#untried)
      this.#untried = []
      const sectors = new Map([...grounds].flatMap(({ sectors }) => sectors).map((place) => [keyOf(place), place]))
      for (const place of sectors.values())
        await this.#jumpFrom(grounds, grow(boundsOfSector(place, this.#map.shape.tileSize), -0.01))
    }
  }

  /** Adds what floors that are too narrow for a navmesh lead to, on the way to `goal`. */
  async balanceTowards(goal: Box): Promise<void> {
    const { zonesWithin, readTerrain } = this.#context
    const around = grow(goal, FARTHEST_LANDING)
    const area = await this.#map.read(around)
    const edges = area.polygonsIn(around).flatMap((polygon) => (this.has(polygon.ground) ? edgesOf(polygon) : []))
    if (edges.length === 0) return
    const terrain = await readTerrain(zonesWithin(around, 0))
    this.add(groundsPastNarrowFloors(edges, goal, { area, terrain, agent: this.#map.shape.agent }))
  }

  async #jumpFrom(grounds: ReadonlySet<Ground>, sector: Box): Promise<void> {
    const { zonesWithin, readTerrain } = this.#context
    const { agent } = this.#map.shape
    const area = await this.#map.read(grow(sector, FARTHEST_LANDING))
    for (const polygon of area.polygonsIn(sector).filter(({ ground }) => grounds.has(ground))) {
      const jumps = edgesOf(polygon).flatMap((edge) => jumpsFrom(edge, area, this.#reached, agent))
      if (jumps.length === 0) continue
      const landings = boxOfPoints(jumps.flatMap(({ from, to }) => [...from, ...to]))
      const zones = zonesWithin(landings, 1).filter(({ solid }) => solid && distanceXZ(solid, landings) <= 1)
      const terrain = await readTerrain(zones)
      for (const { from, to, ground } of jumps) {
        if (!this.has(ground) && hasRoom(terrain, from, to, agent)) this.add([ground])
      }
    }
  }

  async #linkRides(): Promise<void> {
    const rides = this.#context.world.zones.flatMap((zone) => zone.rides)
    const ridesNear = createBoxTree(rides, (ride) => ride, boxDistance).near
    for (const ride of rides) {
      const area = boardingAreaOf(ride)
      for (const stop of [...ridesNear(area), ...(await groundsIn(area, this.#map))]) {
        addToGroup(this.#links, ride, stop)
        addToGroup(this.#links, stop, ride)
      }
    }
  }

  /** Returns the far ends of the exits that have no ground beside them. One falls or flies into those, from anywhere. */
  async #linkPaths(): Promise<Ground[]> {
    const unlinked: Ground[] = []
    for (const { exit, entrance } of this.#map.grounds.paths) {
      const to = await groundUnder(entrance, this.#context)
      if (!to) continue
      const beside = await groundsIn(boardingAreaOf(exit), this.#map)
      for (const from of beside) addToGroup(this.#links, from, to)
      if (beside.length === 0) unlinked.push(to)
    }
    return unlinked
  }
}
