import type { DirectoryEntry, Manifest, Page, Region, ZoneEntry } from '../format/manifest.ts'
import { directorySlot } from '../format/manifest-file.ts'
import { readPage } from '../format/read-page.ts'
import { type Box, distanceXZ } from '../format/space.ts'
import { asError, backOff, hasLasted } from './retry.ts'

export type ReadJson = (file: string, signal: AbortSignal) => Promise<unknown>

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
  /** Looks up a zone or a split file anywhere in the world. */
  locate(id: string): Promise<DirectoryEntry | undefined>
  dispose(): void
}

/** A page is dropped this much farther out than it is fetched, so that pacing fetches nothing. */
const FORGET_SLACK = 64

interface Slot {
  abort: AbortController
  failures: number
  state: { is: 'loading' } | { is: 'loaded'; page: Page } | { is: 'failed'; retryAt: number }
  error?: Error
}

export function createZoneGraph(
  manifest: Manifest,
  readJson: ReadJson,
  onFailure?: (error: Error, failures: number) => void,
): ZoneGraph {
  const zones = new Map<string, ZoneEntry>()
  const regions = new Set<Region>()
  const slots = new Map<string, Slot>()
  const life = new AbortController()
  let revision = 0
  let clock = 0

  function fetchPage(file: string, slot: Slot): void {
    slot.state = { is: 'loading' }
    readJson(file, slot.abort.signal).then(
      (json) => {
        if (slot.abort.signal.aborted) return
        const page = readPage(json, manifest)
        slot.state = { is: 'loaded', page }
        slot.failures = 0
        for (const zone of page.zones) zones.set(zone.id, zone)
        for (const region of page.regions) regions.add(region)
        revision++
      },
      (error: unknown) => {
        if (slot.abort.signal.aborted) return
        slot.error = asError(error)
        slot.state = { is: 'failed', retryAt: clock + backOff(++slot.failures) }
        onFailure?.(slot.error, slot.failures)
      },
    )
  }

  function forget(file: string, slot: Slot): void {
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
      for (const { file, bounds } of manifest.pages) {
        const away = areas.reduce((least, area) => Math.min(least, distanceXZ(area, bounds)), Infinity)
        const slot = slots.get(file)
        if (slot && away > FORGET_SLACK) forget(file, slot)
        if (slot || away > 0) continue
        const fresh: Slot = { abort: new AbortController(), failures: 0, state: { is: 'loading' } }
        slots.set(file, fresh)
        fetchPage(file, fresh)
      }
    },
    tick(now) {
      clock = now
      for (const [file, slot] of slots)
        if (slot.state.is === 'failed' && slot.state.retryAt <= now) fetchPage(file, slot)
    },
    retry() {
      for (const slot of slots.values()) {
        slot.failures = 0
        if (slot.state.is === 'failed') slot.state.retryAt = 0
      }
    },
    covers: (area) =>
      manifest.pages.every(
        ({ file, bounds }) => distanceXZ(area, bounds) > 0 || slots.get(file)?.state.is === 'loaded',
      ),
    async locate(id) {
      const { directory } = manifest
      const name = id.normalize()
      const entries = await readJson(directory[directorySlot(name, directory.length)], life.signal)
      return new Map(entries as [string, DirectoryEntry][]).get(name)
    },
    dispose() {
      life.abort()
      for (const [file, slot] of slots) forget(file, slot)
    },
  }
}
