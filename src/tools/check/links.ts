import { boxDistance, centreOf } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'

/** The ids of the zones that a chain of overlaps and paths leads to from the start. */
export function linkedToStart({ world, zones }: CheckContext): Set<string> {
  const reached = new Set([world.manifest.start?.zone ?? ''])
  for (const id of reached) {
    const { neighbours = [], exits = [] } = zones.get(id) ?? {}
    for (const next of [...neighbours, ...exits.map(({ to }) => to.zone)]) reached.add(next)
  }
  return reached
}

/** Zones that no chain of overlaps and paths leads to. One with nothing solid is scenery, and need not be reached. */
export function unreachableZones(context: CheckContext): Finding[] {
  const { world } = context
  const start = world.manifest.start?.zone ?? ''
  const reached = linkedToStart(context)
  const reachable = world.zones.filter(({ id }) => reached.has(id))
  return world.zones
    .filter(({ id, solid }) => solid && !reached.has(id))
    .map(({ id, bounds, triggerBounds }) => {
      const nearest = reachable.reduce((a, b) =>
        boxDistance(triggerBounds, b.triggerBounds) < boxDistance(triggerBounds, a.triggerBounds) ? b : a,
      )
      const position = centreOf(bounds)
      return {
        code: 'unreachable-zone',
        severity: 'error',
        zone: id,
        position,
        message:
          `No overlap or path leads from the start, "${start}", to "${id}" at ${placeOf(position)}. Its trigger ends ` +
          `${boxDistance(triggerBounds, nearest.triggerBounds).toFixed(0)} m from that of "${nearest.id}". Move it, widen a trigger, or add a path.`,
      }
    })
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
