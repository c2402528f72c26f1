import type { Matrix4 } from 'three'
import { type Box, boxDistance, centreOf, pointBox, type Vec3, widthOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { centroidsOf, transformPoints } from '../mesh/geometry.ts'
import type { FileSettings } from '../settings.ts'
import { cutPlaceables } from './cut.ts'
import { type Grid, type GridOptions, layGrid, widthIn } from './grid.ts'
import { forEachCopy } from './instance-groups.ts'
import { type Inventory, meshInstancesIn } from './inventory.ts'
import { boundsOfInstances, type MeshInstance, trianglesOfInstances } from './mesh-instance.ts'
import { isAuthored, meshInstancesOfAll, type Placeable, placeablesOf } from './placeables.ts'
import { scaleHint } from './scale-hint.ts'

/** The share of a file that becomes one zone. */
export interface Cell {
  /** Follows the file's id in the zone's. Empty for a file that stays whole. */
  suffix: string
  placeables: Placeable[]
}

export interface SplitResult {
  cells: Cell[]
  notes: string[]
  warnings: string[]
}

/** Past either of these, a file with no authored trigger is split without being asked. */
export const WIDEST_ZONE = 256
const HEAVIEST_ZONE = 500_000
/** An automatic cell is this wide, or narrower if it would then hold more triangles than this on average. */
const AUTO_CELL = 128
const AUTO_CELL_TRIANGLES = 150_000
/** The grid is laid out from a sample of about this many triangles. */
const SAMPLE = 1_000_000

/** Decides whether a file is one zone or many, and assigns its contents to them. A sea goes to the cells that are nearest. */
export function splitFile(inventory: Inventory, { split, splitAlong, isModeScene }: FileSettings): SplitResult {
  const all = meshInstancesIn(inventory).filter(({ drawn }) => drawn !== 'blockout')
  const instances = split ? all : all.filter(({ isSea }) => !isSea)
  const bounds = boundsOfInstances(instances)
  const axis = splitAlong === 'xy' ? 1 : 2
  const width = widthIn(bounds, axis)
  const triangles = trianglesOfInstances(instances)
  const warnings = scaleHint(all)
  if (meshInstancesIn(inventory).length === 0 && !inventory.applied.sky && !isModeScene) {
    warnings.push('has nothing to draw or stand on. Was it exported with nothing selected?')
  }

  const hasTriggers = inventory.triggers.length > 0
  const isTooBig = width > WIDEST_ZONE + 1e-3 || triangles > HEAVIEST_ZONE
  const wantsSplit = split === undefined ? isTooBig && !hasTriggers : split !== false
  if (!wantsSplit || triangles === 0) {
    const placeables = withGeneratedChunks(placeablesOf(inventory, Infinity))
    return { cells: [{ suffix: '', placeables }], notes: [], warnings }
  }

  const grid = gridFor(instances, gridOptionsFor(split, axis, bounds, triangles))
  const cells = cellsOf(placeablesOf(inventory, grid.cell), grid)
  if (cells.length === 1) return { cells: [{ suffix: '', placeables: cells[0].placeables }], notes: [], warnings }

  if (split && grid.cell !== split) {
    warnings.push(`cells of ${split} m would make too many zones, so they are ${grid.cell} m.`)
  }
  if (hasTriggers) warnings.push('its triggers are not used, since each cell of a split file has its own.')
  const why = width > WIDEST_ZONE ? `is ${Math.round(width)} m wide` : `has ${triangles} triangles`
  const outcome = `split into ${cells.length} zones, in cells of ${grid.cell} m`
  const note = split ? `${outcome}.` : `${why}, so it was ${outcome}. Set "split" in world.json to change that.`
  return { cells, notes: [note], warnings }
}

/** The first of the cells that are nearest to a position. */
export function nearestCell<Bounded extends { bounds: Box }>(cells: readonly Bounded[], position: Vec3): Bounded {
  const point = pointBox(position)
  return cells.reduce((a, b) => (boxDistance(point, b.bounds) < boxDistance(point, a.bounds) ? b : a))
}

function gridOptionsFor(split: FileSettings['split'], axis: number, bounds: Box, triangles: number): GridOptions {
  if (split) return { cell: split, axis, uniformUpTo: 400, most: Math.max(900, triangles / 200) }
  const area = (bounds.max[0] - bounds.min[0]) * (bounds.max[axis] - bounds.min[axis])
  const byWeight = 2 ** Math.floor(Math.log2(Math.sqrt((area * AUTO_CELL_TRIANGLES) / triangles)))
  return {
    cell: Math.max(8, Math.min(AUTO_CELL, byWeight)),
    axis,
    uniformUpTo: 100,
    most: Math.max(100, triangles / 2000),
  }
}

function gridFor(instances: readonly MeshInstance[], options: GridOptions): Grid {
  const stride = Math.ceil(trianglesOfInstances(instances) / SAMPLE)
  const sample: number[] = []
  for (const [geometry, uses] of groupBy(instances, (instance) => instance.geometry)) {
    const centroids = centroidsOf(geometry).filter((_, i) => Math.floor(i / 3) % stride === 0)
    function add(matrix: Matrix4): void {
      for (const value of transformPoints(centroids, matrix)) sample.push(value)
    }
    for (const instance of uses) forEachCopy(instance, add, stride)
  }
  return layGrid(boundsOfInstances(instances), Float32Array.from(sample), options)
}

/**
 * Cuts placeables along a grid. A cell with nothing to draw or stand on gives its lights and empties to the nearest.
 */
function cellsOf(all: readonly Placeable[], grid: Grid): Cell[] {
  const cells: (Cell & { bounds: Box })[] = []
  const leftOver: Placeable[][] = []
  for (const [{ x, z }, placeables] of cutPlaceables(all, grid)) {
    const instances = meshInstancesOfAll(placeables)
    if (instances.length === 0) leftOver.push(placeables)
    else cells.push({ suffix: `@${x}_${z}`, placeables, bounds: boundsOfInstances(instances) })
  }
  for (const placeable of leftOver.flat()) nearestCell(cells, centreOf(placeable.bounds)).placeables.push(placeable)
  return cells
}

/** In a zone too wide to be seen close-up all at once, cuts what is in no authored chunk into a grid of chunks. */
function withGeneratedChunks(all: Placeable[]): Placeable[] {
  const authored = all.filter(({ chunk }) => isAuthored(chunk))
  const rest = all.filter(({ chunk }) => !isAuthored(chunk))
  const instances = meshInstancesOfAll(rest).filter(({ isSea }) => !isSea)
  if (widthOf(boundsOfInstances(instances)) <= WIDEST_ZONE || trianglesOfInstances(instances) < 2000) return all
  const cells = cellsOf(rest, gridFor(instances, { cell: AUTO_CELL, axis: 2, uniformUpTo: 36, most: 36 }))
  const chunked = cells.flatMap(({ suffix, placeables }) => placeables.map((each) => ({ ...each, chunk: suffix })))
  return [...authored, ...chunked]
}
