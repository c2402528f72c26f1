import type { Collider, RigidBody, Rotation, Vector } from '@dimforge/rapier3d-compat'
import { Box3, Matrix4, type Object3D, Quaternion, Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'
import type { ColliderShape } from '../world/load/collider-shapes.ts'
import { type Engine, fromRapier, isJump, type Mover, toRapier } from './engine.ts'
import { buildSurface, type Surface } from './surface.ts'

/** The colliders of one kept object, on a body that follows it. The body is kinematic once the object has moved. */
export interface MovingSolid {
  readonly body: RigidBody
  readonly object: Object3D
  readonly surfaces: readonly Surface[]
  add(shape: ColliderShape): Generator<undefined>
  setEnabled(isEnabled: boolean): void
  /**
   * Puts the body where the object is now, for queries. With `watchers`, it may leave that for a later frame, if it is
   * far from them all and carries nothing. Returns whether the object is elsewhere than the body was.
   */
  follow(watchers?: readonly Vector3[]): boolean
  /** If its object has long stood still, makes its body fixed until that moves again, and returns true. */
  tryToPark(): boolean
  /** Puts it where the object was when it was last followed. */
  placeAgain(): void
  /**
   * If one of `others` is near, puts it back where the last steps left it, with a velocity that takes it here: so
   * steps carry what lies on it. A frame is no whole number of steps, and a leap by the rest would pass through thin things.
   */
  rewind(seconds: number, others: ReadonlySet<RigidBody>): void
  /** Whether it is solid, has ever moved, and has its bounds within `range` of a place. */
  isMovingNear(position: Vec3, range: number): boolean
}

interface Pose {
  position: Vector3
  rotation: Quaternion
}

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
const UNIT = new Vector3(1, 1, 1)
const AT_REST = new Vector3()
const matrix = new Matrix4()
const vector = new Vector3()
const turn = new Quaternion()

/** A shape as `stretch` makes it, about `centre`. */
function stretched(shape: ColliderShape, stretch: Matrix4, centre: Vector3): ColliderShape {
  const offset = new Vector3().fromArray(shape.origin).sub(centre)
  const vertices = new Float32Array(shape.vertices.length)
  for (let i = 0; i < vertices.length; i += 3) {
    vector.fromArray(shape.vertices, i).add(offset).applyMatrix4(stretch).sub(offset).toArray(vertices, i)
  }
  return { ...shape, vertices }
}

const velocityOf = (from: Pose, to: Pose, seconds: number): Vector3 =>
  to.position.clone().sub(from.position).divideScalar(seconds)

function angularVelocityOf({ rotation: from }: Pose, { rotation: to }: Pose, seconds: number): Vector3 {
  const { x, y, z, w } = turn.copy(from).invert().premultiply(to)
  const angle = 2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w))
  return new Vector3(x, y, z).setLength(((w < 0 ? -1 : 1) * angle) / seconds)
}

function copyPose({ position, rotation }: { position: Vector; rotation: Rotation }, into: Pose): void {
  into.position.copy(position)
  into.rotation.set(rotation.x, rotation.y, rotation.z, rotation.w)
}

function motionBetween(from: Pose, to: Pose, into: Matrix4): Matrix4 {
  turn.copy(from.rotation).invert().premultiply(to.rotation)
  return into.compose(vector.copy(from.position).applyQuaternion(turn).negate().add(to.position), turn, UNIT)
}

export function createMovingSolid(engine: Engine, object: Object3D, restMatrix: Matrix4): MovingSolid {
  const { rapier, world } = engine
  const restPosition = new Vector3().setFromMatrixPosition(restMatrix)
  const body = world.createRigidBody(
    rapier.RigidBodyDesc.fixed().setTranslation(...toRapier(engine, restPosition).toArray()),
  )
  // Or a thin thing that falls on it would find its contact only by its own speed, and too late.
  body.setSoftCcdPrediction(PREDICTION_METRES)
  const fromRest = restMatrix.clone().invert()
  const lastMatrix = restMatrix.clone()
  const shapes = new Map<Surface, ColliderShape>()
  /** Of its colliders, about its body. */
  const bounds = new Box3()
  const pose: Pose = { position: restPosition.clone(), rotation: new Quaternion() }
  const before: Pose = { position: restPosition.clone(), rotation: new Quaternion() }
  /** Where the steps of the last frame have left it. */
  const stepped: Pose = { position: restPosition.clone(), rotation: new Quaternion() }
  const scale = UNIT.clone()
  const builtScale = UNIT.clone()
  let hasMoved = false
  /** It has a velocity, so steps take it away from its pose. */
  let isDrifting = false
  /** It stood still when it was last followed, and no step has moved it. */
  let isAtRest = false
  /** Its body has been left behind its object. */
  let isWaiting = false
  /** Its last move was that of several frames, and so says nothing of its speed. */
  let hasCaughtUp = false
  let hasRiders = false
  let stillFrames = 0
  let isParked = false
  /** From its body to the farthest corner of `bounds`. */
  let radius = 0
  let isWanted = false
  let isEnabled = false
  /** It has been switched off, and queries may still meet it. */
  let mayLinger = false
  const motion = new Matrix4()
  const mover: Mover & { motion: Matrix4 | null } = {
    bounds: new Box3(),
    motion: null,
    colliders: () => (isEnabled ? [...shapes.keys()].flatMap(({ colliders }) => colliders) : []),
    motionSince() {
      object.updateWorldMatrix(true, false)
      const drawn = { position: pose.position.clone(), rotation: pose.rotation.clone() }
      if (!object.matrixWorld.equals(lastMatrix)) decompose(object.matrixWorld, drawn, new Vector3())
      return motionBetween(pose, drawn, new Matrix4())
    },
  }

  function setPose({ position, rotation }: Pose): void {
    body.setTranslation(toRapier(engine, position), true)
    body.setRotation(rotation, true)
  }

  /** In Rapier 0.19, queries go on meeting a disabled collider for as long as its body is kinematic. */
  function applyBodyType(): void {
    const { Fixed, KinematicVelocityBased } = rapier.RigidBodyType
    const type = hasMoved && isEnabled && !isParked ? KinematicVelocityBased : Fixed
    if (body.bodyType() !== type) body.setBodyType(type, true)
  }

  /** An object that is scaled to nothing is not solid. */
  function applyEnabled(): void {
    const next = isWanted && Math.abs(scale.x * scale.y * scale.z) > 1e-9
    if (next === isEnabled) return
    isEnabled = next
    mayLinger = hasMoved && !isEnabled
    engine.version++
    for (const { colliders } of shapes.keys()) for (const collider of colliders) collider.setEnabled(isEnabled)
    applyBodyType()
    if (isEnabled) engine.movers.set(body, mover)
    else engine.movers.delete(body)
  }

  /** Rapier 0.19 puts the colliders of a body that was awake back into its queries, in the step that takes them out. */
  function switchOffAgain(): void {
    const centre = toRapier(engine, pose.position)
    const found: Collider[] = []
    world.collidersWithAabbIntersectingAabb(centre, vector.setScalar(radius + BOUNDS_MARGIN), (collider) => {
      if (collider.parent() === body) found.push(collider)
      return true
    })
    for (const collider of found) {
      collider.setEnabled(true)
      collider.setEnabled(false)
    }
    mayLinger = found.length > 0
  }

  /** Those of `others` that are near its way in this frame. */
  function ridersAmong(others: ReadonlySet<RigidBody>): RigidBody[] {
    const { min, max } = reach.copy(mover.bounds).expandByScalar(RIDER_GAP + before.position.distanceTo(pose.position))
    const centre = toRapier(engine, reach.getCenter(vector))
    const riders: RigidBody[] = []
    world.collidersWithAabbIntersectingAabb(centre, vector.subVectors(max, min).divideScalar(2), (collider) => {
      const other = collider.parent()
      if (other && others.has(other)) riders.push(other)
      return true
    })
    return riders
  }

  /** Leaves in `matrix` how the object is turned and stretched from how it was at rest. */
  function decompose(matrixWorld: Matrix4, into: Pose, intoScale: Vector3): void {
    into.position.setFromMatrixPosition(matrixWorld)
    matrix.multiplyMatrices(matrixWorld, fromRest).setPosition(AT_REST)
    if (Math.abs(matrix.determinant()) > 1e-9) matrix.decompose(vector, into.rotation, intoScale)
    else intoScale.setScalar(0)
    // A shear leaves it a little off.
    into.rotation.normalize()
  }

  function placeBounds(): void {
    mover.bounds.copy(bounds).applyMatrix4(matrix.compose(pose.position, pose.rotation, UNIT))
    mover.bounds.expandByScalar(BOUNDS_MARGIN)
  }

  function addToBounds({ origin, vertices, indices }: ColliderShape): void {
    const offset = new Vector3().fromArray(origin).sub(restPosition)
    for (const corner of indices) bounds.expandByPoint(vector.fromArray(vertices, corner * 3).add(offset))
    radius = vector.copy(bounds.min).negate().max(bounds.max).length()
  }

  /** Both where the body is, and where the object is. */
  function isFarFrom(watchers: readonly Vector3[]): boolean {
    const range = radius + WATCHED_RANGE + vector.setFromMatrixPosition(object.matrixWorld).distanceTo(pose.position)
    return watchers.every((watcher) => watcher.distanceToSquared(pose.position) > range * range)
  }

  function readStepped(): void {
    if (isDrifting) copyPose({ position: fromRapier(engine, body.translation()), rotation: body.rotation() }, stepped)
    if (!isDrifting || stepped.position.distanceTo(pose.position) > CATCH_UP.metres) copyPose(pose, stepped)
  }

  function readPose(): void {
    lastMatrix.copy(object.matrixWorld)
    decompose(lastMatrix, pose, scale)
    applyEnabled()
    if (scale.x === 0 || scale.distanceTo(builtScale) <= RESCALE_SHARE * builtScale.length()) return
    builtScale.copy(scale)
    matrix.premultiply(new Matrix4().makeRotationFromQuaternion(turn.copy(pose.rotation).invert()))
    bounds.makeEmpty()
    for (const [surface, shape] of shapes) {
      const resized = stretched(shape, matrix, restPosition)
      surface.reshape(resized)
      addToBounds(resized)
    }
  }

  function stay(): void {
    copyPose(pose, before)
    readStepped()
    mover.motion = null
    if (isDrifting) setPose(pose)
  }

  function move(): void {
    copyPose(pose, before)
    readStepped()
    readPose()
    placeBounds()
    mover.motion = motionBetween(before, pose, motion)
    if (!hasMoved || isParked) {
      hasMoved = true
      isParked = false
      applyBodyType()
    }
    setPose(pose)
  }

  function stopDrifting(): void {
    isDrifting = false
    body.setLinvel(AT_REST, true)
    body.setAngvel(AT_REST, true)
  }

  return {
    body,
    object,
    get surfaces() {
      return [...shapes.keys()]
    },
    *add(shape) {
      addToBounds(shape)
      placeBounds()
      yield* buildSurface(engine, shape, body, restPosition.toArray(), (surface) => shapes.set(surface, shape))
    },
    setEnabled(wanted) {
      isWanted = wanted
      applyEnabled()
    },
    follow(watchers) {
      if (mayLinger) switchOffAgain()
      object.updateWorldMatrix(true, false)
      const isStill = object.matrixWorld.equals(lastMatrix)
      const waits = !isStill && watchers !== undefined && !hasRiders && !isDrifting && isFarFrom(watchers)
      if (!isStill && !waits) move()
      else if (!isAtRest) stay()
      isAtRest = (isStill || waits) && !isDrifting
      if (isDrifting) stopDrifting()
      hasCaughtUp = isWaiting && !waits
      isWaiting = waits
      stillFrames = isStill ? stillFrames + 1 : 0
      return !isStill
    },
    tryToPark() {
      if (stillFrames < STILL_FRAMES_TO_PARK || !isAtRest || mayLinger) return false
      object.updateWorldMatrix(true, false)
      if (!object.matrixWorld.equals(lastMatrix)) return false
      stillFrames = 0
      isParked = true
      applyBodyType()
      return true
    },
    placeAgain: () => setPose(pose),
    rewind(seconds, others) {
      hasRiders = false
      if (others.size === 0 || isAtRest) return
      const isStill = !mover.motion && stepped.position.distanceTo(pose.position) < 1e-3
      if (isStill || !isEnabled || seconds === 0 || isJump(before.position.distanceTo(pose.position), seconds)) return
      const riders = ridersAmong(others)
      hasRiders = riders.length > 0
      if (!hasRiders || hasCaughtUp) return
      // Rapier wakes only what touches it. A controller that floats on a ray would be left asleep in the air.
      for (const rider of riders) rider.wakeUp()
      isDrifting = true
      const catchUp = Math.max(seconds, CATCH_UP.seconds)
      setPose(stepped)
      body.setLinvel(velocityOf(before, pose, seconds).add(velocityOf(stepped, before, catchUp)), true)
      body.setAngvel(angularVelocityOf(before, pose, seconds).add(angularVelocityOf(stepped, before, catchUp)), true)
    },
    isMovingNear(position, range) {
      if (!hasMoved || !isEnabled || mover.bounds.distanceToPoint(vector.fromArray(position)) >= range) return false
      const local = vector.sub(pose.position).applyQuaternion(turn.copy(pose.rotation).invert())
      return bounds.distanceToPoint(local) < range
    },
  }
}
