import { statSync } from 'node:fs'
import { join } from 'node:path'
import { addToGroup } from '../../bake/group-by.ts'
import { filesOf } from '../../bake/world/asset-files.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { formatBytes } from '../../format/labels.ts'
import { boundsOfTrigger, type Start } from '../../format/manifest.ts'
import { type Box, boxDistance, centreOf, distanceXZ, nearestIn, pointBox, type Vec3 } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'

/** A way to come upon a zone: where the player is when its download begins, and what is in memory by then. */
interface Approach {
  from: Box
  loaded: LinkedZone[]
  how: string
}

/** What is left of `box` on the map outside `hole`, as boxes. */
function subtractBox(box: Box, hole: Box): Box[] {
  if (boxDistance(box, hole) > 0) return [box]
  const rest: Box[] = []
  let { min, max } = box
  for (const axis of [0, 2]) {
    if (min[axis] < hole.min[axis]) rest.push({ min, max: max.with(axis, hole.min[axis]) as Vec3 })
    if (max[axis] > hole.max[axis]) rest.push({ min: min.with(axis, hole.max[axis]) as Vec3, max })
    min = min.with(axis, Math.max(min[axis], hole.min[axis])) as Vec3
    max = max.with(axis, Math.min(max[axis], hole.max[axis])) as Vec3
  }
  return rest
}

/**
 * A zone is fetched from when the player is in a neighbour's trigger, so the walk starts on ground just outside those.
 */
function walksTo(zone: LinkedZone, { neighboursOf }: CheckContext): Approach[] {
  const ring = new Set([zone, ...neighboursOf(zone)])
  const triggers = [...ring].flatMap((each) => each.triggers.map(boundsOfTrigger))
  return [...new Set([...ring].flatMap(neighboursOf))].flatMap((outer) => {
    if (ring.has(outer) || !outer.solid) return []
    const loaded = [outer, ...neighboursOf(outer)]
    return triggers
      .reduce((ground, hole) => ground.flatMap((box) => subtractBox(box, hole)), [outer.solid])
      .map((from) => ({ from, loaded, how: `Coming from "${outer.id}"` }))
  })
}

/**
 * At the start or the end of a path, the occupied zones load first, and their neighbours only once the player is there.
 */
function arrivalsByTravel({ world, zones, neighboursOf }: CheckContext): Map<LinkedZone, Approach[]> {
  const starts: [Start, string][] = world.zones.flatMap(({ exits = [] }) =>
    exits.map(({ to, path }): [Start, string] => [to, `Coming out of path "${path}"`]),
  )
  if (world.manifest.start && !world.manifest.start.flyTowards) starts.push([world.manifest.start, 'From the start'])
  const approaches = new Map<LinkedZone, Approach[]>()
  for (const [{ zone, position }, how] of starts) {
    const landing = zones.get(zone) as LinkedZone
    const from = pointBox(position)
    const loaded = [
      landing,
      ...neighboursOf(landing).filter(({ triggerBounds }) => boxDistance(from, triggerBounds) === 0),
    ]
    for (const next of new Set(loaded.flatMap(neighboursOf))) addToGroup(approaches, next, { from, loaded, how })
  }
  return approaches
}

/** Zones whose ground the player can reach, going straight for it, before their files are in. */
export function lateArrivals(context: CheckContext): Finding[] {
  const { world, mbps, speed } = context
  const sizes = new Map<string, number>()
  function sizeOf(file: string): number {
    if (!sizes.has(file)) sizes.set(file, statSync(join(world.store, file)).size)
    return sizes.get(file) as number
  }
  const secondsFor = (bytes: number): number => (bytes * 8) / (mbps * 1e6)
  const byTravel = arrivalsByTravel(context)

  return world.zones.flatMap((zone): Finding[] => {
    const { id, solid, closeup } = zone
    if (!solid) return []
    const approaches = [...walksTo(zone, context), ...(byTravel.get(zone) ?? [])]
    const [worst] = approaches
      .filter(({ from }) => distanceXZ(from, solid) / speed < secondsFor(closeup.bytes))
      .map(({ from, loaded, how }) => {
        const inMemory = new Set(loaded.flatMap((each) => filesOf(each.closeup)))
        const bytes = filesOf(closeup).reduce((sum, file) => sum + (inMemory.has(file) ? 0 : sizeOf(file)), 0)
        const metres = boxDistance(from, solid)
        return { from, how, bytes, metres, late: secondsFor(bytes) - metres / speed }
      })
      .sort((a, b) => b.late - a.late)
    if (!worst || worst.late < 0.05) return []
    const { from, how, bytes, metres, late } = worst
    const position = nearestIn(solid, centreOf(from))
    const message =
      `${how} at ${speed} m/s, the player reaches the ground of "${id}" at ${placeOf(position)} ${late.toFixed(1)} seconds ` +
      `before its files: ${formatBytes(bytes)} at ${mbps} Mbit/s, with ${metres.toFixed(0)} m of warning. ` +
      'Make the zone lighter, split it, or raise "margin".'
    return [{ code: 'late-arrival', severity: 'error', zone: id, position, message }]
  })
}
