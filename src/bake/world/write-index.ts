import { readFileSync } from 'node:fs'
import {
  type AssetRef,
  type DirectoryEntry,
  FORMAT_VERSION,
  type LightCounts,
  type Manifest,
  type Page,
  type Region,
  type Start,
  type ZoneEntry,
} from '../../format/manifest.ts'
import { directorySlot } from '../../format/manifest-file.ts'
import { union } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import type { Media } from '../media.ts'
import { groupBy } from '../mesh/partition.ts'
import { transcoderPath } from '../read/basis.ts'
import type { WorldSettings } from '../settings.ts'
import { clustersOf } from './box-index.ts'
import type { LinkedZone } from './neighbours.ts'

const PAGE_ENTRIES = 32
const DIRECTORY_ENTRIES = 128
/** Every pooled light costs every lit pixel, lit by it or not. */
export const MOST_LIGHTS: LightCounts = { point: 8, spot: 4, directional: 2 }

export interface IndexInput {
  zones: readonly LinkedZone[]
  regions: readonly Region[]
  /** Where each source file's id leads. */
  starts: ReadonlyMap<string, Start>
  start: Start | null
  settings: WorldSettings
  media: Media
  game: Manifest['game']
  /** The lights of each mode's scene. */
  sceneLights: LightCounts[]
}

export const filesOf = (asset: AssetRef | null): string[] => (asset ? [asset.file, ...Object.keys(asset.shared)] : [])

/** As many lights as any zone and its neighbours have between them, and a mode's scene besides, within reason. */
function lightPool({ zones, sceneLights }: IndexInput): LightCounts {
  const byId = new Map(zones.map((zone) => [zone.id, zone]))
  const size = (type: keyof LightCounts): number => {
    const around = (zone: LinkedZone): number =>
      zone.neighbours.reduce((sum, id) => sum + (byId.get(id)?.lights[type] ?? 0), zone.lights[type])
    return Math.min(
      MOST_LIGHTS[type],
      zones.reduce((most, zone) => Math.max(most, around(zone)), 0) +
        Math.max(0, ...sceneLights.map((lights) => lights[type])),
    )
  }
  return { point: size('point'), spot: size('spot'), directional: size('directional') }
}

function addressesOf({ zones, starts }: IndexInput): Map<string, DirectoryEntry> {
  const addresses = new Map(
    zones.map(({ id, bounds, start }): [string, DirectoryEntry] => [id, { zones: [id], bounds, start }]),
  )
  for (const [source, cells] of groupBy(zones, (zone) => zone.source)) {
    const start = starts.get(source) as Start
    addresses.set(source, {
      zones: cells.map((cell) => cell.id),
      bounds: union(cells.map((cell) => cell.bounds)),
      start,
    })
  }
  return addresses
}

/** Writes the pages and the directory. Returns the manifest, and every file that the world needs. */
export function writeIndex(input: IndexInput, store: FileStore): { manifest: Manifest; files: string[] } {
  const { zones, regions, start, settings, media, game } = input
  const entries = zones.map((zone): ZoneEntry => {
    const { id, source, bounds, solid, triggers, triggerBounds, neighbours, exits, cutscenes, closeup, blockout } = zone
    const set = media.ambienceOf(source)
    const ambience = set && { ...set, probe: zone.probe }
    return {
      id,
      source,
      bounds,
      solid,
      triggers,
      triggerBounds,
      neighbours,
      exits,
      cutscenes,
      ambience,
      closeup,
      blockout,
    }
  })
  const boxOf = (entry: ZoneEntry | Region): ZoneEntry['bounds'] =>
    'box' in entry ? entry.box : union([entry.bounds, entry.triggerBounds])
  const pages = clustersOf<ZoneEntry | Region>([...entries, ...regions], boxOf, PAGE_ENTRIES).map(
    ({ bounds, items }) => {
      const page: Page = {
        zones: items.filter((item) => 'bounds' in item),
        regions: items.filter((item) => 'box' in item),
      }
      return { file: store.put(JSON.stringify(page), 'json'), bounds }
    },
  )

  const addresses = addressesOf(input)
  const slots = Math.max(1, Math.ceil(addresses.size / DIRECTORY_ENTRIES))
  const shares = groupBy(addresses, ([id]) => directorySlot(id, slots))
  const directory = Array.from({ length: slots }, (_, slot) =>
    store.put(JSON.stringify(shares.get(slot) ?? []), 'json'),
  )

  const assets = [...zones.flatMap((zone) => [zone.closeup, zone.blockout]), ...regions.map((region) => region.sky)]
    .concat(game?.scenes.map(({ asset }) => asset) ?? [])
    .flatMap(filesOf)
    .concat(game?.rules ?? [])
    .concat(entries.flatMap(({ ambience }) => ambience?.music ?? []))
  const copy = (extension: 'js' | 'wasm'): string => store.put(readFileSync(transcoderPath(extension)), extension)
  const transcoder = assets.some((file) => file.endsWith('.ktx2'))
    ? { script: copy('js'), wasm: copy('wasm') }
    : undefined
  const { horizon, closeUpRange, exitDelay, memoryMB } = settings
  return {
    manifest: {
      seamwalk: FORMAT_VERSION,
      name: settings.name,
      settings: { horizon, closeUpRange, exitDelay, memoryMB },
      start,
      lights: lightPool(input),
      pages,
      directory,
      transcoder,
      game,
    },
    files: [
      ...new Set([...assets, ...pages.map(({ file }) => file), ...directory, ...Object.values(transcoder ?? {})]),
    ],
  }
}
