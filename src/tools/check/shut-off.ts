// Finds the files that stream in, and that the player has no way into.
import { groupBy } from '../../bake/group-by.ts'
import { navmeshAreaOf } from '../../bake/navmesh/areas.ts'
import { count } from '../../bake/summary.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { clustersOf } from '../../bake/world/spatial-groups.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { isOn } from '../../format/layers.ts'
import { type Box, boxDistance, footprintOf, nearestIn, union } from '../../format/space.ts'
import { barrierBefore } from './barrier.ts'
import { contextOf, withLayers } from './context.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { linkedToStart } from './links.ts'
import { type GroundSample, groundsShutOff, sampleFile } from './own-ground.ts'
import { Reach } from './reach.ts'

/** The solid zones of one source file. */
interface SolidFile {
  id: string
  layer?: string
  zones: LinkedZone[]
  bounds: Box
}

type SampledFile = SolidFile & { samples: GroundSample[] }

/** A finding, and the ids of all the files that it stands for. */
interface ShutOff {
  finding: Finding
  files: string[]
}

/** Narrow floors are followed towards so many of a file's zones, the nearest to reached ground. */
const MOST_GOALS = 3

const isShut = ({ samples }: SampledFile, reach: Reach): boolean => groundsShutOff(samples, reach).size > 0

/** `beyond` is how many other files are reached from it. */
async function findingOf(file: SampledFile, context: CheckContext, reach: Reach): Promise<(beyond: number) => Finding> {
  const barrier = await barrierBefore(file.zones, groundsShutOff(file.samples, reach), context, reach)
  const { zone = file.zones[0], position = zone.start.position, object } = barrier ?? {}
  const from = barrier?.from ? `"${barrier.from}"` : 'the ground before it'
  const cause = barrier ? `: at ${placeOf(position)}, ${barrier.what} parts it from ${from}` : ''
  const layer = file.layer ? ` while "${file.layer}" is on` : ''
  return (beyond) => {
    const message =
      `"${file.id}"${beyond > 0 ? ` and ${count(beyond, 'zone')} beyond it` : ''} cannot be reached on foot from the start, ` +
      `"${context.world.manifest.start?.zone}"${layer}${cause}. Add a bridge, a door, a ramp or a path. ` +
      'If players get there another way, list "no-way-on-foot" under "ignore".'
    return { code: 'no-way-on-foot', severity: 'warning', zone: zone.id, object, position, message }
  }
}

/** With the layers of `context`. Files that are reached from one another get one finding. */
async function shutOffAmong(files: readonly SolidFile[], context: CheckContext): Promise<ShutOff[]> {
  const reach = await Reach.fromStart(context)
  if (!reach) return []
  let shut: SampledFile[] = []
  for (const file of files) {
    const sampled = { ...file, samples: await sampleFile(file.zones, context, reach) }
    if (isShut(sampled, reach)) shut.push(sampled)
  }
  async function jumpOn(reached: Reach): Promise<void> {
    await reached.jump(() => !shut.some((file) => isShut(file, reached)))
    shut = shut.filter((file) => isShut(file, reached))
  }
  await jumpOn(reach)

  const shutIds = new Set(shut.map(({ id }) => id))
  const entered = context.world.zones.filter(({ source, solid }) => solid && !shutIds.has(source))
  const { nearest } = createBoxTree(entered, ({ solid }) => solid as Box, boxDistance)
  const metresTo = (box: Box): number => boxDistance(box, nearest(box)?.solid ?? box)
  shut.sort((a, b) => metresTo(a.bounds) - metresTo(b.bounds))
  const found: ShutOff[] = []
  while (shut.length > 0) {
    const [file] = shut
    const goals = file.zones.map(navmeshAreaOf).sort((a, b) => metresTo(a) - metresTo(b))
    for (const goal of goals.slice(0, MOST_GOALS)) await reach.balanceTowards(goal)
    await jumpOn(reach)
    if (!shut.includes(file)) continue
    const finding = await findingOf(file, context, reach)
    const before = shut
    reach.add(groundsShutOff(file.samples, reach))
    await jumpOn(reach)
    const left = new Set(shut)
    const together = before.filter((each) => !left.has(each)).map(({ id }) => id)
    found.push({ finding: finding(together.length - 1), files: together })
  }
  return found
}

/** A zone with no link is an error of its own, and one with nowhere to stand is scenery. Neighbours follow one another. */
function filesToWalkIn(context: CheckContext): SolidFile[] {
  const { world, zones } = context
  const linked = linkedToStart(context)
  const first = zones.get(world.manifest.start?.zone ?? '')?.source
  const solid = world.zones.filter((zone) => zone.solid && linked.has(zone.id) && zone.source !== first)
  const inOrder = clustersOf(solid, (zone) => zone.bounds, 8).flatMap(({ members }) => members)
  return [...groupBy(inOrder, ({ source }) => source)]
    .filter(([, cells]) => cells.some(({ start }) => !start.flyTowards))
    .map(([id, cells]) => ({ id, layer: cells[0].layer, zones: cells, bounds: union(cells.map(navmeshAreaOf)) }))
}

/** Those of the start first. Which others an app turns on together is not known, so the likely ones are tried. */
function layerSetsOf({ world }: CheckContext): (readonly string[])[] {
  const { known = [], start = [] } = world.manifest.layers ?? {}
  const sets = [start, ...known.map((layer) => [layer]), ...known.map((layer) => [...start, layer]), known, []]
  return [...new Map(sets.map((set) => [String([...new Set(set)].sort()), set])).values()]
}

/** Whether another layer that is on has a file in the same place: most likely, another version of it. */
function hasRival({ layer, bounds }: SolidFile, layers: readonly string[], { zonesWithin }: CheckContext): boolean {
  if (!layer) return false
  const rivals = zonesWithin(bounds, 0).filter((zone) => zone.layer && zone.layer !== layer && isOn(zone, layers))
  const shared = rivals.flatMap(({ solid }) =>
    solid ? footprintOf({ min: nearestIn(bounds, solid.min), max: nearestIn(bounds, solid.max) }) : [],
  )
  return shared.reduce((sum, area) => sum + area, 0) > footprintOf(bounds) / 2
}

/** `whole` has the zones of all layers. A file is reported only if no set of layers leads into it. */
export async function shutOffZones(whole: CheckContext, atStart: CheckContext): Promise<Finding[]> {
  const doubtful = new Set(filesToWalkIn(whole))
  const reports = new Map<string, Finding>()
  for (const [i, layers] of layerSetsOf(whole).entries()) {
    const files = [...doubtful].filter(
      (file) => isOn(file, layers) && !(reports.has(file.id) && hasRival(file, layers, whole)),
    )
    if (files.length === 0) continue
    const context = i === 0 ? atStart : contextOf(withLayers(whole.world, layers), whole)
    if (!context.world.manifest.start) continue
    const found = await shutOffAmong(files, context)
    const findings = new Map(found.flatMap(({ files: ids, finding }) => ids.map((id) => [id, finding])))
    for (const file of files) {
      const finding = reports.get(file.id) ?? findings.get(file.id)
      if (finding && findings.has(file.id)) reports.set(file.id, finding)
      else doubtful.delete(file)
    }
  }
  return [...new Set([...doubtful].flatMap(({ id }) => reports.get(id) ?? []))]
}
