// Which files share a pack. Space is halved along a fixed grid, so a change moves only the files that lie near it.
import { type Box, centreOf, union } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'

interface PackLimits {
  /** The most in one pack. Whoever wants one file may fetch this much for nothing. */
  kB: number
  /** Likewise, where all its files are used at one place, and so are wanted together. */
  togetherKB?: number
  /** How far apart those places may be. */
  metres: number
  /** The most files in one pack. */
  files?: number
}

/** Files of one kind are wanted by the same pages and observers, and at about the same distance. */
const PACK_LIMITS = {
  colliders: { kB: 64, metres: 256 },
  /** A view's edge runs through many packs, and fetches all that they hold beyond it. */
  blockout: { kB: 96, metres: 256, files: 9 },
  /** Shared geometries and small images, for which a model waits. */
  shared: { kB: 64, togetherKB: 256, metres: 512 },
  /** Shared geometries that only physics needs. */
  sharedSolid: { kB: 64, togetherKB: 256, metres: 512 },
  level: { kB: 256, metres: 512 },
  image: { kB: 160, metres: 512 },
  sky: { kB: 192, togetherKB: 1024, metres: 256 },
  /** A visit sees few of a large world's regions, so there a sky seldom brings others with it. */
  skyOfLargeWorld: { kB: 64, togetherKB: 1024, metres: 256 },
  navmesh: { kB: 128, metres: 512 },
  /** They are text, which a pack shrinks to a tenth. */
  markers: { kB: 512, metres: 0 },
} satisfies Record<string, PackLimits>

export type PackKind = keyof typeof PACK_LIMITS

/** Something that needs a file. */
export interface BakedFileUse {
  file: string
  bytes: number
  /** With none, the file is in no pack, whatever else uses it. */
  kind?: PackKind
  /** Of a level or of an image's size: a whole number, which is the same for those that are wanted from about as far. */
  step?: number
  layer?: string
  /** Where it is needed. */
  box: Box
}

/** Each file that comes in a pack is a write to the browser's store. */
const MOST_FILES = 32
/** Files of different steps share a pack only if it is this small. */
const MIXED_STEPS_KB = 64
/** Puts zero a third of the way across each cell of the grid, so that a small world around it is not cut there. */
const GRID_OFFSET = 0x55555555

interface PlacedFile extends BakedFileUse {
  /** X, Z and Y in whole metres, its step, and some of its hash. */
  place: number[]
}

const [SPACE, STEP, HASH] = [[0, 1, 2], 3, 4]

/** One use for each file, which covers all of its uses. */
export function mergeUses(uses: Iterable<BakedFileUse>): BakedFileUse[] {
  const byFile = new Map<string, BakedFileUse>()
  for (const use of uses) {
    const first = byFile.get(use.file)
    const merged = first && {
      ...first,
      kind: use.kind && first.kind,
      layer: use.layer === first.layer ? use.layer : undefined,
      box: union([first.box, use.box]),
    }
    byFile.set(use.file, merged ?? use)
  }
  return [...byFile.values()]
}

function placed(use: BakedFileUse): PlacedFile {
  const [x, y, z] = centreOf(use.box).map((metres) => (Math.round(metres) + GRID_OFFSET) >>> 0)
  return { ...use, place: [x, z, y, use.step ?? 0, Number.parseInt(use.file.slice(0, 7), 16)] }
}

function rangeOf(files: readonly PlacedFile[], axis: number): { span: number; highestBit: number } {
  let [low, high] = [Infinity, 0]
  for (const { place } of files) [low, high] = [Math.min(low, place[axis]), Math.max(high, place[axis])]
  return { span: high - low, highestBit: 31 - Math.clz32(low ^ high) }
}

/** Null if the files fit into one pack. Otherwise the axes of `place` along which they may be divided. */
function axesToDivide(files: readonly PlacedFile[], limits: PackLimits): number[] | null {
  const span = Math.max(...SPACE.map((axis) => rangeOf(files, axis).span))
  if (span > limits.metres) return SPACE
  const kB = files.reduce((sum, { bytes }) => sum + bytes, 0) / 1024
  if (kB > MIXED_STEPS_KB && rangeOf(files, STEP).span > 0) return [STEP]
  const mostKB = span === 0 ? (limits.togetherKB ?? limits.kB) : limits.kB
  if (kB <= mostKB && files.length <= (limits.files ?? MOST_FILES)) return null
  return span > 0 ? SPACE : [HASH]
}

/** Halves the files at the coarsest line of the grid that runs between them, until each share fits. */
function divide(files: PlacedFile[], limits: PackLimits): PlacedFile[][] {
  const axes = files.length > 1 && axesToDivide(files, limits)
  if (!axes) return [files]
  const bits = axes.map((axis) => rangeOf(files, axis).highestBit)
  const bit = Math.max(...bits)
  if (bit < 0) return files.map((file) => [file])
  const axis = axes[bits.indexOf(bit)]
  return [...groupBy(files, ({ place }) => (place[axis] >>> bit) & 1).values()].flatMap((half) => divide(half, limits))
}

/** A larger file would leave little room for others, and only part those that lie around it. */
function isSmall({ kind, bytes }: BakedFileUse): boolean {
  const limits: PackLimits | undefined = kind && PACK_LIMITS[kind]
  return limits !== undefined && bytes / 1024 <= (limits.togetherKB ?? limits.kB) * 0.75
}

/** The files of each pack, sorted. `uses` has one for each file. A file that finds no company is left out. */
export function groupFiles(uses: readonly BakedFileUse[]): string[][] {
  const small = uses.filter(isSmall)
  return [...groupBy(small, ({ kind, layer }) => JSON.stringify([kind, layer])).values()]
    .flatMap((alike) => divide(alike.map(placed), PACK_LIMITS[alike[0].kind as PackKind]))
    .filter((files) => files.length > 1)
    .map((files) => files.map(({ file }) => file).sort())
}
