import type { Collider, RigidBody, Vector } from '@dimforge/rapier3d-compat'
import { type Box3, Vector3 } from 'three'
import { objectIdsIn } from '../format/extras.ts'
import { originNear, type Vec3, ZERO } from '../format/space.ts'
import type { ColliderShape } from '../world/load/collider-shapes.ts'
import type { SolidZone } from '../world/physics/physics.ts'
import { withoutPartsIn } from './cut-out.ts'
import { type Engine, removeCollider, toRapier } from './engine.ts'
import { createMovingSolid, type MovingSolid } from './moving-solid.ts'
import { SharedSurfaces } from './shared-surfaces.ts'
import { buildSurface, type Surface } from './surface.ts'
import type { Turns } from './turns.ts'

/** All that is solid in one zone: a fixed body with what is static, and a body for each object that can move. */
export interface ZoneBody {
  /** Rapier's queries see an enabled collider only after its next step. */
  readonly isSeen: boolean
  /** Its colliders have caught up with what the app has done to its merged objects. */
  readonly isSettled: boolean
  build(): Generator<undefined>
  setEnabled(isEnabled: boolean): void
  /** Puts the bodies where their objects are. Those that are far from all watchers take turns. */
  follow(turns: Turns): void
  /** Puts them there even if their objects have not moved. */
  placeAgain(): void
  /** Readies them for the steps that follow this frame, in which they may meet `others`. */
  prepareSteps(seconds: number, others: ReadonlySet<RigidBody>): void
  /** Takes the static objects that lie within some bounds out of its colliders, for good. */
  cutOut(bounds: Box3): void
  /** Whether an object that has moved is within `range` of a place. */
  isMovingNear(position: Vec3, range: number): boolean
  remove(): Generator<undefined>
}

/** The search for a collider reaches this far, and farther by this share of its distance from Rapier's zero, for rounding. */
const SEARCH = { metres: 0.05, share: 1e-6 }

function firstCornerOf({ origin, vertices, indices }: ColliderShape): Vector {
  const [x, y, z] = origin.map((value, axis) => value + vertices[indices[0] * 3 + axis])
  return { x, y, z }
}

/** Rapier tells nobody when it has stepped, so its broad phase is asked whether it knows the collider yet. */
function isInBroadPhase(engine: Engine, collider: Collider, corner: Vector): boolean {
  const centre = toRapier(engine, corner)
  const reach = new Vector3().setScalar(SEARCH.metres + SEARCH.share * centre.length())
  let isFound = false
  engine.world.collidersWithAabbIntersectingAabb(centre, reach, (other) => {
    if (other === collider) isFound = true
    return !isFound
  })
  return isFound
}

export function createZoneBody(engine: Engine, zone: SolidZone): ZoneBody {
  const { rapier, world, zoneOfBody } = engine
  const { objects } = zone
  // Controllers such as ecctrl take a collider for ground only if it has a body.
  const fixedBody = world.createRigidBody(rapier.RigidBodyDesc.fixed())
  /** Where that body is in the world: near its colliders, at a point that Rapier holds exactly. */
  let anchor = ZERO
  const surfaces: Surface[] = []
  const shared = objects && new SharedSurfaces(objects, addToBody)
  /** By object id. */
  const solids = new Map<number, MovingSolid>()
  /** Those that are looked at in each frame: all but those of merged objects at rest, which tell when they change. */
  const active = new Set<MovingSolid>()
  /** A collider that is never moved or removed. When it is seen, so are the others. */
  let witness: { collider: Collider; corner: Vector } | null = null
  let state: 'disabled' | 'enabled' | 'seen' = 'disabled'
  zoneOfBody.set(fixedBody.handle, zone.id)

  function solidOf(id: number): MovingSolid | null {
    const movable = objects?.movable.get(id)
    if (!movable) return null
    const solid = solids.get(id) ?? createMovingSolid(engine, movable.object, movable.restMatrix)
    solids.set(id, solid)
    active.add(solid)
    zoneOfBody.set(solid.body.handle, zone.id)
    return solid
  }

  /** A speck at a corner of the zone, which touches nothing. */
  function createWitness(corner: Vector): { collider: Collider; corner: Vector } {
    const offset = new Vector3().subVectors(corner, new Vector3(...anchor))
    const speck = rapier.ColliderDesc.ball(1e-3)
      .setTranslation(...offset.toArray())
      .setDensity(0)
    return {
      collider: world.createCollider(speck.setCollisionGroups(0).setSensor(true).setEnabled(false), fixedBody),
      corner,
    }
  }

  function* build(): Generator<undefined> {
    let corner: Vector | null = null
    for (const shape of zone.colliderShapes) {
      if (!engine.isAlive()) return
      if (!corner) {
        corner = firstCornerOf(shape)
        anchor = originNear(shape.origin)
        fixedBody.setTranslation(toRapier(engine, new Vector3(...anchor)), false)
      }
      const ids = objectIdsIn(shape.objectRuns ?? [])
      const solid = ids.size === 1 ? solidOf([...ids][0]) : null
      if (solid) {
        yield* solid.add(shape)
        continue
      }
      yield* buildSurface(engine, shape, fixedBody, anchor, (surface) => surfaces.push(surface))
      const surface = surfaces[surfaces.length - 1]
      if (shared && ids.size > 0) shared.add(surface, shape, ids)
      else if (surface.colliders.length > 0)
        witness ??= { collider: surface.colliders[0], corner: firstCornerOf(shape) }
    }
    if (corner && engine.isAlive()) witness ??= createWitness(corner)
  }

  function addToBody(id: number, shape: ColliderShape): void {
    for (const _ of solidOf(id)?.add(shape) ?? []);
  }

  function takeChanges(): void {
    for (const id of objects?.takeChangedIds() ?? []) {
      shared?.onChanged(id)
      const solid = solids.get(id)
      if (solid) active.add(solid)
    }
  }

  function cutOut(bounds: Box3): void {
    for (const surface of surfaces.filter((each) => !shared?.has(each))) {
      const shape = surface.shapeNear(bounds)
      const rest = shape && withoutPartsIn(shape, bounds)
      if (!rest) continue
      if (witness && surface.colliders.includes(witness.collider)) {
        witness = createWitness(witness.corner)
        witness.collider.setEnabled(state !== 'disabled')
      }
      surface.reshape(rest)
    }
  }

  function followAll(): void {
    for (const solid of solids.values()) solid.follow()
  }

  function enableSolids(): void {
    for (const solid of active) solid.setEnabled(state !== 'disabled' && objects?.isSolid(solid.object) === true)
  }

  function* removeBody(body: RigidBody, all: readonly Surface[]): Generator<undefined> {
    for (const collider of all.flatMap((surface) => surface.colliders)) {
      removeCollider(engine, collider)
      yield
    }
    zoneOfBody.delete(body.handle)
    if (engine.isAlive()) world.removeRigidBody(body)
  }

  return {
    get isSeen() {
      if (state !== 'enabled' || !engine.isAlive()) return state === 'seen'
      if (!witness || isInBroadPhase(engine, witness.collider, witness.corner)) state = 'seen'
      return state === 'seen'
    },
    get isSettled() {
      return shared?.isSettled ?? true
    },
    build,
    setEnabled(isEnabled) {
      if (isEnabled === (state !== 'disabled') || !engine.isAlive()) return
      state = isEnabled ? 'enabled' : 'disabled'
      engine.version++
      for (const { colliders } of surfaces) for (const collider of colliders) collider.setEnabled(isEnabled)
      witness?.collider.setEnabled(isEnabled)
      // Twice, so that they begin at rest, wherever their objects have gone meanwhile.
      followAll()
      followAll()
      for (const solid of solids.values()) active.add(solid)
      enableSolids()
    },
    follow(turns) {
      // First, so that one which changes in this very frame is active again for all of it.
      for (const solid of active) if (objects?.tellsOfChanges(solid.object) && solid.tryToPark()) active.delete(solid)
      takeChanges()
      for (const solid of active) turns.follow(solid)
    },
    cutOut,
    placeAgain() {
      for (const solid of solids.values()) solid.placeAgain()
    },
    prepareSteps(seconds, others) {
      takeChanges()
      shared?.update()
      enableSolids()
      for (const solid of active) solid.rewind(seconds, others)
    },
    isMovingNear(position, range) {
      for (const solid of solids.values()) if (solid.isMovingNear(position, range)) return true
      return false
    },
    *remove() {
      for (const { body } of solids.values()) engine.movers.delete(body)
      for (const solid of solids.values()) yield* removeBody(solid.body, solid.surfaces)
      yield* removeBody(fixedBody, surfaces)
    },
  }
}
