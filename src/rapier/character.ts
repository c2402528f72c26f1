import { Vector3 } from 'three'
import { CHARACTER, WALKABLE_NORMAL_Y } from '../format/body.ts'
import type { Character } from '../three/physics.ts'
import type { Engine } from './engine.ts'

const GRAVITY = 22
const FASTEST_FALL = 50
const SLIDE_SPEED = 5
/** Ground is looked for under the centre, and then around it, so that cracks are crossed and ledges can be stood on. */
const GROUND_PROBES = [
  [0, 0],
  [0.2, 0.05],
  [-0.2, -0.05],
  [-0.05, 0.2],
  [0.05, -0.2],
]
const CAPSULE_HALF = (CHARACTER.height - CHARACTER.step) / 2
const CAPSULE_CENTRE = CHARACTER.step + CAPSULE_HALF

interface Ground {
  y: number
  normal: { x: number; y: number; z: number }
}

export function createCharacter({ rapier, world, isAlive }: Engine): Character {
  const body = world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased())
  const shape = rapier.ColliderDesc.capsule(CAPSULE_HALF - CHARACTER.radius, CHARACTER.radius)
    .setTranslation(0, CAPSULE_CENTRE, 0)
    // Without this, the app's own fixed sensors would never notice the player.
    .setActiveCollisionTypes(rapier.ActiveCollisionTypes.DEFAULT | rapier.ActiveCollisionTypes.KINEMATIC_FIXED)
  const capsule = world.createCollider(shape, body)
  const controller = world.createCharacterController(0.02)
  controller.setApplyImpulsesToDynamicBodies(true)
  controller.setCharacterMass(70)
  const { EXCLUDE_SENSORS, EXCLUDE_DYNAMIC } = rapier.QueryFilterFlags
  const ray = new rapier.Ray({ x: 0, y: 0, z: 0 }, { x: 0, y: -1, z: 0 })
  const position = new Vector3()
  /** Where the feet were before this move. */
  const before = new Vector3()
  const scratch = new Vector3()
  let fallSpeed = 0
  let grounded = false
  /** The normal of the ground, while that is too steep to stand on. */
  let slope: Ground['normal'] | null = null

  function cast(x: number, y: number, z: number, depth: number): Ground | null {
    ray.origin = { x, y, z }
    const hit = world.castRayAndGetNormal(ray, depth, true, EXCLUDE_SENSORS, undefined, capsule)
    return hit && { y: y - hit.timeOfImpact, normal: hit.normal }
  }
  const isWalkable = ({ normal }: Ground): boolean => Math.abs(normal.y) >= WALKABLE_NORMAL_Y

  /** The ground from a step above the feet to `drop` below them: the first that is walkable, or else the first. */
  function findGround(drop: number): Ground | null {
    let steep: Ground | null = null
    for (const [x, z] of GROUND_PROBES) {
      const ground = cast(
        position.x + x,
        position.y + CHARACTER.step + 0.01,
        position.z + z,
        CHARACTER.step + 0.01 + drop,
      )
      if (ground && isWalkable(ground)) return ground
      steep ??= ground
    }
    return steep
  }

  /** Moves the capsule as far as it can go, sliding along what it meets. */
  function sweep(x: number, y: number, z: number): void {
    if (x === 0 && Math.abs(y) < 1e-5 && z === 0) return
    capsule.setTranslation(scratch.copy(position).setY(position.y + CAPSULE_CENTRE))
    controller.computeColliderMovement(capsule, scratch.set(x, y, z), EXCLUDE_SENSORS)
    position.add(controller.computedMovement())
  }

  function walk(x: number, z: number): void {
    before.copy(position)
    sweep(x, 0, z)
    // The capsule's round end rides up over edges and steep faces. Only the feet may climb.
    position.y = Math.min(position.y, before.y)
    if (x === 0 && z === 0) return
    // The floor must be found too, or the leaning face of a low step would count as a bank.
    const ground = findGround(grounded ? CHARACTER.step : 0)
    if (!ground || isWalkable(ground) || ground.y <= before.y) return
    // Too steep: keep only the part of the move that runs along the slope.
    const { x: nx, z: nz } = ground.normal
    const into = (x * nx + z * nz) / (nx * nx + nz * nz || 1)
    position.copy(before)
    sweep(x - into * nx, 0, z - into * nz)
    position.y = Math.min(position.y, before.y)
  }

  return {
    position,
    get grounded() {
      return grounded
    },
    move(x, z, seconds) {
      const slide = slope ? (SLIDE_SPEED * seconds) / (Math.hypot(slope.x, slope.z) || 1) : 0
      walk(x + (slope?.x ?? 0) * slide, z + (slope?.z ?? 0) * slide)
      fallSpeed = Math.min(FASTEST_FALL, fallSpeed + GRAVITY * seconds)
      const fall = fallSpeed * seconds
      // On the ground, the feet follow it down steps and slopes.
      const ground = findGround(grounded ? CHARACTER.step : Math.max(0, fall))
      const lands = ground !== null && (fallSpeed >= 0 || ground.y > position.y - fall)
      const from = position.y
      const rise = lands ? ground.y - from : -fall
      sweep(0, rise, 0)
      const stopped = Math.abs(position.y - from) < Math.abs(rise) / 2 && Math.abs(rise) > 1e-3
      // Under a ceiling that leaves no room to step up, go back.
      if (lands && stopped && rise > 0.05) position.copy(before)
      slope = lands && !isWalkable(ground) ? ground.normal : null
      // A body that is wedged above the ground counts as standing, or it could never jump out.
      grounded = (lands && !slope) || (stopped && rise < 0)
      if (grounded || stopped) fallSpeed = 0
      else if (slope) fallSpeed = Math.min(fallSpeed, SLIDE_SPEED * 2)
      body.setNextKinematicTranslation(position)
    },
    jump(height) {
      fallSpeed = -Math.sqrt(2 * GRAVITY * height)
      grounded = false
    },
    place(to) {
      position.copy(to)
      body.setTranslation(position, true)
      fallSpeed = 0
      slope = null
      grounded = findGround(0.05) !== null
    },
    groundBelow: (x, y, z, depth) => cast(x, y, z, depth)?.y ?? null,
    clearance(from, direction, far, radius) {
      const filter = EXCLUDE_SENSORS | EXCLUDE_DYNAMIC
      const hit = world.castShape(
        from,
        { x: 0, y: 0, z: 0, w: 1 },
        direction,
        new rapier.Ball(radius),
        0,
        far,
        false,
        filter,
        undefined,
        capsule,
      )
      return hit?.time_of_impact ?? far
    },
    dispose() {
      if (!isAlive()) return
      world.removeCharacterController(controller)
      world.removeRigidBody(body)
    },
  }
}
