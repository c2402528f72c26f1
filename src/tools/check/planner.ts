import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { triggersOverlap } from '../../bake/zone/triggers.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { areaOf, reachOf, regionAt, viewFrom } from '../../format/distant-view.ts'
import { boxDistance, pointBox, type Vec3 } from '../../format/space.ts'
import type { Viewpoint } from '../../streaming/view/viewpoint.ts'
import { type Plan, plan } from '../../streaming/zones/plan.ts'
import type { CheckContext } from './finding.ts'

/** The screen that pictures are judged on, with a field of view of 60°. */
export const SCREEN_HEIGHT = 1080
const EYE_HEIGHT = 1.6

export const viewpointOver = ([x, y, z]: Vec3): Viewpoint => ({
  kind: 'perspective',
  position: [x, y + EYE_HEIGHT, z],
  pixel: (2 * Math.tan(Math.PI / 6)) / SCREEN_HEIGHT,
  radius: 0,
})

/** The ids of those of `zones` whose triggers contain a position. */
export function occupiedAt(position: Vec3, zones: readonly LinkedZone[]): string[] {
  const box = pointBox(position)
  const contains = ({ triggerBounds, triggers }: LinkedZone): boolean =>
    boxDistance(box, triggerBounds) === 0 && triggers.some((trigger) => triggersOverlap({ box }, trigger))
  return zones
    .filter(contains)
    .map(({ id }) => id)
    .sort()
}

export type Planner = (position: Vec3, given: { occupied: string[]; memoryMB: number; viewpoints: Viewpoint[] }) => Plan

/** Gives the streamer's own plan for someone who stands at a position. */
export function createPlanner({ world, zones, zonesWithin }: CheckContext): Planner {
  const { horizon } = world.manifest.settings
  const regionsAt = createBoxTree(world.regions, (region) => region.box).near
  return (position, { occupied, memoryMB, viewpoints }) => {
    const box = pointBox(position)
    const region = regionAt(position, regionsAt(box, 0), null)
    const area = region ? areaOf(region) : box
    return plan({
      zones,
      layers: world.manifest.layers?.start,
      memoryMB,
      viewpoints,
      observers: viewpoints.map((viewpoint) => ({ position: viewpoint.position, heading: [0, 0, 0] })),
      occupied: new Set(occupied),
      pinned: new Set(),
      resident: new Set(),
      shown: [viewFrom(region, position, horizon, zonesWithin(area, reachOf(region, horizon)))],
      next: null,
    })
  }
}
