import type { Page, PageRef, Region, ZoneEntry } from '../../format/manifest.ts'
import type { PackIndex } from '../../format/pack.ts'
import { type Box, union } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { writeJson } from '../write/write-json.ts'
import { clustersOf } from './spatial-groups.ts'

const PAGE_ENTRIES = 32

export interface WrittenPages {
  /** Those that the manifest lists. */
  top: PageRef[]
  /** Each comes before the pages that it lists. */
  all: PageRef[]
}

const boxOf = (entry: ZoneEntry | Region): Box =>
  'box' in entry ? entry.box : union([entry.bounds, entry.triggerBounds])

/** Writes zones and regions that lie together into the same page, and so those pages, until few are left. */
export function writePages(
  entries: readonly (ZoneEntry | Region)[],
  stacked: boolean,
  packsOf: (entries: readonly (ZoneEntry | Region)[]) => PackIndex,
  store: FileStore,
): WrittenPages {
  const write = (page: Page, bounds: Box): PageRef => ({ file: writeJson(store, page), bounds })
  let top = clustersOf(entries, boxOf, PAGE_ENTRIES, stacked).map(({ bounds, members }) => {
    const zones = members.filter((entry) => 'bounds' in entry)
    return write({ zones, regions: members.filter((entry) => 'box' in entry), packs: packsOf(members) }, bounds)
  })
  let all = top
  while (top.length > PAGE_ENTRIES) {
    const clusters = clustersOf(top, ({ bounds }) => bounds, PAGE_ENTRIES, stacked)
    top = clusters.map(({ bounds, members }) => write({ zones: [], regions: [], pages: members }, bounds))
    all = top.concat(all)
  }
  return { top, all }
}
