import type { Box3 } from 'three'
import type { Ambience, Vec3, ZoneInfo } from '../../world/api/index.ts'
import { volumeOf } from '../boxes.ts'

/** A zone's part in the ambience of a place. The shares of a place add up to 1. */
export interface Share {
  ambience: Ambience
  share: number
}

/** A zone's ambience comes in over this many metres of its trigger, or over this share of its width if that is less. */
const BLEND = { metres: 24, width: 0.25 }
/** Other music takes over at this share, so that walking to and fro on a border changes nothing. */
const TAKES_OVER = 0.6

/** From 0 at the edge of a zone's trigger to 1 well inside it. */
function presence({ triggerBounds: { min, max } }: Pick<ZoneInfo, 'triggerBounds'>, [x, , z]: Vec3): number {
  const depth = Math.min(x - min.x, max.x - x, z - min.z, max.z - z)
  const width = Math.max(max.x - min.x, max.z - min.z)
  const t = Math.min(1, Math.max(1e-3, depth / Math.min(BLEND.metres, width * BLEND.width)))
  return t * t * (3 - 2 * t)
}

/** How far one zone overrides another: 0 where they are alike in size, and 1 at a quarter of the other's volume. */
const overrideBySize = (small: Box3, large: Box3): number =>
  Math.min(1, Math.max(0, Math.log2(volumeOf(large) / volumeOf(small)) - 1)) || 0

/** Shares a place out between the zones that it is in. A much smaller zone overrides a larger, as a cave does its hill. */
export function sharesAt(position: Vec3, zones: readonly Pick<ZoneInfo, 'triggerBounds' | 'ambience'>[]): Share[] {
  const weights = zones.map((zone) => {
    let weight = presence(zone, position)
    for (const other of zones) {
      weight *= 1 - presence(other, position) * overrideBySize(other.triggerBounds, zone.triggerBounds)
    }
    return weight
  })
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  return zones.map(({ ambience }, i) => ({ ambience, share: weights[i] / total }))
}

/** The music of a place, given what is playing. Null is silence, and undefined is nothing yet. */
export function musicOf(shares: readonly Share[], playing: string | null | undefined): string | null | undefined {
  if (shares.length === 0) return playing
  const totals = new Map<string | null, number>()
  for (const { ambience, share } of shares) {
    const music = ambience.music ?? null
    totals.set(music, (totals.get(music) ?? 0) + share)
  }
  const [[strongest, share]] = [...totals].sort((a, b) => b[1] - a[1])
  const isStillHere = playing !== undefined && totals.has(playing)
  return isStillHere && share < TAKES_OVER ? playing : strongest
}
