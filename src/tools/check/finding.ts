import type { BakedWorld } from '../../bake/bake-world.ts'
import type { FindingCode } from '../../bake/finding-codes.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import type { Box, Vec3 } from '../../format/space.ts'
import type { GroundMap } from './ground-map.ts'
import type { Terrain } from './terrain.ts'

export interface Finding {
  code: FindingCode
  severity: 'error' | 'warning'
  zone: string
  /** Says what is wrong, where, and how to fix it. */
  message: string
  object?: string
  position?: Vec3
}

/** The player that a world must be seamless for. */
export interface PlayerProfile {
  mbps: number
  /** Metres a second. */
  speed: number
}

/** What every check is given. */
export interface CheckContext extends PlayerProfile {
  world: BakedWorld
  zones: ReadonlyMap<string, LinkedZone>
  neighboursOf(zone: LinkedZone): LinkedZone[]
  /** The zones whose bounds or triggers come within `distance` of an area, on the map. */
  zonesWithin(area: Box, distance: number): LinkedZone[]
  readTerrain(zones: readonly LinkedZone[]): Promise<Terrain>
  groundMap(): Promise<GroundMap>
  /** Whether world.json lists a finding's code under `ignore`. */
  isIgnored(finding: Pick<Finding, 'code' | 'zone'>): boolean
  /** The name of a zone's smallest solid object at a place. */
  solidObjectAt(zone: LinkedZone, position: Vec3): string | undefined
}

export const placeOf = (position: Vec3): string => `[${position.map((value) => Number(value.toFixed(1))).join(', ')}]`
