import { isOn, withLinksOn } from '../../format/layers.ts'
import type { AssetRef, DirectoryEntry, GroupChildren, Manifest, Region, ZoneEntry } from '../../format/manifest.ts'
import { readPage } from '../../format/read-page.ts'
import type { Box, Vec3 } from '../../format/space.ts'
import { createIndexFiles } from './index-files.ts'
import { createPageTree } from './page-tree.ts'
import { readDirectoryEntry } from './whole-index.ts'

/**
 * The part of the world's index that is in memory: the pages around the areas of interest, and no more. In a stacked
 * world, what is said here of the map holds for space.
 */
export interface ZoneGraph {
  readonly manifest: Manifest
  /** The layers that are on, sorted. */
  readonly layers: readonly string[]
  /** Those that are on, with no link to one that is off. */
  readonly zones: ReadonlyMap<string, ZoneEntry>
  /** Of all layers, as they were baked. */
  readonly allZones: ReadonlyMap<string, ZoneEntry>
  readonly regions: ReadonlySet<Region>
  /** Rises whenever `zones` or `regions` change, or a group's children come. */
  readonly revision: number
  /** A page is on its way. */
  readonly busy: boolean
  /** Why a page that is needed has not loaded, after several failures in a row. */
  readonly failure: Error | null
  setLayers(layers: readonly string[]): void
  /** Fetches the pages that touch `areas` on the map, and forgets those that are far from all of them. */
  keep(areas: readonly Box[]): void
  /** Fetches these lists of groups' children, and forgets all others. */
  keepGroups(files: readonly string[]): void
  childrenOf(file: string): GroupChildren | undefined
  /** Retries the pages whose back-off has passed. */
  tick(now: number): void
  /** Makes the next tick try every failed page afresh. */
  retry(): void
  /** Whether everything that touches `area` on the map is known. */
  covers(area: Box): boolean
  /** Metres on the map to the nearest page, whether it is in memory or not. */
  distanceToNearestPage(position: Vec3): number
  /** Looks up a zone or a split file anywhere in the world. */
  locate(id: string): Promise<DirectoryEntry | undefined>
  dispose(): void
}

export interface ZoneGraphOptions {
  readJson(file: string, signal: AbortSignal): Promise<unknown>
  /** False leaves out of each zone the files that only physics needs. */
  withColliders: boolean
  onFailure(error: Error, failures: number): void
}

function withoutColliders({ file, bytes, memory, shared }: AssetRef): AssetRef {
  const drawn: AssetRef = { file, bytes, memory, shared: {} }
  for (const [name, each] of Object.entries(shared)) {
    if (each.physicsOnly) drawn.bytes -= each.bytes
    else drawn.shared[name] = each
  }
  return drawn
}

/** Those of `all` that are there while `layers` are on, by id. */
export const zonesOn = (all: Iterable<ZoneEntry>, layers: readonly string[]): Map<string, ZoneEntry> =>
  new Map([...all].filter((zone) => isOn(zone, layers)).map((zone) => [zone.id, withLinksOn(zone, layers)]))

export function createZoneGraph(
  manifest: Manifest,
  { readJson, withColliders, onFailure }: ZoneGraphOptions,
): ZoneGraph {
  const allZones = new Map<string, ZoneEntry>()
  let layers = manifest.layers?.start ?? []
  let zones = new Map<string, ZoneEntry>()
  const regions = new Set<Region>()
  const lifetime = new AbortController()
  let revision = 0

  const pages = createPageTree(manifest, {
    read: async (file, signal) => readPage(await readJson(file, signal), manifest),
    onLoad(page) {
      const entries = page.zones.map((zone) =>
        withColliders ? zone : { ...zone, closeup: withoutColliders(zone.closeup) },
      )
      for (const zone of entries) allZones.set(zone.id, zone)
      for (const [id, zone] of zonesOn(entries, layers)) zones.set(id, zone)
      for (const region of page.regions) regions.add(region)
      revision++
    },
    onForget(page) {
      for (const { id } of page.zones) for (const known of [zones, allZones]) known.delete(id)
      for (const region of page.regions) regions.delete(region)
      revision++
    },
    onFailure,
  })
  const groupLists = createIndexFiles({
    read: (file, signal) => readJson(file, signal) as Promise<GroupChildren>,
    onLoad: () => revision++,
    onFailure,
  })
  const allFiles = [pages.files, groupLists]

  return {
    manifest,
    allZones,
    regions,
    get layers() {
      return layers
    },
    get zones() {
      return zones
    },
    setLayers(next) {
      layers = next
      zones = zonesOn(allZones.values(), layers)
      revision++
    },
    get revision() {
      return revision
    },
    get busy() {
      return pages.files.busy || groupLists.busy
    },
    get failure() {
      return pages.files.failure ?? groupLists.failure
    },
    keep: pages.keep,
    keepGroups(files) {
      for (const file of groupLists.names) if (!files.includes(file)) groupLists.forget(file)
      for (const file of files) groupLists.want(file)
    },
    childrenOf: groupLists.get,
    tick(now) {
      for (const files of allFiles) files.tick(now)
    },
    retry() {
      for (const files of allFiles) files.retry()
    },
    covers: pages.covers,
    distanceToNearestPage: pages.distanceToNearest,
    locate: (id) =>
      readDirectoryEntry({ manifest, readJson: (file) => readJson(file, lifetime.signal) }, id.normalize()),
    dispose() {
      lifetime.abort()
      for (const files of allFiles) for (const file of files.names) files.forget(file)
    },
  }
}

/** The entries of those of `ids` that are in memory. */
export const entriesOf = (zones: ZoneGraph['zones'], ids: Iterable<string>): ZoneEntry[] =>
  [...ids].flatMap((id) => zones.get(id) ?? [])
