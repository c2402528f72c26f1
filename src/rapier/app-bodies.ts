import type { RigidBody } from '@dimforge/rapier3d-compat'
import type { Engine } from './engine.ts'

/** The app's own bodies that can move. */
export function appBodiesOf({ world, zoneOfBody, characters }: Engine): Set<RigidBody> {
  const isOwn = (body: RigidBody): boolean => zoneOfBody.has(body.handle) || characters.has(body)
  return new Set(world.bodies.getAll().filter((body) => !isOwn(body) && !body.isFixed()))
}

/**
 * Triangles have no inside to push a body out of, so one that crosses them within a step is lost, as a book is that
 * falls from a table. Rapier's continuous collision detection prevents that, and runs only while a body is fast for its
 * size. It is switched on once for each dynamic body, so an app can switch it off again.
 */
export function createTunnellingGuard(): (bodies: Iterable<RigidBody>) => void {
  const guarded = new WeakSet<RigidBody>()
  return (bodies) => {
    for (const body of bodies) {
      if (guarded.has(body) || !body.isDynamic()) continue
      guarded.add(body)
      body.enableCcd(true)
    }
  }
}
