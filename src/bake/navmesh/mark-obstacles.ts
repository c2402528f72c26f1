import type { RecastCompactHeightfield } from '@recast-navigation/core'
import { BuildContext, createHeightfield, rasterizeTriangles } from 'navcat'
import type { AgentSize } from '../../format/body.ts'
import type { TileArea } from '../../format/navmesh.ts'
import { boxOfPoints } from '../../format/space.ts'
import { range } from '../mesh/geometry.ts'
import type { Obstacle } from './roles.ts'

/** Recast's kinds of area. The highest wins where two floors are at one height, so a static one does. */
export const AREA = { none: 0, always: 63 }

/** The cells that a tile is rasterised into. */
export interface VoxelGrid {
  /** Of its lowest corner, as the tile's triangles are measured. */
  corner: number
  base: number
  /** Cells along each side. */
  size: number
  cell: number
  cellHeight: number
  /** Cells that an agent keeps from a wall. */
  clearance: number
}

/** The indices of the floors on which an agent would touch an obstacle. */
function floorsBlockedBy(
  { corners }: Obstacle,
  field: RecastCompactHeightfield,
  { corner, base, size, cell, cellHeight, clearance }: VoxelGrid,
  agent: AgentSize,
): Set<number> {
  const { min, max } = boxOfPoints(corners)
  const far = corner + size * cell
  const own = createHeightfield(size, size, [corner, min[1], corner, far, max[1] + 1, far], cell, cellHeight)
  rasterizeTriangles(BuildContext.create(), own, corners, range(corners.length / 3), new Uint8Array(corners.length / 9))
  const blocked = new Set<number>()
  function block(x: number, z: number, lowest: number, highest: number): void {
    if (x < 0 || z < 0 || x >= size || z >= size) return
    const column = field.cells(x + z * size)
    for (let floor = column.index(), end = floor + column.count(); floor < end; floor++) {
      const height = base + field.spans(floor).y() * cellHeight
      if (height > lowest && height < highest) blocked.add(floor)
    }
  }
  for (const [column, first] of own.spans.entries()) {
    for (let span = first; span; span = span.next) {
      const lowest = min[1] + span.min * cellHeight - agent.height
      const highest = min[1] + span.max * cellHeight - agent.stepHeight
      for (let x = -clearance; x <= clearance; x++) {
        const reach = Math.floor(Math.sqrt((clearance + 0.5) ** 2 - x ** 2))
        for (let z = -reach; z <= reach; z++) block((column % size) + x, Math.floor(column / size) + z, lowest, highest)
      }
    }
  }
  return blocked
}

/** Gives the floors around obstacles kinds of area of their own, and adds those to `areas`, whose first is kind 1. */
export function markObstacles(
  obstacles: readonly Obstacle[],
  field: RecastCompactHeightfield,
  grid: VoxelGrid,
  agent: AgentSize,
  areas: TileArea[],
): void {
  const blockers = new Map<number, string[]>()
  for (const obstacle of obstacles) {
    for (const floor of floorsBlockedBy(obstacle, field, grid, agent)) {
      blockers.set(floor, [...(blockers.get(floor) ?? []), obstacle.id])
    }
  }
  const kinds = new Map<string, number>()
  for (const [floor, blockedBy] of blockers) {
    const before = field.areas(floor)
    if (before === AREA.none) continue
    const area: TileArea = { blockedBy, restsOn: areas[before - 1]?.restsOn }
    const key = JSON.stringify(area)
    // With no kind left, the floor is closed for good.
    if (!kinds.has(key)) kinds.set(key, areas.length + 1 < AREA.always ? areas.push(area) : AREA.none)
    field.raw.set_areas(floor, kinds.get(key) as number)
  }
}
