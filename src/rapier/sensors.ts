import type { Collider, ColliderDesc } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { BODY_LINE } from '../format/body.ts'
import { boundsOfTrigger, type Trigger, type ZoneEntry } from '../format/manifest.ts'
import { centreOf, distance, distanceXZ, minus, pointBox, type Vec3 } from '../format/space.ts'
import type { Triggers } from '../streaming/zones/triggers.ts'
import { type Engine, removeCollider, toRapier } from './engine.ts'

function describeTrigger({ rapier, origin }: Engine, trigger: Trigger): ColliderDesc | null {
  const { min, max } = boundsOfTrigger(trigger)
  const centre = centreOf({ min, max })
  const description =
    'hull' in trigger
      ? rapier.ColliderDesc.convexHull(Float32Array.from(trigger.hull, (value, i) => value - centre[i % 3]))
      : rapier.ColliderDesc.cuboid(...minus(max, centre))
  return description?.setTranslation(...minus(centre, origin.toArray())) ?? null
}

/**
 * Triggers as Rapier sensors. Occupancy is asked of them, not counted from their events, which are lost or reordered
 * on teleports and at speed. They are disabled, so that the app's own ray casts and controllers never meet them.
 */
export function createSensors(engine: Engine): Triggers {
  const sensors = new Map<ZoneEntry, Collider[]>()
  /** The origin that they were made for. */
  const origin = engine.origin.clone()
  const bodyLine = new engine.rapier.Ray({ x: 0, y: 0, z: 0 }, { x: 0, y: 1, z: 0 })
  let last: { position: Vec3; zones: ZoneEntry[] } | null = null

  function touchesBody(sensor: Collider): boolean {
    const metres = sensor.castRay(bodyLine, BODY_LINE.below + BODY_LINE.above, true)
    if (metres <= 0) return metres === 0
    // Rapier 0.21 lets a ray hit some hulls that it passes by.
    const hit = new Vector3().copy(bodyLine.pointAt(metres))
    return hit.distanceTo(sensor.projectPoint(hit, true)?.point ?? hit) < 0.005
  }

  function createSensor(trigger: Trigger): Collider[] {
    const description = describeTrigger(engine, trigger)
    return description ? [engine.world.createCollider(description.setSensor(true).setEnabled(false))] : []
  }

  /** One that was made far from the origin was rounded. */
  function createAgain(): void {
    origin.copy(engine.origin)
    last = null
    for (const [zone, colliders] of sensors) {
      sensors.set(zone, zone.triggers.flatMap(createSensor))
      for (const collider of colliders) removeCollider(engine, collider)
    }
  }

  return {
    keep(zones) {
      const wanted = new Set(zones)
      last = null
      for (const [zone, colliders] of sensors) {
        if (wanted.has(zone)) continue
        sensors.delete(zone)
        for (const collider of colliders) removeCollider(engine, collider)
      }
      for (const zone of zones) if (!sensors.has(zone)) sensors.set(zone, zone.triggers.flatMap(createSensor))
    },
    zonesAt(position) {
      if (!origin.equals(engine.origin)) createAgain()
      if (last && distance(last.position, position) === 0) return last.zones
      const [x, y, z] = position
      const point = pointBox(position)
      const inside: ZoneEntry[] = []
      bodyLine.origin = toRapier(engine, { x, y: y - BODY_LINE.below, z })
      for (const [zone, colliders] of sensors) {
        if (distanceXZ(point, zone.triggerBounds) === 0 && colliders.some(touchesBody)) inside.push(zone)
      }
      last = { position: [x, y, z], zones: inside }
      return inside
    },
  }
}
