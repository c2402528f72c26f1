import type { Light } from '@gltf-transform/extensions'
import { boundsOfTrigger, type LightCounts, type Probe, type Start, type ZoneEntry } from '../format/manifest.ts'
import { isEmpty, union } from '../format/space.ts'
import type { FileSettings } from './settings.ts'
import type { PathEnds } from './world/paths.ts'
import type { PieceWriter } from './write/pieces.ts'
import { type FileContext, writeBlockout, writeCloseup } from './write/zone-models.ts'
import { type HeightGrid, heightGridOf } from './zone/height-grid.ts'
import type { Named } from './zone/inventory.ts'
import { boundsOfInstances, isInCloseup, trianglesOfInstances } from './zone/mesh-instance.ts'
import { type Placeable, solidObjectsOf } from './zone/placeables.ts'
import { bakeProbe } from './zone/probe.ts'
import { findStart, flyingStart } from './zone/start-point.ts'
import { roundedOutwards, type ZoneContents } from './zone/zone-contents.ts'

/** A zone as the bake of its own file leaves it, before it is linked to other zones. */
export interface BakedZone extends Omit<ZoneEntry, 'neighbours' | 'exits' | 'ambience'> {
  probe?: Probe
  heightGrid: HeightGrid
  start: Start
  triangles: number
  blockoutTriangles: number
  draws: number
  lights: LightCounts
  spawns: Named<Start>[]
  /** Its exits and entrances, before they are joined to their partners. */
  ends: PathEnds
  /** The file of the geometry that skyboxes are captured from. It never ships. */
  captureMesh: string | null
  /** The file of its solid objects' names and bounds, with which `check` names a place. It never ships. */
  solidObjects: string
}

/** Writes one zone's files into the store, and measures it. */
export async function bakeZone(
  contents: ZoneContents,
  context: FileContext,
  pieces: PieceWriter,
  settings: FileSettings,
): Promise<BakedZone> {
  const { id, bounds, triggers, placeables, instances, spawns, entrances, exits, cutscenes } = contents
  const reused = await pieces.reusedIn(instances)
  const closeup = await writeCloseup(context, placeables, bounds, reused)
  const blockout = settings.isModeScene ? null : await writeBlockout(context, placeables, bounds)
  const solid = boundsOfInstances(instances.filter((instance) => instance.solid))
  const spawn = spawns[0] ?? entrances[0] ?? findStart(instances)
  return {
    id,
    source: contents.source,
    bounds,
    solid: isEmpty(solid) ? null : roundedOutwards(solid),
    triggers,
    triggerBounds: union(triggers.map(boundsOfTrigger)),
    closeup: closeup.asset,
    draws: closeup.draws,
    triangles: trianglesOfInstances(instances.filter(isInCloseup)),
    blockout: blockout?.asset ?? null,
    blockoutTriangles: blockout?.triangles ?? 0,
    captureMesh: blockout?.captureMesh ?? null,
    start: spawn ? { zone: id, position: spawn.position, yaw: spawn.yaw } : flyingStart(id, bounds),
    spawns,
    ends: { exits, entrances },
    cutscenes: cutscenes.length > 0 ? cutscenes : undefined,
    probe: settings.probe && spawn ? bakeProbe(instances, spawn.position, context.paint) : undefined,
    heightGrid: heightGridOf(instances, bounds),
    solidObjects: context.store.put(JSON.stringify(solidObjectsOf(placeables)), 'objects'),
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
