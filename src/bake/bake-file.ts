import type { Start } from '../format/manifest.ts'
import type { Marker } from '../format/markers.ts'
import { faultIn } from './bake-error.ts'
import { type BakedZone, bakeZone } from './bake-zone.ts'
import { createPainter } from './blockout/paint.ts'
import { createFeatureMeter } from './blockout/texture-features.ts'
import type { LeftOut } from './extensions/left-out.ts'
import { type FileStore, openFileStore } from './file-store.ts'
import type { ImageTask } from './image/image-task.ts'
import { imageTasksOf, type StoredImages, storeImages } from './image/store-images.ts'
import { applyLightmaps, type NamedLightmaps } from './lightmap/from-settings.ts'
import type { LightmapSource, StoredGround } from './media.ts'
import { type SpawnsAndVolumes, spawnsAndVolumesOf } from './modes/spawns-and-volumes.ts'
import { type ExpandedModel, readWithPrefabs } from './prefab/expand.ts'
import { tidy } from './read/tidy.ts'
import type { FileSettings } from './settings.ts'
import { distinctVariants, type ShaderVariant, shaderVariantsIn } from './shader-variants/find-variants.ts'
import { type StoredVariants, storeVariants } from './shader-variants/stored-variants.ts'
import type { SourceFile } from './sources.ts'
import { type BakedBackdrop, bakeBackdrop, takeSky } from './surroundings/backdrop.ts'
import { markSeas, type SkiesAndSeas, seaLevelOf } from './surroundings/find-surroundings.ts'
import { createSharedGeometryWriter } from './write/shared-geometries.ts'
import type { FileContext } from './write/zone-models.ts'
import { markersOf } from './zone/find-markers.ts'
import { addGroundImages, applyGrounds, type GroundMaterial } from './zone/grounds.ts'
import { markHeavilyInstanced } from './zone/heavily-instanced.ts'
import { type Inventory, meshInstancesIn, takeInventory } from './zone/inventory.ts'
import { unifyMaterials } from './zone/materials.ts'
import { makePlatformsSolid } from './zone/platforms.ts'
import { type SourceFinding, sourceFindingsOf } from './zone/source-findings.ts'
import { jointsOf } from './zone/source-node.ts'
import { splitFile } from './zone/split.ts'
import { startOfFile } from './zone/start-point.ts'
import { assignToZones } from './zone/zone-contents.ts'

export interface FileTask {
  source: SourceFile
  settings: FileSettings
  /** The hashes of its geometries that other files have too. */
  shared: string[]
  /** Those of its exits and entrances that have a partner. */
  paired: string[]
  surroundings: SkiesAndSeas
  grounds: StoredGround[]
  lightmaps: LightmapSource[]
  /** The folder of the file store. */
  store: string
  /** See `ImageContext.defersKtx2`. */
  defersKtx2?: boolean
}

/** What the bake of a whole world needs to know from the reading of a file. */
interface FileReport extends Omit<StoredImages, 'images'> {
  leftOut: LeftOut[]
  /** Indices into the rules of its settings. */
  matchedRules: number[]
  /** The keys of `lightmaps` that named one of its materials. */
  matchedLightmaps: string[]
  /** The names of the materials that could not be given theirs. */
  withoutSecondUvs: string[]
}

export interface BakedFile extends FileReport {
  zones: BakedZone[]
  markers: Marker[]
  backdrop?: BakedBackdrop
  variants: StoredVariants
  /** Where travel to the file's own id arrives. Null if it is all sky, and so has no zone. */
  start: Start | null
  /** The names of the objects to which each tag was applied. */
  tags: Record<string, string[]>
  notes: string[]
  warnings: string[]
  /** What only `check` reports. */
  findings: SourceFinding[]
  /** Set for a mode's scene. */
  spawnsAndVolumes?: SpawnsAndVolumes
}

interface FileWithImages extends ExpandedModel {
  lightmaps: NamedLightmaps
  grounds: GroundMaterial[]
}

/** Bakes one source file into the store. It depends on nothing but its task, so any thread can run it. */
export async function bakeFile(task: FileTask): Promise<BakedFile> {
  try {
    return await runSteps(task)
  } catch (error) {
    throw faultIn(task.source.label, error)
  }
}

/** Whether a file has nothing for a zone: no mesh, no light or camera, and no object with a role. */
const hasNothingLeft = ({ nodes }: Inventory): boolean =>
  [...nodes.values()].every(
    ({ copies, unmergeable, annotation }) => copies.length === 0 && !unmergeable && !annotation.role,
  )

async function runSteps(task: FileTask): Promise<BakedFile> {
  const { source, settings, surroundings } = task
  const { context, report } = await loadFile(task)
  const { inventory, images } = context

  unifyMaterials([...meshInstancesIn(inventory), ...inventory.levelled.flatMap(({ levels }) => levels.flat())], images)
  const sky = takeSky(context.source, inventory, surroundings.sky)
  markSeas(inventory, surroundings.seas)
  if (settings.collide === 'all') makePlatformsSolid(inventory, context.source)
  markHeavilyInstanced(meshInstancesIn(inventory))
  const split = splitFile(inventory, settings)
  const cells = sky && hasNothingLeft(inventory) ? [] : assignToZones(split.cells, inventory, source.id, settings)
  const joints = jointsOf(context.source)
  const markers = cells.flatMap((cell) => markersOf(cell, joints))

  const sharedGeometries = createSharedGeometryWriter(context.store, task.shared, cells)
  const zones: BakedZone[] = []
  for (const cell of cells)
    zones.push(await bakeZone(cell, context, sharedGeometries, settings, seaLevelOf(surroundings)))
  const backdrop = sky ? await bakeBackdrop(source.id, sky, context) : undefined

  return {
    ...report,
    zones,
    markers,
    backdrop,
    variants: storeVariants(shaderVariantsOf(zones, backdrop, context.store), context.store),
    start: zones.length > 0 ? startOfFile(zones, inventory.spawns[0]) : null,
    tags: inventory.applied,
    notes: split.notes,
    warnings: [...inventory.warnings, ...split.warnings],
    findings: sourceFindingsOf(inventory, images, zones),
    spawnsAndVolumes: settings.isModeScene ? spawnsAndVolumesOf(inventory, source.label) : undefined,
  }
}

function shaderVariantsOf(
  zones: readonly BakedZone[],
  backdrop: BakedBackdrop | undefined,
  store: FileStore,
): ShaderVariant[] {
  const ofZones = zones.flatMap(({ id, closeup, blockout }) => [
    ...shaderVariantsIn(store, closeup, { zone: id, level: 'closeup' }),
    ...shaderVariantsIn(store, blockout, { zone: id, level: 'blockout' }),
  ])
  const ofBackdrop = backdrop ? shaderVariantsIn(store, backdrop.asset, { zone: backdrop.id, level: 'closeup' }) : []
  return distinctVariants([...ofZones, ...ofBackdrop])
}

/** The file with its prefabs, and with the images that world.json gives it. */
async function readWithImages({ source, settings, ...task }: FileTask, store: FileStore): Promise<FileWithImages> {
  const model = await readWithPrefabs(source, settings.rules)
  await tidy(model.document)
  const lightmaps = await applyLightmaps(model.document, task.lightmaps, store)
  return { ...model, lightmaps, grounds: addGroundImages(model.document, task.grounds, store) }
}

/** The images that `bakeFile` would have to encode as KTX2. */
export async function listImages(task: FileTask): Promise<ImageTask[]> {
  const store = openFileStore(task.store)
  const { document } = await readWithImages(task, store)
  return imageTasksOf(document, { store, textures: task.settings.textures, label: task.source.label })
}

/** Reads the file with its prefabs, moves its images into the store, and lists what it holds. */
async function loadFile(task: FileTask): Promise<{ context: FileContext; report: FileReport }> {
  const { source, settings } = task
  const store = openFileStore(task.store)
  const { document, prefabSites, warnings, leftOut, matchedRules, lightmaps, grounds } = await readWithImages(
    task,
    store,
  )
  const { images, ...imageReport } = await storeImages(document, {
    store,
    textures: settings.textures,
    label: source.label,
    defersKtx2: task.defersKtx2,
  })
  applyGrounds(grounds)

  const inventory = takeInventory(document, settings, source.label, task.paired)
  inventory.warnings.push(...warnings)
  if (lightmaps.applied.length > 0) inventory.applied.lightmap = lightmaps.applied
  if (prefabSites.length > 0) inventory.applied.prefab = prefabSites
  if (grounds.length > 0) inventory.applied.ground = grounds.map(({ material }) => material.getName())
  const context = {
    source: document,
    inventory,
    store,
    images,
    paint: createPainter(images, settings.probe),
    featureAt: createFeatureMeter(images),
    instancedLevels: new Map(),
  }
  return {
    context,
    report: {
      ...imageReport,
      leftOut,
      matchedRules,
      matchedLightmaps: lightmaps.matched,
      withoutSecondUvs: lightmaps.withoutSecondUvs,
    },
  }
}
