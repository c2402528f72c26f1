import type { SpawnPoint } from '../../format/manifest.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import { shuffled } from './distributors.ts'

/** A player who stands at a position, or is about to spawn there. */
export interface Occupant {
  team: string | null
  position: Vec3
}

/** A point is occupied by anyone within this many metres. */
const OCCUPIED_RADIUS = 1
/** The golden angle, in radians, which spreads the points of a spiral evenly. */
const SPIRAL_TURN = 2.4

const isOccupied = ({ position }: SpawnPoint, others: readonly Occupant[]): boolean =>
  others.some((other) => distance(other.position, position) < OCCUPIED_RADIUS)

const isThreatened = (
  { position, enemyRadius }: SpawnPoint,
  team: string | null,
  others: readonly Occupant[],
): boolean => others.some((other) => other.team !== team && distance(other.position, position) < enemyRadius)

export const isFree = (point: SpawnPoint, team: string | null, others: readonly Occupant[]): boolean =>
  !isOccupied(point, others) && !isThreatened(point, team, others)

/** Points on a spiral around `point`, nearest first. */
function pointsAround(point: SpawnPoint, count: number): SpawnPoint[] {
  const [x, y, z] = point.position
  return Array.from({ length: count }, (_, i) => {
    const angle = i * SPIRAL_TURN
    const radius = OCCUPIED_RADIUS * 1.3 * Math.sqrt(i + 1)
    return { ...point, position: [x + radius * Math.sin(angle), y, z + radius * Math.cos(angle)] }
  })
}

/**
 * Chooses the free point with the lowest priority, among those that the team may use. If none is free, it takes an
 * unoccupied one near an enemy. If all are occupied, it takes a place beside one. Null if the team has no points.
 */
export function chooseSpawn(
  points: readonly SpawnPoint[],
  team: string | null,
  others: readonly Occupant[],
  random: () => number,
): SpawnPoint | null {
  const usable = points.filter((point) => point.team === null || point.team === team)
  const ranked = shuffled(usable, random).sort((a, b) => a.priority - b.priority)
  if (ranked.length === 0) return null
  const isEmpty = (point: SpawnPoint): boolean => !isOccupied(point, others)
  return (
    ranked.find((point) => isFree(point, team, others)) ??
    ranked.find(isEmpty) ??
    pointsAround(ranked[0], 4 * others.length).find(isEmpty) ??
    ranked[0]
  )
}
