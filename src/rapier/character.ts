import { Vector3 } from 'three'
import { walkableNormalY } from '../format/body.ts'
import type { Character, CharacterShape } from '../world/physics/character.ts'
import { Capsule } from './capsule.ts'
import type { Engine } from './engine.ts'
import type { Hit } from './obstacles.ts'
import { Ride } from './ride.ts'

const GRAVITY = 22
const FASTEST_FALL = 50
const SLIDE_SPEED = 5
/**
 * Ground is looked for under the centre, and then around it, so that cracks are crossed and ledges can be stood on.
 * These are shares of the radius.
 */
const GROUND_PROBES = [
  [0, 0],
  [2 / 3, 1 / 6],
  [-2 / 3, -1 / 6],
  [-1 / 6, 2 / 3],
  [1 / 6, -2 / 3],
]

const isWalkable = ({ shape }: Capsule, { normal }: Hit): boolean =>
  Math.abs(normal.y) >= walkableNormalY(shape.maxSlope)

/** On the ground, the feet follow it this far down steps and slopes. */
const snapDistanceOf = ({ stepHeight, radius }: CharacterShape): number => Math.max(stepHeight, radius)

/** The ground from a step above the feet to `drop` below them: the first that is walkable, or else the first. */
function findGround(capsule: Capsule, drop: number): Hit | null {
  const { position } = capsule
  const { radius, stepHeight } = capsule.shape
  const above = stepHeight + radius / 30
  let steep: Hit | null = null
  for (const [x, z] of GROUND_PROBES) {
    const ground = capsule.groundBelow(
      position.x + x * radius,
      position.y + above,
      position.z + z * radius,
      above + drop,
    )
    if (ground && isWalkable(capsule, ground)) return ground
    steep ??= ground
  }
  return steep
}

export function createCharacter(engine: Engine, firstShape: CharacterShape): Character {
  const capsule = new Capsule(engine, firstShape)
  const { position } = capsule
  const ride = new Ride(engine, capsule)
  /** Where the feet were before this move. */
  const before = new Vector3()
  let fallSpeed = 0
  let grounded = false
  /** The normal of the ground, while that is too steep to stand on. */
  let slope: Vector3 | null = null
  /** Where it has come to rest, and the version of its surroundings then. */
  const rest = { position: new Vector3(), version: Number.NaN }

  const versionOfSurroundings = (): number =>
    capsule.surroundings.versionAround(position, capsule.shape.height + capsule.shape.radius)
  const isAtRest = (): boolean => grounded && rest.position.equals(position) && rest.version === versionOfSurroundings()

  function walk(x: number, z: number, seconds: number): void {
    before.copy(position)
    if (x === 0 && z === 0) return
    capsule.walk(x, z, seconds)
    // The floor must be found too, or the leaning face of a low step would count as a bank.
    const ground = findGround(capsule, grounded ? snapDistanceOf(capsule.shape) : 0)
    if (!ground || isWalkable(capsule, ground) || ground.point.y <= before.y) return
    // Too steep: keep only the part of the move that runs along the slope.
    const { x: nx, z: nz } = ground.normal
    const into = (x * nx + z * nz) / (nx * nx + nz * nz || 1)
    position.copy(before)
    capsule.walk(x - into * nx, z - into * nz, seconds)
  }

  return {
    position,
    get grounded() {
      return grounded
    },
    get isRiding() {
      return ride.isRiding
    },
    get shape() {
      return capsule.shape
    },
    setShape: (shape) => capsule.setShape(shape),
    ride(seconds) {
      const carried = ride.update(seconds, grounded)
      if (carried.offset.lengthSq() > 0) capsule.commit(false)
      return carried
    },
    carriedSince: () => ride.carriedSince(),
    move(x, z, seconds) {
      const isStanding = x === 0 && z === 0
      if (isStanding && isAtRest()) return
      const slide = slope ? (SLIDE_SPEED * seconds) / (Math.hypot(slope.x, slope.z) || 1) : 0
      walk(x + (slope?.x ?? 0) * slide, z + (slope?.z ?? 0) * slide, seconds)
      fallSpeed = Math.min(FASTEST_FALL, fallSpeed + GRAVITY * seconds)
      const fall = fallSpeed * seconds
      const ground = findGround(capsule, grounded ? snapDistanceOf(capsule.shape) : Math.max(0, fall))
      const lands = ground !== null && (fallSpeed >= 0 || ground.point.y > position.y - fall)
      const from = position.y
      const rise = lands ? ground.point.y - from : -fall
      const met = capsule.rise(rise)
      const stopped = Math.abs(position.y - from) < Math.abs(rise) / 2 && Math.abs(rise) > 1e-3
      // Under a ceiling that leaves no room to step up, go back.
      if (lands && stopped && rise > 0.05) position.copy(before)
      slope = lands && !isWalkable(capsule, ground) ? ground.normal : null
      // A body that is wedged above the ground counts as standing, or it could never jump out.
      grounded = (lands && !slope) || (stopped && rise < 0)
      if (grounded || stopped) fallSpeed = 0
      else if (slope) fallSpeed = Math.min(fallSpeed, SLIDE_SPEED * 2)
      if (lands) ride.standOn(ground.collider)
      else if (grounded) ride.standOn(met)
      capsule.commit(false)
      rest.position.copy(position)
      rest.version = isStanding && grounded && position.equals(before) ? versionOfSurroundings() : Number.NaN
    },
    jump(height) {
      fallSpeed = -Math.sqrt(2 * GRAVITY * height)
      grounded = false
    },
    place(to) {
      position.copy(to)
      rest.version = Number.NaN
      capsule.commit(true)
      fallSpeed = 0
      slope = null
      const ground = findGround(capsule, 0.05)
      grounded = ground !== null
      ride.standOn(ground?.collider ?? null)
    },
    groundBelow: (x, y, z, depth) => capsule.groundBelow(x, y, z, depth)?.point.y ?? null,
    clearance: (from, direction, far, radius) => capsule.clearance(from, direction, far, radius),
    isClear: (at, radius) => capsule.isClear(at, radius),
    dispose: () => capsule.dispose(),
  }
}
