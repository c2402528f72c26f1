import { BakeError, type FaultLog } from './bake-error.ts'
import type { BakedFile, FileTask } from './bake-file.ts'
import type { Cache } from './cache.ts'
import { digest } from './file-store.ts'
import { forEachLimited } from './for-each-limited.ts'
import { duplicatesIn } from './group-by.ts'
import { knownSizes } from './image/image-task.ts'
import { encodeImagesFirst } from './image/images-first.ts'
import type { Media } from './media.ts'
import { beginStage, type OnProgress } from './progress.ts'
import { stampOf } from './read/read-model.ts'
import { type FileSettings, settingsOf, type WorldSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'
import { findSurroundings } from './surroundings/find-surroundings.ts'
import { createOutlineReader } from './surroundings/stored-outline.ts'
import { surveyKeyOf } from './survey-file.ts'
import { keepOnly } from './table.ts'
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
  threads?: number
  /** For a dev server: an image that is not yet encoded as KTX2 stays plain, and is listed in its file's `pendingImages`. */
  defersKtx2?: boolean
  onProgress?: OnProgress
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
  const outlines = zoneFiles.flatMap(({ path }) => cache.surveys.get(path)?.outline ?? [])
  const surroundingsOf = findSurroundings(outlines, createOutlineReader(cache.store))
  function taskFor(source: SourceFile): FileTask {
    const settings = settingsOf(worldSettings, source.id)
    const isModeScene = modeSceneFiles.includes(source)
    const outline = cache.surveys.get(source.path)?.outline
    return {
      source,
      settings: isModeScene ? { ...settings, ...MODE_SCENE_SETTINGS } : settings,
      shared: geometriesOf(source).filter((hash) => sharedHashes.has(hash)),
      paired: paths.paired.get(source) ?? [],
      surroundings: outline && !isModeScene ? surroundingsOf(outline) : { sky: [], seas: [] },
      grounds: media.grounds,
      lightmaps: media.lightmapsOf(source.id),
      store: cache.store.folder,
      defersKtx2: context.defersKtx2,
    }
  }
  const start = zoneFiles.filter(({ id }) => id === worldSettings.start)
  const first = [...modeSceneFiles, ...start]
  const readable = [...new Set([...first, ...files])].filter((file) => !unreadable.has(file))
  const stale = new Set(readable.filter((file) => isStale(cache, taskFor(file))))
  const awaited = new Set(first.filter((file) => stale.has(file)))
  const isLong = start.some((file) => stale.has(file)) && isWorthThreads([...stale].slice(awaited.size))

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

  const withKtx2 = context.defersKtx2
    ? []
    : [...stale].filter(({ id }) => settingsOf(worldSettings, id).textures === 'ktx2')
  await encodeImagesFirst(withKtx2, taskFor, {
    ...context,
    store: cache.store.folder,
    inThread: isWorthThreads(withKtx2),
  })
  await forEachFile(context, 'baking', [...stale], async (file, inThread) => {
    await bakeIntoCache(context, taskFor(file), inThread)
    if (awaited.delete(file) && awaited.size === 0 && isLong) onStartBaked?.(resultsOf(start))
  })
  keepOnly(cache.results, new Set(files.map(({ id }) => id)))
  keepOnly(cache.surveys, new Set(files.map(({ path }) => path)))
  return resultsOf(zoneFiles)
}

/** Whether the cache has a survey of the file, and nothing that was read for it has changed since. */
function isSurveyCurrent(cache: Cache, { path }: SourceFile): boolean {
  const survey = cache.surveys.get(path)
  if (!survey) return false
  return survey.stamps.every(([input, stamp]) => stampOf(input) === stamp)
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
  const changed = files.filter((file) => !isSurveyCurrent(cache, file) || !hasSameSettings(file))
  return forEachFile(context, 'reading', changed, async (file, inThread) => {
    const task = { source: file, settings: settingsFor(file), store: cache.store.folder }
    cache.surveys.set(file.path, await run('surveyFile', task, inThread))
  })
}

const keyOf = (cache: Cache, { source, store: _store, defersKtx2: _defersKtx2, ...inputs }: FileTask): string =>
  digest(JSON.stringify([cache.surveys.get(source.path)?.hash, inputs]))

/** A file with plain images in the place of KTX2 serves a dev server, until all of those are encoded. */
function isStale(cache: Cache, task: FileTask): boolean {
  const result = cache.results.get(task.source.id)
  if (result?.key !== keyOf(cache, task)) return true
  const { pendingImages } = result.baked
  if (pendingImages.length === 0) return false
  return !task.defersKtx2 || pendingImages.every(({ record }) => knownSizes(record, cache.store))
}

async function bakeIntoCache({ cache, run }: BakeContext, task: FileTask, inThread: boolean): Promise<void> {
  const baked = await run('bakeFile', task, inThread)
  // A file that was saved again since its survey must not be remembered under the old content's key.
  const key = isSurveyCurrent(cache, task.source) ? keyOf(cache, task) : ''
  cache.results.set(task.source.id, { key, baked })
}

function isWorthThreads(files: readonly SourceFile[]): boolean {
  if (files.length < 2) return false
  if (files.length >= WORTH_THREADS.files) return true
  // A stamp begins with the file's size.
  return files.reduce((sum, { path }) => sum + Number.parseInt(stampOf(path), 10), 0) >= WORTH_THREADS.bytes
}

/** Runs `work` on every file. Reports and returns those on which it threw a `BakeError`. */
async function forEachFile(
  { onProgress, faults }: BakeContext,
  stage: 'reading' | 'baking',
  files: readonly SourceFile[],
  work: (file: SourceFile, inThread: boolean) => Promise<void>,
): Promise<Set<SourceFile>> {
  const inThread = isWorthThreads(files)
  const failed = new Map<SourceFile, string>()
  const advance = beginStage(stage, files.length, onProgress)
  await forEachLimited(files, async (file) => {
    try {
      await work(file, inThread)
    } catch (error) {
      if (!(error instanceof BakeError)) throw error
      failed.set(file, error.message)
    }
    advance()
  })
  faults.report(files.flatMap((file) => failed.get(file) ?? []))
  return new Set(failed.keys())
}
