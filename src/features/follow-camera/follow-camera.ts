import { type Camera, MathUtils, type Object3D, Vector3 } from 'three'
import {
  CAMERA_PRIORITY,
  type Character,
  type Direction,
  type Orbit,
  type Plugin,
  type WorldApi,
} from '../../world/api/index.ts'
import { ZOOM_STEP } from '../controls/drags.ts'
import { DrawnSurfaces } from './drawn-surfaces.ts'
import { eyeHeightOf, lensRadiusOf } from './head.ts'
import { createNearPlane, type NearPlane } from './near-plane.ts'
import { createShake } from './shake.ts'

export interface FollowCameraOptions {
  /** The body that it follows. It keeps out of whatever would stop that. */
  character: Character
  /** Where the feet are drawn. */
  avatar: Object3D
  /** Metres from the head, where nothing is in the way. */
  distance(): number
}

const ZOOM = { least: 0.1, most: 5 }
/** Radians. For a steeper look upwards the camera only tilts, or it would swing in under the avatar. */
const STEEPEST_SWING = 0.6

export function lookFrom(camera: Camera, position: Vector3, { yaw, pitch }: Direction): void {
  camera.position.copy(position)
  camera.rotation.set(pitch, yaw, 0, 'YXZ')
}

/** An orbit around the player's head that draws in wherever a wall or a roof is in the way, solid or not. */
class FollowCamera {
  readonly shake = createShake()
  readonly surfaces = new DrawnSurfaces()
  readonly nearPlane: NearPlane
  readonly #world: WorldApi
  readonly #options: FollowCameraOptions
  readonly #head = new Vector3()
  readonly #back = new Vector3()
  #zoom = 1
  /** From the head to the camera, in metres, after walls. */
  #distance = Infinity

  constructor(world: WorldApi, options: FollowCameraOptions) {
    this.#world = world
    this.#options = options
    this.nearPlane = createNearPlane(options.character)
  }

  /** Forgets where it was, so that it does not glide after a teleport. */
  readonly cut = (): void => {
    this.#distance = Infinity
  }

  readonly place = (camera: Camera, seconds: number): Orbit | undefined => {
    const world = this.#world
    const pose = world.pose()
    if (!pose) return undefined
    const { flying } = world.store.getState()
    const steps = this.#options.distance() > 0 ? world.input.zoom : 0
    this.#zoom = MathUtils.clamp(this.#zoom * ZOOM_STEP ** steps, ZOOM.least, ZOOM.most)
    lookFrom(camera, flying ? this.#options.character.position : this.#placeBehindHead(pose, seconds), pose)
    if (!flying && world.cameraPriority() === CAMERA_PRIORITY.player) this.nearPlane.fit(camera)
    else this.nearPlane.restore()
    this.shake.apply(camera, seconds)
    if (flying) return undefined
    const [x, y, z] = pose.position
    return { centre: [x, y + eyeHeightOf(this.#options.character.shape), z], radius: this.#wantedDistance() }
  }

  #wantedDistance(): number {
    return this.#options.distance() * this.#zoom
  }

  #placeBehindHead({ yaw, pitch }: Direction, seconds: number): Vector3 {
    const { character, avatar } = this.#options
    const head = this.#head.copy(avatar.position)
    head.y += eyeHeightOf(character.shape)
    const back = this.#back.setFromSphericalCoords(1, Math.PI / 2 + Math.min(pitch, STEEPEST_SWING), yaw)
    const wanted = this.#wantedDistance()
    const radius = lensRadiusOf(character.shape)
    const toSolid = wanted > 0 ? character.clearance(head, back, wanted, radius) : 0
    const free = toSolid > 0 ? this.surfaces.clearance(head, back, toSolid, radius, seconds) : 0
    // In at once, so that no frame is drawn from inside a wall; out gently.
    this.#distance = free - this.#distance < 0.01 ? free : MathUtils.damp(this.#distance, free, 6, seconds)
    return head.addScaledVector(back, this.#distance)
  }
}

/** Places the camera behind the player, looking the way of their pose. In flight, the camera is the player. */
export const followCamera = (options: FollowCameraOptions): Plugin => ({
  setup({ world }) {
    const camera = new FollowCamera(world, options)
    const cancels = [
      world.takeCamera(camera.place, CAMERA_PRIORITY.player),
      world.on('spawn', camera.cut),
      world.on('shake', camera.shake.start),
      camera.nearPlane.restore,
    ]
    return {
      attach: ({ object }) => camera.surfaces.add(object),
      detach: ({ object }) => camera.surfaces.remove(object),
      dispose() {
        for (const cancel of cancels) cancel()
      },
    }
  },
})
