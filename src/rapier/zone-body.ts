import type { Collider, RigidBody, Vector } from '@dimforge/rapier3d-compat'
import { type Box3, Vector3 } from 'three'
import { objectIdsIn } from '../format/extras.ts'
import { originNear, type Vec3, ZERO } from '../format/space.ts'
import type { ColliderShape } from '../world/load/collider-shapes.ts'
import type { SolidZone } from '../world/physics/physics.ts'
import { withoutPartsIn } from './cut-out.ts'
import { type Engine, removeCollider, toRapier } from './engine.ts'
import { MovingSolid } from './moving-solid.ts'
import { SharedSurfaces } from './shared-surfaces.ts'
import { buildSurface, type Surface } from './surface.ts'
import type { Turns } from './turns.ts'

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

/** All that is solid in one zone: a fixed body with what is static, and a body for each object that can move. */
export class ZoneBody {
  readonly #engine: Engine
  readonly #zone: SolidZone
  readonly #fixedBody: RigidBody
  /** Where that body is in the world: near its colliders, at a point that Rapier holds exactly. */
  #anchor = ZERO
  readonly #surfaces: Surface[] = []
  readonly #shared: SharedSurfaces | null | undefined
  /** By object id. */
  readonly #solids = new Map<number, MovingSolid>()
  /** Those that are looked at in each frame: all but those of merged objects at rest, which tell when they change. */
  readonly #active = new Set<MovingSolid>()
  /** A collider that is never moved or removed. When it is seen, so are the others. */
  #witness: { collider: Collider; corner: Vector } | null = null
  #state: 'disabled' | 'enabled' | 'seen' = 'disabled'

  constructor(engine: Engine, zone: SolidZone) {
    this.#engine = engine
    this.#zone = zone
    const { rapier, world, zoneOfBody } = engine
    const { objects } = zone
    // Controllers such as ecctrl take a collider for ground only if it has a body.
    this.#fixedBody = world.createRigidBody(rapier.RigidBodyDesc.fixed())
    this.#shared = objects && new SharedSurfaces(objects, (id, shape) => this.#addToBody(id, shape))
    zoneOfBody.set(this.#fixedBody.handle, zone.id)
  }

  /** Rapier's queries see an enabled collider only after its next step. */
  get isSeen(): boolean {
    if (this.#state !== 'enabled' || !this.#engine.isAlive()) return this.#state === 'seen'
    if (!this.#witness || isInBroadPhase(this.#engine, this.#witness.collider, this.#witness.corner))
      this.#state = 'seen'
    return this.#state === 'seen'
  }

  /** Its colliders have caught up with what the app has done to its merged objects. */
  get isSettled(): boolean {
    return this.#shared?.isSettled ?? true
  }

  *build(): Generator<undefined> {
    let corner: Vector | null = null
    for (const shape of this.#zone.colliderShapes) {
      if (!this.#engine.isAlive()) return
      if (!corner) {
        corner = firstCornerOf(shape)
        this.#anchor = originNear(shape.origin)
        this.#fixedBody.setTranslation(toRapier(this.#engine, new Vector3(...this.#anchor)), false)
      }
      const ids = objectIdsIn(shape.objectRuns ?? [])
      const solid = ids.size === 1 ? this.#solidOf([...ids][0]) : null
      if (solid) {
        yield* solid.add(shape)
        continue
      }
      yield* buildSurface(this.#engine, shape, this.#fixedBody, this.#anchor, (surface) => this.#surfaces.push(surface))
      const surface = this.#surfaces[this.#surfaces.length - 1]
      if (this.#shared && ids.size > 0) this.#shared.add(surface, shape, ids)
      else if (surface.colliders.length > 0)
        this.#witness ??= { collider: surface.colliders[0], corner: firstCornerOf(shape) }
    }
    if (corner && this.#engine.isAlive()) this.#witness ??= this.#createWitness(corner)
  }

  setEnabled(isEnabled: boolean): void {
    if (isEnabled === (this.#state !== 'disabled') || !this.#engine.isAlive()) return
    this.#state = isEnabled ? 'enabled' : 'disabled'
    this.#engine.version++
    for (const { colliders } of this.#surfaces) for (const collider of colliders) collider.setEnabled(isEnabled)
    this.#witness?.collider.setEnabled(isEnabled)
    // Twice, so that they begin at rest, wherever their objects have gone meanwhile.
    this.#followAll()
    this.#followAll()
    for (const solid of this.#solids.values()) this.#active.add(solid)
    this.#enableSolids()
  }

  /** Puts the bodies where their objects are. Those that are far from all watchers take turns. */
  follow(turns: Turns): void {
    // First, so that one which changes in this very frame is active again for all of it.
    for (const solid of this.#active)
      if (this.#zone.objects?.tellsOfChanges(solid.object) && solid.tryToPark()) this.#active.delete(solid)
    this.#takeChanges()
    for (const solid of this.#active) turns.follow(solid)
  }

  /** Takes the static objects that lie within some bounds out of its colliders, for good. */
  cutOut(bounds: Box3): void {
    for (const surface of this.#surfaces.filter((each) => !this.#shared?.has(each))) {
      const shape = surface.shapeNear(bounds)
      const rest = shape && withoutPartsIn(shape, bounds)
      if (!rest) continue
      if (this.#witness && surface.colliders.includes(this.#witness.collider)) {
        this.#witness = this.#createWitness(this.#witness.corner)
        this.#witness.collider.setEnabled(this.#state !== 'disabled')
      }
      surface.reshape(rest)
    }
  }

  /** Puts them there even if their objects have not moved. */
  placeAgain(): void {
    for (const solid of this.#solids.values()) solid.placeAgain()
  }

  /** Readies them for the steps that follow this frame, in which they may meet `others`. */
  prepareSteps(seconds: number, others: ReadonlySet<RigidBody>): void {
    this.#takeChanges()
    this.#shared?.update()
    this.#enableSolids()
    for (const solid of this.#active) solid.rewind(seconds, others)
  }

  /** Whether an object that has moved is within `range` of a place. */
  isMovingNear(position: Vec3, range: number): boolean {
    for (const solid of this.#solids.values()) if (solid.isMovingNear(position, range)) return true
    return false
  }

  *remove(): Generator<undefined> {
    for (const { body } of this.#solids.values()) this.#engine.movers.delete(body)
    for (const solid of this.#solids.values()) yield* this.#removeBody(solid.body, solid.surfaces)
    yield* this.#removeBody(this.#fixedBody, this.#surfaces)
  }

  #solidOf(id: number): MovingSolid | null {
    const movable = this.#zone.objects?.movable.get(id)
    if (!movable) return null
    const solid = this.#solids.get(id) ?? new MovingSolid(this.#engine, movable.object, movable.restMatrix)
    this.#solids.set(id, solid)
    this.#active.add(solid)
    this.#engine.zoneOfBody.set(solid.body.handle, this.#zone.id)
    return solid
  }

  /** A speck at a corner of the zone, which touches nothing. */
  #createWitness(corner: Vector): { collider: Collider; corner: Vector } {
    const offset = new Vector3().subVectors(corner, new Vector3(...this.#anchor))
    const speck = this.#engine.rapier.ColliderDesc.ball(1e-3)
      .setTranslation(...offset.toArray())
      .setDensity(0)
    return {
      collider: this.#engine.world.createCollider(
        speck.setCollisionGroups(0).setSensor(true).setEnabled(false),
        this.#fixedBody,
      ),
      corner,
    }
  }

  #addToBody(id: number, shape: ColliderShape): void {
    for (const _ of this.#solidOf(id)?.add(shape) ?? []);
  }

  #takeChanges(): void {
    for (const id of this.#zone.objects?.takeChangedIds() ?? []) {
      this.#shared?.onChanged(id)
      const solid = this.#solids.get(id)
      if (solid) this.#active.add(solid)
    }
  }

  #followAll(): void {
    for (const solid of this.#solids.values()) solid.follow()
  }

  #enableSolids(): void {
    for (const solid of this.#active)
      solid.setEnabled(this.#state !== 'disabled' && this.#zone.objects?.isSolid(solid.object) === true)
  }

  *#removeBody(body: RigidBody, all: readonly Surface[]): Generator<undefined> {
    for (const collider of all.flatMap((surface) => surface.colliders)) {
      removeCollider(this.#engine, collider)
      yield
    }
    this.#engine.zoneOfBody.delete(body.handle)
    if (this.#engine.isAlive()) this.#engine.world.removeRigidBody(body)
  }
}
