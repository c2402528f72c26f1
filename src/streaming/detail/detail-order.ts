// The order in which levels load. It depends on where the camera looks, whereas the choice of levels does not.

import type { SurfacePatch } from '../../format/detail.ts'
import type { Box } from '../../format/space.ts'
import { pixelSizeAt, type Viewpoint } from '../view/viewpoint.ts'
import { BASE, type DetailItem, excessOf } from './detail-plan.ts'

/** A surface outside the picture counts for this share of its pixels. */
const BEHIND = 0.1
/** No patch covers more pixels than about this. */
const MOST_PIXELS = 500_000
/** A request costs about as much as this many bytes. */
const REQUEST_BYTES = 20_000
/** An image that is far too small first gets this many sizes larger, which is quick, and only then the one that it needs. */
const MOST_SIZES_AT_ONCE = 2

/** Returns a measure of the pixels that patches cover. */
export function createCoverageMeter(
  isInPicture: (box: Box) => boolean,
  viewpoints: readonly Viewpoint[],
): (patches: readonly SurfacePatch[]) => number {
  return (patches) => {
    let pixels = 0
    for (const { box, area } of patches) {
      pixels += Math.min(MOST_PIXELS, area / pixelSizeAt(viewpoints, box) ** 2) * (isInPicture(box) ? 1 : BEHIND)
    }
    return pixels
  }
}

type ItemWithFiles = DetailItem & { levels: readonly { file: string; bytes: number }[] }

/** The level to load next, on the way from one to another. */
export function stepTowards({ isImage, levels }: ItemWithFiles, from: number, to: number): number {
  const step = Math.max(from, BASE) + MOST_SIZES_AT_ONCE
  return isImage && step < to && levels[step].bytes < levels[to].bytes / 4 ? step : to
}

/** How much a step improves the picture, for what it costs. */
export function worthOf(item: ItemWithFiles, coverage: number, from: number, to: number): number {
  const blurOf = (level: number): number => Math.log2(Math.max(1, Math.min(1024, excessOf(item, level))))
  return (coverage * (blurOf(from) - blurOf(to))) / (item.levels[to].bytes + REQUEST_BYTES)
}
