import type { Collider } from '@dimforge/rapier3d-compat'
import type { Plugin } from '../world/api/world-api.ts'
import type { BuiltZone } from '../world/load/built-zone.ts'
import type { Physics, SolidZone, ZoneColliders } from '../world/physics/physics.ts'
import { appBodiesOf, createTunnellingGuard } from './app-bodies.ts'
import type { Engine } from './engine.ts'
import { Turns } from './turns.ts'
import { ZoneBody } from './zone-body.ts'

export interface Solids extends Pick<Physics, 'plugin' | 'colliders' | 'isSolid' | 'zonesMovingNear'> {
  zoneOf(collider: Collider): string | undefined
  /** After the origin has moved: a body that was far from the old one is not exactly where it belongs. */
  placeAgain(): void
}

/** Makes zones solid. */
export function createSolids(engine: Engine): Solids {
  const built = new Map<SolidZone, ZoneBody>()
  const attached = new Map<SolidZone, ZoneBody>()
  const turns = new Turns(engine)
  const guardFromTunnelling = createTunnellingGuard(engine)
  engine.stepListeners.add(() => guardFromTunnelling(appBodiesOf(engine)))

  /** While a zone's close-up is solid, the colliders that were loaded without it would only be in the way of what has moved. */
  function isSuperseded(zone: SolidZone): boolean {
    if (zone.objects) return false
    return [...attached].some(([other, body]) => other.objects && other.id === zone.id && body.isSeen)
  }

  const colliders: ZoneColliders = {
    *build(zone) {
      if (!engine.isAlive()) return
      const body = new ZoneBody(engine, zone)
      built.set(zone, body)
      yield* body.build()
    },
    setEnabled(zone, isEnabled) {
      const body = built.get(zone)
      if (!body) return
      if (isEnabled) attached.set(zone, body)
      else attached.delete(zone)
      body.setEnabled(isEnabled && !isSuperseded(zone))
    },
    cutOut(zone, bounds) {
      if (engine.isAlive()) built.get(zone)?.cutOut(bounds)
    },
    *remove(zone) {
      const body = built.get(zone)
      built.delete(zone)
      yield* body?.remove() ?? []
    },
  }

  const plugin: Plugin = {
    prepare: (zone: BuiltZone) => colliders.build(zone),
    attach: (zone: BuiltZone) => colliders.setEnabled(zone, true),
    detach: (zone: BuiltZone) => colliders.setEnabled(zone, false),
    release: (zone: BuiltZone) => colliders.remove(zone),
    update() {
      if (!engine.isAlive()) return
      turns.beginFrame()
      for (const body of attached.values()) body.follow(turns)
      engine.world.propagateModifiedBodyPositionsToColliders()
    },
    lateUpdate(seconds) {
      if (!engine.isAlive()) return
      const appBodies = appBodiesOf(engine)
      for (const [zone, body] of attached) {
        body.setEnabled(!isSuperseded(zone))
        body.prepareSteps(seconds, appBodies)
      }
      // After riders have been woken. An app that steps its own world tells nobody of each step.
      guardFromTunnelling(appBodies)
    },
    isSettled() {
      for (const body of attached.values()) if (!body.isSettled) return false
      return true
    },
  }

  return {
    plugin,
    colliders,
    isSolid: (zone) => built.get(zone)?.isSeen ?? false,
    zonesMovingNear(position, range) {
      const zones: string[] = []
      for (const [zone, body] of attached) if (body.isMovingNear(position, range)) zones.push(zone.id)
      return zones
    },
    placeAgain() {
      for (const body of built.values()) body.placeAgain()
    },
    zoneOf: (collider) => engine.zoneOfBody.get(collider.parent()?.handle ?? -1),
  }
}
