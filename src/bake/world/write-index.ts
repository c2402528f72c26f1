import { readFileSync } from 'node:fs'
import { skiesOf } from '../../format/layers.ts'
import {
  type Ambience,
  type DirectoryEntry,
  FORMAT_VERSION,
  type Manifest,
  type PageRef,
  type Region,
  type Start,
  type ZoneEntry,
} from '../../format/manifest.ts'
import type { Pack } from '../../format/pack.ts'
import { imagesOf, type Site } from '../../format/site.ts'
import { union } from '../../format/space.ts'
import type { BakedSource } from '../bake-files.ts'
import { environmentFeaturesOf, ownLightsOf } from '../environment/light-sources.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import type { Media } from '../media.ts'
import type { BakedNavmesh } from '../navmesh/bake-navmesh.ts'
import { packModels } from '../pack/pack-models.ts'
import { sizeOf, writePack } from '../pack/write-packs.ts'
import { transcoderPath } from '../read/basis.ts'
import type { WorldSettings } from '../settings.ts'
import { distinctVariants, type ShaderVariant, shaderVariantsIn } from '../shader-variants/find-variants.ts'
import { readNewVariants } from '../shader-variants/stored-variants.ts'
import { writeShaderVariants } from '../shader-variants/write-variants.ts'
import { firstStepAssets, pagesAround } from '../start/first-step-assets.ts'
import { filesOf } from './asset-files.ts'
import type { BakedGroups } from './groups.ts'
import { layersOf, otherStartsOf } from './layers.ts'
import { lightPoolFor } from './light-pool.ts'
import type { LinkedZone } from './neighbours.ts'
import { writeDirectory } from './write-directory.ts'
import { writeMarkers } from './write-markers.ts'
import { writePages } from './write-pages.ts'

/** Nothing in a pack can be decoded until all of it has come. */
const START_PACK_BYTES = 4 * 2 ** 20

export interface IndexInput {
  zones: readonly LinkedZone[]
  start: Start | null
  stacked: boolean
  regions: readonly Region[]
  groups: BakedGroups
  sources: readonly BakedSource[]
  modeScenes: readonly BakedSource[]
  settings: WorldSettings
  media: Media
  site?: Site
  game: Manifest['game']
  navmesh?: BakedNavmesh
}

export interface WrittenIndex {
  manifest: Manifest
  /** Every file that the world needs, and the packs that hold some of them. */
  files: string[]
  /** Those of them that ship with the manifest: none that is in a pack, or in parts. */
  published: string[]
}

/** Writes the packs, the pages, the directory and the markers. */
export function writeIndex(input: IndexInput, store: FileStore): WrittenIndex {
  const { zones, stacked, regions, groups, settings, media, game } = input
  const ownLights = new Map(input.sources.map(({ source, baked }) => [source.id, ownLightsOf(baked)]))
  const entries = zones.map((zone) => entryOf(zone, media, ownLights.get(zone.source)))
  const scenes = input.modeScenes.map(({ baked }) => baked.zones[0])
  const backdrops = input.sources.flatMap(({ baked }) => baked.backdrop ?? [])
  const sceneModels = game ? scenes.map(({ closeup, detailFiles }) => ({ asset: closeup, detailFiles })) : []
  const models = packModels({ zones, regions, others: [...backdrops, ...sceneModels] }, store)
  const pages = writePages([...entries, ...regions], stacked, models.packsOf, store)
  const directory = writeDirectory(directoryOf(input), store)
  const allMarkers = input.sources.flatMap(({ baked }) => baked.markers)
  const markers = writeMarkers(allMarkers, store)
  const transcoder = models.files.some((file) => file.endsWith('.ktx2')) ? writeTranscoder(store) : undefined
  const modeLights = scenes.map(({ lights }) => lights)

  const { name, horizon, closeUpRange, exitDelay, memoryMB, cacheMB } = settings
  const manifest: Manifest = {
    seamwalk: FORMAT_VERSION,
    name,
    site: input.site,
    settings: { horizon, closeUpRange, exitDelay, memoryMB, cacheMB },
    start: input.start,
    layers: layersEntryOf(input),
    lights: lightPoolFor(zones, modeLights),
    environmentFeatures: environmentFeaturesOf(entries),
    pages: pages.top,
    stacked: stacked || undefined,
    directory: directory.slots,
    markers: markers.directory,
    navmesh: input.navmesh?.file,
    rootGroup: groups.roots.get(undefined),
    backdrops:
      backdrops.length > 0
        ? backdrops.map(({ id, layer, bounds, asset }) => ({ id, layer, bounds, asset }))
        : undefined,
    shaderVariants: writeShaderVariants(shaderVariantsOfWorld(input, store), store),
    packs: models.packsOfOthers,
    transcoder,
    game,
  }
  manifest.startPack = writeStartPack(manifest, pages.all, entries, regions, store)
  const index = [...pages.all.map(({ file }) => file), ...directory.files, ...groups.files]
  const published = [models, markers, input.navmesh]
    .flatMap((each) => each?.published ?? [])
    .concat(index, otherFilesOf(manifest, entries))
  const files = [models, markers, input.navmesh].flatMap((each) => each?.files ?? []).concat(published)
  return { manifest, files: [...new Set(files)], published: [...new Set(published)] }
}

function layersEntryOf({ settings, start, sources, groups }: IndexInput): Manifest['layers'] {
  const layers = layersOf(settings)
  if (layers.known.length === 0) return undefined
  const files = sources.map(({ baked }) => baked)
  const rootGroups = layers.known.flatMap((layer) => groups.roots.get(layer) ?? [])
  return { ...layers, otherStarts: otherStartsOf(start, files), rootGroups }
}

function writeStartPack(
  manifest: Manifest,
  pages: readonly PageRef[],
  zones: readonly ZoneEntry[],
  regions: readonly Region[],
  store: FileStore,
): Pack | undefined {
  const { start, shaderVariants } = manifest
  if (!start) return undefined
  const models = firstStepAssets(start, manifest, zones).flatMap(filesOf)
  const fitting: string[] = []
  let total = 0
  for (const file of new Set(pagesAround(start, manifest, pages, regions).concat(shaderVariants ?? [], models))) {
    const bytes = sizeOf(file, store)
    if (total + bytes > START_PACK_BYTES) continue
    fitting.push(file)
    total += bytes
  }
  return writePack(fitting, store)
}

function shaderVariantsOfWorld({ sources, modeScenes, regions }: IndexInput, store: FileStore): ShaderVariant[] {
  // All skyboxes are drawn alike, and groups are drawn as blockouts are.
  const ofSky = shaderVariantsIn(store, regions.flatMap(skiesOf)[0]?.asset, { zone: null, level: 'skybox' })
  const stored = [...sources, ...modeScenes].map(({ baked }) => baked.variants)
  return distinctVariants([...ofSky, ...readNewVariants(stored, store)])
}

/** What ships of a baked zone. */
function entryOf(zone: LinkedZone, media: Media, ownLights: Ambience['ownLights']): ZoneEntry {
  const { id, source, bounds, solid, triggers, triggerBounds, neighbours, exits, cutscenes, closeup, blockout } = zone
  const configured = media.ambienceOf(source)
  const ambience = (configured ?? ownLights) && { ...configured, probe: zone.probe, ownLights }
  return {
    id,
    source,
    layer: zone.layer,
    bounds,
    solid,
    solidParts: zone.solidParts,
    triggers,
    triggerBounds,
    neighbours,
    neighbourLayers: zone.neighbourLayers,
    exits,
    cutscenes,
    ambience,
    closeup,
    blockout,
    inexact: zone.inexact,
  }
}

/** Where each id leads, a zone's or a split file's. */
function directoryOf(input: IndexInput): [string, DirectoryEntry][] {
  const { zones, sources, start: worldStart } = input
  const entries = new Map<string, DirectoryEntry>()
  for (const { id, bounds, start } of zones) entries.set(id, { zones: [id], bounds, start })
  const starts = new Map(sources.map(({ source, baked }) => [source.id, baked.start]))
  for (const [source, cells] of groupBy(zones, (zone) => zone.source)) {
    const bounds = union(cells.map((cell) => cell.bounds))
    entries.set(source, { zones: cells.map((cell) => cell.id), bounds, start: starts.get(source) as Start })
  }
  // A start that was chosen among all zones is better than the one that its own zone found alone.
  const first = zones.find(({ id }) => id === worldStart?.zone)
  if (
    first &&
    worldStart &&
    first.spawns.length + first.ends.entrances.length === 0 &&
    input.settings.start === undefined
  ) {
    for (const id of [first.id, first.source]) (entries.get(id) as DirectoryEntry).start = worldStart
  }
  return [...entries]
}

/** All that is neither a zone's or a sky's model nor a part of the index. */
function otherFilesOf(manifest: Manifest, zones: readonly ZoneEntry[]): string[] {
  const { game, site, transcoder, shaderVariants, startPack } = manifest
  return [
    ...zones.flatMap(({ ambience }) => [ambience?.music, ambience?.environment?.file]),
    ...(site ? imagesOf(site) : []),
    ...Object.values(transcoder ?? {}),
    game?.rules,
    shaderVariants,
    startPack?.file,
  ].filter((file) => file !== undefined)
}

function writeTranscoder(store: FileStore): Manifest['transcoder'] {
  const copy = (extension: 'js' | 'wasm'): string => store.put(readFileSync(transcoderPath(extension)), extension)
  return { script: copy('js'), wasm: copy('wasm') }
}
