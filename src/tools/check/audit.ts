import { readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { BakedWorld } from '../../bake/bake-world.ts'
import { clustersOf } from '../../bake/world/spatial-groups.ts'
import type { SolidObject } from '../../bake/zone/placeables.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { modeSceneId } from '../../format/manifest.ts'
import { boxDistance, extentOf, pointBox, union } from '../../format/space.ts'
import { lateArrivals } from './arrival.ts'
import { overBudget } from './budget.ts'
import { groundOutsideTriggers } from './coverage.ts'
import type { CheckContext, Finding, PlayerProfile } from './finding.ts'
import { brokenPaths, unreachableZones } from './links.ts'
import { reducedDetail } from './reduced-detail.ts'
import { seamFlaws } from './seams.ts'
import { createSeeThroughCheck } from './see-through.ts'
import { badSpawns } from './spawns.ts'
import { createTerrainReader } from './terrain.ts'
import { zonesBeyondVoids } from './voids.ts'
import { heavyZones } from './weight.ts'

function contextOf(world: BakedWorld, player: PlayerProfile): CheckContext {
  const zones = new Map(world.zones.map((zone) => [zone.id, zone]))
  return {
    ...player,
    world,
    zones,
    neighboursOf: ({ neighbours }) => neighbours.flatMap((id) => zones.get(id) ?? []),
    zonesWithin: createBoxTree(world.zones, ({ bounds, triggerBounds }) => union([bounds, triggerBounds])).near,
    readTerrain: createTerrainReader((file) => readFile(join(world.store, file))),
    solidObjectAt(zone, position) {
      const objects: SolidObject[] = JSON.parse(readFileSync(join(world.store, zone.solidObjects), 'utf8'))
      const here = objects.filter(({ bounds }) => boxDistance(pointBox(position), bounds) < 0.3)
      return here.sort((a, b) => extentOf(a.bounds) - extentOf(b.bounds))[0]?.name
    },
  }
}

/** All that would show a seam in a baked world, errors first, less what its world.json ignores. */
export async function audit(
  world: BakedWorld,
  player: PlayerProfile,
  onProgress?: (done: number, total: number) => void,
): Promise<Finding[]> {
  const context = contextOf(world, player)
  const ofSources = world.sources.flatMap(({ source, baked }) =>
    baked.findings.map((finding): Finding => ({ ...finding, severity: 'warning', zone: source.id })),
  )
  const ofWorld = world.warnings.map((warning): Finding => ({ ...warning, severity: 'warning' }))
  const found = [unreachableZones, lateArrivals, overBudget, reducedDetail, brokenPaths, heavyZones].map((check) =>
    check(context),
  )
  found.push(await zonesBeyondVoids(context))
  // Neighbours follow one another, so that the colliders of each are read about once.
  const inOrder = clustersOf(world.zones, (zone) => zone.bounds, 8).flatMap(({ members }) => members)
  const seeThrough = createSeeThroughCheck(context)
  for (const [done, zone] of inOrder.entries()) {
    onProgress?.(done, inOrder.length)
    for (const check of [badSpawns, groundOutsideTriggers, seamFlaws, seeThrough])
      found.push(await check(zone, context))
  }
  for (const { source, baked } of world.modeScenes) {
    const mode = [...(world.rulebook?.values() ?? [])].find(({ name }) => modeSceneId(name) === source.id)
    // A mode that names another world is not played over this map.
    if (mode?.world === null) found.push(await badSpawns({ ...baked.zones[0], neighbours: [] }, context))
  }
  onProgress?.(inOrder.length, inOrder.length)

  const { ignore, zones } = world.settings
  const isIgnored = ({ code, zone }: Finding): boolean =>
    ignore.includes(code) || zones.get(context.zones.get(zone)?.source ?? zone)?.ignore?.includes(code) === true
  const findings = [...found.flat(), ...ofSources, ...ofWorld].filter((finding) => !isIgnored(finding))
  return findings.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'))
}
