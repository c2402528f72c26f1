import { BakeError, type FaultLog } from './bake-error.ts'
import type { BakedFile, FileTask } from './bake-file.ts'
import type { Cache } from './cache.ts'
import { digest } from './file-store.ts'
import { duplicatesIn } from './group-by.ts'
import type { Media } from './media.ts'
import { stampOf } from './read/read-model.ts'
import { type FileSettings, settingsOf, type WorldSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'
import { findSurroundings } from './surroundings/find-surroundings.ts'
import { surveyKeyOf } from './survey-file.ts'
import type { Runner } from './tasks.ts'
import { inLayer } from './world/layers.ts'
import { type PathFault, pairPaths } from './world/paths.ts'

export interface BakedSource {
  source: SourceFile
  baked: BakedFile
  cached: boolean
  pathFaults: PathFault[]
}

export interface BakedFiles {
  sources: BakedSource[]
  modeScenes: BakedSource[]
}

/** What every step of one bake shares. */
export interface BakeContext {
  cache: Cache
  run: Runner
  faults: FaultLog
  onProgress?(stage: 'reading' | 'baking' | 'skybox' | 'navmesh', done: number, total: number): void
}

const MODE_SCENE_SETTINGS = { isModeScene: true, split: false, probe: false } as const

/** Starting threads takes about as long as baking this many bytes, or this many small files. */
const WORTH_THREADS = { bytes: 6 * 2 ** 20, files: 24 }

/**
 * Bakes each file, or takes it from the cache. Modes' scenes are never split, and take no part in paths. In a long bake,
 * `onStartBaked` is given the file that world.json starts in, and the modes' scenes, while the rest goes on.
 */
export async function bakeFiles(
  context: BakeContext,
  zoneFiles: readonly SourceFile[],
  modeSceneFiles: readonly SourceFile[],
  worldSettings: WorldSettings,
  media: Media,
  onStartBaked?: (first: BakedFiles) => void,
): Promise<BakedFiles> {
  const { cache } = context
  const files = [...zoneFiles, ...modeSceneFiles]
  const unreadable = await surveyChangedFiles(context, files, worldSettings)

  const geometriesOf = ({ path }: SourceFile): string[] => cache.surveys.get(path)?.geometries ?? []
  const sharedHashes = duplicatesIn(files.flatMap(geometriesOf))
  const layerOf = ({ id }: SourceFile): string | undefined => worldSettings.zones.get(id)?.layer
  const paths = pairPaths(
    zoneFiles.map((file) => ({ file, layer: layerOf(file), tags: cache.surveys.get(file.path)?.pathTags ?? [] })),
  )
  const surroundings = findSurroundings(
    new Map(zoneFiles.map((file) => [file, cache.surveys.get(file.path)?.outline ?? []])),
  )
  function taskFor(source: SourceFile): FileTask {
    const settings = settingsOf(worldSettings, source.id)
    return {
      source,
      settings: modeSceneFiles.includes(source) ? { ...settings, ...MODE_SCENE_SETTINGS } : settings,
      shared: geometriesOf(source).filter((hash) => sharedHashes.has(hash)),
      paired: paths.paired.get(source) ?? [],
      surroundings: surroundings.get(source) ?? { sky: [], seas: [] },
      grounds: media.grounds,
      lightmaps: media.lightmapsOf(source.id),
      store: cache.store.folder,
    }
  }
  const start = zoneFiles.filter(({ id }) => id === worldSettings.start)
  const first = [...modeSceneFiles, ...start]
  const readable = [...new Set([...first, ...files])].filter((file) => !unreadable.has(file))
  const stale = staleTasksOf(cache, readable.map(taskFor))
  const awaited = new Set(first.filter((file) => stale.has(file)))
  const isLong = start.some((file) => stale.has(file)) && (await isWorthThreads([...stale.keys()].slice(awaited.size)))

  function resultOf(source: SourceFile): BakedSource[] {
    const result = cache.results.get(source.id)
    if (!result) return []
    const baked = inLayer(result.baked, layerOf(source))
    return [{ source, baked, cached: !stale.has(source), pathFaults: paths.faults.get(source) ?? [] }]
  }
  const resultsOf = (some: readonly SourceFile[]): BakedFiles => ({
    sources: some.flatMap(resultOf),
    modeScenes: modeSceneFiles.flatMap(resultOf),
  })

  await bakeStaleFiles(context, stale, (file) => {
    if (awaited.delete(file) && awaited.size === 0 && isLong) onStartBaked?.(resultsOf(start))
  })
  forgetRemovedFiles(cache, files)
  return resultsOf(zoneFiles)
}

/** Whether the cache has a survey of the file, and nothing that was read for it has changed since. */
async function isSurveyCurrent(cache: Cache, { path }: SourceFile): Promise<boolean> {
  const survey = cache.surveys.get(path)
  if (!survey) return false
  const stamps = Object.entries(survey.stamps)
  const unchanged = await Promise.all(stamps.map(async ([input, stamp]) => (await stampOf(input)) === stamp))
  return unchanged.every(Boolean)
}

/** Returns the files that could not be read. */
async function surveyChangedFiles(
  context: BakeContext,
  files: readonly SourceFile[],
  settings: WorldSettings,
): Promise<Set<SourceFile>> {
  const { cache, run } = context
  const settingsFor = ({ id }: SourceFile): FileSettings => settingsOf(settings, id)
  const hasSameSettings = (file: SourceFile): boolean =>
    cache.surveys.get(file.path)?.key === surveyKeyOf(settingsFor(file))
  const isCurrent = await Promise.all(files.map((file) => isSurveyCurrent(cache, file)))
  const changed = files.filter((file, i) => !isCurrent[i] || !hasSameSettings(file))
  return forEachFile(context, 'reading', changed, async (file, inThread) => {
    cache.surveys.set(file.path, await run('surveyFile', { source: file, settings: settingsFor(file) }, inThread))
  })
}

const keyOf = (cache: Cache, { source, store: _store, ...inputs }: FileTask): string =>
  digest(JSON.stringify([cache.surveys.get(source.path)?.hash, inputs]))

/** The tasks whose results are not in the cache. */
function staleTasksOf(cache: Cache, tasks: readonly FileTask[]): Map<SourceFile, FileTask> {
  const stale = tasks.filter((task) => cache.results.get(task.source.id)?.key !== keyOf(cache, task))
  return new Map(stale.map((task) => [task.source, task]))
}

async function bakeStaleFiles(
  context: BakeContext,
  stale: ReadonlyMap<SourceFile, FileTask>,
  onBaked: (file: SourceFile) => void,
): Promise<void> {
  const { cache, run } = context
  await forEachFile(context, 'baking', [...stale.keys()], async (file, inThread) => {
    const task = stale.get(file) as FileTask
    const baked = await run('bakeFile', task, inThread)
    // A file that was saved again since its survey must not be remembered under the old content's key.
    const key = (await isSurveyCurrent(cache, file)) ? keyOf(cache, task) : ''
    cache.results.set(file.id, { key, baked })
    onBaked(file)
  })
}

function forgetRemovedFiles(cache: Cache, files: readonly SourceFile[]): void {
  const ids = new Set(files.map(({ id }) => id))
  const paths = new Set(files.map(({ path }) => path))
  for (const id of cache.results.keys()) {
    if (!ids.has(id)) cache.results.delete(id)
  }
  for (const path of cache.surveys.keys()) {
    if (!paths.has(path)) cache.surveys.delete(path)
  }
}

async function isWorthThreads(files: readonly SourceFile[]): Promise<boolean> {
  if (files.length < 2) return false
  if (files.length >= WORTH_THREADS.files) return true
  // A stamp begins with the file's size.
  const stamps = await Promise.all(files.map(({ path }) => stampOf(path)))
  return stamps.reduce((sum, stamp) => sum + Number.parseInt(stamp, 10), 0) >= WORTH_THREADS.bytes
}

/** Runs `work` on every file. Reports and returns those on which it threw a `BakeError`. */
async function forEachFile(
  { onProgress, faults }: BakeContext,
  stage: 'reading' | 'baking',
  files: readonly SourceFile[],
  work: (file: SourceFile, inThread: boolean) => Promise<void>,
): Promise<Set<SourceFile>> {
  const inThread = await isWorthThreads(files)
  const failed = new Map<SourceFile, string>()
  let done = 0
  if (files.length > 0) onProgress?.(stage, 0, files.length)
  await Promise.all(
    files.map(async (file) => {
      try {
        await work(file, inThread)
      } catch (error) {
        if (!(error instanceof BakeError)) throw error
        failed.set(file, error.message)
      }
      done++
      onProgress?.(stage, done, files.length)
    }),
  )
  faults.report(files.flatMap((file) => failed.get(file) ?? []))
  return new Set(failed.keys())
}
