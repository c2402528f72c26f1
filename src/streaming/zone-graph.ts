import { createBoxTree } from '../format/box-tree.ts'
import type { AssetRef, DirectoryEntry, Manifest, Page, Region, ZoneEntry } from '../format/manifest.ts'
import { directorySlot } from '../format/manifest-file.ts'
import { readPage } from '../format/read-page.ts'
import { type Box, distanceXZ, pointBox, type Vec3 } from '../format/space.ts'
import { asError, backOff, hasLasted } from './retry.ts'

/** The part of the world's index that is in memory: the pages around the areas of interest, and no more. */
export interface ZoneGraph {
  readonly manifest: Manifest
  readonly zones: ReadonlyMap<string, ZoneEntry>
  readonly regions: ReadonlySet<Region>
  /** Rises whenever `zones` or `regions` change. */
  readonly revision: number
  /** A page is on its way. */
  readonly busy: boolean
  /** Why a page that is needed has not come, once that has lasted. */
  readonly failure: Error | null
  /** Fetches the pages that touch `areas` on the map, and forgets those that are far from all of them. */
  keep(areas: readonly Box[]): void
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

/** A page is dropped this much farther out than it is fetched, so that walking to and fro fetches nothing. */
const FORGET_DISTANCE = 64

interface PageSlot {
  bounds: Box
  abort: AbortController
  state: { is: 'loading' } | { is: 'loaded'; page: Page } | { is: 'failed'; retryAt: number }
  /** Failures in a row, and the last of them. */
  failures: number
  error: Error | null
}

function withoutColliders({ file, bytes, memory, shared }: AssetRef): AssetRef {
  const drawn: AssetRef = { file, bytes, memory, shared: {} }
  for (const [name, each] of Object.entries(shared)) {
    if (each.physicsOnly) drawn.bytes -= each.bytes
    else drawn.shared[name] = each
  }
  return drawn
}

export function createZoneGraph(
  manifest: Manifest,
  { readJson, withColliders, onFailure }: ZoneGraphOptions,
): ZoneGraph {
  const pageTree = createBoxTree(manifest.pages, ({ bounds }) => bounds)
  const zones = new Map<string, ZoneEntry>()
  const regions = new Set<Region>()
  const slots = new Map<string, PageSlot>()
  const lifetime = new AbortController()
  let revision = 0
  let clock = 0

  function addPage(slot: PageSlot, page: Page): void {
    slot.state = { is: 'loaded', page }
    slot.failures = 0
    for (const zone of page.zones) {
      zones.set(zone.id, withColliders ? zone : { ...zone, closeup: withoutColliders(zone.closeup) })
    }
    for (const region of page.regions) regions.add(region)
    revision++
  }

  async function fetchPage(file: string, slot: PageSlot): Promise<void> {
    const { signal } = slot.abort
    slot.state = { is: 'loading' }
    try {
      const json = await readJson(file, signal)
      if (!signal.aborted) addPage(slot, readPage(json, manifest))
    } catch (error) {
      if (signal.aborted) return
      slot.error = asError(error)
      slot.failures++
      slot.state = { is: 'failed', retryAt: clock + backOff(slot.failures) }
      onFailure(slot.error, slot.failures)
    }
  }

  function forgetPage(file: string, slot: PageSlot): void {
    slot.abort.abort()
    slots.delete(file)
    if (slot.state.is !== 'loaded') return
    for (const zone of slot.state.page.zones) zones.delete(zone.id)
    for (const region of slot.state.page.regions) regions.delete(region)
    revision++
  }

  return {
    manifest,
    zones,
    regions,
    get revision() {
      return revision
    },
    get busy() {
      return [...slots.values()].some((slot) => slot.state.is !== 'loaded' && !hasLasted(slot))
    },
    get failure() {
      return [...slots.values()].find(hasLasted)?.error ?? null
    },
    keep(areas) {
      for (const [file, slot] of slots) {
        if (areas.every((area) => distanceXZ(area, slot.bounds) > FORGET_DISTANCE)) forgetPage(file, slot)
      }
      for (const { file, bounds } of areas.flatMap((area) => pageTree.near(area))) {
        if (slots.has(file)) continue
        const abort = new AbortController()
        const slot: PageSlot = { bounds, abort, state: { is: 'loading' }, failures: 0, error: null }
        slots.set(file, slot)
        void fetchPage(file, slot)
      }
    },
    tick(now) {
      clock = now
      for (const [file, slot] of slots) {
        if (slot.state.is === 'failed' && slot.state.retryAt <= now) void fetchPage(file, slot)
      }
    },
    retry() {
      for (const slot of slots.values()) {
        slot.failures = 0
        if (slot.state.is === 'failed') slot.state.retryAt = 0
      }
    },
    covers: (area) => pageTree.near(area).every(({ file }) => slots.get(file)?.state.is === 'loaded'),
    distanceToNearestPage(position) {
      const point = pointBox(position)
      const nearest = pageTree.nearest(point)
      return nearest ? distanceXZ(point, nearest.bounds) : 0
    },
    async locate(id) {
      const { directory } = manifest
      const name = id.normalize()
      const entries = await readJson(directory[directorySlot(name, directory.length)], lifetime.signal)
      return new Map(entries as [string, DirectoryEntry][]).get(name)
    },
    dispose() {
      lifetime.abort()
      for (const [file, slot] of slots) forgetPage(file, slot)
    },
  }
}

/** The entries of those of `ids` that are in memory. */
export const entriesOf = (zones: ZoneGraph['zones'], ids: Iterable<string>): ZoneEntry[] =>
  [...ids].flatMap((id) => zones.get(id) ?? [])
