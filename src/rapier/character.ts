import { Vector3 } from 'three'
import { walkableNormalY } from '../format/body.ts'
import type { Character, CharacterShape } from '../three/physics.ts'
import { CHARACTER_MASS, createCapsule, type Ground } from './capsule.ts'
import type { Engine } from './engine.ts'
import { createSupport } from './support.ts'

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

export function createCharacter(engine: Engine, firstShape: CharacterShape): Character {
  const capsule = createCapsule(engine, firstShape)
  const { position, cast, sweep } = capsule
  const support = createSupport(engine, CHARACTER_MASS)
  /** Where the feet were before this move. */
  const before = new Vector3()
  let fallSpeed = 0
  let grounded = false
  /** The normal of the ground, while that is too steep to stand on. */
  let slope: Ground['normal'] | null = null

  const isWalkable = ({ normal }: Ground): boolean => Math.abs(normal.y) >= walkableNormalY(capsule.shape.maxSlope)
  /** On the ground, the feet follow it this far down steps and slopes. */
  const snapDistance = (): number => Math.max(capsule.shape.stepHeight, capsule.shape.radius)

  /** The ground from a step above the feet to `drop` below them: the first that is walkable, or else the first. */
  function findGround(drop: number): Ground | null {
    const { radius, stepHeight } = capsule.shape
    const above = stepHeight + 0.01
    let steep: Ground | null = null
    for (const [x, z] of GROUND_PROBES) {
      const ground = cast(position.x + x * radius, position.y + above, position.z + z * radius, above + drop)
      if (ground && isWalkable(ground)) return ground
      steep ??= ground
    }
    return steep
  }

  function ride(seconds: number): { rise: number; turn: number } {
    const from = position.y
    const carried = support.carry(position, seconds, grounded)
    if (carried) capsule.sweepWith(support.collider, carried.offset)
    for (const wayOut of capsule.overlaps()) capsule.sweepWith(null, wayOut)
    capsule.commit(false)
    return { rise: position.y - from, turn: carried?.turn ?? 0 }
  }

  function walk(x: number, z: number): void {
    before.copy(position)
    sweep(x, 0, z)
    // The capsule's round end rides up over edges and steep faces. Only the feet may climb.
    position.y = Math.min(position.y, before.y)
    if (x === 0 && z === 0) return
    // The floor must be found too, or the leaning face of a low step would count as a bank.
    const ground = findGround(grounded ? snapDistance() : 0)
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
    get isRiding() {
      return support.isMovable
    },
    get shape() {
      return capsule.shape
    },
    setShape: capsule.setShape,
    ride,
    move(x, z, seconds) {
      const slide = slope ? (SLIDE_SPEED * seconds) / (Math.hypot(slope.x, slope.z) || 1) : 0
      walk(x + (slope?.x ?? 0) * slide, z + (slope?.z ?? 0) * slide)
      fallSpeed = Math.min(FASTEST_FALL, fallSpeed + GRAVITY * seconds)
      const fall = fallSpeed * seconds
      const ground = findGround(grounded ? snapDistance() : Math.max(0, fall))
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
      if (lands) support.set(ground.collider)
      capsule.commit(false)
    },
    jump(height) {
      fallSpeed = -Math.sqrt(2 * GRAVITY * height)
      grounded = false
    },
    place(to) {
      position.copy(to)
      capsule.commit(true)
      fallSpeed = 0
      slope = null
      const ground = findGround(0.05)
      grounded = ground !== null
      support.set(null)
      support.set(ground?.collider ?? null)
    },
    groundBelow: (x, y, z, depth) => cast(x, y, z, depth)?.y ?? null,
    clearance: capsule.clearance,
    isClear: capsule.isClear,
    dispose: capsule.dispose,
  }
}
