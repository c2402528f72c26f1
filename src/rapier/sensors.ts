import type { Collider, ColliderDesc } from '@dimforge/rapier3d-compat'
import { BODY_LINE } from '../format/body.ts'
import type { Trigger, ZoneEntry } from '../format/manifest.ts'
import { centreOf, distanceXZ, pointBox } from '../format/space.ts'
import type { Triggers } from '../streaming/streamer.ts'
import { type Engine, removeCollider } from './engine.ts'

function describeTrigger({ rapier }: Engine, trigger: Trigger): ColliderDesc | null {
  if ('hull' in trigger) return rapier.ColliderDesc.convexHull(Float32Array.from(trigger.hull))
  const [x, y, z] = trigger.box.max.map((value, axis) => (value - trigger.box.min[axis]) / 2)
  return rapier.ColliderDesc.cuboid(x, y, z).setTranslation(...centreOf(trigger.box))
}

/**
 * Triggers as Rapier sensors. Occupancy is asked of them, not counted from their events, which are lost or reordered
 * on teleports and at speed. They are disabled, so that the app's own ray casts and controllers never meet them.
 */
export function createSensors(engine: Engine): Triggers {
  const sensors = new Map<ZoneEntry, Collider[]>()
  const bodyLine = new engine.rapier.Ray({ x: 0, y: 0, z: 0 }, { x: 0, y: 1, z: 0 })
  const touchesBody = (sensor: Collider): boolean => sensor.intersectsRay(bodyLine, BODY_LINE.below + BODY_LINE.above)

  function createSensor(trigger: Trigger): Collider[] {
    const description = describeTrigger(engine, trigger)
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
      for (const zone of zones) if (!sensors.has(zone)) sensors.set(zone, zone.triggers.flatMap(createSensor))
    },
    zonesAt(position) {
      const [x, y, z] = position
      const point = pointBox(position)
      const inside: ZoneEntry[] = []
      bodyLine.origin = { x, y: y - BODY_LINE.below, z }
      for (const [zone, colliders] of sensors) {
        if (distanceXZ(point, zone.triggerBounds) === 0 && colliders.some(touchesBody)) inside.push(zone)
      }
      return inside
    },
  }
}
