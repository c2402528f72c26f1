import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { pointBox, type Vec3 } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { DOWN, type Terrain } from './terrain.ts'

/** The player is put down on ground this far below a spawn. */
const LONGEST_DROP = 100
/** Hollow things wider than this, such as a dome around the level, are places and not walls. */
const THICKEST_WALL = 25
const OUTWARDS: Vec3[] = [
  [0, 1, 0],
  ...Array.from(
    { length: 8 },
    (_, i): Vec3 => [Math.cos((i * Math.PI) / 4 + 0.1), 0, Math.sin((i * Math.PI) / 4 + 0.1)],
  ),
]

/** Where a player who is put at a place comes to stand. Null over nothing. */
export function feetAt(terrain: Terrain, [x, y, z]: Vec3): Vec3 | null {
  const ground = terrain.cast([x, y + 1, z], DOWN, LONGEST_DROP + 1)
  return ground && [x, y + 1 - ground.distance, z]
}

/** The zone of a solid that a body standing at `feet` is in, in part or wholly. */
export function wallAt(terrain: Terrain, [x, y, z]: Vec3): string | undefined {
  const cutting = [0.7, 1.1, 1.5].map((height) => terrain.touching([x, y + height, z], 0.22)).find(Boolean)
  const backs = OUTWARDS.map((direction) => {
    const hit = terrain.cast([x, y + 1, z], direction, THICKEST_WALL)
    return hit && hit.normal.dot({ x: direction[0], y: direction[1], z: direction[2] }) > 0 ? hit.zone : undefined
  })
  if (cutting) return cutting
  // Inside a solid, rays meet the backs of faces. A few may miss, along a long wall, but not the one that goes up.
  const isEnclosed = backs.filter(Boolean).length >= OUTWARDS.length - 2
  return isEnclosed ? backs[0] : undefined
}

/** Spawns and entrances that are in a wall or over nothing. `zone` may be a mode's scene, which lies over the map. */
export async function badSpawns(
  zone: LinkedZone,
  { zones, zonesWithin, readTerrain, solidObjectAt }: CheckContext,
): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const { object, position } of [...zone.spawns, ...zone.ends.entrances]) {
    const terrain = await readTerrain([...new Set([zone, ...zonesWithin(pointBox(position), 0)])])
    const ground = feetAt(terrain, position)
    const [x, y, z] = ground ?? position
    const around = wallAt(terrain, [x, y, z])
    const inside = around === zone.id ? zone : zones.get(around ?? '')
    if (ground && !inside) continue
    const wall = inside && solidObjectAt(inside, [x, y + 1, z])
    const solid = wall ? `"${wall}"` : 'something solid'
    const fault = inside
      ? `is inside ${solid}. Move it into the open.`
      : 'has nothing solid below it. Move it above the ground.'
    const message = `"${object}" at ${placeOf(position)} ${fault}`
    findings.push({ code: 'bad-spawn', severity: 'error', zone: zone.id, object, position, message })
  }
  return findings
}
