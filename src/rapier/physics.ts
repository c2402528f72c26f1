import type Rapier from '@dimforge/rapier3d-compat'
import type { Collider, World } from '@dimforge/rapier3d-compat'
import type { Vec3 } from '../format/space.ts'
import type { Physics } from '../three/physics.ts'
import type { Plugin } from '../three/plugin.ts'
import { createCharacter } from './character.ts'
import { createZoneColliders } from './colliders.ts'
import { type Engine, engineOf } from './engine.ts'
import { createSensors } from './sensors.ts'

export interface PhysicsOptions {
  /** A Rapier world of the app's own, which the app steps and frees. By default one is made, and stepped in `update`. */
  world?: World
}

/** The `physics` of one Seamwalk world. */
export interface RapierPhysics extends Physics {
  /** Rapier's world, for the app's own bodies and queries. */
  readonly world: World
  /** Frees Rapier's world, if it was made here. Dispose of the Seamwalk world first. */
  dispose(): void
}

const GRAVITY = { x: 0, y: -9.81, z: 0 }
const DOWN = { x: 0, y: -1, z: 0 }

/** Steps by the world's own timestep, as often as the time that has passed calls for. */
function stepping(world: World): Plugin {
  let secondsOwed = 0
  return {
    update(seconds) {
      secondsOwed += seconds
      while (secondsOwed >= world.timestep) {
        world.step()
        secondsOwed -= world.timestep
      }
    },
  }
}

function fixedGroundBelow({ rapier, world }: Engine, [x, y, z]: Vec3, depth: number): number | null {
  const { ONLY_FIXED, EXCLUDE_SENSORS } = rapier.QueryFilterFlags
  const hit = world.castRay(new rapier.Ray({ x, y, z }, DOWN), depth, true, ONLY_FIXED | EXCLUDE_SENSORS)
  return hit && y - hit.timeOfImpact
}

/** What Rapier itself holds, and not what the bake meant it to. */
function colliderEdges({ world, isAlive }: Engine): Float32Array {
  const isOfZone = (collider: Collider): boolean => collider.isEnabled() && !collider.isSensor() && !collider.parent()
  return isAlive() ? world.debugRender(undefined, isOfZone).vertices : new Float32Array()
}

/** Makes zones solid, and detects their triggers with sensors. `rapier` is the module, after its `init` has resolved. */
export function createPhysics(rapier: typeof Rapier, { world: appWorld }: PhysicsOptions = {}): RapierPhysics {
  const world = appWorld ?? new rapier.World(GRAVITY)
  const engine = engineOf({ rapier, world })
  const { plugin, isSolid } = createZoneColliders(engine)
  return {
    world,
    plugin: appWorld ? plugin : { ...plugin, ...stepping(world) },
    isSolid,
    createTriggers: () => createSensors(engine),
    createCharacter: () => createCharacter(engine),
    fixedGroundBelow: (point, depth) => fixedGroundBelow(engine, point, depth),
    colliderEdges: () => colliderEdges(engine),
    counts: () => ({ colliders: world.colliders.len(), bodies: world.bodies.len() }),
    dispose() {
      if (!appWorld && engine.isAlive()) world.free()
    },
  }
}
