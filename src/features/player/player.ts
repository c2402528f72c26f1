import { type Camera, MathUtils, type Mesh, type Object3D } from 'three'
import { distance } from '../../format/space.ts'
import type { Destination } from '../../streaming/travel/travel-controller.ts'
import { shapeOf } from '../../world/physics/character-shape.ts'
import type { FeatureContext } from '../../world/feature.ts'
import { isPending } from '../../world/physics/late-physics.ts'
import type { PlayerStatus } from '../../world/observers/observers.ts'
import type { Character, CharacterShape, Physics } from '../../world/physics/physics.ts'
import type { Plugin } from '../../world/api/hooks.ts'
import { createPlaceKeeper } from '../../world/observers/place-keeper.ts'
import { createDefaultAvatar } from './avatar.ts'
import { createCatchUp } from './catch-up.ts'
import { createFollowCamera, headHeightOf, RESTING_PITCH } from '../follow-camera/follow-camera.ts'
import { gamepadInput } from '../controls/gamepad.ts'
import { type Intent, idle } from './intent.ts'
import { keyboardInput } from '../controls/keyboard.ts'
import { createMotion } from './motion.ts'
import { createNearPlane } from '../follow-camera/near-plane.ts'
import { pointerInput } from '../controls/pointer.ts'
import { showPreview } from './preview.ts'
import { createShake } from '../follow-camera/shake.ts'
import { type PlayerTuning, tuningOf } from './tuning.ts'

/** The tuning is read from this object in each frame, so it can be changed at any time. */
export interface PlayerOptions extends Partial<PlayerTuning> {
  /** Shown in place of the built-in avatar, with its origin at the feet, facing +Z. With no parent, it is added to the scene. */
  avatar?: Object3D
}

type Parts = Pick<
  FeatureContext,
  'host' | 'store' | 'events' | 'travel' | 'observers' | 'ground' | 'cameraControllers' | 'inputLocks'
>

/** The avatar is hidden while the camera is this near to its head. */
const NEAREST_CAMERA = 0.7

/** The feet take a stair in one step, and the avatar follows smoothly. */
function followFeet(avatar: Object3D, { position, grounded }: Character, seconds: number): void {
  const lag = grounded ? MathUtils.clamp(avatar.position.y - position.y, -0.4, 0.4) * Math.exp(-18 * seconds) : 0
  avatar.position.copy(position)
  if (Math.abs(lag) >= 1e-3) avatar.position.y += lag
}

function startPlayer(parts: Parts, physics: Physics, avatar: Object3D, options: PlayerOptions): Plugin {
  const { host, store, events, travel, observers, ground, cameraControllers, inputLocks } = parts
  const character = physics.createCharacter(shapeOf(options))
  const keeper = createPlaceKeeper(parts, physics, () => character.shape)
  const lifetime = new AbortController()
  let tuning = tuningOf(options)
  const inputs = [
    keyboardInput(() => tuning.controls, lifetime.signal),
    pointerInput(host.renderer.domElement, () => tuning, lifetime.signal),
    gamepadInput(),
  ]
  // If a rescue fails, the player falls on, and is rescued again.
  const motion = createMotion(character, ground, (to) => travel.travel(to, { quiet: true }).catch(() => {}))
  const followCamera = createFollowCamera(character, () => tuning.cameraDistance)
  const nearPlane = createNearPlane(character)
  const shake = createShake()
  const catchUp = createCatchUp(avatar)
  const warmed = new WeakSet<Mesh>()
  let isBacking = false

  function place(destination: Destination): void {
    const { position, yaw, flyTowards, through } = destination
    catchUp.undo()
    motion.place(destination)
    followCamera.cut()
    avatar.position.copy(character.position)
    if (yaw === undefined) return
    // With the camera behind, the key that has backed the player through a door would back them out again.
    followCamera.yaw = through && isBacking ? yaw + Math.PI : yaw
    followCamera.pitch = tuning.firstPerson ? 0 : RESTING_PITCH
    if (flyTowards) followCamera.pitch = Math.asin((position[1] - flyTowards[1]) / distance(position, flyTowards))
  }

  function retune(): void {
    tuning = tuningOf(options)
    const sizes = Object.keys(character.shape) as (keyof CharacterShape)[]
    if (sizes.some((size) => tuning[size] !== character.shape[size])) character.setShape(shapeOf(options))
  }

  /** The devices are read even while they are ignored, so that nothing pressed meanwhile acts later. */
  function readIntent(seconds: number): Intent {
    const intent = idle()
    for (const input of inputs) input(intent, seconds)
    return tuning.controls && !inputLocks.isLocked ? intent : idle()
  }

  function placeCamera(camera: Camera, seconds: number): void {
    const { is: mode } = motion.mode
    if (isPending(physics)) showPreview(parts, camera, followCamera, headHeightOf(character.shape))
    else if (mode !== 'nowhere' && store.getState().preview) store.setState({ preview: false })
    if (mode === 'walking') followCamera.follow(camera, avatar.position, seconds)
    if (mode === 'flying') followCamera.lookFrom(camera, character.position)
    if (mode === 'walking' && cameraControllers.owner === 'player') nearPlane.fit(camera)
    else nearPlane.restore()
    if (mode !== 'nowhere') shake.apply(camera, seconds)
    if (cameraControllers.owner === 'player') catchUp.takeAlong(camera)
    avatar.visible = mode === 'walking' && !cameraControllers.has('fixed') && followCamera.distance > NEAREST_CAMERA
  }

  /** The avatar is hidden until the first step, which would otherwise wait for its programs. It may load meanwhile. */
  function warmAvatar(): void {
    // With a destination, the world's lights are in the scene.
    if (motion.mode.is !== 'nowhere' || !travel.active.streamer?.destination) return
    const meshes = (avatar.getObjectsByProperty('isMesh', true) as Mesh[]).filter((mesh) => !warmed.has(mesh))
    for (const mesh of meshes) warmed.add(mesh)
    if (meshes.length > 0) travel.active.warm(meshes, lifetime.signal)
  }

  const status = (): PlayerStatus =>
    keeper.isHolding ? { ...motion.status(), held: true, landing: false } : motion.status()

  const removals = [
    events.on('shake', shake.start),
    cameraControllers.set('player', placeCamera),
    observers.add({
      spawns: true,
      isHeld: () => status().held,
      error: () => keeper.error,
      isFlying: () => motion.mode.is === 'flying',
      position: () => (motion.mode.is === 'nowhere' ? null : catchUp.offset.clone().add(character.position).toArray()),
      place,
      player: {
        status,
        walkTo: (to, speed = tuning.walkSpeed) => motion.walkTo(to, speed),
        orbit: () => (motion.mode.is === 'walking' ? followCamera.orbit() : null),
      },
    }),
  ]

  return {
    update(seconds) {
      catchUp.undo()
      retune()
      warmAvatar()
      const intent = readIntent(seconds)
      if (intent.right || intent.forward || intent.turn || intent.tilt) cameraControllers.clear('fixed')
      isBacking = intent.forward < 0
      followCamera.steer(intent)
      const { offset, turn } = motion.ride(seconds)
      avatar.position.y += offset.y
      followCamera.yaw += turn
      keeper.update(motion.mode.is === 'walking' ? character.position.toArray() : null, seconds)
      if (!travel.isTravelling && !keeper.isHolding && seconds > 0) motion.move(intent, followCamera, tuning, seconds)
      followFeet(avatar, character, seconds)
      avatar.rotation.y = motion.facing
      host.invalidate()
    },
    beforeRender() {
      const carried = motion.mode.is === 'walking' ? character.carriedSince() : null
      if (carried) catchUp.apply(carried, character.position)
    },
    dispose() {
      lifetime.abort()
      nearPlane.restore()
      motion.dispose()
      for (const remove of removals) remove()
      character.dispose()
    },
  }
}

/** A character that walks, runs and jumps, with a following camera, on keyboard and mouse, gamepad and touch. */
export const player = (options: PlayerOptions = {}): Plugin => ({
  setup(context: FeatureContext) {
    const { physics, host } = context
    if (!physics) throw new Error('The player needs physics. Give createWorld the result of createPhysics.')
    const shape = shapeOf(options)
    const { object, dispose: disposeAvatar } = options.avatar ? { object: options.avatar } : createDefaultAvatar(shape)
    const needsParent = object.parent === null
    if (needsParent) host.scene.add(object)
    const stopForgetting = context.backend.forgetLostContexts(object)
    const hooks = startPlayer(context, physics, object, options)
    return {
      update: hooks.update,
      beforeRender: hooks.beforeRender,
      dispose() {
        hooks.dispose?.()
        stopForgetting()
        disposeAvatar?.()
        if (needsParent) object.removeFromParent()
      },
    }
  },
})
