import type { Collider, RigidBody } from '@dimforge/rapier3d-compat'
import type { Engine } from './engine.ts'

/** Contacts are found this far ahead, which is a step at 9 m/s. That catches what shape casts miss on large triangles. */
const SOFT_CCD_METRES = 0.15

/** The app's own bodies that can move. */
export function appBodiesOf({ world, zoneOfBody, characters }: Engine): Set<RigidBody> {
  if (world.bodies.len() === zoneOfBody.size + characters.size) return new Set()
  const isOwn = (body: RigidBody): boolean => zoneOfBody.has(body.handle) || characters.has(body)
  return new Set(world.bodies.getAll().filter((body) => !isOwn(body) && !body.isFixed()))
}

const collidersOf = (body: RigidBody): Collider[] =>
  Array.from({ length: body.numColliders() }, (_, i) => body.collider(i))

/** A contact that is found ahead brakes a body before it touches, and so takes the bounce out of it. */
const isBouncy = (body: RigidBody): boolean => collidersOf(body).some((collider) => collider.restitution() > 0)

function isBesideKinematic({ world }: Engine, collider: Collider): boolean {
  let isFound = false
  world.contactPairsWith(collider, (other) => {
    isFound ||= other?.parent()?.isKinematic() === true
  })
  return isFound
}

/**
 * Rapier 0.19 sweeps a body against where a platform will be after the step, and so holds it back while the platform
 * goes through it. And a mesh has no thickness, so each of its triangles would be swept in every step.
 */
const canBeSwept = (engine: Engine, collider: Collider): boolean =>
  collider.shapeType() !== engine.rapier.ShapeType.TriMesh && !isBesideKinematic(engine, collider)

/**
 * Triangles have no inside to push a body out of, so one that crosses them within a step is lost, as a book is that
 * falls from a table. Rapier's continuous collision detection (CCD) prevents that, and runs only while a body is fast
 * for its size. The returned function sets it for each dynamic body, until the app changes that setting itself.
 */
export function createTunnellingGuard(engine: Engine): (bodies: Iterable<RigidBody>) => void {
  const lastSet = new WeakMap<RigidBody, boolean | 'by the app'>()
  return (bodies) => {
    for (const body of bodies) {
      if (!body.isDynamic() || body.isSleeping()) continue
      if (!lastSet.has(body) && body.softCcdPrediction() === 0 && !isBouncy(body))
        body.setSoftCcdPrediction(SOFT_CCD_METRES)
      if (body.isCcdEnabled() !== (lastSet.get(body) ?? false)) {
        lastSet.set(body, 'by the app')
        continue
      }
      const isWanted = collidersOf(body).every((collider) => canBeSwept(engine, collider))
      if (isWanted !== body.isCcdEnabled()) body.enableCcd(isWanted)
      lastSet.set(body, isWanted)
    }
  }
}
