import { setImmediate as nextTask } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { agentSizeOf } from '../format/body.ts'
import { isOn } from '../format/layers.ts'
import type { Region, Start } from '../format/manifest.ts'
import type { Site } from '../format/site.ts'
import type { Rulebook } from '../match/rules/rulebook.ts'
import { BakeError, createFaultLog, type FaultLog } from './bake-error.ts'
import { type BakeContext, type BakedFiles, type BakedSource, bakeFiles } from './bake-files.ts'
import { bakeSite } from './bake-site.ts'
import { type Cache, DEFAULT_CACHE, openCache } from './cache.ts'
import { type Media, readMedia } from './media.ts'
import { bakeGame } from './modes/bake-game.ts'
import { findModes, type ModeFiles } from './modes/find-modes.ts'
import { bakeNavmesh } from './navmesh/bake-navmesh.ts'
import { readSettings, type WorldSettings } from './settings.ts'
import { byId, listSources, type SourceFile, type Sources } from './sources.ts'
import { chooseStart } from './start/choose-start.ts'
import { createRunner, type TaskRunner } from './tasks.ts'
import { checkIdsInSettings, checkZoneIds } from './world/check-ids.ts'
import { bakeGroups } from './world/groups.ts'
import { checkLayers } from './world/layers.ts'
import { type LinkedZone, linkZones } from './world/neighbours.ts'
import { bakeRegions } from './world/regions.ts'
import { areStacked } from './world/stacked.ts'
import { type WorldWarning, worldWarningsOf } from './world/warnings.ts'
import { type IndexInput, type WrittenIndex, writeIndex } from './world/write-index.ts'

export interface BakeOptions extends Pick<BakeContext, 'onProgress' | 'threads' | 'defersKtx2'> {
  /** A folder, or one model. */
  source: string
  /** The folder of game modes. Default: `modes` beside a source that is called `zones`. */
  modes?: string
  /** Bakes the modes alone, for a server that is given no map. */
  withoutMap?: boolean
  cache?: string
  /** Folders of output, which are not searched for zones. */
  skip?: string[]
  /** For a dev server: a faulty model or mode is reported and keeps its last good bake, and a source may be empty. */
  tolerant?: boolean
  /** For a dev server: early in a long bake, it is given a world of nothing but the file that world.json starts in. */
  onPartial?(world: PartialWorld): void
  /** For a dev server: the world that it shows. */
  earlier?: BakedWorld
  /** It is given all zones as soon as they are baked, with the skyboxes, groups and navmesh of `earlier`, if those fit. */
  onZonesBaked?(world: BakedWorld): void
  /** Ends the bake after the tasks that have begun. What they have done stays in the cache. */
  signal?: AbortSignal
}

export interface BakedWorld extends WrittenIndex {
  /** The folder that holds its files. */
  store: string
  /** The folder of the cache's records. */
  records: string
  shared: SharedParts
  zones: LinkedZone[]
  regions: Region[]
  settings: WorldSettings
  sources: BakedSource[]
  modeScenes: BakedSource[]
  rulebook?: Rulebook
  warnings: WorldWarning[]
  /** Every file that was read, so that a dev server can watch those outside the folder. */
  inputs: string[]
  /** How many faces of skyboxes could not be taken from the cache. */
  facesCaptured: number
  /** Likewise, of the navmesh's tiles. */
  tilesBuilt: number
  /** Empty unless the bake is tolerant. */
  faults: string[]
}

/** What is made from many zones. */
type SharedParts = Pick<IndexInput, 'stacked' | 'regions' | 'groups' | 'navmesh' | 'start'>

export type PartialWorld = Pick<BakedWorld, 'manifest' | 'files' | 'store'>

/** What the user has written. */
interface Project {
  files: SourceFile[]
  modes: ModeFiles | null
  settings: WorldSettings
  settingsFile: SourceFile | null
}

type WorldContext = BakeContext & Pick<TaskRunner, 'endStage'>

const NO_MAP: Sources = { files: [], settings: null }

export const noModelsIn = (source: string): string => `${source} holds no .glb or .gltf file. Export a model into it.`

/** Bakes a source into the cache. Nothing else is written: `publish` copies the result out. */
export async function bakeWorld(options: BakeOptions): Promise<BakedWorld> {
  const faults = createFaultLog(options.tolerant ?? false)
  const project = await readProject(options, faults)
  const cache = openCache(options.cache ?? DEFAULT_CACHE, options.source)
  const { threads, defersKtx2, onProgress } = options
  const { run, endStage, dispose } = createRunner(threads, options.signal)
  try {
    const context = { cache, run, endStage, faults, threads, defersKtx2, onProgress }
    const world = await bakeProject(project, context, options)
    options.signal?.throwIfAborted()
    cache.flush()
    cache.tidy(world.files)
    return world
  } finally {
    await dispose()
    // Also after a fault, so that the files which did bake are not baked again.
    cache.flush()
  }
}

async function readProject(options: BakeOptions, faults: FaultLog): Promise<Project> {
  const { source, withoutMap } = options
  const { files, settings: settingsFile } = withoutMap ? NO_MAP : await listSources(source, options.skip)
  const modes = await findModes(source, options.modes).catch(faults.tolerate)
  if (files.length === 0 && !withoutMap && !options.tolerant) throw new BakeError(noModelsIn(source))
  const settings = await readSettings(settingsFile)
  checkIdsInSettings({ files, settings, settingsFile })
  checkLayers(settings, files, settingsFile?.label)
  return { files, modes, settings, settingsFile }
}

/** Among the zones that are on at the start. */
async function findStart(
  all: readonly BakedSource[],
  allZones: readonly LinkedZone[],
  { start: named, layers }: WorldSettings,
  cache: Cache,
  navmesh?: string,
): Promise<Start | null> {
  const sources = all.filter(({ baked }) => isOn(baked.start ?? {}, layers))
  const zones = allZones.filter((zone) => isOn(zone, layers))
  const start = await chooseStart({ sources, zones, named, navmesh }, cache)
  return start && { ...start, layer: zones.find(({ id }) => id === start.zone)?.layer }
}

/** It has no skybox and no groups, which are made from all zones. */
async function partialWorldOf(
  { modes, settings }: Project,
  { sources, modeScenes }: BakedFiles,
  media: Media,
  site: Site | undefined,
  cache: Cache,
): Promise<PartialWorld> {
  const game = modes && (await bakeGame(modes, modeScenes, cache.store))
  const zones = linkZones(sources.flatMap(({ baked }) => baked.zones).sort(byId))
  const start = await findStart(sources, zones, settings, cache)
  const noDistance = { stacked: false, regions: [], groups: { roots: new Map(), trees: new Map(), files: [] } }
  const { manifest, files } = writeIndex(
    { zones, start, ...noDistance, sources, modeScenes, settings, media, site, game: game?.entry },
    cache.store,
  )
  return { manifest: { ...manifest, partial: true }, files, store: cache.store.folder }
}

async function bakeSharedParts(
  { sources, zones, settings }: Pick<IndexInput, 'sources' | 'zones' | 'settings'>,
  context: WorldContext,
): Promise<{ shared: SharedParts; facesCaptured: number }> {
  await context.endStage()
  const groups = await bakeGroups(zones, context)
  await context.endStage()
  // A skybox shows what is far off on the map, so groups serve a stacked world instead.
  const stacked = areStacked(zones, settings.horizon)
  const { regions, facesCaptured } = await bakeRegions(stacked ? [] : zones, groups, settings.horizon, context)
  await context.endStage()
  const { navigation, layers } = settings
  const navmesh = navigation ? await bakeNavmesh(zones, { agent: agentSizeOf(navigation), layers }, context) : undefined
  await context.endStage()
  const start = await findStart(sources, zones, settings, context.cache, navmesh?.file)
  return { shared: { stacked, regions, groups, navmesh, start }, facesCaptured }
}

/** Whether an earlier world's shared parts are out of date, and yet can stand in for a moment. */
function canStandIn(
  earlier: BakedWorld,
  { sources, zones, settings }: Pick<IndexInput, 'sources' | 'zones' | 'settings'>,
): boolean {
  const hasChanged = sources.length !== earlier.sources.length || sources.some(({ cached }) => !cached)
  const hasStart = zones.some(({ id }) => id === earlier.shared.start?.zone)
  return (hasChanged || earlier.manifest.partial === true) && hasStart && isDeepStrictEqual(settings, earlier.settings)
}

async function bakeProject(
  project: Project,
  context: WorldContext,
  { onPartial, earlier, onZonesBaked }: BakeOptions,
): Promise<BakedWorld> {
  const { files, modes, settings, settingsFile } = project
  const { cache, faults } = context
  const { store } = cache

  const media = await readMedia(settings, settingsFile, store)
  const { site, inputs: siteInputs } = await bakeSite(settings, settingsFile, store)
  let partial: Promise<void> | undefined
  const { sources, modeScenes } = await bakeFiles(context, files, modes?.modeScenes ?? [], settings, media, (first) => {
    // Whatever is wrong with it is wrong with the whole world too, and is reported there.
    if (onPartial) partial = partialWorldOf(project, first, media, site, cache).then(onPartial, () => {})
  }).finally(() => partial)
  const game = modes && (await bakeGame(modes, modeScenes, store).catch(faults.tolerate))
  const zones = linkZones(sources.flatMap(({ baked }) => baked.zones).sort(byId))
  checkZoneIds(project, sources, zones, faults)
  const input = { zones, sources, modeScenes, settings, media, site, game: game?.entry }
  const models = [...cache.surveys.values()].flatMap(({ stamps }) => stamps.map(([path]) => path))
  const worldWith = (shared: SharedParts): BakedWorld => ({
    ...writeIndex({ ...input, ...shared }, store),
    store: store.folder,
    records: cache.records,
    shared,
    zones,
    regions: [...shared.regions],
    settings,
    sources,
    modeScenes,
    rulebook: game?.rulebook,
    warnings: worldWarningsOf([...sources, ...modeScenes], settings),
    inputs: [...media.inputs, ...siteInputs, ...(game?.inputs ?? []), ...models],
    facesCaptured: 0,
    tilesBuilt: 0,
    faults: faults.messages,
  })

  let { run } = context
  // A cache that was deleted has lost all that `earlier` names.
  if (earlier && canStandIn(earlier, input) && earlier.manifest.directory.every(store.has)) {
    // The next bake may begin at once.
    cache.flush()
    const world = worldWith(earlier.shared)
    onZonesBaked?.({ ...world, manifest: { ...world.manifest, partial: true } })
    // This thread now has to serve the page.
    run = (name, task) => context.run(name, task, true)
    await nextTask()
  }
  const { shared, facesCaptured } = await bakeSharedParts(input, { ...context, run })
  return { ...worldWith(shared), facesCaptured, tilesBuilt: shared.navmesh?.tilesBuilt ?? 0 }
}
