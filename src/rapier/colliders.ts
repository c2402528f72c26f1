import type { Collider, Vector } from '@dimforge/rapier3d-compat'
import type { ColliderShape } from '../three/load/collider-shapes.ts'
import type { BuiltZone } from '../three/load/zone-loader.ts'
import type { LoadedZone, Plugin } from '../three/plugin.ts'
import { type Engine, removeCollider } from './engine.ts'

interface ZoneColliders {
  colliders: Collider[]
  /** A corner of the first collider, at which to look for it. */
  corner: Vector | null
  /** Rapier's queries see an enabled collider only after its next step. */
  state: 'disabled' | 'enabled' | 'seen'
}

const SEARCH_BOX = { x: 0.01, y: 0.01, z: 0.01 }

/** It has no parent body: with many colliders on one fixed body, Rapier's next step after any change takes milliseconds. */
function createCollider(
  { rapier, world }: Engine,
  { isHull, origin, vertices, indices }: ColliderShape,
): Collider | null {
  const description = isHull ? rapier.ColliderDesc.convexHull(vertices) : rapier.ColliderDesc.trimesh(vertices, indices)
  if (!description) return null
  const collider = world.createCollider(description.setTranslation(...origin).setEnabled(false))
  // Rapier has its own copy of the arrays.
  collider.clearShapeCache()
  return collider
}

function firstCornerOf({ origin, vertices, indices }: ColliderShape): Vector {
  const [x, y, z] = origin.map((value, axis) => value + vertices[indices[0] * 3 + axis])
  return { x, y, z }
}

/** Rapier tells nobody when it has stepped, so its broad phase is asked whether it knows the collider yet. */
function isInBroadPhase({ world }: Engine, collider: Collider, corner: Vector): boolean {
  let isFound = false
  world.collidersWithAabbIntersectingAabb(corner, SEARCH_BOX, (other) => {
    if (other === collider) isFound = true
    return !isFound
  })
  return isFound
}

/** The plugin that makes zones solid. Their colliders are built disabled, so that attaching builds nothing. */
export function createZoneColliders(engine: Engine): { plugin: Plugin; isSolid(zone: LoadedZone): boolean } {
  const zones = new WeakMap<LoadedZone, ZoneColliders>()

  function setEnabled(zone: LoadedZone, isEnabled: boolean): void {
    const built = zones.get(zone)
    if (!built || !engine.isAlive()) return
    for (const collider of built.colliders) collider.setEnabled(isEnabled)
    built.state = isEnabled ? 'enabled' : 'disabled'
  }

  const plugin: Plugin = {
    *prepare(zone: BuiltZone) {
      const built: ZoneColliders = { colliders: [], corner: null, state: 'disabled' }
      zones.set(zone, built)
      for (const shape of zone.colliderShapes) {
        const collider = engine.isAlive() && createCollider(engine, shape)
        if (!collider) continue
        built.colliders.push(collider)
        built.corner ??= firstCornerOf(shape)
        yield
      }
    },
    attach: (zone) => setEnabled(zone, true),
    detach: (zone) => setEnabled(zone, false),
    *release(zone) {
      for (const collider of zones.get(zone)?.colliders ?? []) {
        removeCollider(engine, collider)
        yield
      }
    },
  }

  function isSolid(zone: LoadedZone): boolean {
    const built = zones.get(zone)
    if (built?.state === 'enabled' && engine.isAlive()) {
      if (!built.corner || isInBroadPhase(engine, built.colliders[0], built.corner)) built.state = 'seen'
    }
    return built?.state === 'seen'
  }

  return { plugin, isSolid }
}
