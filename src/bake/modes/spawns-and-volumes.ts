import { Vector3 } from 'three'
import { ConvexHull } from 'three/addons/math/ConvexHull.js'
import { boundsOfTrigger, type ModeScene, type SpawnPoint, type Trigger, type Volume } from '../../format/manifest.ts'
import { type Box, cornersOf, footprintOf, type Vec3 } from '../../format/space.ts'
import { BakeError } from '../bake-error.ts'
import { tagsOf } from '../zone/annotate.ts'
import { type Inventory, meshInstancesIn, type StandingPoint } from '../zone/inventory.ts'
import type { SourceNode } from '../zone/source-node.ts'
import { triggerOf } from '../zone/triggers.ts'

/** What the rules need of a mode's scene: its spawn points, its triggers, and where it is solid. */
export type SpawnsAndVolumes = Pick<ModeScene, 'spawns' | 'volumes' | 'solids'>

/** They are listed in the manifest, which every visit waits for. */
const MOST_SOLIDS = 64

/** Adding 0 turns -0 into 0. */
const rounded = (value: number): number => Math.round(value * 1e6) / 1e6 + 0

function planesOf(trigger: Trigger): Volume['planes'] {
  const numbers = 'box' in trigger ? cornersOf(trigger.box) : trigger.hull
  const points = Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, i * 3))
  const planes = new ConvexHull().setFromPoints(points).faces.map(({ normal, midpoint }) => {
    // The offset is that of the rounded normal. Far from the origin, the exact one's would be metres off.
    const direction = normal.toArray().map(rounded)
    return [...direction, rounded(new Vector3().fromArray(direction).dot(midpoint))]
  })
  // The two triangles of a flat side lie in one plane.
  const distinct = new Map(planes.map((plane) => [String(plane), plane as Volume['planes'][0]]))
  return [...distinct.values()]
}

function spawnOf({ node }: SourceNode, { position, yaw }: StandingPoint, label: string): SpawnPoint {
  const properties = new Map(
    Object.entries(node.getExtras()).map(([key, value]) => [key.toLowerCase().replace(/[\s_-]/g, ''), value]),
  )
  function numberOf(key: string): number {
    const value = Number(properties.get(key.toLowerCase()) ?? 0)
    if (Number.isFinite(value)) return value
    throw new BakeError(`${label}: the ${key} of "${node.getName()}" is not a number. Make it one, or remove it.`)
  }
  const team = String(properties.get('team') ?? '').trim() || null
  return {
    name: tagsOf(node).base,
    position,
    yaw,
    team,
    priority: numberOf('priority'),
    enemyRadius: numberOf('enemyRadius'),
  }
}

function solidsOf(inventory: Inventory): Box[] {
  const inCentimetres = (point: Vec3): Vec3 => point.map((value) => Math.round(value * 100) / 100 + 0) as Vec3
  return meshInstancesIn(inventory)
    .flatMap(({ solid, bounds }) => (solid ? [bounds] : []))
    .sort((a, b) => footprintOf(b) - footprintOf(a))
    .slice(0, MOST_SOLIDS)
    .map(({ min, max }) => ({ min: inCentimetres(min), max: inCentimetres(max) }))
}

export function spawnsAndVolumesOf(inventory: Inventory, label: string): SpawnsAndVolumes {
  const { nodes, spawns, triggers } = inventory
  // An inventory lists its spawns and triggers in the order of its nodes.
  const tagged = (role: string): SourceNode[] =>
    [...nodes.values()].filter(({ annotation }) => annotation.role === role)
  return {
    spawns: tagged('spawn').map((source, i) => spawnOf(source, spawns[i], label)),
    volumes: tagged('trigger').map(({ node }, i) => {
      const { base, copy } = tagsOf(node)
      const trigger = triggerOf(triggers[i])
      const { seamwalk: _tags, ...properties } = node.getExtras() as Volume['properties']
      return { name: base + copy, properties, bounds: boundsOfTrigger(trigger), planes: planesOf(trigger) }
    }),
    solids: solidsOf(inventory),
  }
}
