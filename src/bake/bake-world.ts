import type { Manifest, Region, Start } from '../core/format.ts'
import { BakeError, suggestion } from './bake-error.ts'
import type { BakedFile } from './bake-file.ts'
import { type Cache, DEFAULT_CACHE, openCache } from './cache.ts'
import { digest } from './file-store.ts'
import { LIMITS } from './limits.ts'
import { type Media, readMedia } from './media.ts'
import { groupBy } from './mesh/partition.ts'
import { stampOf } from './read/read-model.ts'
import { readSettings, settingsOf, type WorldSettings } from './settings.ts'
import { byId, listSources, type SourceFile } from './sources.ts'
import { createRunner, type Runner } from './tasks.ts'
import { type LinkedZone, linkZones } from './world/neighbours.ts'
import { type PathFault, pairPaths } from './world/paths.ts'
import { bakeRegions } from './world/regions.ts'
import { writeIndex } from './world/write-index.ts'

export interface BakeOptions {
  /** A folder, or one model. */
  source: string
  cache?: string
  /** Folders of output, which are not searched for zones. */
  skip?: string[]
  threads?: number
  /** For a dev server: a faulty file is reported and keeps its last good bake, and the rest is baked. */
  tolerant?: boolean
  onProgress?(stage: 'reading' | 'baking' | 'skybox', done: number, total: number): void
}

export interface BakedWorld {
  manifest: Manifest
  /** The names of all that ships with the manifest, and the folder that holds them. */
  files: string[]
  store: string
  zones: LinkedZone[]
  regions: Region[]
  settings: WorldSettings
  sources: { source: SourceFile; baked: BakedFile; cached: boolean; pathFaults: PathFault[] }[]
  /** Every file that was read, so that a dev server can watch those outside the folder. */
  inputs: string[]
  skiesCaptured: number
  /** Only ever filled in a tolerant bake. */
  faults: string[]
}

/** Starting threads takes about as long as baking this many bytes, or this many small files. */
const WORTH_THREADS = { bytes: 6 * 2 ** 20, files: 24 }

const worthThreads = (stamps: string[]): boolean =>
  stamps.length > 1 &&
  (stamps.length >= WORTH_THREADS.files ||
    stamps.reduce((sum, stamp) => sum + Number.parseInt(stamp, 10), 0) >= WORTH_THREADS.bytes)

interface Context {
  cache: Cache
  run: Runner
  options: BakeOptions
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

async function bakeFiles(
  context: Context,
  files: SourceFile[],
  settings: WorldSettings,
  { grounds }: Media,
): Promise<BakedWorld['sources']> {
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
  const pairing = pairPaths(files.map((file) => ({ file, tags: cache.surveys.get(file.path)?.pathTags ?? [] })))
  const tasks = new Map(
    files
      .filter((file) => !unread.has(file))
      .map((source) => {
        const { hash = '', geometries = [] } = cache.surveys.get(source.path) ?? {}
        const shared = geometries.filter((each) => (owners.get(each)?.length ?? 0) > 1)
        const own = settingsOf(settings, source.id)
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

function chooseStart(
  sources: BakedWorld['sources'],
  zones: readonly LinkedZone[],
  wanted: string | undefined,
): Start | undefined {
  const named = sources.find(({ source }) => source.id === wanted)?.baked ?? zones.find(({ id }) => id === wanted)
  const files = sources.map(({ baked }) => baked)
  const spawned = files.find((file) => file.zones.some((zone) => zone.spawns.length > 0))
  return (named ?? spawned ?? files.find((file) => !file.start.flyTowards) ?? files[0])?.start
}

function faultsOfIds(sources: BakedWorld['sources'], zones: readonly LinkedZone[]): string[] {
  const labels = new Map(sources.map(({ source }) => [source.id, source.label]))
  const clashes = zones
    .filter(({ id, source }) => id !== source && labels.has(id))
    .map(
      ({ id, source }) =>
        `${labels.get(id)} and a cell of ${labels.get(source)} would both be zone "${id}". Rename the first.`,
    )
  const tooMany = `The files split into ${zones.length} zones, and the limit is ${LIMITS.zones}. Set a larger "split".`
  return zones.length > LIMITS.zones ? [tooMany] : clashes
}

/** Bakes a source into the cache. Nothing else is written: `publish` copies the result out. */
export async function bakeWorld(options: BakeOptions): Promise<BakedWorld> {
  const faults: string[] = []
  function report(found: string[]): void {
    faults.push(...found)
    if (found.length > 0 && !options.tolerant) throw new BakeError(found.join('\n'))
  }
  const { files, settings: settingsFile } = await listSources(options.source, options.skip)
  if (files.length === 0) report([`${options.source} holds no .glb or .gltf file. Export a model into it.`])
  const settings = await readSettings(settingsFile)
  const ids = files.map(({ id }) => id)
  const known = new Set(ids)
  const unknown = (key: string, id: string): string =>
    `${settingsFile?.label}: "${key}" names "${id}", and there is no such zone.${suggestion(id, ids) || ' An id is the path of a file, without its extension.'}`
  report([...settings.zones.keys()].filter((id) => !known.has(id)).map((id) => unknown('zones', id)))
  const { start: wanted } = settings
  if (wanted !== undefined && !known.has(wanted) && !known.has(wanted.replace(/@-?\d+_-?\d+$/, '')))
    report([unknown('start', wanted)])

  const cache = openCache(options.cache ?? DEFAULT_CACHE, options.source)
  const { run, dispose } = createRunner(options.threads)
  let shipped: string[] = []
  try {
    const media = readMedia(settings, settingsFile, cache.store)
    const sources = await bakeFiles({ cache, run, options, report }, files, settings, media)
    const zones = linkZones(sources.flatMap(({ baked }) => baked.zones).sort(byId))
    report(faultsOfIds(sources, zones))
    if (wanted !== undefined && faults.length === 0 && !known.has(wanted) && !zones.some(({ id }) => id === wanted)) {
      report([unknown('start', wanted)])
    }
    const { regions, memory, captured } = await bakeRegions(zones, {
      horizon: settings.horizon,
      store: cache.store.folder,
      run,
      memory: cache.sky,
      onProgress: (done, total) => options.onProgress?.('skybox', done, total),
    })
    cache.sky = memory
    const starts = new Map(sources.map(({ source, baked }) => [source.id, baked.start]))
    const index = writeIndex(
      { zones, regions, starts, start: chooseStart(sources, zones, wanted) ?? null, settings, media },
      cache.store,
    )
    shipped = index.files
    const inputs = [...media.inputs, ...[...cache.surveys.values()].flatMap(({ stamps }) => Object.keys(stamps))]
    return {
      ...index,
      store: cache.store.folder,
      zones,
      regions,
      settings,
      sources,
      inputs,
      skiesCaptured: captured,
      faults,
    }
  } finally {
    await dispose()
    cache.save(shipped)
  }
}
