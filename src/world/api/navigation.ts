import type { Vec3 } from '../../format/space.ts'
import type {
  Agent,
  AgentObject,
  AgentOptions,
  GoToResult,
  NavmeshPolygon,
  RouteOptions,
  Routes,
} from '../../navigation/types.ts'
import type { RouteWalkOptions } from './player.ts'

export type { Agent, AgentObject, NavmeshPolygon }

export interface GoToOptions extends RouteOptions, RouteWalkOptions {}

export interface SavedAgentOptions extends AgentOptions {
  /** Keeps its place in zone state under this name, and puts it back there. */
  saveAs?: string
}

/** Routes, agents and the player's own walks, over the navmesh of the world that is open. */
export interface Navigation extends Routes {
  addAgent(object: AgentObject, options?: SavedAgentOptions): Agent
  /** Walks the player to a place, round what is in the way. Any input from the player ends it. */
  goTo(to: Vec3, options?: GoToOptions): Promise<GoToResult>
  /** The navmesh around the observers, to draw. It is the same list until that changes. */
  polygons(): readonly NavmeshPolygon[]
  /** What is left of the routes that are being walked, to draw. The player's is empty unless `goTo` is under way. */
  routes(): { agents: Vec3[][]; player: Vec3[] }
}
