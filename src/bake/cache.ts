import { readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Start } from '../format/manifest.ts'
import type { BakedFile } from './bake-file.ts'
import { BAKER_VERSION } from './baker-version.ts'
import type { BakedGroup } from './blockout/bake-group.ts'
import { digest, type FileStore, openFileStore } from './file-store.ts'
import { type CachedPage, filesOfPage } from './navmesh/cached-page.ts'
import type { Survey } from './survey-file.ts'
import { sweepCache } from './sweep-cache.ts'
import { CacheTable } from './table.ts'
import { filesOf } from './world/asset-files.ts'
import type { CachedSky } from './world/sky-cache.ts'

/**
 * What one bake of a source leaves for the next. Each map is a `CacheTable`, which is written as it changes, so a bake that
 * is killed goes on where it was. All of it is read by every bake, so a value holds only what is needed to tell that it
 * is current, and what the whole world needs of it. The rest belongs in the store.
 */
export interface Cache {
  store: FileStore
  /** The folder of its tables. */
  records: string
  /** By source path. */
  surveys: Map<string, Survey>
  /** By source id. `key` covers all that the result depends on. */
  results: Map<string, { key: string; baked: BakedFile }>
  /** By region and layer. */
  skies: Map<string, CachedSky>
  /** By all that a group depends on. */
  groups: Map<string, BakedGroup>
  /** The navmesh's, by the place of their page. */
  sectors: Map<string, CachedPage>
  /** The result of the last search for a start, by all that it depends on. */
  starts: Map<string, Start>
  /** Writes what has changed in the last moment. */
  flush(): void
  /** After a whole bake: frees the space of what is out of date. It keeps the files of `alsoKeep`. */
  tidy(alsoKeep: readonly string[]): void
}

export const DEFAULT_CACHE = join('node_modules', '.cache', 'seamwalk')

const filesOfResult = ({ zones, backdrop, pendingImages, imageRecords, variants }: BakedFile): string[] => [
  variants.file,
  ...pendingImages.map(({ source }) => source),
  ...imageRecords,
  ...(backdrop ? [...filesOf(backdrop.asset), ...backdrop.detailFiles] : []),
  ...zones.flatMap((zone) => [
    ...filesOf(zone.closeup),
    ...filesOf(zone.blockout),
    ...zone.detailFiles,
    zone.solidObjects,
    ...[zone.captureMesh, zone.movableSolids].flatMap((file) => file ?? []),
  ]),
]
const filesOfSky = ({ asset, faces, zones }: CachedSky): string[] => [
  zones,
  ...filesOf(asset),
  ...faces.flatMap(({ depth }) => depth ?? []),
]
const filesOfGroup = ({ asset, captureMesh }: BakedGroup): string[] => [...filesOf(asset), captureMesh]

/** A table, with the files of the store that its values name. */
interface TableWithFiles {
  table: Pick<CacheTable<unknown, unknown>, 'flush' | 'compact'>
  files(): Iterable<string>
}

/** The files in the cache of one source. */
export const openCacheStore = (root: string, source: string): FileStore =>
  openFileStore(resolve(root, digest(resolve(source)), 'files'))

export function openCache(root: string, source: string): Cache {
  const store = openCacheStore(root, source)
  const records = join(store.folder, '..', `records-${BAKER_VERSION}`)
  const present = new Set(readdirSync(store.folder))
  const tables: TableWithFiles[] = []

  /** Leaves out each value that has lost a file. */
  function open<Key, Value>(name: string, filesIn: (value: Value) => string[]): Map<Key, Value> {
    const table = new CacheTable<Key, Value>(join(records, name))
    for (const [key, value] of table) {
      if (!filesIn(value).every((file) => present.has(file) || store.has(file))) table.delete(key)
    }
    tables.push({ table, files: () => [...table.values()].flatMap(filesIn) })
    return table
  }

  function namedFiles(alsoKeep: readonly string[]): Set<string> {
    const named = new Set(alsoKeep)
    for (const { files } of tables) for (const file of files()) named.add(file)
    return named
  }

  const cache: Cache = {
    store,
    records,
    surveys: open('surveys', ({ outline }) => [outline.file]),
    results: open('results', ({ baked }) => filesOfResult(baked)),
    skies: open('skies', filesOfSky),
    groups: open('groups', filesOfGroup),
    sectors: open('sectors', filesOfPage),
    starts: open('starts', () => []),
    flush() {
      for (const { table } of tables) table.flush()
    },
    tidy(alsoKeep) {
      for (const { table } of tables) table.compact()
      sweepCache(store.folder, records, () => namedFiles(alsoKeep))
    },
  }
  present.clear()
  return cache
}
