import type { Light } from '@gltf-transform/extensions'
import { costWith, refinablesOf, type SurfacePatch } from '../format/detail.ts'
import { boundsOfTrigger, type LightCounts, type Probe, type Start, type ZoneEntry } from '../format/manifest.ts'
import { type Box, footprintOf, isEmpty, minus, moved, union } from '../format/space.ts'
import { filesOfDetail } from './detail/model-images.ts'
import { fewerPatches } from './detail/patches.ts'
import { usesOfDetail } from './pack/file-uses.ts'
import type { BakedFileUse } from './pack/group-files.ts'
import type { FileSettings } from './settings.ts'
import type { PathEnds } from './world/paths.ts'
import type { SharedGeometryWriter } from './write/shared-geometries.ts'
import {
  type FileContext,
  type MeasuredChunk,
  type WrittenBlockout,
  writeBlockout,
  writeCloseup,
} from './write/zone-models.ts'
import { type HeightGrid, heightGridOf } from './zone/height-grid.ts'
import type { Named } from './zone/inventory.ts'
import { makeLocal } from './zone/local-zone.ts'
import { mergeObjects } from './zone/merged-objects.ts'
import { boundsOfInstances, isInCloseup, type MeshInstance, trianglesOfInstances } from './zone/mesh-instance.ts'
import { type Placeable, solidObjectsOf } from './zone/placeables.ts'
import { bakeProbe } from './zone/probe.ts'
import { findStart, flyingStart, landOf } from './zone/start-point.ts'
import { roundedOutwards, type ZoneContents } from './zone/zone-contents.ts'

/** A zone as the bake of its own file leaves it, before it is linked to other zones. */
export interface BakedZone extends Omit<ZoneEntry, 'neighbours' | 'neighbourLayers' | 'exits' | 'ambience'> {
  probe?: Probe
  heightGrid: HeightGrid
  start: Start
  /** Set where there is a sea. `land` holds the colliders that rise above it, and is null if there are none. */
  sea?: { level: number; land: Box | null }
  /** Set once all zones are known, if only this part of it has a navmesh. */
  navmeshArea?: Box
  triangles: number
  blockoutTriangles: number
  /** The download of its close-up at full detail. */
  bytes: number
  /** Its bytes on the GPU at full detail. */
  memory: number
  /** The levels of its clusters and images. Only its models name them. */
  detailFiles: string[]
  /** Where each of those is needed. */
  detailUses: BakedFileUse[]
  /** The chunks whose blockouts lack something, for `check`. */
  lost: MeasuredChunk[]
  /** The bounds of the way of each solid that a clip moves, for `check`. */
  rides: Box[]
  draws: number
  lights: LightCounts
  spawns: Named<Start>[]
  /** Its exits and entrances, before they are joined to their partners. */
  ends: PathEnds
  /** The file of the geometry that skyboxes are captured from. It never ships. */
  captureMesh: string | null
  /** The file of its solid objects' names and bounds, with which `check` names a place. It never ships. */
  solidObjects: string
  /** The file of its addressable objects that have colliders, if it has any. It never ships. */
  movableSolids?: string
}

const NO_BLOCKOUT: WrittenBlockout = { model: null, chunks: [] }
const SOLID_PARTS = { count: 12, mostShare: 0.6 }

/** A file of street lamps spans a town, yet only who stands at a lamp must wait for it. */
function solidPartsOf(solids: readonly MeshInstance[], all: Box): Box[] | undefined {
  const whole = solids.map(({ bounds }): SurfacePatch => ({ box: bounds, area: 1, scale: 1 }))
  const parts = fewerPatches(whole, SOLID_PARTS.count).map(({ box }) => box)
  const covered = parts.reduce((sum, part) => sum + footprintOf(part), 0)
  return parts.length > 1 && covered < footprintOf(all) * SOLID_PARTS.mostShare ? parts : undefined
}

/** Writes one zone's files into the store, and measures it. */
export async function bakeZone(
  contents: ZoneContents,
  context: FileContext,
  sharedGeometries: SharedGeometryWriter,
  settings: FileSettings,
  seaLevel: number | undefined,
): Promise<BakedZone> {
  const { id, bounds, triggers, placeables, spawns, entrances, exits, cutscenes } = contents
  const zone = makeLocal(contents)
  const { origin, instances } = zone
  const mergedObjects = mergeObjects(placeables)
  const reused = await sharedGeometries.reusedIn(instances)
  const { model: blockout, chunks } = settings.isModeScene ? NO_BLOCKOUT : await writeBlockout(context, zone)
  const closeup = await writeCloseup(context, zone, mergedObjects, reused, chunks)
  const solids = instances.filter((instance) => instance.solid)
  const solid = boundsOfInstances(solids)
  const inexact = chunks
    .filter(({ error }) => error > 0)
    .map((chunk) => ({ bounds: roundedOutwards(chunk.bounds), error: chunk.error }))
  const finest = refinablesOf(closeup.detail).map(({ levels }) => levels[levels.length - 1])
  const spawn = spawns[0] ?? entrances[0] ?? findStart(zone, seaLevel)
  return {
    id,
    source: contents.source,
    bounds,
    solid: isEmpty(solid) ? null : roundedOutwards(moved(solid, origin)),
    solidParts: solidPartsOf(solids, solid)?.map((part) => moved(part, origin)),
    triggers,
    triggerBounds: union(triggers.map(boundsOfTrigger)),
    closeup: closeup.asset,
    ...costWith(closeup.asset, finest),
    detailFiles: [...new Set([closeup, blockout].flatMap((model) => (model ? filesOfDetail(model.detail) : [])))],
    detailUses: [closeup, blockout].flatMap((model) => (model ? usesOfDetail(model.detail, bounds) : [])),
    draws: closeup.draws,
    inexact: inexact.length > 0 ? { chunks: inexact, draws: closeup.draws } : undefined,
    lost: chunks.filter(({ lost }) => lost.length > 0),
    rides: contents.rides,
    triangles: trianglesOfInstances(instances.filter(isInCloseup)),
    blockout: blockout?.asset ?? null,
    blockoutTriangles: blockout?.triangles ?? 0,
    captureMesh: blockout?.captureMesh ?? null,
    start: spawn ? { zone: id, position: spawn.position, yaw: spawn.yaw } : flyingStart(id, bounds),
    sea: seaLevel === undefined ? undefined : { level: seaLevel, land: landOf(zone, seaLevel) },
    spawns,
    ends: { exits, entrances },
    cutscenes: cutscenes.length > 0 ? cutscenes : undefined,
    probe: settings.probe && spawn ? bakeProbe(instances, minus(spawn.position, origin), context.paint) : undefined,
    heightGrid: heightGridOf(instances, zone.bounds).map((height) => height + origin[1]),
    solidObjects: context.store.put(JSON.stringify(solidObjectsOf(placeables)), 'objects'),
    movableSolids:
      closeup.movableSolids.length > 0
        ? context.store.put(JSON.stringify(closeup.movableSolids), 'objects')
        : undefined,
    lights: countLights(placeables),
  }
}

function countLights(placeables: readonly Placeable[]): LightCounts {
  const counts = { point: 0, spot: 0, directional: 0 }
  for (const { node } of placeables.flatMap((placeable) => placeable.kept)) {
    const type = node.getExtension<Light>('KHR_lights_punctual')?.getType()
    if (type && type in counts) counts[type]++
  }
  return counts
}
