import { type Document, PropertyType } from '@gltf-transform/core'
import type { Light } from '@gltf-transform/extensions'
import { dedup, metalRough, prune } from '@gltf-transform/functions'
import { boundsOfTrigger, type LightCounts, type Probe, type Start, type ZoneEntry } from '../format/manifest.ts'
import {
  type Box,
  boxDistance,
  boxOfPoints,
  centreOf,
  extentOf,
  grow,
  isEmpty,
  pointBox,
  union,
  type Vec3,
} from '../format/space.ts'
import { faultIn } from './bake-error.ts'
import { createPainter } from './blockout/paint.ts'
import { type FileStore, openFileStore } from './file-store.ts'
import type { GroundSource } from './media.ts'
import { type Geometry, triangleCount } from './mesh/geometry.ts'
import { groupBy } from './mesh/partition.ts'
import { type Marks, marksOf } from './modes/marks.ts'
import { readWithPrefabs } from './prefab/expand.ts'
import type { FileSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'
import type { PathEnds } from './world/paths.ts'
import { lumpsToShare } from './write/colliders.ts'
import { chooseReused } from './write/draws.ts'
import { storeImages } from './write/images.ts'
import { createModelWriter, type SharedFile } from './write/model-writer.ts'
import { type FileContext, writeBlockout, writeCloseup } from './write/zone-models.ts'
import { addGrounds } from './zone/grounds.ts'
import { type Named, partsOf, type Spawn, takeInventory } from './zone/inventory.ts'
import { type Item, partsOfItems } from './zone/items.ts'
import { unifyMaterials } from './zone/materials.ts'
import { boundsOf } from './zone/parts.ts'
import { bakeProbe } from './zone/probe.ts'
import { type Relief, reliefOf } from './zone/relief.ts'
import { labelsOf, type Remark, remarksOn } from './zone/remarks.ts'
import { splitFile } from './zone/split.ts'
import { findStart } from './zone/start-point.ts'
import { triggerOf } from './zone/triggers.ts'

/** A zone as its own file's bake leaves it: all but its ties to other zones. */
export interface BakedZone extends Omit<ZoneEntry, 'neighbours' | 'exits' | 'ambience'> {
  probe?: Probe
  relief: Relief
  start: Start
  triangles: number
  blockoutTriangles: number
  lights: LightCounts
  /** What the skybox is captured from. */
  outline: string | null
  spawns: Named<Start>[]
  /** Its ends of paths, before they are joined to the other ends. */
  ends: PathEnds
  /** The file of its solid objects' names and bounds, by which a place gets a name. It never ships. */
  labels: string
  draws: number
}

export interface BakedFile {
  zones: BakedZone[]
  /** Where the file's own id leads. */
  start: Start
  /** The names of the objects to which each tag was applied. */
  tags: Record<string, string[]>
  notes: string[]
  warnings: string[]
  /** What only `check` reports. */
  remarks: Remark[]
  /** In a mode's scene. */
  marks?: Marks
}

export interface FileTask {
  source: SourceFile
  settings: FileSettings
  /** Those of its geometries that other files have too. */
  shared: string[]
  /** Those of its exits and entrances that have a partner. */
  paired: string[]
  grounds: GroundSource[]
  store: string
}

/** Removes what three would not draw, and what would keep equal things apart. */
async function tidy(document: Document): Promise<void> {
  const root = document.getRoot()
  for (const extension of root.listExtensionsUsed()) {
    if (/variants|xmp|mesh_features|structural_metadata|draco|meshopt/.test(extension.extensionName))
      extension.dispose()
  }
  if (document.hasExtension('KHR_materials_pbrSpecularGlossiness')) await document.transform(metalRough())
  const propertyTypes = [PropertyType.MESH, PropertyType.PRIMITIVE, PropertyType.MATERIAL, PropertyType.TEXTURE]
  await document.transform(
    prune({ propertyTypes, keepAttributes: true, keepSolidTextures: true, keepLeaves: true }),
    dedup({ propertyTypes: [PropertyType.TEXTURE] }),
  )
}

async function writePiece(geometry: Geometry, store: FileStore): Promise<SharedFile> {
  const writer = createModelWriter(store, boundsOf(geometry))
  writer.group(writer.document.createScene(), '').setMesh(writer.mesh(geometry, null))
  return writer.finish()
}

function countLights(items: readonly Item[]): LightCounts {
  const counts = { point: 0, spot: 0, directional: 0 }
  for (const { node } of items.flatMap((item) => item.kept)) {
    const type = node.getExtension<Light>('KHR_lights_punctual')?.getType()
    if (type && type in counts) counts[type]++
  }
  return counts
}

/** Where there is nowhere to stand, a camera looks at the whole from in front. */
function flyingStart(zone: string, bounds: Box): Start {
  const target = centreOf(bounds)
  const away = Math.max(extentOf(bounds), 0.05) * 1.3
  return {
    zone,
    position: [target[0], target[1] + away * 0.35, bounds.max[2] + away * 0.8],
    yaw: 0,
    flyTowards: target,
  }
}

/** Outwards to the millimetre: it keeps the index small. */
const rounded = ({ min, max }: Box): Box => ({
  min: min.map((value) => Math.floor(value * 1e3 + 1e-2) / 1e3) as Vec3,
  max: max.map((value) => Math.ceil(value * 1e3 - 1e-2) / 1e3 + 0) as Vec3,
})

/** The zone with the first spawn, or else the standing room with the most around it. */
function startOfFile(zones: readonly BakedZone[], spawnedIn: string | undefined): Start {
  const walkable = zones.filter((zone) => !zone.start.flyTowards)
  const spawned = zones.find(({ id }) => id === spawnedIn)
  if (spawned) return spawned.start
  if (walkable.length === 0) return flyingStart(zones[0].id, union(zones.map((zone) => zone.bounds)))
  return walkable.reduce((a, b) => (b.triangles > a.triangles ? b : a)).start
}

async function bake({ source, settings, shared, paired, grounds, store: folder }: FileTask): Promise<BakedFile> {
  const { document, ...prefabs } = await readWithPrefabs(source)
  const store = openFileStore(folder)
  await tidy(document)
  const finishGrounds = addGrounds(document, grounds, store)
  const images = await storeImages(document, settings, store, source.label)
  const applied = Object.entries({ prefab: prefabs.placed, ground: finishGrounds() }).filter(
    ([, names]) => names.length > 0,
  )
  const inventory = takeInventory(document, settings, source.label, paired)
  inventory.warnings.push(...prefabs.warnings)
  const context: FileContext = {
    source: document,
    inventory,
    store,
    images,
    paint: createPainter(images),
    sharedLumps: new Map(),
  }
  unifyMaterials([...inventory.things.values()].flatMap(partsOf), images)
  const { cells, notes, warnings } = splitFile(inventory, settings)

  const homes = cells.map(({ suffix, items }) => {
    const parts = partsOfItems(items)
    const bounds = union((parts.length > 0 ? parts : items).map((each) => each.bounds))
    return {
      id: source.id + suffix,
      items,
      parts,
      bounds: rounded(isEmpty(bounds) ? pointBox(settings.position ?? [0, 0, 0]) : bounds),
    }
  })
  if (homes[0].parts.length === 0 && !settings.isScene)
    warnings.push('has nothing to draw or stand on. Was it exported with nothing selected?')
  const homeOf = ({ position }: Pick<Spawn, 'position'>): (typeof homes)[number] =>
    homes.reduce((a, b) =>
      boxDistance(pointBox(position), b.bounds) < boxDistance(pointBox(position), a.bounds) ? b : a,
    )
  const housed = <Each extends Pick<Spawn, 'position'>>(each: Each): Each & { zone: string } => ({
    zone: homeOf(each).id,
    ...each,
  })
  const [spawns, entrances] = [inventory.spawns.map(housed), inventory.entrances.map(housed)]
  const volumeOf = (points: Float32Array) => ({ volume: triggerOf(points), position: centreOf(boxOfPoints(points)) })
  const exits = inventory.exits.map(({ points, ...exit }) => housed({ ...exit, ...volumeOf(points) }))
  const cutscenes = inventory.cutscenes.map(({ name, points, camera }) => {
    const { volume, position } = volumeOf(points)
    // A cutscene plays from the cell that its volume is in, so its camera goes there.
    for (const { items } of homes) {
      const at = items.findIndex(({ kept }) => kept.some(({ node }) => node === camera))
      if (at >= 0) homeOf({ position }).items.push(...items.splice(at, 1))
    }
    return housed({ name, volume, position })
  })

  // A geometry that several cells use is shared as if they were several files.
  const users = groupBy(
    homes.flatMap(({ parts }) => [...new Set(parts.map((part) => part.hash))]),
    (hash) => hash,
  )
  const elsewhere = new Set(shared)
  const isShared = (hash: string): boolean => elsewhere.has(hash) || (users.get(hash)?.length ?? 0) > 1
  const pieces = new Map<Geometry, SharedFile>()
  const zones: BakedZone[] = []
  for (const { id, items, parts, bounds } of homes) {
    const reused = new Map<Geometry, SharedFile | undefined>()
    for (const [geometry, choice] of chooseReused(parts, isShared)) {
      if (choice.shared && !pieces.has(geometry)) pieces.set(geometry, await writePiece(geometry, store))
      reused.set(geometry, choice.shared ? pieces.get(geometry) : undefined)
    }
    for (const { geometry, solid } of parts) {
      if (solid !== 'mesh' || !reused.get(geometry) || context.sharedLumps.has(geometry)) continue
      const lumps = lumpsToShare(geometry).map(async (lump) => ({ lump, piece: await writePiece(lump, store) }))
      context.sharedLumps.set(geometry, await Promise.all(lumps))
    }
    const authored = homes.length === 1 ? inventory.triggers.map(triggerOf) : []
    const triggers = authored.length > 0 ? authored : [{ box: rounded(grow(bounds, settings.margin)) }]
    const solid = union(parts.filter((part) => part.solid).map((part) => part.bounds))
    const isMine = ({ zone }: { zone: string }): boolean => zone === id
    const found = spawns.find(isMine) ?? entrances.find(isMine) ?? findStart(parts)
    const played = cutscenes.filter(isMine).map(({ name, volume }) => ({ name, volume }))
    const { draws, ...closeup } = await writeCloseup(context, items, bounds, reused)
    const blockout = settings.isScene ? null : await writeBlockout(context, items, bounds)
    zones.push({
      id,
      source: source.id,
      bounds,
      solid: isEmpty(solid) ? null : rounded(solid),
      triggers,
      triggerBounds: union(triggers.map(boundsOfTrigger)),
      closeup,
      draws,
      blockout: blockout?.asset ?? null,
      outline: blockout?.outline ?? null,
      start: found ? { zone: id, position: found.position, yaw: found.yaw } : flyingStart(id, bounds),
      spawns: spawns.filter(isMine),
      cutscenes: played.length > 0 ? played : undefined,
      probe: settings.probe && found ? bakeProbe(parts, found.position, context.paint) : undefined,
      relief: reliefOf(parts, bounds),
      ends: { exits: exits.filter(isMine), entrances: entrances.filter(isMine) },
      labels: store.put(JSON.stringify(labelsOf(items)), 'labels'),
      triangles: parts.reduce(
        (sum, part) => sum + (part.drawn && part.drawn !== 'blockout' ? triangleCount(part.geometry) : 0),
        0,
      ),
      blockoutTriangles: blockout?.triangles ?? 0,
      lights: countLights(items),
    })
  }
  return {
    zones,
    start: startOfFile(zones, spawns[0]?.zone),
    tags: { ...inventory.applied, ...Object.fromEntries(applied) },
    notes,
    warnings: [...inventory.warnings, ...warnings],
    remarks: remarksOn(inventory, images, zones),
    marks: settings.isScene ? marksOf(inventory, source.label) : undefined,
  }
}

/** Bakes one source file into the store. It depends on nothing but its task, so any thread can run it. */
export const bakeFile = (task: FileTask): Promise<BakedFile> =>
  bake(task).catch((error: unknown) => {
    throw faultIn(task.source.label, error)
  })
