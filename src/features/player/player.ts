import { type Camera, MathUtils, type Object3D, Vector2, Vector3 } from 'three'
import { boundsOfTrigger } from '../../format/manifest.ts'
import { distance } from '../../format/space.ts'
import { createCharacter } from '../../rapier/character.ts'
import type { Engine } from '../../rapier/engine.ts'
import type { Destination } from '../../streaming/travel.ts'
import type { Body } from '../../three/body.ts'
import type { World } from '../../three/create-world.ts'
import { createAutopilot } from './autopilot.ts'
import { createFollowCamera, RESTING_PITCH } from './follow-camera.ts'
import { gamepadInput } from './gamepad.ts'
import { type Intent, idle } from './intent.ts'
import { keyboardInput } from './keyboard.ts'
import { pointerInput } from './pointer.ts'
import { createShake } from './shake.ts'
import { createWalker } from './walker.ts'

export interface PlayerTuning {
  /** Metres a second. Default 4. */
  walkSpeed: number
  /** Metres a second. Default 8. */
  runSpeed: number
  /** Metres. Default 1.2. */
  jumpHeight: number
  /** Metres from the head to the camera; 0 is first person. Default 5. */
  cameraDistance: number
  /** False ignores keyboard, mouse, gamepad and touch, as while a menu is open. */
  controls: boolean
}

export interface PlayerOptions {
  world: World
  engine: Engine
  canvas: HTMLElement
  avatar: Object3D
  camera(): Camera
  tuning(): PlayerTuning
  /** Asks for another frame, in an app that draws on demand. */
  invalidate(): void
}

/** The body moves in steps of at most this long and this far, however slow the frames. */
const STEP = { seconds: 1 / 60, metres: 0.3 }
/** Nor does it go farther in one frame than the triggers around it reach. */
const FARTHEST_A_FRAME = 10
const GRIP = { ground: 14, air: 4 }

/** The built-in player: input, a walking or flying body, its avatar and its camera. Returns its dispose. */
export function createPlayer({ world, engine, canvas, avatar, camera, tuning, invalidate }: PlayerOptions): () => void {
  const life = new AbortController()
  const inputs = [keyboardInput(life.signal), pointerInput(canvas, life.signal), gamepadInput()]
  const character = createCharacter(engine)
  const { position } = character
  const walker = createWalker(character, world.ground)
  const autopilot = createAutopilot()
  const shake = createShake()
  life.signal.addEventListener('abort', world.events.on('shake', shake.start))
  const rig = createFollowCamera(character, () => tuning().cameraDistance)
  const [velocity, wish, ahead] = [new Vector2(), new Vector2(), new Vector3()]
  let mode: { is: 'nowhere' | 'walking' } | { is: 'flying'; speed: number } = { is: 'nowhere' }
  let falls = 0

  function place({ position: at, yaw, flyTowards, through }: Destination): void {
    if (mode.is !== 'nowhere') autopilot.cancel(through && boundsOfTrigger(through.volume))
    velocity.set(0, 0)
    rig.cut()
    if (yaw !== undefined) {
      rig.yaw = yaw
      rig.pitch = flyTowards ? Math.asin((at[1] - flyTowards[1]) / distance(at, flyTowards)) : RESTING_PITCH
      avatar.rotation.y = yaw + Math.PI
    }
    // A spawn in the air means the ground below it. A bare place means what it says, and the player falls from there.
    const stands = !flyTowards && walker.stand(at, yaw === undefined ? 0.5 : 100)
    if (flyTowards) mode = { is: 'flying', speed: distance(at, flyTowards) / 2 }
    else if (stands || mode.is !== 'flying') mode = { is: 'walking' }
    if (mode.is === 'flying') character.place(ahead.fromArray(at))
    avatar.position.copy(position)
  }

  function fly({ right, forward, up, run }: Intent, speed: number, seconds: number): void {
    const piloted = autopilot.steer(position, seconds, false)
    const reach = speed * (run ? 3 : 1) * seconds
    rig.ahead(ahead).multiplyScalar(forward * reach)
    ahead.add({ x: Math.cos(rig.yaw) * right * reach, y: up * reach, z: -Math.sin(rig.yaw) * right * reach })
    if (piloted) ahead.set(piloted[0] * seconds, 0, piloted[1] * seconds)
    character.place(ahead.add(position))
  }

  function walk({ right, forward, run, jump }: Intent, seconds: number): void {
    const { walkSpeed, runSpeed, jumpHeight } = tuning()
    wish
      .set(right, -forward)
      .clampLength(0, 1)
      .rotateAround({ x: 0, y: 0 }, -rig.yaw)
      .multiplyScalar(run ? runSpeed : walkSpeed)
    if (jump) walker.jump(jumpHeight)
    for (let left = seconds, gone = 0; left > 1e-6 && gone < FARTHEST_A_FRAME; ) {
      const even = left / Math.max(1, Math.ceil(left / STEP.seconds - 0.25))
      const piloted = autopilot.steer(position, even, walker.held)
      if (piloted) velocity.fromArray(piloted)
      else velocity.lerp(wish, 1 - Math.exp(-(character.grounded ? GRIP.ground : GRIP.air) * even))
      if (velocity.lengthSq() < 1e-4 && !piloted) velocity.set(0, 0)
      const step = Math.min(even, STEP.metres / velocity.length())
      walker.step(velocity.x, velocity.y, step)
      if (velocity.lengthSq() > 0.01) {
        const turn =
          MathUtils.euclideanModulo(Math.atan2(velocity.x, velocity.y) - avatar.rotation.y + Math.PI, 2 * Math.PI) -
          Math.PI
        avatar.rotation.y += turn * Math.min(1, 14 * step)
      }
      left -= step
      gone += step * velocity.length()
      // The autopilot stops on the spot: it has no momentum to carry past its goal.
      if (piloted) velocity.set(0, 0)
    }
    const refuge = walker.fallen()
    if (!refuge) return
    falls++
    autopilot.cancel()
    // If the rescue fails, the player falls on, and is rescued again.
    const to = refuge === 'nowhere' ? world.ground.refuge(position.toArray()) : refuge
    world.travel(to, { quiet: true }).catch(() => {})
  }

  function update(seconds: number): void {
    const heard = idle()
    for (const input of inputs) input(heard, seconds)
    const intent = tuning().controls && world.inputLocks.size === 0 ? heard : idle()
    if (intent.right || intent.forward || intent.turn || intent.tilt) world.fixedCamera = null
    if (intent.right || intent.forward) autopilot.cancel()
    rig.steer(intent)
    if (!world.travelling && seconds > 0) {
      if (mode.is === 'flying') fly(intent, mode.speed, seconds)
      if (mode.is === 'walking') walk(intent, seconds)
    }
    // The feet take a stair in one step, and what is seen follows smoothly.
    const lag = character.grounded
      ? MathUtils.clamp(avatar.position.y - position.y, -0.4, 0.4) * Math.exp(-18 * seconds)
      : 0
    avatar.position.copy(position).setY(position.y + (Math.abs(lag) < 1e-3 ? 0 : lag))
    if (mode.is === 'walking') rig.follow(camera(), avatar.position, seconds)
    if (mode.is === 'flying') {
      camera().position.copy(position)
      camera().rotation.set(-rig.pitch, rig.yaw, 0, 'YXZ')
    }
    if (mode.is !== 'nowhere') shake.apply(camera(), seconds)
    avatar.visible = mode.is === 'walking' && !world.fixedCamera && rig.reach > 0.7
    invalidate()
  }

  const body: Body = {
    position: () => (mode.is === 'nowhere' ? null : position.toArray()),
    place,
    player: {
      update,
      status: () => ({
        grounded: mode.is === 'walking' && character.grounded,
        held: mode.is === 'walking' && walker.held,
        falls,
        landing: mode.is === 'walking' && walker.landing,
      }),
      walkTo: (to, speed = tuning().walkSpeed) => autopilot.walkTo(to, speed),
    },
  }
  const remove = world.addBody(body)
  return () => {
    life.abort()
    autopilot.cancel()
    remove()
    character.dispose()
  }
}
