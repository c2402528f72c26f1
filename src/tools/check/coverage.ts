import { navmeshAreaOf } from '../../bake/navmesh/areas.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { triggersOverlap } from '../../bake/zone/triggers.ts'
import { BODY_LINE } from '../../format/body.ts'
import { type Box, boxDistance, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'

const SAMPLES = 48

const contains = (outer: Box, { min, max }: Box): boolean =>
  boxDistance(pointBox(min), outer) + boxDistance(pointBox(max), outer) === 0

/** Ground on which the player is in no trigger, and so streams nothing in. */
export async function groundOutsideTriggers(
  zone: LinkedZone,
  { zonesWithin, readTerrain, groundMap, solidObjectAt }: CheckContext,
): Promise<Finding[]> {
  const { id, solid } = zone
  if (!solid || zone.triggers.some((each) => 'box' in each && contains(each.box, solid))) return []
  const terrain = await readTerrain([zone])
  const meshed = navmeshAreaOf(zone)
  const navmesh = await (await groundMap()).read(meshed)
  const canStandAt = (place: Vec3): boolean =>
    distanceXZ(pointBox(place), meshed) > 0 || navmesh.groundAt(place) !== undefined
  const triggers = zonesWithin(solid, 0).flatMap((each) => each.triggers)
  const width = (solid.max[0] - solid.min[0]) / SAMPLES
  const depth = (solid.max[2] - solid.min[2]) / SAMPLES
  const outside: Vec3[] = []
  for (let i = 0; i < SAMPLES ** 2; i++) {
    const x = solid.min[0] + ((i % SAMPLES) + 0.5) * width
    const z = solid.min[2] + (Math.floor(i / SAMPLES) + 0.5) * depth
    const floors = terrain.floorsAt(x, z).filter((y) => canStandAt([x, y, z]))
    // One floor inside is enough: a roof above a trigger is not ground that was forgotten.
    const isInside = (y: number): boolean =>
      triggers.some((each) =>
        triggersOverlap({ box: { min: [x, y - BODY_LINE.below, z], max: [x, y + BODY_LINE.above, z] } }, each),
      )
    if (floors.length > 0 && !floors.some(isInside)) outside.push([x, floors[floors.length - 1], z])
  }
  const area = outside.length * width * depth
  if (area < 4) return []
  const position = outside[outside.length >> 1]
  const object = solidObjectAt(zone, position)
  const message =
    `About ${area.toFixed(0)} m² of walkable ground lies outside every trigger, as at ${placeOf(position)}${object ? ` on "${object}"` : ''}. ` +
    'Nothing is streamed in for a player there. Widen a trigger.'
  return [{ code: 'outside-trigger', severity: 'warning', zone: id, object, position, message }]
}
