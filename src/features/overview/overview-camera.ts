import { Box3, type Camera, Euler, MathUtils, type PerspectiveCamera, Quaternion, Vector3 } from 'three'
import type { PlayerInput, Pose, WorldApi } from '../../world/api/index.ts'
import { ZOOM_STEP } from '../controls/drags.ts'
import { prefersReducedMotion } from '../dom.ts'
import { type Surfaces, UP } from '../pointing/surfaces.ts'
import { cutAbove } from './cutaway.ts'
import { storeyAt } from './storey.ts'

/** Metres from the focus. */
const DISTANCE = { least: 6, first: 13, most: 150 }
/** Radians. At the flattest, the horizon is still out of most pictures. */
const PITCH = { first: -1, steepest: -1.55, flattest: -0.6 }
const SECONDS_TO_RISE = 0.9
/** How quickly it follows the controls, and the cut a change of storey. */
const RESPONSE = { camera: 10, cut: 6 }
/** Distances a second for the keys and the stick, and for each radian of a drag. */
const PAN = { keys: 0.7, drag: 0.35 }
/** While it moves, rays look for the storey this often. */
const SECONDS_BETWEEN_LOOKS = 0.25
/** Indoors, a floor that differs by fewer metres is a table or a step of the same storey. */
const SAME_STOREY = 1.5

const [offset, rotation, angles] = [new Vector3(), new Quaternion(), new Euler()]

const backOf = (yaw: number, pitch: number): Vector3 => offset.setFromSphericalCoords(1, Math.PI / 2 + pitch, yaw)

/** One flight up from the player's camera, around a focus on the floor, and down again. */
export class OverviewCamera {
  /** False sends it back down. */
  isUp = true
  readonly #world: WorldApi
  readonly #surfaces: Surfaces
  /** What the controls have asked for, and what is shown on the way there. */
  readonly #wanted: { focus: Vector3; yaw: number; pitch: number; distance: number }
  readonly #shown: { focus: Vector3; pitch: number; distance: number }
  readonly #leastDistance: number
  /** From 0 at the player's camera to 1. */
  #risen = 0
  #cut: { wanted: number | null; shown: number | null } = { wanted: null, shown: null }
  /** The flattest pitch from which the focus can be seen, past what is not cut away. */
  #clearPitch = 0
  #hasMoved = false
  #secondsToNextLook = 0

  /** `distance` is that of the player's own camera. */
  constructor(world: WorldApi, surfaces: Surfaces, { position, yaw }: Pose, distance: number) {
    this.#world = world
    this.#surfaces = surfaces
    this.#leastDistance = Math.max(DISTANCE.least, distance)
    const first = Math.max(DISTANCE.first, distance * 1.4)
    this.#wanted = { focus: new Vector3(...position), yaw, pitch: PITCH.first, distance: first }
    this.#lookAround()
    this.#shown = { focus: this.#wanted.focus.clone(), pitch: this.#pitch(), distance: first }
    this.#cut.shown = this.#cut.wanted
  }

  get yaw(): number {
    return this.#wanted.yaw
  }

  get focus(): Readonly<Vector3> {
    return this.#wanted.focus
  }

  get hasLanded(): boolean {
    return !this.isUp && this.#risen === 0
  }

  get isFlying(): boolean {
    return this.#risen !== Number(this.isUp)
  }

  /** With `dragPans`, `turn` and `tilt` move the map under the pointer. Zooming in far enough comes down. */
  steer({ right, forward, turn, tilt, zoom }: PlayerInput, dragPans: boolean, seconds: number): void {
    if (!(right || forward || turn || tilt || zoom)) return
    const wanted = this.#wanted
    this.#hasMoved = true
    const pan = offset
      .set(right, 0, -forward)
      .clampLength(0, 1)
      .multiplyScalar(PAN.keys * seconds)
    if (dragPans) {
      pan.x += turn * PAN.drag
      pan.z += tilt * PAN.drag
    } else {
      wanted.yaw += turn
      wanted.pitch = MathUtils.clamp(wanted.pitch + tilt, PITCH.steepest, PITCH.flattest)
    }
    wanted.focus.addScaledVector(pan.applyAxisAngle(UP, wanted.yaw), wanted.distance)
    // The turn of the wheel that has sent it up goes on for a while.
    if (zoom < 0 || !this.isFlying) wanted.distance = Math.min(wanted.distance * ZOOM_STEP ** zoom, DISTANCE.most)
    if (wanted.distance < this.#leastDistance) this.isUp = false
    this.#keepOverWorld()
  }

  /** Comes down at the player, through the cut of their own storey. */
  descendTo(feet: Vector3): void {
    this.isUp = false
    this.#wanted.focus.copy(feet)
    this.#lookAround()
  }

  readonly place = (camera: Camera, seconds: number): void => {
    this.#secondsToNextLook -= seconds
    if (this.#hasMoved && this.#secondsToNextLook <= 0) this.#lookAround()
    const step = prefersReducedMotion() ? Infinity : seconds
    const [wanted, shown] = [this.#wanted, this.#shown]
    const share = MathUtils.damp(0, 1, RESPONSE.camera, step)
    shown.focus.lerp(wanted.focus, share)
    shown.pitch = MathUtils.lerp(shown.pitch, this.#pitch(), share)
    shown.distance = MathUtils.lerp(shown.distance, wanted.distance, share)
    this.#risen = MathUtils.clamp(this.#risen + (this.isUp ? step : -step) / SECONDS_TO_RISE, 0, 1)
    const eased = MathUtils.smootherstep(this.#risen, 0, 1)
    camera.position.lerp(backOf(wanted.yaw, shown.pitch).multiplyScalar(shown.distance).add(shown.focus), eased)
    // It looks down before it is high, so that the player's place stays in the picture.
    rotation.setFromEuler(angles.set(shown.pitch, wanted.yaw, 0, 'YXZ'))
    camera.quaternion.slerp(rotation, MathUtils.smoothstep(this.#risen, 0, 0.7))
    this.#cutAway(camera as PerspectiveCamera, step)
  }

  #pitch(): number {
    return Math.min(this.#wanted.pitch, this.#clearPitch)
  }

  /** A cut comes down from the camera's own height, and goes back up there. */
  #cutAway(camera: PerspectiveCamera, seconds: number): void {
    const cut = this.#cut
    const top = camera.position.y
    const height = MathUtils.damp(cut.shown ?? top, cut.wanted ?? top + 1, RESPONSE.cut, seconds)
    cut.shown = cut.wanted === null && height >= top ? null : height
    cutAbove(camera, cut.shown ?? Infinity)
  }

  #keepOverWorld(): void {
    const { focus } = this.#wanted
    const all = new Box3()
    for (const { bounds } of this.#world.zones.known()) all.union(bounds)
    if (!all.isEmpty()) focus.copy(all.clampPoint(focus, offset).setY(focus.y))
  }

  #lookAround(): void {
    const { focus, yaw, pitch, distance } = this.#wanted
    this.#hasMoved = false
    this.#secondsToNextLook = SECONDS_BETWEEN_LOOKS
    const storey = storeyAt(this.#surfaces, focus)
    if (!storey) return
    const staysIndoors = storey.cut !== null && this.#cut.wanted !== null
    if (!staysIndoors || Math.abs(storey.floor - focus.y) > SAME_STOREY) {
      focus.y = storey.floor
      this.#cut.wanted = storey.cut
    }
    const head = focus.clone().addScaledVector(UP, 2)
    const isClear = (each: number): boolean =>
      this.#surfaces.isClearBetween(head, backOf(yaw, each).clone().multiplyScalar(distance).add(focus))
    // In a street, it looks down more steeply rather than from inside a house.
    const pitches = [pitch, (pitch + PITCH.steepest) / 2, PITCH.steepest]
    const clear = storey.cut === null ? pitches.find(isClear) : pitch
    this.#clearPitch = clear === undefined || clear === pitch ? 0 : clear
  }
}
