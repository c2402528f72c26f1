import { createBoxTree } from '../../format/box-tree.ts'
import type { Manifest, Page, PageRef } from '../../format/manifest.ts'
import { type Box, boxDistance, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import { createIndexFiles, type IndexFiles, type IndexFilesOptions } from './index-files.ts'

/** The pages that are in memory: those that the manifest lists, and those that they list in turn. */
export interface PageTree {
  readonly files: IndexFiles<Page>
  keep(areas: readonly Box[]): void
  covers(area: Box): boolean
  distanceToNearest(position: Vec3): number
}

/** A page is dropped this much farther out than it is fetched, so that walking to and fro fetches nothing. */
const FORGET_DISTANCE = 64

export function createPageTree(manifest: Manifest, options: IndexFilesOptions<Page>): PageTree {
  const distanceOf = manifest.stacked ? boxDistance : distanceXZ
  // A manifest of format 1 or 2 lists every page.
  const top = createBoxTree(manifest.pages, ({ bounds }) => bounds, distanceOf)
  const wanted = new Map<string, Box>()
  let kept: readonly Box[] = []
  const files = createIndexFiles<Page>({
    ...options,
    onLoad(page) {
      if (page.pages) keep(kept)
      options.onLoad(page)
    },
  })

  /** All pages that are known to touch an area. */
  function touching(area: Box): PageRef[] {
    const found = top.near(area)
    // The loop goes on into what it adds.
    for (const { file } of found) {
      for (const page of files.get(file)?.pages ?? []) if (distanceOf(area, page.bounds) === 0) found.push(page)
    }
    return found
  }

  function keep(areas: readonly Box[]): void {
    kept = areas
    for (const [file, bounds] of wanted) {
      if (areas.some((area) => distanceOf(area, bounds) <= FORGET_DISTANCE)) continue
      wanted.delete(file)
      files.forget(file)
    }
    for (const { file, bounds } of areas.flatMap(touching)) {
      wanted.set(file, bounds)
      files.want(file)
    }
  }

  function leastDistance(point: Box, pages: readonly PageRef[]): number {
    return pages.reduce((least, { file, bounds }) => {
      const below = files.get(file)?.pages
      return Math.min(least, below ? leastDistance(point, below) : distanceOf(point, bounds))
    }, Infinity)
  }

  return {
    files,
    keep,
    covers: (area) => touching(area).every(({ file }) => files.get(file)),
    distanceToNearest: (position) =>
      manifest.pages.length > 0 ? leastDistance(pointBox(position), manifest.pages) : 0,
  }
}
