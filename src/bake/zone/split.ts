import { type Box, boxDistance, centreOf, extentOf, pointBox, union, widthOf } from '../../format/space.ts'
import { centroidsOf, transformPoints, triangleCount } from '../mesh/geometry.ts'
import type { FileSettings } from '../settings.ts'
import { cutItems } from './cut.ts'
import { type Grid, type GridOptions, layGrid, type Quad } from './grid.ts'
import { type Inventory, partsOf } from './inventory.ts'
import { type Item, isAuthored, itemsOf, partsOfItems } from './items.ts'
import type { Part } from './parts.ts'

/** The contents of one zone. */
export interface Cell {
  /** Follows the file's id in the zone's. Empty for a file that stays whole. */
  suffix: string
  items: Item[]
}

/** Past either of these, a file with no authored trigger is split without being asked. */
const WIDEST_ZONE = 256
const HEAVIEST_ZONE = 500_000
/** An automatic cell is this wide, or narrower if it would then hold more triangles than this on average. */
const AUTO_CELL = 128
const AUTO_CELL_TRIANGLES = 150_000
/** The grid is laid out from a sample of about this many triangles. */
const SAMPLE = 1_000_000

const boundsOfParts = (parts: readonly Part[]): Box => union(parts.map((part) => part.bounds))
const trianglesOf = (parts: readonly Part[]): number =>
  parts.reduce((sum, part) => sum + triangleCount(part.geometry), 0)

function gridFor(parts: readonly Part[], options: GridOptions): Grid {
  const stride = Math.ceil(trianglesOf(parts) / SAMPLE)
  const sample: number[] = []
  for (const { geometry, matrix } of parts) {
    const centroids = transformPoints(centroidsOf(geometry), matrix)
    for (let i = 0; i < centroids.length; i += 3 * stride) sample.push(centroids[i], centroids[i + 1], centroids[i + 2])
  }
  return layGrid(boundsOfParts(parts), Float32Array.from(sample), options)
}

/** Cuts items along a grid. A cell with nothing to draw or stand on gives its lights and empties to the nearest. */
function cellsOf(items: readonly Item[], grid: Grid): Cell[] {
  const suffixOf = ({ x, z }: Quad): string => `@${x}_${z}`
  const all = [...cutItems(items, grid)].map(([leaf, share]) => ({
    suffix: suffixOf(leaf),
    items: share,
    bounds: boundsOfParts(partsOfItems(share)),
  }))
  const filled = all.filter((cell) => partsOfItems(cell.items).length > 0)
  for (const item of all.filter((cell) => !filled.includes(cell)).flatMap((cell) => cell.items)) {
    const at = pointBox(centreOf(item.bounds))
    filled.reduce((a, b) => (boxDistance(at, a.bounds) <= boxDistance(at, b.bounds) ? a : b)).items.push(item)
  }
  return filled
}

/** In a zone too wide to be seen close-up all at once, gives what is not authored a generated chunk for each part of the map. */
function inChunks(items: Item[]): Item[] {
  const rest = items.filter((item) => !isAuthored(item.chunk))
  const parts = partsOfItems(rest)
  if (widthOf(boundsOfParts(parts)) <= WIDEST_ZONE || trianglesOf(parts) < 2000) return items
  const cells = cellsOf(rest, gridFor(parts, { cell: AUTO_CELL, uniformUpTo: 36, most: 36 }))
  const chunked = cells.flatMap(({ suffix, items: share }) => share.map((item) => ({ ...item, chunk: suffix })))
  return [...items.filter((item) => isAuthored(item.chunk)), ...chunked]
}

/** A model in millimetres is kilometres across, and yet has few triangles to the square metre. */
export function scaleHint(bounds: Box, triangles: number): string[] {
  const height = bounds.max[1] - bounds.min[1]
  if ((height < 1000 && widthOf(bounds) < 8000) || extentOf(bounds) / Math.sqrt(triangles) < 10) return []
  const size = [0, 1, 2].map((axis) => Math.round(bounds.max[axis] - bounds.min[axis])).join(' × ')
  return [
    `is ${size} m. If it was modelled in millimetres, set "scale": 0.001 for it in world.json (0.01 for centimetres).`,
  ]
}

/** Decides whether a file is one zone or many, and shares its contents out. */
export function splitFile(
  inventory: Inventory,
  { split }: FileSettings,
): { cells: Cell[]; notes: string[]; warnings: string[] } {
  const parts = [...inventory.things.values()].flatMap(partsOf).filter((part) => part.drawn !== 'blockout')
  const bounds = boundsOfParts(parts)
  const [width, triangles] = [widthOf(bounds), trianglesOf(parts)]
  const warnings = triangles > 0 ? scaleHint(bounds, triangles) : []
  const whole = (): ReturnType<typeof splitFile> => ({
    cells: [{ suffix: '', items: inChunks(itemsOf(inventory, Infinity)) }],
    notes: [],
    warnings,
  })
  const tooBig = width > WIDEST_ZONE + 1e-3 || triangles > HEAVIEST_ZONE
  if (split === false || triangles === 0 || (split === undefined && (!tooBig || inventory.triggers.length > 0)))
    return whole()

  const area = (bounds.max[0] - bounds.min[0]) * (bounds.max[2] - bounds.min[2])
  const byWeight = 2 ** Math.floor(Math.log2(Math.sqrt((area * AUTO_CELL_TRIANGLES) / triangles)))
  const options = split
    ? { cell: split, uniformUpTo: 400, most: Math.max(900, triangles / 200) }
    : { cell: Math.max(8, Math.min(AUTO_CELL, byWeight)), uniformUpTo: 100, most: Math.max(100, triangles / 2000) }
  const grid = gridFor(parts, options)
  const cells = cellsOf(itemsOf(inventory, grid.cell), grid)
  if (cells.length === 1) return { cells: [{ suffix: '', items: cells[0].items }], notes: [], warnings }

  if (split && grid.cell !== split)
    warnings.push(`cells of ${split} m would make too many zones, so they are ${grid.cell} m.`)
  if (inventory.triggers.length > 0)
    warnings.push('its triggers are not used, since each cell of a split file has its own.')
  const why = width > WIDEST_ZONE ? `is ${Math.round(width)} m wide` : `has ${triangles} triangles`
  const outcome = `split into ${cells.length} zones, in cells of ${grid.cell} m`
  return {
    cells,
    notes: [split ? `${outcome}.` : `${why}, so it was ${outcome}. Set "split" in world.json to change that.`],
    warnings,
  }
}
