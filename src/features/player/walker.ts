import { Vector3 } from 'three'
import type { Vec3 } from '../../format/space.ts'
import type { Character } from '../../rapier/character.ts'
import type { GroundReadiness } from '../../three/ground-readiness.ts'

/** Moves a character over streamed ground: never onto what has not come, and back from a fall out of the world. */
export interface Walker {
  /** Its last move was refused. */
  readonly held: boolean
  /** It was put down above the ground, and is still on its way there. */
  readonly landing: boolean
  /** Moves at a velocity on the map. */
  step(x: number, z: number, seconds: number): void
  /** Jumps as soon as there is ground, if that is within a moment. */
  jump(height: number): void
  /** Stands it on the ground at or near a place. Says whether there is any. */
  stand(at: Vec3, mayDrop: number): boolean
  /** After a fall out of the world: where it last stood safely, or `nowhere` if that has failed it too. */
  fallen(): Vec3 | 'nowhere' | null
}

/** Seconds for which a jump is still granted after a ledge, or remembered before a landing. */
const JUMP_GRACE = 0.15
/** Ground is safe where there is more of it this far to every side. */
const SAFE_RADIUS = 0.7
const SAFE_EVERY = 0.25
/** How high above a place that lies under the ground its surface is looked for. */
const BURIED = 1000
const LONGEST_LANDING = 5

export function createWalker(character: Character, ground: GroundReadiness): Walker {
  const { position } = character
  let held = false
  let landingFor = 0
  let airborne = 0
  let sinceSafe = 0
  let wish = { height: 0, age: Infinity }
  let safe: Vec3 | null = null
  let arrival: Vec3 | null = null

  const hasGround = (x: number, z: number): boolean => character.groundBelow(x, position.y + 1, z, 2) !== null

  function mayEnter(x: number, z: number): boolean {
    const state = ground.at([x, position.y, z])
    // A zone that will not load is a hole, and other zones' ground around it can still be walked on.
    return state === 'firm' || (state === 'lost' && hasGround(x, z))
  }

  function noteSafeGround(seconds: number): void {
    sinceSafe += seconds
    if (!character.grounded || sinceSafe < SAFE_EVERY) return
    sinceSafe = 0
    const { x, z } = position
    if (safe && Math.hypot(x - safe[0], z - safe[2]) < 0.1) return
    if ([-SAFE_RADIUS, SAFE_RADIUS].every((by) => hasGround(x + by, z) && hasGround(x, z + by)))
      safe = position.toArray()
  }

  return {
    get held() {
      return held
    },
    get landing() {
      return landingFor > 0
    },
    step(x, z, seconds) {
      landingFor = character.grounded ? 0 : landingFor - seconds
      const [dx, dz] = [x * seconds, z * seconds]
      held = !mayEnter(position.x + dx, position.z + dz)
      if (held && (!(dx || dz) || !mayEnter(position.x, position.z))) return
      airborne = character.grounded ? 0 : airborne + seconds
      if (wish.age < JUMP_GRACE && airborne < JUMP_GRACE) {
        character.jump(wish.height)
        airborne = wish.age = Infinity
      }
      wish.age += seconds
      character.move(held ? 0 : dx, held ? 0 : dz, seconds)
      noteSafeGround(seconds)
    },
    jump(height) {
      wish = { height, age: 0 }
    },
    stand([x, y, z], mayDrop) {
      const below = character.groundBelow(x, y + 1, z, BURIED)
      const ground = below ?? character.groundBelow(x, y + BURIED, z, BURIED)
      character.place(new Vector3(x, ground !== null && y - ground <= mayDrop ? ground : y, z))
      held = false
      if (ground === null) return false
      ;[arrival, safe, landingFor] = [[x, ground, z], null, LONGEST_LANDING]
      return true
    },
    fallen() {
      if (character.grounded || airborne < 0.5 || position.y >= ground.floor(position.toArray())) return null
      const refuge = safe ?? arrival ?? 'nowhere'
      safe = arrival = null
      return refuge
    },
  }
}
