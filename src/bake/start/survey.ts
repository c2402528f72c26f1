// Spreads points evenly over the navmesh in one area, to learn how much of each ground there is dry land.
import { MathUtils } from 'three'
import { CHARACTER } from '../../format/body.ts'
import { type Box, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import { areaOfPolygon } from '../../navigation/polygons.ts'
import { groupBy } from '../group-by.ts'
import type { Ground, GroundPolygon, Grounds } from '../navmesh/grounds.ts'
import { DRY } from '../zone/start-point.ts'
import type { ColliderProbe, SearchedZone, ZonePoint } from './surfaces.ts'

export interface SurveyedGround {
  ground: Ground
  /** Those that are not in a sea. */
  points: ZonePoint[]
  /** The square metres that each stands for. */
  areaOfPoint: number
  boundary: [Vec3, Vec3][]
  /** Nearly all of it is marked as lying inside a solid. */
  isInside: boolean
}

/** There is a point for each square metre, within these limits. */
const POINTS = { least: 300, most: 4000 }
const INSIDE_SHARE = 0.9

/** Shares from 0 to 1 that keep to no pattern, by the golden ratio or by another step. */
export const scattered = (i: number, step = 0.618034): number => (0.5 + i * step) % 1

/** The `i`th of a series of points that is even over a triangle. */
function pointIn([a, b, c]: Vec3[], i: number): Vec3 {
  const [out, along] = [Math.sqrt(scattered(i, 0.754878)), scattered(i, 0.56984)]
  return a.map((value, axis) => MathUtils.lerp(value, MathUtils.lerp(b[axis], c[axis], along), out)) as Vec3
}

const areaOfAll = (polygons: readonly GroundPolygon[]): number =>
  polygons.reduce((sum, { corners }) => sum + areaOfPolygon(corners), 0)

function pointsOn(polygons: readonly GroundPolygon[], areaOfPoint: number): Vec3[] {
  const points: Vec3[] = []
  let covered = areaOfPoint / 2
  for (const triangle of polygons.flatMap((polygon) => polygon.triangles())) {
    covered += areaOfPolygon(triangle)
    while (points.length + 1 <= covered / areaOfPoint) points.push(pointIn(triangle, points.length))
  }
  return points
}

export async function surveyGrounds(
  grounds: Grounds,
  area: Box,
  zones: readonly SearchedZone[],
  probe: ColliderProbe,
): Promise<SurveyedGround[]> {
  const seaLevel = Math.max(...zones.map(({ sea }) => sea?.level ?? -Infinity))
  const all = await grounds.polygonsIn({
    min: area.min.with(1, -Infinity) as Vec3,
    max: area.max.with(1, Infinity) as Vec3,
  })
  const total = areaOfAll(all)
  const areaOfPoint = total / MathUtils.clamp(total, POINTS.least, POINTS.most)
  return [...groupBy(all, ({ ground }) => ground)].map(([ground, polygons]) => ({
    ground,
    points: pointsOn(polygons, areaOfPoint)
      .filter((point) => distanceXZ(pointBox(point), area) === 0)
      .flatMap((point) => probe(point, CHARACTER.step, CHARACTER.step) ?? [])
      .filter(({ position }) => position[1] > seaLevel + DRY),
    areaOfPoint,
    boundary: polygons.flatMap(({ boundary }) => boundary),
    isInside: areaOfAll(polygons.filter(({ isInside }) => isInside)) >= areaOfAll(polygons) * INSIDE_SHARE,
  }))
}
