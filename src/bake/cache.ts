import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { deserialize, serialize } from 'node:v8'
import type { BakedFile } from './bake-file.ts'
import { digest, type FileStore, openFileStore, writeAtomically } from './file-store.ts'
import type { Survey } from './survey-file.ts'
import type { SkyCache } from './world/regions.ts'
import { filesOf } from './world/write-index.ts'

/** What one bake of a source leaves for the next. */
export interface Cache {
  store: FileStore
  /** By source path. */
  surveys: Map<string, Survey>
  /** By source id. `key` covers all that the result depends on. */
  results: Map<string, { key: string; baked: BakedFile }>
  sky: SkyCache
  /** Writes the records, and deletes old files that neither they nor `alsoKeep` name. */
  save(alsoKeep: readonly string[]): void
}

export const DEFAULT_CACHE = join('node_modules', '.cache', 'seamwalk')
/** A file that is no longer named is kept this long, since a page or another bake may still be using it. */
const GRACE_MS = 24 * 3600 * 1000

/** Changes with the code of the bake and of the format, so that no release reads another's records. */
function bakerVersion(): string {
  const files = ['.', '../format'].flatMap((relative) => {
    const folder = fileURLToPath(new URL(relative, import.meta.url))
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    const code = names.filter((name) => /(?<!\.d|\.test)\.[jt]s$/.test(name))
    return code.sort().map((name) => join(folder, name))
  })
  return digest(Buffer.concat(files.map((file) => readFileSync(file))))
}

const filesOfResult = ({ zones }: BakedFile): string[] =>
  zones.flatMap((zone) => [
    ...filesOf(zone.closeup),
    ...filesOf(zone.blockout),
    zone.solidObjects,
    ...(zone.captureMesh ? [zone.captureMesh] : []),
  ])
const filesOfSky = ({ asset, faces }: SkyCache['skies'][string]): string[] => [
  ...filesOf(asset),
  ...faces.flatMap(({ depth }) => depth ?? []),
]

type CacheRecords = Pick<Cache, 'surveys' | 'results' | 'sky'>

function readRecords(path: string, version: string): CacheRecords {
  try {
    const stored = deserialize(readFileSync(path))
    if (stored.version === version) return stored
  } catch {
    // A missing or damaged cache is an empty one.
  }
  return { surveys: new Map(), results: new Map(), sky: { captureMeshes: [], skies: {} } }
}

export function openCache(root: string, source: string): Cache {
  const folder = resolve(root, digest(resolve(source)))
  const store = openFileStore(join(folder, 'files'))
  const path = join(folder, 'records')
  const version = bakerVersion()
  const { surveys, results, sky } = readRecords(path, version)

  const present = new Set(readdirSync(store.folder))
  const arePresent = (files: string[]): boolean => files.every((file) => present.has(file))
  for (const [id, { baked }] of results) {
    if (!arePresent(filesOfResult(baked))) results.delete(id)
  }
  for (const [id, cachedSky] of Object.entries(sky.skies)) {
    if (!arePresent(filesOfSky(cachedSky))) delete sky.skies[id]
  }

  const cache: Cache = {
    store,
    surveys,
    results,
    sky,
    save(alsoKeep) {
      writeAtomically(path, serialize({ version, surveys, results, sky: cache.sky }))
      const baked = [...results.values()].flatMap((result) => filesOfResult(result.baked))
      const named = new Set([...alsoKeep, ...baked, ...Object.values(cache.sky.skies).flatMap(filesOfSky)])
      for (const file of present) {
        if (named.has(file) || file.endsWith('.memo')) continue
        const info = statSync(join(store.folder, file), { throwIfNoEntry: false })
        if (info && Date.now() - info.mtimeMs > GRACE_MS) rmSync(join(store.folder, file), { force: true })
      }
    },
  }
  return cache
}
