import type { SpawnPoint } from '../../format/manifest.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import { shuffled } from './distributors.ts'

/** Someone who stands, or is about to stand, somewhere. */
export interface Presence {
  team: string | null
  position: Vec3
}

/** A point is occupied by anyone within this many metres. */
export const ELBOW_ROOM = 1

const isOccupied = ({ position }: SpawnPoint, others: readonly Presence[]): boolean =>
  others.some((other) => distance(other.position, position) < ELBOW_ROOM)

const isThreatened = (
  { position, enemyRadius }: SpawnPoint,
  team: string | null,
  others: readonly Presence[],
): boolean => others.some((other) => other.team !== team && distance(other.position, position) < enemyRadius)

export const isFree = (point: SpawnPoint, team: string | null, others: readonly Presence[]): boolean =>
  !isOccupied(point, others) && !isThreatened(point, team, others)

/** Places around a point, nearest first. */
const around = (point: SpawnPoint, count: number): SpawnPoint[] =>
  Array.from({ length: count }, (_, i) => {
    const [angle, radius, [x, y, z]] = [i * 2.4, ELBOW_ROOM * 1.3 * Math.sqrt(i + 1), point.position]
    return { ...point, position: [x + radius * Math.sin(angle), y, z + radius * Math.cos(angle)] }
  })

/**
 * Of the free points that a team may use, one with the lowest priority. A player is never kept out: with none free, a
 * point near an enemy is taken, and with all occupied, a place beside one.
 */
export function chooseSpawn(
  points: readonly SpawnPoint[],
  team: string | null,
  others: readonly Presence[],
  random: () => number,
): SpawnPoint | null {
  const usable = points.filter((point) => point.team === null || point.team === team)
  const ranked = shuffled(usable, random).sort((a, b) => a.priority - b.priority)
  if (ranked.length === 0) return null
  const isEmpty = (point: SpawnPoint): boolean => !isOccupied(point, others)
  return (
    ranked.find((point) => isFree(point, team, others)) ??
    ranked.find(isEmpty) ??
    around(ranked[0], 4 * others.length).find(isEmpty) ??
    ranked[0]
  )
}
