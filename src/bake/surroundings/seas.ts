// Tells a sea from a floor: land rises out of a sea, and things stand on that land and not on the sea.
import { CHARACTER } from '../../format/body.ts'
import {
  type Box,
  centreOf,
  distanceXZ,
  footprintOf,
  grow,
  pointBox,
  union,
  type Vec3,
  widthOf,
} from '../../format/space.ts'
import { isSheet } from '../zone/scale-hint.ts'
import { WIDEST_ZONE } from '../zone/split.ts'
import { sumOf } from './faces.ts'
import type { OutlinePart, TopFaces } from './outline.ts'

/** Waves are at most this many metres high, and this share of the sea's width. */
const WAVES = { metres: 2, share: 1 / 200 }
/** Land is at least this many square metres. In a small sea, it is also this share of the map. */
const LEAST_LAND = { area: 16, share: 0.2 }
/** Metres above the sea within which ground is a shore. It is lower than any roof. */
const SHORE = 2
/** Land is this many times wider than it is high, unless it has a shore. */
const LAND_RATIO = 3
/** Metres by which one thing may miss another that it stands on. */
const RESTING = 0.1
/** At most this share of all things stands on a sea. */
const MOST_STANDING = 0.15

type FlatPart = OutlinePart & { top: TopFaces }

export function isPlane(part: OutlinePart): part is FlatPart {
  const { top, bounds } = part
  if (!top || !isSheet(bounds) || top.area < footprintOf(bounds) / 2) return false
  return top.highest - top.lowest <= Math.min(WAVES.metres, widthOf(bounds) * WAVES.share)
}

const isOver = (point: Vec3, { bounds }: OutlinePart): boolean => distanceXZ(pointBox(point), bounds) === 0

const goesBelow = ({ bounds }: OutlinePart, level: number): boolean => bounds.min[1] < level - CHARACTER.step

function surrounds(outer: Box, inner: Box): boolean {
  const { min, max } = grow(outer, widthOf(outer) / 50)
  return [0, 2].every((axis) => inner.min[axis] >= min[axis] && inner.max[axis] <= max[axis])
}

/** A floor has a roof over it: one of its own, or another part that is about as wide. */
function isIndoors(part: OutlinePart, top: TopFaces, all: readonly OutlinePart[]): boolean {
  const isRoof = (other: OutlinePart): boolean =>
    other.bounds.max[1] > top.highest + CHARACTER.height &&
    isOver(centreOf(part.bounds), other) &&
    (other.top?.area ?? 0) > top.area * 0.75
  return top.area > footprintOf(part.bounds) * 1.5 || all.some(isRoof)
}

/** Whether a part has open ground above `level`. Round a small plane, only what also goes below it counts. */
function isLand(part: OutlinePart, level: number, all: readonly OutlinePart[], isHuge: boolean): boolean {
  const { top, meshWidth } = part
  if (!top || top.highest <= level || isIndoors(part, top, all)) return false
  const hasShore = top.lowest < level + SHORE
  const isWide = meshWidth >= (top.highest - level) * LAND_RATIO
  if (goesBelow(part, level)) return hasShore || isWide
  const carriesThings = all.some(({ feet }) =>
    feet.some((foot) => isOver(foot, part) && Math.abs(foot[1] - top.highest) <= RESTING),
  )
  return isHuge && isWide && (hasShore || carriesThings)
}

/** The share of the things' meshes that stand at `level`, on no land. */
function shareStanding(things: readonly OutlinePart[], land: readonly OutlinePart[], level: number): number {
  const flush = land.filter(({ top }) => top && top.highest <= level + RESTING)
  const stands = (foot: Vec3): boolean =>
    Math.abs(foot[1] - level) <= RESTING && !flush.some((part) => isOver(foot, part))
  const standing = sumOf(things, ({ feet, meshes }) => (meshes * feet.filter(stands).length) / feet.length)
  return standing / (sumOf(things, ({ meshes }) => meshes) || 1)
}

/** Whether something long and walkable lies on the plane, off the land that goes below it. Nobody lays a road on water. */
function hasRoad(contents: readonly OutlinePart[], level: number, map: Box): boolean {
  const large = contents.filter(({ top, meshWidth }) => top && meshWidth >= widthOf(map) / 4)
  const land = large.filter((part) => goesBelow(part, level)).map(({ bounds }) => bounds)
  const isRoad = ({ bounds }: OutlinePart): boolean =>
    Math.abs(bounds.min[1] - level) <= CHARACTER.step / 2 && !surrounds(union(land), bounds)
  return land.length > 0 && large.some(isRoad)
}

/** `nearby` are the parts, of all files, that are over or under the plane. */
export function isSea(plane: FlatPart, nearby: readonly OutlinePart[]): boolean {
  const level = plane.top.highest
  // Such a plane is the candidate itself, its collider, or the sea's bed.
  const isAlike = (part: OutlinePart): boolean =>
    isPlane(part) && part.top.highest <= level + RESTING && widthOf(part.bounds) > widthOf(plane.bounds) * 0.9
  const contents = nearby.filter((part) => !isAlike(part))
  const map = union(contents.map(({ bounds }) => bounds))
  if (contents.length === 0 || !surrounds(plane.bounds, map) || hasRoad(contents, level, map)) return false

  const isHuge = widthOf(plane.bounds) > WIDEST_ZONE
  const isAllAfloat = map.min[1] > level + CHARACTER.step
  if (isHuge && isAllAfloat) return sumOf(contents, ({ top }) => top?.area ?? 0) >= LEAST_LAND.area
  const land = contents.filter((part) => isLand(part, level, contents, isHuge))
  const leastArea = Math.max(LEAST_LAND.area, isHuge ? 0 : footprintOf(map) * LEAST_LAND.share)
  if (sumOf(land, ({ top }) => top?.area ?? 0) < leastArea) return false
  const things = contents.filter((part) => !land.includes(part))
  return shareStanding(things, land, level) <= MOST_STANDING
}
