import { Vector3 } from 'three'
import { ConvexHull } from 'three/addons/math/ConvexHull.js'
import { boundsOfTrigger, type ModeScene, type SpawnPoint, type Trigger, type Volume } from '../../format/manifest.ts'
import { cornersOf } from '../../format/space.ts'
import { BakeError } from '../bake-error.ts'
import { tagsOf } from '../zone/annotate.ts'
import type { Inventory, Spawn, Thing } from '../zone/inventory.ts'
import { triggerOf } from '../zone/triggers.ts'

/** What rules need of a scene: its spawn points and its triggers. */
export type Marks = Pick<ModeScene, 'spawns' | 'volumes'>

const rounded = (value: number): number => Math.round(value * 1e6) / 1e6 + 0

function planesOf(trigger: Trigger): Volume['planes'] {
  const numbers = 'box' in trigger ? cornersOf(trigger.box) : trigger.hull
  const points = Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, i * 3))
  const planes = new ConvexHull()
    .setFromPoints(points)
    .faces.map(({ normal, constant }) => [...normal, constant].map(rounded))
  return [...new Map(planes.map((plane) => [String(plane), plane as Volume['planes'][0]])).values()]
}

function spawnOf({ node }: Thing, { position, yaw }: Spawn, label: string): SpawnPoint {
  const own = new Map(
    Object.entries(node.getExtras()).map(([key, value]) => [key.toLowerCase().replace(/[\s_-]/g, ''), value]),
  )
  function numberOf(key: string): number {
    const value = Number(own.get(key.toLowerCase()) ?? 0)
    if (Number.isFinite(value)) return value
    throw new BakeError(`${label}: the ${key} of "${node.getName()}" is not a number. Make it one, or remove it.`)
  }
  const team = String(own.get('team') ?? '').trim() || null
  return {
    name: tagsOf(node).base,
    position,
    yaw,
    team,
    priority: numberOf('priority'),
    enemyRadius: numberOf('enemyRadius'),
  }
}

export function marksOf({ things, spawns, triggers }: Inventory, label: string): Marks {
  // An inventory lists its spawns and triggers in the order of its things.
  const tagged = (role: string): Thing[] => [...things.values()].filter(({ note }) => note.role === role)
  return {
    spawns: tagged('spawn').map((thing, i) => spawnOf(thing, spawns[i], label)),
    volumes: tagged('trigger').map(({ node }, i) => {
      const [{ base, copy }, trigger] = [tagsOf(node), triggerOf(triggers[i])]
      const { seamwalk: _tags, ...properties } = node.getExtras() as Volume['properties']
      return { name: base + copy, properties, bounds: boundsOfTrigger(trigger), planes: planesOf(trigger) }
    }),
  }
}
