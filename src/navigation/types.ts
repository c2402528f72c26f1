import type { Vec3 } from '../format/space.ts'

/** `superseded` means that something else took over: a later `goTo`, a `stop`, a travel, or the player's own input. */
export type GoToResult = 'arrived' | 'unreachable' | 'superseded'

export interface RouteOptions {
  /** If the ground nearest to the goal cannot be reached, as a table cannot, takes the nearest within reach that can. */
  nearest?: boolean
  /** False takes no path between places. */
  paths?: boolean
}

/** A convex piece of the navmesh. */
export interface NavmeshPolygon {
  /** Three points each, which follow the ground. */
  triangles: Vec3[][]
  /** False while a door or a layer closes it. */
  isOpen: boolean
}

/** What an agent moves: one of three's objects, or anything of this shape. It is placed in world coordinates. */
export interface AgentObject {
  position: { x: number; y: number; z: number }
  rotation?: { y: number }
}

export interface AgentOptions {
  /** Metres a second. Default 1.4. */
  speed?: number
  /** Metres that it keeps from other agents. Default: the radius that the navmesh was baked for. */
  radius?: number
  /** False leaves the object's rotation alone. By default its +Z is turned the way that it walks. */
  turn?: boolean
}

/** Walks an object over the navmesh. To put it somewhere else, set the object's position. */
export interface Agent {
  /** Metres a second. It may be changed at any time. */
  speed: number
  /** Metres a second, as it moves now. */
  readonly velocity: Readonly<Vec3>
  /** False while it moves on the graph, far from every observer. It may then be above or below the ground. */
  readonly isOnGround: boolean
  goTo(to: Vec3, options?: RouteOptions): Promise<GoToResult>
  stop(): void
  /** Where it is, or while it is not on the ground, the nearest place on its route that is. */
  place(): Vec3
  dispose(): void
}

/** What can be asked of a navmesh, in a page or in Node. */
export interface Routes {
  /** The points to walk between, over any distance. Null if there is no way. */
  findRoute(from: Vec3, to: Vec3, options?: RouteOptions): Promise<Vec3[] | null>
  /** The nearest ground within reach of a place, or null. */
  nearestGround(place: Vec3): Promise<Vec3 | null>
  /** The nearest ground that is not inside a solid, and is joined to `minArea` square metres. Default 1,000. */
  nearestFreeGround(place: Vec3, options?: { minArea?: number }): Promise<Vec3 | null>
  addAgent(object: AgentObject, options?: AgentOptions): Agent
}

export function checkPlace(place: Vec3, caller: string): void {
  if (Array.isArray(place) && place.length === 3 && place.every(Number.isFinite)) return
  throw new Error(`${caller} needs a place of three numbers, and got ${JSON.stringify(place)}.`)
}

export function checkSpeed(speed: number | undefined, caller: string): void {
  if (speed === undefined || (Number.isFinite(speed) && speed > 0)) return
  throw new Error(`${caller} needs a speed above 0, and got ${speed}.`)
}
