import type { Trigger, ZoneEntry } from '../format/manifest.ts'
import { centreOf, type Vec3 } from '../format/space.ts'
import type { Triggers } from '../streaming/streamer.ts'
import { type Collider, type Engine, removeCollider } from './engine.ts'

/** An observer is a vertical line from a little below its position to head height, so a trigger may rest on the ground. */
const BODY = { below: 0.3, height: 2.1 }

const ORIGIN = { x: 0, y: 0, z: 0 }
const UP = { x: 0, y: 1, z: 0 }
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 }

function describe({ rapier }: Engine, trigger: Trigger): ReturnType<Engine['rapier']['ColliderDesc']['convexHull']> {
  if ('hull' in trigger) return rapier.ColliderDesc.convexHull(Float32Array.from(trigger.hull))
  const [x, y, z] = trigger.box.max.map((value, axis) => (value - trigger.box.min[axis]) / 2)
  return rapier.ColliderDesc.cuboid(x, y, z).setTranslation(...centreOf(trigger.box))
}

/** Whether a body with its feet at a place is in a volume. It adds nothing to Rapier's world. */
export function touches(engine: Engine, volume: Trigger, [x, y, z]: Vec3): boolean {
  const description = describe(engine, volume)
  const ray = new engine.rapier.Ray({ x, y: y - BODY.below, z }, UP)
  return description?.shape.intersectsRay(ray, description.translation, UNTURNED, BODY.height) ?? false
}

/** The share of a move, from 0 to 1, after which a body first meets a volume, however thin; or null if it does not. */
export function meetsAfter(engine: Engine, volume: Trigger, from: Vec3, to: Vec3): number | null {
  const description = describe(engine, volume)
  if (!description) return null
  const body = new engine.rapier.Segment(ORIGIN, { x: 0, y: BODY.height, z: 0 })
  const foot = { x: from[0], y: from[1] - BODY.below, z: from[2] }
  const move = { x: to[0] - from[0], y: to[1] - from[1], z: to[2] - from[2] }
  const { shape, translation } = description
  return body.castShape(foot, UNTURNED, move, shape, translation, UNTURNED, ORIGIN, 0, 1, false)?.time_of_impact ?? null
}

/**
 * Triggers as Rapier sensors. Occupancy is asked of them, not counted from their events, which are lost or reordered
 * on teleports and at speed. They are disabled, so that the app's own ray casts and controllers never meet them.
 */
export function createSensors(engine: Engine): Triggers {
  const sensors = new Map<ZoneEntry, Collider[]>()
  const ray = new engine.rapier.Ray({ x: 0, y: 0, z: 0 }, UP)

  function create(trigger: Trigger): Collider[] {
    const description = describe(engine, trigger)
    return description ? [engine.world.createCollider(description.setSensor(true).setEnabled(false))] : []
  }

  return {
    keep(zones) {
      const wanted = new Set(zones)
      for (const [zone, colliders] of sensors) {
        if (wanted.has(zone)) continue
        sensors.delete(zone)
        for (const collider of colliders) removeCollider(engine, collider)
      }
      for (const zone of zones) if (!sensors.has(zone)) sensors.set(zone, zone.triggers.flatMap(create))
    },
    zonesAt([x, y, z]) {
      const inside: ZoneEntry[] = []
      Object.assign(ray.origin, { x, y: y - BODY.below, z })
      for (const [zone, colliders] of sensors) {
        const { min, max } = zone.triggerBounds
        if (x < min[0] || x > max[0] || z < min[2] || z > max[2]) continue
        if (colliders.some((collider) => collider.intersectsRay(ray, BODY.height))) inside.push(zone)
      }
      return inside
    },
  }
}
