import type { Node } from '@gltf-transform/core'
import type { Cutscene, Start, Trigger } from '../../format/manifest.ts'
import {
  type Box,
  boxOfPoints,
  centreOf,
  containsBox,
  grow,
  isEmpty,
  pointBox,
  union,
  type Vec3,
} from '../../format/space.ts'
import type { FileSettings } from '../settings.ts'
import type { PathEnds } from '../world/paths.ts'
import type { Inventory, Named } from './inventory.ts'
import type { MeshInstance } from './mesh-instance.ts'
import { meshInstancesOfAll, type Placeable } from './placeables.ts'
import { type Cell, nearestCell } from './split.ts'
import { sweptBoundsOf } from './swept-bounds.ts'
import { triggerOf } from './triggers.ts'

/** All of a source file that goes into one zone. */
export interface ZoneContents extends PathEnds {
  id: string
  /** The id of the source file. */
  source: string
  bounds: Box
  triggers: Trigger[]
  placeables: Placeable[]
  instances: MeshInstance[]
  spawns: Named<Start>[]
  cutscenes: Cutscene[]
  /** The bounds of the way of each solid that a clip moves. */
  rides: Box[]
}

/** What leaves its zone by fewer metres, as a door does that opens outwards, needs no trigger of its own. */
const LEAST_RIDE = 2

/** Rounds a box outwards to the millimetre, which keeps the index small. */
export const roundedOutwards = ({ min, max }: Box): Box => ({
  min: min.map((value) => Math.floor(value * 1e3 + 1e-2) / 1e3) as Vec3,
  // Adding 0 turns -0 into 0.
  max: max.map((value) => Math.ceil(value * 1e3 - 1e-2) / 1e3 + 0) as Vec3,
})

/** Makes a zone of each cell, and gives each spawn, entrance, exit and cutscene to the nearest. */
export function assignToZones(
  cells: readonly Cell[],
  inventory: Inventory,
  source: string,
  settings: FileSettings,
): ZoneContents[] {
  const authoredTriggers = cells.length === 1 ? inventory.triggers.map(triggerOf) : []
  const zones = cells.map((cell) => zoneOfCell(cell, source, authoredTriggers, settings))

  for (const zone of zones) {
    zone.rides = sweptBoundsOf(zone.instances, inventory)
    coverRides(zone, settings.margin)
  }
  for (const spawn of inventory.spawns) {
    const zone = nearestCell(zones, spawn.position)
    zone.spawns.push({ zone: zone.id, ...spawn })
  }
  for (const entrance of inventory.entrances) {
    const zone = nearestCell(zones, entrance.position)
    zone.entrances.push({ zone: zone.id, ...entrance })
  }
  for (const { object, path, points } of inventory.exits) {
    const position = centreOf(boxOfPoints(points))
    nearestCell(zones, position).exits.push({ object, path, volume: triggerOf(points), position })
  }
  for (const { name, points, camera } of inventory.cutscenes) {
    const zone = nearestCell(zones, centreOf(boxOfPoints(points)))
    zone.cutscenes.push({ name, volume: triggerOf(points) })
    // A cutscene plays from the zone that its volume is in, so its camera must be there.
    moveKeptNode(camera, zones, zone)
  }
  return zones
}

function zoneOfCell(cell: Cell, source: string, authoredTriggers: Trigger[], settings: FileSettings): ZoneContents {
  const { placeables } = cell
  const instances = meshInstancesOfAll(placeables)
  const exact = union((instances.length > 0 ? instances : placeables).map((each) => each.bounds))
  const bounds = roundedOutwards(isEmpty(exact) ? pointBox(settings.position ?? [0, 0, 0]) : exact)
  const derivedTrigger = { box: roundedOutwards(grow(bounds, settings.margin)) }
  return {
    id: source + cell.suffix,
    source,
    bounds,
    triggers: authoredTriggers.length > 0 ? authoredTriggers : [derivedTrigger],
    placeables,
    instances,
    spawns: [],
    entrances: [],
    exits: [],
    cutscenes: [],
    rides: [],
  }
}

/** A ferry exists only while its zone is attached, so the zone gets a trigger along all of the ferry's way. */
function coverRides({ rides, bounds, triggers }: ZoneContents, margin: number): void {
  const swept = union(rides)
  if (isEmpty(swept) || containsBox(grow(bounds, LEAST_RIDE), swept)) return
  triggers.push({ box: roundedOutwards(grow(swept, margin)) })
}

/** Moves the placeable that keeps `node` from whichever of `zones` has it to `target`. */
function moveKeptNode(node: Node, zones: readonly ZoneContents[], target: ZoneContents): void {
  for (const { placeables } of zones) {
    const index = placeables.findIndex(({ kept }) => kept.some((each) => each.node === node))
    if (index < 0) continue
    const [placeable] = placeables.splice(index, 1)
    target.placeables.push(placeable)
  }
}
