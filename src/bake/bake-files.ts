import { BakeError } from './bake-error.ts'
import type { BakedFile } from './bake-file.ts'
import type { BakeOptions } from './bake-world.ts'
import type { Cache } from './cache.ts'
import { digest } from './file-store.ts'
import type { Media } from './media.ts'
import { groupBy } from './mesh/partition.ts'
import { stampOf } from './read/read-model.ts'
import { settingsOf, type WorldSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'
import type { Runner } from './tasks.ts'
import { type PathFault, pairPaths } from './world/paths.ts'

export interface BakedSource {
  source: SourceFile
  baked: BakedFile
  cached: boolean
  pathFaults: PathFault[]
}

const AS_SCENE = { isScene: true, split: false, probe: false } as const

/** Starting threads takes about as long as baking this many bytes, or this many small files. */
const WORTH_THREADS = { bytes: 6 * 2 ** 20, files: 24 }

const worthThreads = (stamps: string[]): boolean =>
  stamps.length > 1 &&
  (stamps.length >= WORTH_THREADS.files ||
    stamps.reduce((sum, stamp) => sum + Number.parseInt(stamp, 10), 0) >= WORTH_THREADS.bytes)

export interface Context {
  cache: Cache
  run: Runner
  options: Pick<BakeOptions, 'onProgress'>
  /** Throws, unless the bake is tolerant. */
  report(faults: string[]): void
}

/** Runs `work` on every file, and returns those on which it failed for a fault of their own. */
async function forEachFile(
  { options, report }: Context,
  stage: 'reading' | 'baking',
  files: SourceFile[],
  work: (file: SourceFile, spread: boolean) => Promise<void>,
): Promise<Set<SourceFile>> {
  const spread = worthThreads(await Promise.all(files.map(({ path }) => stampOf(path))))
  const failed = new Map<SourceFile, string>()
  let done = 0
  if (files.length > 0) options.onProgress?.(stage, 0, files.length)
  await Promise.all(
    files.map(async (file) => {
      await work(file, spread).catch((error: unknown) => {
        if (!(error instanceof BakeError)) throw error
        failed.set(file, error.message)
      })
      options.onProgress?.(stage, ++done, files.length)
    }),
  )
  report(files.flatMap((file) => failed.get(file) ?? []))
  return new Set(failed.keys())
}

/** Bakes each file, or takes it from the cache. `scenes` are baked whole, and take no part in paths. */
export async function bakeFiles(
  context: Context,
  { zones, scenes }: Record<'zones' | 'scenes', SourceFile[]>,
  settings: WorldSettings,
  { grounds }: Media,
): Promise<BakedSource[]> {
  const files = [...zones, ...scenes]
  const { cache, run } = context
  const isCurrent = async ({ path }: SourceFile): Promise<boolean> => {
    const stamps = Object.entries(cache.surveys.get(path)?.stamps ?? { [path]: '' })
    return (await Promise.all(stamps.map(async ([each, stamp]) => (await stampOf(each)) === stamp))).every(Boolean)
  }
  const current = await Promise.all(files.map(isCurrent))
  const unread = await forEachFile(
    context,
    'reading',
    files.filter((_, i) => !current[i]),
    async (file, spread) => {
      cache.surveys.set(file.path, await run('surveyFile', file, spread))
    },
  )

  const owners = groupBy(
    files.flatMap(({ path }) => cache.surveys.get(path)?.geometries ?? []),
    (hash) => hash,
  )
  const pairing = pairPaths(zones.map((file) => ({ file, tags: cache.surveys.get(file.path)?.pathTags ?? [] })))
  const tasks = new Map(
    files
      .filter((file) => !unread.has(file))
      .map((source) => {
        const { hash = '', geometries = [] } = cache.surveys.get(source.path) ?? {}
        const shared = geometries.filter((each) => (owners.get(each)?.length ?? 0) > 1)
        const own = { ...settingsOf(settings, source.id), ...(scenes.includes(source) && AS_SCENE) }
        const paired = pairing.paired.get(source) ?? []
        return [
          source,
          {
            key: digest(JSON.stringify([hash, own, shared, paired, grounds])),
            task: { source, settings: own, shared, paired, grounds, store: cache.store.folder },
          },
        ]
      }),
  )
  const stale = new Set(
    [...tasks].filter(([file, { key }]) => cache.results.get(file.id)?.key !== key).map(([file]) => file),
  )
  await forEachFile(context, 'baking', [...stale], async (file, spread) => {
    const { key, task } = tasks.get(file) as NonNullable<ReturnType<typeof tasks.get>>
    const baked = await run('bakeFile', task, spread)
    // A file that was saved again since its survey must not be remembered under the old content's key.
    cache.results.set(file.id, { key: (await isCurrent(file)) ? key : '', baked })
  })

  const [ids, paths] = [new Set(files.map(({ id }) => id)), new Set(files.map(({ path }) => path))]
  for (const id of cache.results.keys()) if (!ids.has(id)) cache.results.delete(id)
  for (const path of cache.surveys.keys()) if (!paths.has(path)) cache.surveys.delete(path)
  return files.flatMap((source) => {
    const baked = cache.results.get(source.id)?.baked
    return baked ? [{ source, baked, cached: !stale.has(source), pathFaults: pairing.faults.get(source) ?? [] }] : []
  })
}
