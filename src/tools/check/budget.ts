import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { formatBytes } from '../../format/labels.ts'
import { memoryOf } from '../../format/manifest.ts'
import { type Box, centreOf, cornersOf, nearestIn, type Vec3 } from '../../format/space.ts'
import { DEFAULT_MEMORY_MB } from '../../streaming/detail/device-budget.ts'
import { MB } from '../../streaming/zones/plan.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { createPlanner, occupiedAt } from './planner.ts'

/** The most triggers meet at a corner of where two of them overlap. */
function cornersOfOverlap(a: Box, b: Box): Vec3[] {
  const overlap = { min: nearestIn(a, b.min), max: nearestIn(a, b.max) }
  const corners = cornersOf(overlap)
  const centre = centreOf(overlap)
  return [centre, ...[0, 1, 4, 5].map((i): Vec3 => [corners[i * 3], centre[1], corners[i * 3 + 2]])]
}

interface BudgetStandpoint {
  zone: string
  position: Vec3
  occupied: string[]
}

/** One position for each set of zones that can be occupied together. */
function standpointsOf({ world, neighboursOf }: CheckContext): BudgetStandpoint[] {
  const standpoints = new Map<string, BudgetStandpoint>()
  for (const zone of world.zones) {
    const around = [zone, ...neighboursOf(zone)]
    const corners = around.flatMap(({ triggerBounds }) => cornersOfOverlap(zone.triggerBounds, triggerBounds))
    for (const position of [zone.start.position, ...corners]) {
      const occupied = occupiedAt(position, around)
      const key = JSON.stringify(occupied)
      if (occupied.includes(zone.id) && !standpoints.has(key)) {
        standpoints.set(key, { zone: zone.id, position, occupied })
      }
    }
  }
  return [...standpoints.values()]
}

/** The worst position, if the streamer's own plan for it, with no neighbour given up, is over the budget. */
export function overBudget(context: CheckContext): Finding[] {
  const { world, zones } = context
  const { memoryMB = DEFAULT_MEMORY_MB.desktop } = world.manifest.settings
  const planAt = createPlanner(context)
  let worst = { memory: 0, zone: '', position: [0, 0, 0] as Vec3, wanted: [] as string[] }

  for (const { zone, position, occupied } of standpointsOf(context)) {
    const { memory, requests } = planAt(position, { occupied, memoryMB: Infinity, viewpoints: [] })
    if (memory <= worst.memory) continue
    const wanted = [...requests.values()].filter(({ kind }) => kind === 'closeup').map(({ id }) => id)
    worst = { memory, zone, position, wanted }
  }
  if (worst.memory <= memoryMB * MB) return []
  const { memory, zone, position, wanted } = worst
  const [heaviest] = wanted
    .map((id) => ({ id, bytes: memoryOf((zones.get(id) as LinkedZone).closeup) }))
    .sort((a, b) => b.bytes - a.bytes)
  const message =
    `At ${placeOf(position)} in "${zone}", the zones nearby and the distance need ${formatBytes(memory)} at their coarsest, and "memoryMB" is ${memoryMB}. ` +
    `The heaviest is "${heaviest.id}", with ${formatBytes(heaviest.bytes)}. Keep fewer heavy objects apart, share meshes, or raise "memoryMB".`
  return [{ code: 'over-budget', severity: 'error', zone, position, message }]
}
