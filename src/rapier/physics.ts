import type Rapier from '@dimforge/rapier3d-compat'
import type { Collider, RigidBody, World } from '@dimforge/rapier3d-compat'
import { type Object3D, Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'
import type { Plugin } from '../world/api/world-api.ts'
import { BodyProbe } from '../world/observers/body-probe.ts'
import { PlaceKeeper } from '../world/observers/place-keeper.ts'
import type { Physics } from '../world/physics/physics.ts'
import { isWayClear } from './capsule.ts'
import { createCharacter } from './character.ts'
import { createSolids } from './colliders.ts'
import { type Engine, engineOf, moveOrigin, moverOf, stepNoTime } from './engine.ts'
import { allObstacles, DOWN } from './obstacles.ts'
import { createRays } from './rays.ts'
import { createSensors } from './sensors.ts'
import { Stepper } from './steps.ts'

export interface PhysicsOptions {
  /** A Rapier world of the app's own, which the app steps and frees. By default one is made, and stepped in `update`. */
  world?: World
  /** For an app that draws its bodies between two steps: the object that draws one. Its rider is drawn on that. */
  objectOf?(body: RigidBody): Object3D | undefined
}

/** The `physics` of one Seamwalk world. */
export interface RapierPhysics extends Physics {
  /** Rapier's world, for the app's own bodies and queries. */
  readonly world: World
  /** Frees Rapier's world, if it was made here. Dispose of the Seamwalk world first. */
  dispose(): void
}

const GRAVITY = { x: 0, y: -9.81, z: 0 }
const DEEPEST = 1e5

/** Adds the steps that the time that has passed calls for. */
function withStepping(plugin: Plugin, engine: Engine): Plugin {
  const { world } = engine
  const stepper = new Stepper(engine, () => world.step())
  let secondsOwed = 0
  return {
    ...plugin,
    lateUpdate(seconds) {
      plugin.lateUpdate?.(seconds)
      const { timestep } = world
      secondsOwed += seconds
      const steps = Math.floor(secondsOwed / timestep)
      secondsOwed -= steps * timestep
      stepper.beginFrame(steps * timestep)
      for (let step = 0; step < steps; step++) stepper.step()
    },
  }
}

function hitBelow(
  engine: Engine,
  point: Vec3,
  depth: number,
  isGround: (collider: Collider) => boolean,
): { height: number; collider: Collider } | null {
  const hit = allObstacles(engine, { accepts: isGround }).castRay(new Vector3(...point), DOWN, Math.min(depth, DEEPEST))
  return hit && { height: hit.point.y, collider: hit.collider }
}

const isFixed = (collider: Collider): boolean => collider.parent()?.isFixed() ?? true

/** What Rapier itself holds, and not what the bake meant it to. */
function colliderEdges({ world, isAlive }: Engine, isWanted: (collider: Collider) => boolean): Float32Array {
  const isShown = (collider: Collider): boolean => collider.isEnabled() && !collider.isSensor() && isWanted(collider)
  if (!isAlive()) return new Float32Array()
  const { vertices, colors } = world.debugRender(undefined, isShown)
  // Rapier also draws each body's axes, and only those in pure red, green and blue.
  const has = (channel: number): number => Number(colors[channel] > 1e-6)
  const isAxis = (red: number): boolean => has(red) + has(red + 1) + has(red + 2) === 1
  return vertices.filter((_, i) => !isAxis(4 * Math.floor(i / 3)))
}

/** Makes zones solid, and detects their triggers with sensors. `rapier` is the module, after its `init` has resolved. */
export function createPhysics(
  rapier: typeof Rapier,
  { world: appWorld, objectOf }: PhysicsOptions = {},
): RapierPhysics {
  const world = appWorld ?? new rapier.World(GRAVITY)
  return physicsOf(engineOf({ rapier, world, objectOf }), appWorld !== undefined)
}

/** The app steps and frees a world of its own. */
export function physicsOf(engine: Engine, isOfApp: boolean): RapierPhysics {
  const { world } = engine
  const { plugin, colliders, isSolid, zonesMovingNear, zoneOf, placeAgain } = createSolids(engine)
  const isOfZone = (collider: Collider): boolean => zoneOf(collider) !== undefined
  const isMovable = (collider: Collider): boolean => moverOf(engine, collider) !== undefined
  const isStatic = (collider: Collider): boolean => isOfZone(collider) && !isMovable(collider)
  const rays = createRays(engine, isOfZone)
  const physics: RapierPhysics = {
    world,
    plugin: isOfApp ? plugin : withStepping(plugin, engine),
    colliders,
    setOrigin(origin) {
      if (!engine.isAlive() || origin.every((value, axis) => value === engine.origin.getComponent(axis))) return
      moveOrigin(engine, origin)
      placeAgain()
      stepNoTime(engine)
    },
    isAlive: engine.isAlive,
    beforeEachStep(listener) {
      engine.stepListeners.add(listener)
      return () => {
        engine.stepListeners.delete(listener)
      }
    },
    isSolid,
    zonesMovingNear,
    createTriggers: () => createSensors(engine),
    createPlaceKeeper: (parts, shape) => new PlaceKeeper(parts, new BodyProbe({ ...physics, ...rays }, shape)),
    isInsideSolid: rays.isInsideSolid,
    createCharacter: (shape) => createCharacter(engine, shape),
    fixedGroundBelow: (point, depth) => hitBelow(engine, point, depth, isFixed)?.height ?? null,
    groundBelow: (point, depth) => hitBelow(engine, point, depth, isOfZone)?.height ?? null,
    zoneBelow(point, depth) {
      const hit = hitBelow(engine, point, depth, isOfZone)
      return hit && (zoneOf(hit.collider) ?? null)
    },
    firstHit(from, to) {
      const start = new Vector3(...from)
      const way = new Vector3(...to).sub(start)
      const far = way.length()
      return allObstacles(engine, { accepts: isOfZone }).castRay(start, way.normalize(), far)?.point.toArray() ?? null
    },
    isWayClear: (from, to, shape) => isWayClear(engine, { from, to, shape }, isOfZone),
    colliderEdges: (part) => colliderEdges(engine, part === 'static' ? isStatic : isMovable),
    colliderVersion: () => engine.version,
    counts: () => ({ colliders: world.colliders.len(), bodies: world.bodies.len() }),
    dispose() {
      if (!isOfApp && engine.isAlive()) world.free()
    },
  }
  return physics
}
