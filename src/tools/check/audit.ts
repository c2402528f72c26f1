import { readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { BakedWorld } from '../../bake/bake-world.ts'
import { clustersOf, indexBoxes } from '../../bake/world/box-index.ts'
import type { Label } from '../../bake/zone/remarks.ts'
import { modeSceneId } from '../../format/manifest.ts'
import { boxDistance, extentOf, pointBox, union } from '../../format/space.ts'
import { lateArrivals } from './arrival.ts'
import { overBudget } from './budget.ts'
import { groundOutsideTriggers } from './coverage.ts'
import type { Finding, Player, Subject } from './finding.ts'
import { brokenPaths, unreachableZones } from './links.ts'
import { seamFlaws } from './seams.ts'
import { badSpawns } from './spawns.ts'
import { createTerrainReader } from './terrain.ts'
import { heavyZones } from './weight.ts'

function subjectOf(world: BakedWorld, player: Player): Subject {
  const zones = new Map(world.zones.map((zone) => [zone.id, zone]))
  return {
    ...player,
    world,
    zones,
    neighboursOf: ({ neighbours }) => neighbours.flatMap((id) => zones.get(id) ?? []),
    near: indexBoxes(world.zones, ({ bounds, triggerBounds }) => union([bounds, triggerBounds])),
    terrain: createTerrainReader((file) => readFile(join(world.store, file))),
    objectAt(zone, position) {
      const labels: Label[] = JSON.parse(readFileSync(join(world.store, zone.labels), 'utf8'))
      const here = labels.filter(({ bounds }) => boxDistance(pointBox(position), bounds) < 0.3)
      return here.sort((a, b) => extentOf(a.bounds) - extentOf(b.bounds))[0]?.name
    },
  }
}

/** All that would show a seam in a baked world, errors first, less what its world.json ignores. */
export async function audit(
  world: BakedWorld,
  player: Player,
  onProgress?: (done: number, total: number) => void,
): Promise<Finding[]> {
  const subject = subjectOf(world, player)
  const remarks = world.sources.flatMap(({ source, baked }) =>
    baked.remarks.map((remark): Finding => ({ ...remark, severity: 'warning', zone: source.id })),
  )
  const found = [unreachableZones, lateArrivals, overBudget, brokenPaths, heavyZones].map((check) => check(subject))
  // Neighbours follow one another, so that the colliders of each are read about once.
  const inOrder = clustersOf(world.zones, (zone) => zone.bounds, 8).flatMap(({ items }) => items)
  for (const [done, zone] of inOrder.entries()) {
    onProgress?.(done, inOrder.length)
    for (const check of [badSpawns, groundOutsideTriggers, seamFlaws]) found.push(await check(zone, subject))
  }
  for (const { source, baked } of world.scenes) {
    const mode = [...(world.rulebook?.values() ?? [])].find(({ name }) => modeSceneId(name) === source.id)
    if (mode?.world === null) found.push(await badSpawns({ ...baked.zones[0], neighbours: [] }, subject))
  }
  onProgress?.(inOrder.length, inOrder.length)

  const { ignore, zones } = world.settings
  const isIgnored = ({ code, zone }: Finding): boolean =>
    ignore.includes(code) || zones.get(subject.zones.get(zone)?.source ?? zone)?.ignore?.includes(code) === true
  const findings = [...found.flat(), ...remarks].filter((finding) => !isIgnored(finding))
  return findings.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'))
}
