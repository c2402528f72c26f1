import type { Manifest, ModeScene, Region, Start } from '../format/manifest.ts'
import type { Rulebook } from '../match/rules/rulebook.ts'
import { BakeError, suggestion } from './bake-error.ts'
import { type BakedSource, bakeFiles } from './bake-files.ts'
import { DEFAULT_CACHE, openCache } from './cache.ts'
import { LIMITS } from './limits.ts'
import { readMedia } from './media.ts'
import { bundleRules } from './modes/bundle-rules.ts'
import { findModes, type ModeFiles } from './modes/find-modes.ts'
import { readSettings, type WorldSettings } from './settings.ts'
import { byId, listSources, type Sources } from './sources.ts'
import { createRunner } from './tasks.ts'
import { type LinkedZone, linkZones } from './world/neighbours.ts'
import { bakeRegions } from './world/regions.ts'
import { writeIndex } from './world/write-index.ts'

export interface BakeOptions {
  /** A folder, or one model. */
  source: string
  /** The folder of game modes. Default: `modes` beside a source that is called `zones`. */
  modes?: string
  /** Bakes the modes alone, for a server that is given no map. */
  withoutMap?: boolean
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
  sources: BakedSource[]
  /** Those of modes. */
  scenes: BakedSource[]
  rulebook?: Rulebook
  /** Every file that was read, so that a dev server can watch those outside the folder. */
  inputs: string[]
  /** How many faces of skyboxes could not be taken from the cache. */
  facesCaptured: number
  /** Only ever filled in a tolerant bake. */
  faults: string[]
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

const scenesOf = (modes: ModeFiles, baked: readonly BakedSource[]): ModeScene[] =>
  modes.scenes.flatMap(({ id, name }) => {
    const { marks, zones } = baked.find(({ source }) => source.id === id)?.baked ?? {}
    return marks && zones ? { name, asset: zones[0].closeup, ...marks } : []
  })

const NO_MAP: Sources = { files: [], settings: null }

/** Bakes a source into the cache. Nothing else is written: `publish` copies the result out. */
export async function bakeWorld(options: BakeOptions): Promise<BakedWorld> {
  const faults: string[] = []
  function report(found: string[]): void {
    faults.push(...found)
    if (found.length > 0 && !options.tolerant) throw new BakeError(found.join('\n'))
  }
  function tolerate(error: unknown): null {
    if (!(error instanceof BakeError)) throw error
    report([error.message])
    return null
  }
  const { files, settings: settingsFile } = options.withoutMap
    ? NO_MAP
    : await listSources(options.source, options.skip)
  const modes = await findModes(options.source, options.modes).catch(tolerate)
  if (files.length === 0 && !options.withoutMap)
    report([`${options.source} holds no .glb or .gltf file. Export a model into it.`])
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
    const all = await bakeFiles(
      { cache, run, options, report },
      { zones: files, scenes: modes?.scenes ?? [] },
      settings,
      media,
    )
    const [sources, scenes] = [true, false].map((isZone) => all.filter(({ source }) => known.has(source.id) === isZone))
    const laid = modes ? scenesOf(modes, scenes) : []
    const rules = modes && (await bundleRules(modes, laid).catch(tolerate))
    const game = rules ? { rules: cache.store.put(rules.code, 'js'), scenes: laid } : undefined
    const sceneLights = scenes.map(({ baked }) => baked.zones[0].lights)
    const zones = linkZones(sources.flatMap(({ baked }) => baked.zones).sort(byId))
    report(faultsOfIds(sources, zones))
    if (wanted !== undefined && faults.length === 0 && !known.has(wanted) && !zones.some(({ id }) => id === wanted)) {
      report([unknown('start', wanted)])
    }
    const { regions, memory, captured } = await bakeRegions(zones, {
      horizon: settings.horizon,
      store: cache.store,
      run,
      memory: cache.sky,
      onProgress: (done, total) => options.onProgress?.('skybox', done, total),
    })
    cache.sky = memory
    const starts = new Map(sources.map(({ source, baked }) => [source.id, baked.start]))
    const index = writeIndex(
      {
        zones,
        regions,
        starts,
        start: chooseStart(sources, zones, wanted) ?? null,
        settings,
        media,
        game,
        sceneLights,
      },
      cache.store,
    )
    shipped = index.files
    const inputs = [
      ...media.inputs,
      ...(rules?.inputs ?? []),
      ...[...cache.surveys.values()].flatMap(({ stamps }) => Object.keys(stamps)),
    ]
    return {
      ...index,
      store: cache.store.folder,
      zones,
      regions,
      settings,
      sources,
      scenes,
      rulebook: rules?.rulebook,
      inputs,
      facesCaptured: captured,
      faults,
    }
  } finally {
    await dispose()
    cache.save(shipped)
  }
}
