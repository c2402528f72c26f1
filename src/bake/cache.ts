import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import type { Start } from '../format/manifest.ts'
import type { BakedFile } from './bake-file.ts'
import { BAKER_VERSION } from './baker-version.ts'
import type { BakedGroup } from './blockout/bake-group.ts'
import { digest, type FileStore, openFileStore } from './file-store.ts'
import type { BakedSector } from './navmesh/bake-sector.ts'
import type { Survey } from './survey-file.ts'
import { filesOf } from './world/asset-files.ts'
import type { SkyCache } from './world/sky-cache.ts'
import { writeAtomically } from './write-file.ts'

/** What one bake of a source leaves for the next. */
export interface Cache {
  store: FileStore
  /** By source path. */
  surveys: Map<string, Survey>
  /** By source id. `key` covers all that the result depends on. */
  results: Map<string, { key: string; baked: BakedFile }>
  /** By layer. */
  skies: Map<string | undefined, SkyCache>
  /** By all that a group depends on. */
  groups: Map<string, BakedGroup>
  /** The navmesh's, by their places. `key` covers all that one depends on. */
  sectors: Map<string, { key: string; baked: BakedSector }>
  /** The result of the last search for a start. `key` covers all that it depends on. */
  start?: { key: string; start: Start }
  /** Writes the records, and deletes old files that neither they nor `alsoKeep` name. */
  save(alsoKeep: readonly string[]): void
}

export const DEFAULT_CACHE = join('node_modules', '.cache', 'seamwalk')
/** A file that is no longer named is kept this long, since a page or another bake may still be using it. */
const GRACE_MS = 24 * 3600 * 1000

const filesOfResult = ({ zones, backdrop }: BakedFile): string[] => [
  ...(backdrop ? [...filesOf(backdrop.asset), ...backdrop.detailFiles] : []),
  ...zones.flatMap((zone) => [
    ...filesOf(zone.closeup),
    ...filesOf(zone.blockout),
    ...zone.detailFiles,
    zone.solidObjects,
    ...[zone.captureMesh, zone.movableSolids].flatMap((file) => file ?? []),
  ]),
]
const filesOfSky = ({ asset, faces }: SkyCache['skies'][string]): string[] => [
  ...filesOf(asset),
  ...faces.flatMap(({ depth }) => depth ?? []),
]
const filesOfGroup = ({ asset, captureMesh }: BakedGroup): string[] => [...filesOf(asset), captureMesh]
const filesOfSector = ({ entry }: BakedSector): string[] => (entry ? [entry.tiles] : [])

type CacheRecords = Pick<Cache, 'surveys' | 'results' | 'skies' | 'groups' | 'sectors' | 'start'>

function readRecords(path: string): CacheRecords {
  try {
    const stored = deserialize(readFileSync(path))
    if (stored.version === BAKER_VERSION) return stored
  } catch {
    // A missing or damaged cache is an empty one.
  }
  return { surveys: new Map(), results: new Map(), skies: new Map(), groups: new Map(), sectors: new Map() }
}

/** The files in the cache of one source. */
export const openCacheStore = (root: string, source: string): FileStore =>
  openFileStore(resolve(root, digest(resolve(source)), 'files'))

export function openCache(root: string, source: string): Cache {
  const store = openCacheStore(root, source)
  const path = join(store.folder, '..', 'records')
  const { surveys, results, skies, groups, sectors, start } = readRecords(path)

  const present = new Set(readdirSync(store.folder))
  const arePresent = (files: string[]): boolean => files.every((file) => present.has(file))
  for (const [id, { baked }] of results) {
    if (!arePresent(filesOfResult(baked))) results.delete(id)
  }
  for (const ofLayer of skies.values()) {
    for (const [id, sky] of Object.entries(ofLayer.skies)) if (!arePresent(filesOfSky(sky))) delete ofLayer.skies[id]
  }
  for (const [key, group] of groups) {
    if (!arePresent(filesOfGroup(group))) groups.delete(key)
  }
  for (const [place, { baked }] of sectors) {
    if (!arePresent(filesOfSector(baked))) sectors.delete(place)
  }

  const cache: Cache = {
    store,
    surveys,
    results,
    skies,
    groups,
    sectors,
    start,
    save(alsoKeep) {
      writeAtomically(
        path,
        serialize({
          version: BAKER_VERSION,
          surveys,
          results,
          skies,
          groups: cache.groups,
          sectors,
          start: cache.start,
        }),
      )
      const baked = [...results.values()].flatMap((result) => filesOfResult(result.baked))
      const distant = [
        ...[...skies.values()].flatMap((ofLayer) => Object.values(ofLayer.skies).flatMap(filesOfSky)),
        ...[...cache.groups.values()].flatMap(filesOfGroup),
      ]
      const navmesh = [...sectors.values()].flatMap((sector) => filesOfSector(sector.baked))
      const named = new Set([...alsoKeep, ...baked, ...distant, ...navmesh])
      for (const file of present) {
        if (named.has(file) || file.endsWith('.memo')) continue
        const info = statSync(join(store.folder, file), { throwIfNoEntry: false })
        if (info && Date.now() - info.mtimeMs > GRACE_MS) rmSync(join(store.folder, file), { force: true })
      }
    },
  }
  return cache
}
