import { Vector3 } from 'three'
import type { Character, StreamedGround, Vec3 } from '../../world/api/index.ts'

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
  takeRefugeAfterFall(): Vec3 | 'nowhere' | null
}

/** Seconds for which a jump is still granted after a ledge, or remembered before a landing. */
const JUMP_GRACE = 0.15
/** Ground is safe where there is more of it this far to every side. */
const SAFE_RADIUS = 0.7
const SAFE_CHECK_SECONDS = 0.25
/** How high above a place that lies under the ground its surface is looked for. */
const GROUND_SEARCH_HEIGHT = 1000
const LONGEST_LANDING = 5

export function createWalker(character: Character, ground: StreamedGround): Walker {
  const { position } = character
  let held = false
  let landingSecondsLeft = 0
  let secondsAirborne = 0
  let secondsSinceSafeCheck = 0
  let jumpRequest = { height: 0, age: Infinity }
  /** Where it last stood safely, and the ground where it was put down. */
  let safe: Vec3 | null = null
  let arrival: Vec3 | null = null

  const hasGround = (x: number, z: number): boolean => character.groundBelow(x, position.y + 1, z, 2) !== null

  function mayEnter(x: number, z: number): boolean {
    const state = ground.stateAt([x, position.y, z])
    // A zone that will not load is a hole, and other zones' ground around it can still be walked on.
    return state === 'solid' || (state === 'failed' && hasGround(x, z))
  }

  function noteSafeGround(seconds: number): void {
    secondsSinceSafeCheck += seconds
    if (!character.grounded || character.isRiding || secondsSinceSafeCheck < SAFE_CHECK_SECONDS) return
    secondsSinceSafeCheck = 0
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
      return landingSecondsLeft > 0
    },
    step(x, z, seconds) {
      landingSecondsLeft = character.grounded ? 0 : landingSecondsLeft - seconds
      const dx = x * seconds
      const dz = z * seconds
      held = !mayEnter(position.x + dx, position.z + dz)
      // Where its own ground is missing too, it does not even fall.
      if (held && !mayEnter(position.x, position.z)) return
      // A zone attaches only once someone is in its trigger, so the step into one is never refused.
      held &&= !ground.entersTrigger(position.toArray(), [position.x + dx, position.y, position.z + dz])
      secondsAirborne = character.grounded ? 0 : secondsAirborne + seconds
      if (jumpRequest.age < JUMP_GRACE && secondsAirborne < JUMP_GRACE) {
        character.jump(jumpRequest.height)
        secondsAirborne = Infinity
        jumpRequest.age = Infinity
      }
      jumpRequest.age += seconds
      character.move(held ? 0 : dx, held ? 0 : dz, seconds)
      noteSafeGround(seconds)
    },
    jump(height) {
      jumpRequest = { height, age: 0 }
    },
    stand([x, y, z], mayDrop) {
      const below = character.groundBelow(x, y + 1, z, GROUND_SEARCH_HEIGHT)
      const height = below ?? character.groundBelow(x, y + GROUND_SEARCH_HEIGHT, z, GROUND_SEARCH_HEIGHT)
      character.place(new Vector3(x, height !== null && y - height <= mayDrop ? height : y, z))
      held = false
      if (height === null) return false
      arrival = [x, height, z]
      safe = null
      landingSecondsLeft = LONGEST_LANDING
      return true
    },
    takeRefugeAfterFall() {
      // A lift may have taken it far below all that stands still.
      if (character.grounded || character.isRiding) return null
      if (secondsAirborne < 0.5 || !ground.hasFallenOut(position.toArray())) return null
      const refuge = safe ?? arrival ?? 'nowhere'
      safe = null
      arrival = null
      return refuge
    },
  }
}
