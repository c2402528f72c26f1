import { count } from '../../bake/summary.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { boxDistance, centreOf } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'

/** The ids of the zones that a chain of overlaps and paths leads to from one, and that are not in `except`. */
function linkedTo(first: string, { zones }: CheckContext, except?: ReadonlySet<string>): Set<string> {
  const reached = new Set([first])
  for (const id of reached) {
    const { neighbours = [], exits = [] } = zones.get(id) ?? {}
    for (const next of [...neighbours, ...exits.map(({ to }) => to.zone)]) if (!except?.has(next)) reached.add(next)
  }
  return reached
}

export const linkedToStart = (context: CheckContext): Set<string> =>
  linkedTo(context.world.manifest.start?.zone ?? '', context)

const fileCountOf = (zones: readonly LinkedZone[]): number => new Set(zones.map(({ source }) => source)).size

/** Of zones that are not linked to the start, those of the most files that are linked to one another. */
function largestGroupOf(unlinked: readonly LinkedZone[], context: CheckContext): LinkedZone[] {
  const seen = linkedToStart(context)
  const candidates = new Set(unlinked)
  let largest: LinkedZone[] = []
  for (const { id } of unlinked) {
    if (seen.has(id)) continue
    const ids = [...linkedTo(id, context, seen)]
    for (const each of ids) seen.add(each)
    const group = ids.flatMap((each) => context.zones.get(each) ?? []).filter((zone) => candidates.has(zone))
    if (fileCountOf(group) > fileCountOf(largest)) largest = group
  }
  return largest
}

const metresBetween = (a: LinkedZone, b: LinkedZone): number => boxDistance(a.triggerBounds, b.triggerBounds)

const nearestTo = (zone: LinkedZone, others: readonly LinkedZone[]): LinkedZone =>
  others.reduce((a, b) => (metresBetween(zone, b) < metresBetween(zone, a) ? b : a))

/** The start is what lies apart, so it is told to move, and not all the rest. */
function strayStart(start: LinkedZone, rest: readonly LinkedZone[]): Finding {
  const nearest = nearestTo(start, rest)
  const position = centreOf(start.bounds)
  const message =
    `The world starts in "${start.id}" at ${placeOf(position)}, but no overlap or path leads from there to "${nearest.source}" ` +
    `and the ${count(fileCountOf(rest) - 1, 'zone')} joined to it. The triggers are ${metresBetween(start, nearest).toFixed(0)} m apart. ` +
    `Move "${start.source}", add a path, or start elsewhere: with a spawn, or "start" in world.json.`
  return { code: 'unreachable-zone', severity: 'error', zone: start.id, position, message }
}

function unreachable(zone: LinkedZone, start: string, nearest: LinkedZone): Finding {
  const position = centreOf(zone.bounds)
  const message =
    `No overlap or path leads from the start, "${start}", to "${zone.id}" at ${placeOf(position)}. Its trigger ends ` +
    `${metresBetween(zone, nearest).toFixed(0)} m from that of "${nearest.id}". Move it, widen a trigger, or add a path.`
  return { code: 'unreachable-zone', severity: 'error', zone: zone.id, position, message }
}

/** Zones that no chain of overlaps and paths leads to. One with nothing solid is scenery, and need not be reached. */
export function unreachableZones(context: CheckContext): Finding[] {
  const { world, zones, isIgnored } = context
  const start = zones.get(world.manifest.start?.zone ?? '')
  if (!start) return []
  const reached = linkedToStart(context)
  const reachable = world.zones.filter(({ id }) => reached.has(id))
  const unlinked = world.zones.filter(
    ({ id, solid }) => solid && !reached.has(id) && !isIgnored({ code: 'unreachable-zone', zone: id }),
  )
  const largest = largestGroupOf(unlinked, context)
  const isStray = fileCountOf(largest) > Math.max(1, fileCountOf(reachable.filter(({ solid }) => solid)))
  const rest = new Set(isStray ? largest : [])
  const joined = [...reachable, ...rest]
  return [
    ...(isStray ? [strayStart(start, largest)] : []),
    ...unlinked.filter((zone) => !rest.has(zone)).map((zone) => unreachable(zone, start.id, nearestTo(zone, joined))),
  ]
}

export const brokenPaths = ({ world }: CheckContext): Finding[] =>
  world.sources.flatMap(({ source, pathFaults }) =>
    pathFaults.map(({ object, message, harmless }) => ({
      code: harmless ? 'near-tag' : 'broken-path',
      severity: harmless ? 'warning' : 'error',
      zone: source.id,
      object,
      message,
    })),
  )
