import type { Collider, RigidBody } from '@dimforge/rapier3d-compat'
import { Box3, Matrix4, type Object3D, Quaternion, Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'
import type { ColliderShape } from '../world/load/collider-shapes.ts'
import {
  angularVelocityOf,
  type BodyPose,
  copyPose,
  motionBetween,
  poseAt,
  stretched,
  UNIT,
  velocityOf,
} from './body-pose.ts'
import { type Engine, fromRapier, isJump, type Mover, toRapier } from './engine.ts'
import { buildSurface, type Surface } from './surface.ts'

/** Rapier's step visits each kinematic body, and no fixed one. */
const STILL_FRAMES_TO_PARK = 10
/** Its colliders are built again once its size has changed by this share. */
const RESCALE_SHARE = 0.05
/** Metres from it within which a body may be riding it. */
const RIDER_GAP = 1
/** Metres, for rounding and for the triangles that lie below a surface's skin. */
const BOUNDS_MARGIN = 0.05
/** Steps make up within about this many seconds for what they are behind or ahead, unless that is over `metres`. */
const CATCH_UP = { seconds: 0.1, metres: 1 }
/** Metres from a watcher within which it is followed in every frame. */
const WATCHED_RANGE = 8
/** Contacts are found at most this far ahead of it. */
const PREDICTION_METRES = 1
const reach = new Box3()
const AT_REST = new Vector3()
const matrix = new Matrix4()
const vector = new Vector3()
const turn = new Quaternion()

/** The colliders of one kept object, on a body that follows it. The body is kinematic once the object has moved. */
export class MovingSolid {
  readonly object: Object3D
  readonly body: RigidBody
  readonly #engine: Engine
  readonly #restPosition: Vector3
  readonly #fromRest: Matrix4
  readonly #lastMatrix: Matrix4
  readonly #shapes = new Map<Surface, ColliderShape>()
  /** The bounds of its colliders, relative to its body. */
  readonly #bounds = new Box3()
  readonly #pose: BodyPose
  readonly #before: BodyPose
  /** Where the steps of the last frame have left it. */
  readonly #stepped: BodyPose
  readonly #scale = UNIT.clone()
  readonly #builtScale = UNIT.clone()
  #hasMoved = false
  /** It has a velocity, so steps take it away from its pose. */
  #isDrifting = false
  /** It stood still when it was last followed, and no step has moved it. */
  #isAtRest = false
  /** Its body has been left behind its object. */
  #isWaiting = false
  /** Its last move was that of several frames, and so says nothing of its speed. */
  #hasCaughtUp = false
  #hasRiders = false
  #stillFrames = 0
  #isParked = false
  /** From its body to the farthest corner of `bounds`. */
  #radius = 0
  #isWanted = false
  #isEnabled = false
  /** It has been switched off, and queries may still meet it. */
  #mayLinger = false
  readonly #motion = new Matrix4()
  readonly #mover: Mover & { motion: Matrix4 | null }

  constructor(engine: Engine, object: Object3D, restMatrix: Matrix4) {
    this.#engine = engine
    this.object = object
    const { rapier, world } = engine
    this.#restPosition = new Vector3().setFromMatrixPosition(restMatrix)
    this.body = world.createRigidBody(
      rapier.RigidBodyDesc.fixed().setTranslation(...toRapier(engine, this.#restPosition).toArray()),
    )
    // Otherwise contacts are predicted only from a falling object's own speed, and a thin one passes through.
    this.body.setSoftCcdPrediction(PREDICTION_METRES)
    this.#fromRest = restMatrix.clone().invert()
    this.#lastMatrix = restMatrix.clone()
    this.#pose = poseAt(this.#restPosition)
    this.#before = poseAt(this.#restPosition)
    this.#stepped = poseAt(this.#restPosition)
    this.#mover = {
      bounds: new Box3(),
      motion: null,
      colliders: () => (this.#isEnabled ? [...this.#shapes.keys()].flatMap(({ colliders }) => colliders) : []),
      motionSince: () => {
        object.updateWorldMatrix(true, false)
        const drawn = { position: this.#pose.position.clone(), rotation: this.#pose.rotation.clone() }
        if (!object.matrixWorld.equals(this.#lastMatrix)) this.#decompose(object.matrixWorld, drawn, new Vector3())
        return motionBetween(this.#pose, drawn, new Matrix4())
      },
    }
  }

  get surfaces(): readonly Surface[] {
    return [...this.#shapes.keys()]
  }

  *add(shape: ColliderShape): Generator<undefined> {
    this.#addToBounds(shape)
    this.#placeBounds()
    yield* buildSurface(this.#engine, shape, this.body, this.#restPosition.toArray(), (surface) =>
      this.#shapes.set(surface, shape),
    )
  }

  setEnabled(wanted: boolean): void {
    this.#isWanted = wanted
    this.#applyEnabled()
  }

  /**
   * Puts the body where the object is now, for queries. With `watchers`, it may leave that for a later frame, if it is
   * far from them all and carries nothing. Returns whether the object is elsewhere than the body was.
   */
  follow(watchers?: readonly Vector3[]): boolean {
    if (this.#mayLinger) this.#switchOffAgain()
    this.object.updateWorldMatrix(true, false)
    const isStill = this.object.matrixWorld.equals(this.#lastMatrix)
    const waits =
      !isStill && watchers !== undefined && !this.#hasRiders && !this.#isDrifting && this.#isFarFrom(watchers)
    if (!isStill && !waits) this.#move()
    else if (!this.#isAtRest) this.#stay()
    this.#isAtRest = (isStill || waits) && !this.#isDrifting
    if (this.#isDrifting) this.#stopDrifting()
    this.#hasCaughtUp = this.#isWaiting && !waits
    this.#isWaiting = waits
    this.#stillFrames = isStill ? this.#stillFrames + 1 : 0
    return !isStill
  }

  /** If its object has long stood still, makes its body fixed until that moves again, and returns true. */
  tryToPark(): boolean {
    if (this.#stillFrames < STILL_FRAMES_TO_PARK || !this.#isAtRest || this.#mayLinger) return false
    this.object.updateWorldMatrix(true, false)
    if (!this.object.matrixWorld.equals(this.#lastMatrix)) return false
    this.#stillFrames = 0
    this.#isParked = true
    this.#applyBodyType()
    return true
  }

  /** Puts it where the object was when it was last followed. */
  placeAgain(): void {
    this.#setPose(this.#pose)
  }

  /**
   * If one of `others` is near, puts it back where the last steps left it, with a velocity that takes it here: so
   * steps carry what lies on it. A frame is no whole number of steps, and a leap by the rest would pass through thin things.
   */
  rewind(seconds: number, others: ReadonlySet<RigidBody>): void {
    this.#hasRiders = false
    if (others.size === 0 || this.#isAtRest) return
    const isStill = !this.#mover.motion && this.#stepped.position.distanceTo(this.#pose.position) < 1e-3
    if (
      isStill ||
      !this.#isEnabled ||
      seconds === 0 ||
      isJump(this.#before.position.distanceTo(this.#pose.position), seconds)
    )
      return
    const riders = this.#ridersAmong(others)
    this.#hasRiders = riders.length > 0
    if (!this.#hasRiders || this.#hasCaughtUp) return
    // Rapier wakes only what touches it. A controller that floats on a ray would be left asleep in the air.
    for (const rider of riders) rider.wakeUp()
    this.#isDrifting = true
    const catchUp = Math.max(seconds, CATCH_UP.seconds)
    this.#setPose(this.#stepped)
    this.body.setLinvel(
      velocityOf(this.#before, this.#pose, seconds).add(velocityOf(this.#stepped, this.#before, catchUp)),
      true,
    )
    this.body.setAngvel(
      angularVelocityOf(this.#before, this.#pose, seconds).add(angularVelocityOf(this.#stepped, this.#before, catchUp)),
      true,
    )
  }

  /** Whether it is solid, has ever moved, and has its bounds within `range` of a place. */
  isMovingNear(position: Vec3, range: number): boolean {
    if (!this.#hasMoved || !this.#isEnabled || this.#mover.bounds.distanceToPoint(vector.fromArray(position)) >= range)
      return false
    const local = vector.sub(this.#pose.position).applyQuaternion(turn.copy(this.#pose.rotation).invert())
    return this.#bounds.distanceToPoint(local) < range
  }

  #setPose({ position, rotation }: BodyPose): void {
    this.body.setTranslation(toRapier(this.#engine, position), true)
    this.body.setRotation(rotation, true)
  }

  /** In Rapier 0.19, queries go on meeting a disabled collider for as long as its body is kinematic. */
  #applyBodyType(): void {
    const { Fixed, KinematicVelocityBased } = this.#engine.rapier.RigidBodyType
    const type = this.#hasMoved && this.#isEnabled && !this.#isParked ? KinematicVelocityBased : Fixed
    if (this.body.bodyType() !== type) this.body.setBodyType(type, true)
  }

  /** An object that is scaled to nothing is not solid. */
  #applyEnabled(): void {
    const next = this.#isWanted && Math.abs(this.#scale.x * this.#scale.y * this.#scale.z) > 1e-9
    if (next === this.#isEnabled) return
    this.#isEnabled = next
    this.#mayLinger = this.#hasMoved && !this.#isEnabled
    this.#engine.version++
    for (const { colliders } of this.#shapes.keys())
      for (const collider of colliders) collider.setEnabled(this.#isEnabled)
    this.#applyBodyType()
    if (this.#isEnabled) this.#engine.movers.set(this.body, this.#mover)
    else this.#engine.movers.delete(this.body)
  }

  /** Rapier 0.19 puts the colliders of a body that was awake back into its queries, in the step that takes them out. */
  #switchOffAgain(): void {
    const centre = toRapier(this.#engine, this.#pose.position)
    const found: Collider[] = []
    this.#engine.world.collidersWithAabbIntersectingAabb(
      centre,
      vector.setScalar(this.#radius + BOUNDS_MARGIN),
      (collider) => {
        if (collider.parent() === this.body) found.push(collider)
        return true
      },
    )
    for (const collider of found) {
      collider.setEnabled(true)
      collider.setEnabled(false)
    }
    this.#mayLinger = found.length > 0
  }

  /** Those of `others` that are near its way in this frame. */
  #ridersAmong(others: ReadonlySet<RigidBody>): RigidBody[] {
    const { min, max } = reach
      .copy(this.#mover.bounds)
      .expandByScalar(RIDER_GAP + this.#before.position.distanceTo(this.#pose.position))
    const centre = toRapier(this.#engine, reach.getCenter(vector))
    const riders: RigidBody[] = []
    this.#engine.world.collidersWithAabbIntersectingAabb(
      centre,
      vector.subVectors(max, min).divideScalar(2),
      (collider) => {
        const other = collider.parent()
        if (other && others.has(other)) riders.push(other)
        return true
      },
    )
    return riders
  }

  /** Leaves in `matrix` how the object is turned and stretched from how it was at rest. */
  #decompose(matrixWorld: Matrix4, into: BodyPose, intoScale: Vector3): void {
    into.position.setFromMatrixPosition(matrixWorld)
    matrix.multiplyMatrices(matrixWorld, this.#fromRest).setPosition(AT_REST)
    if (Math.abs(matrix.determinant()) > 1e-9) matrix.decompose(vector, into.rotation, intoScale)
    else intoScale.setScalar(0)
    // A shear leaves it a little off.
    into.rotation.normalize()
  }

  #placeBounds(): void {
    this.#mover.bounds.copy(this.#bounds).applyMatrix4(matrix.compose(this.#pose.position, this.#pose.rotation, UNIT))
    this.#mover.bounds.expandByScalar(BOUNDS_MARGIN)
  }

  #addToBounds({ origin, vertices, indices }: ColliderShape): void {
    const offset = new Vector3().fromArray(origin).sub(this.#restPosition)
    for (const corner of indices) this.#bounds.expandByPoint(vector.fromArray(vertices, corner * 3).add(offset))
    this.#radius = vector.copy(this.#bounds.min).negate().max(this.#bounds.max).length()
  }

  /** Both where the body is, and where the object is. */
  #isFarFrom(watchers: readonly Vector3[]): boolean {
    const range =
      this.#radius +
      WATCHED_RANGE +
      vector.setFromMatrixPosition(this.object.matrixWorld).distanceTo(this.#pose.position)
    return watchers.every((watcher) => watcher.distanceToSquared(this.#pose.position) > range * range)
  }

  #readStepped(): void {
    if (this.#isDrifting)
      copyPose(
        { position: fromRapier(this.#engine, this.body.translation()), rotation: this.body.rotation() },
        this.#stepped,
      )
    if (!this.#isDrifting || this.#stepped.position.distanceTo(this.#pose.position) > CATCH_UP.metres)
      copyPose(this.#pose, this.#stepped)
  }

  #readPose(): void {
    this.#lastMatrix.copy(this.object.matrixWorld)
    this.#decompose(this.#lastMatrix, this.#pose, this.#scale)
    this.#applyEnabled()
    if (this.#scale.x === 0 || this.#scale.distanceTo(this.#builtScale) <= RESCALE_SHARE * this.#builtScale.length())
      return
    this.#builtScale.copy(this.#scale)
    matrix.premultiply(new Matrix4().makeRotationFromQuaternion(turn.copy(this.#pose.rotation).invert()))
    this.#bounds.makeEmpty()
    for (const [surface, shape] of this.#shapes) {
      const resized = stretched(shape, matrix, this.#restPosition)
      surface.reshape(resized)
      this.#addToBounds(resized)
    }
  }

  #stay(): void {
    copyPose(this.#pose, this.#before)
    this.#readStepped()
    this.#mover.motion = null
    if (this.#isDrifting) this.#setPose(this.#pose)
  }

  #move(): void {
    copyPose(this.#pose, this.#before)
    this.#readStepped()
    this.#readPose()
    this.#placeBounds()
    this.#mover.motion = motionBetween(this.#before, this.#pose, this.#motion)
    if (!this.#hasMoved || this.#isParked) {
      this.#hasMoved = true
      this.#isParked = false
      this.#applyBodyType()
    }
    this.#setPose(this.#pose)
  }

  #stopDrifting(): void {
    this.#isDrifting = false
    this.body.setLinvel(AT_REST, true)
    this.body.setAngvel(AT_REST, true)
  }
}
