import type { BakedWorld } from '../../bake/bake-world.ts'
import { clustersOf } from '../../bake/world/spatial-groups.ts'
import { modeSceneId } from '../../format/manifest.ts'
import { lateArrivals } from './arrival.ts'
import { overBudget } from './budget.ts'
import { contextOf, withLayers, withNavmesh } from './context.ts'
import { groundOutsideTriggers } from './coverage.ts'
import type { CheckContext, Finding, PlayerProfile } from './finding.ts'
import { brokenPaths, unreachableZones } from './links.ts'
import { reducedDetail } from './reduced-detail.ts'
import { createSeamCheck } from './seams.ts'
import { createSeeThroughCheck } from './see-through.ts'
import { shutOffZones } from './shut-off.ts'
import { badSpawns } from './spawns.ts'
import { heavyZones } from './weight.ts'

/** The findings that depend on what else is on. With `layer`, only its own zones and their seams are looked at closely. */
async function auditTogether(context: CheckContext, layer: string | null, onZone: () => void): Promise<Finding[]> {
  const { world, neighboursOf } = context
  const found = [lateArrivals, overBudget, reducedDetail].map((check) => check(context))
  // Neighbours follow one another, so that the colliders of each are read about once.
  const inOrder = clustersOf(world.zones, (zone) => zone.bounds, 8).flatMap(({ members }) => members)
  const seamFlaws = createSeamCheck(context)
  const seeThrough = createSeeThroughCheck(context)
  for (const zone of inOrder) {
    if (layer === null || zone.layer === layer) {
      onZone()
      for (const check of [badSpawns, groundOutsideTriggers, seamFlaws, seeThrough])
        found.push(await check(zone, context))
    } else if (neighboursOf(zone).some((next) => next.layer === layer)) {
      found.push(await seamFlaws(zone))
    }
  }
  return found.flat()
}

/** All that would show a seam in a baked world, errors first, less what its world.json ignores. */
export async function audit(
  baked: BakedWorld,
  player: PlayerProfile,
  onProgress?: (done: number, total: number) => void,
): Promise<Finding[]> {
  const world = await withNavmesh(baked)
  const context = contextOf(world, player)
  const ofSources = world.sources.flatMap(({ source, baked }) =>
    baked.findings.map((finding): Finding => ({ ...finding, severity: 'warning', zone: source.id })),
  )
  const ofWorld = world.warnings.map((warning): Finding => ({ ...warning, severity: 'warning' }))
  // A zone that any layer leads to can be reached.
  const found = [unreachableZones, brokenPaths, heavyZones].map((check) => check(context))
  // Which layers an app turns on together is not known. So the start is checked, and then each other layer alone.
  const { known = [], start = [] } = world.manifest.layers ?? {}
  const atStart = contextOf(withLayers(world, start), player)
  found.push(await shutOffZones(context, atStart))
  let done = 0
  const onZone = (): void => onProgress?.(done++, world.zones.length)
  found.push(await auditTogether(atStart, null, onZone))
  for (const layer of known.filter((name) => !start.includes(name))) {
    const earlier = new Set(found.flat().map(({ message }) => message))
    const findings = await auditTogether(contextOf(withLayers(world, [layer]), player), layer, onZone)
    found.push(findings.filter(({ message }) => !earlier.has(message)))
  }
  for (const { source, baked } of world.modeScenes) {
    const mode = [...(world.rulebook?.values() ?? [])].find(({ name }) => modeSceneId(name) === source.id)
    // A mode that names another world is not played over this map.
    if (mode?.world === null) found.push(await badSpawns({ ...baked.zones[0], neighbours: [] }, atStart))
  }
  onProgress?.(world.zones.length, world.zones.length)

  const findings = [...found.flat(), ...ofSources, ...ofWorld].filter((finding) => !context.isIgnored(finding))
  return findings.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'))
}
