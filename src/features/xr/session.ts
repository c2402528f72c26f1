import { type Camera, MathUtils, Matrix4, type PerspectiveCamera, Vector3 } from 'three'
import { CAMERA_PRIORITY, type PlayerInput, type Plugin, type PluginContext } from '../../world/api/index.ts'
import { type Arc, castArc } from './arc.ts'
import type { HeadsetOptions } from './options.ts'
import { Rig } from './rig.ts'
import { createCover, disposeShape } from './shapes.ts'
import { Sticks } from './sticks.ts'
import { Teleport } from './teleport.ts'

const FADE_SECONDS = 0.15
/** Of someone whose headset does not know where the floor is. */
const EYE_HEIGHT = 1.6

/** Joins one WebXR session to a world. */
export class HeadsetSession implements Plugin {
  readonly #context: PluginContext
  readonly #session: XRSession
  readonly #options: HeadsetOptions
  readonly #rig = new Rig()
  readonly #cover = createCover()
  readonly #sticks: Sticks
  readonly #teleport: Teleport
  readonly #lifetime = new AbortController()
  readonly #cancels: (() => void)[]
  #floorSpace: XRSpace | null = null
  #guessedFloor: number | null = null
  /** With no player or observer, the pose is the camera's own, and the room stays where it is. */
  #hasBody = true
  #hasDrawn = false
  #selecting: XRInputSource | null = null
  #aimingByStick: XRInputSource | null = null

  constructor(context: PluginContext, session: XRSession, options: HeadsetOptions) {
    const { world, host, addTransitionCover } = context
    this.#context = context
    this.#session = session
    this.#options = options
    this.#sticks = new Sticks(MathUtils.degToRad(options.snapDegrees ?? 30))
    this.#teleport = new Teleport(context)
    this.#rig.arrive(world.pose()?.yaw ?? null)
    host.scene.add(this.#rig.room.add(this.#cover))
    this.#cancels = [
      world.takeCamera(this.#placeCamera, CAMERA_PRIORITY.headset),
      world.on('spawn', ({ yaw }) => this.#onSpawn(yaw)),
      addTransitionCover(FADE_SECONDS),
    ]
    this.#listen()
    session.requestReferenceSpace('local-floor').then(
      (space) => (this.#floorSpace = space),
      () => {},
    )
  }

  readInput(input: PlayerInput): void {
    input.head = this.#rig.track(this.#readHead())
    if (this.#options.controls === false) return
    const sources = Array.from(this.#session.inputSources)
    const before = this.#aimingByStick
    this.#aimingByStick = this.#sticks.read(sources, input)
    if (before && !this.#aimingByStick && sources.includes(before)) this.#teleportFrom(before)
  }

  lateUpdate(seconds: number): void {
    const { world, host } = this.#context
    const { ready, transition } = world.store.getState()
    const cover = this.#cover
    this.#teleport.update(cover.material.opacity === 1)
    const aiming = this.#aimingByStick ?? this.#selecting
    this.#teleport.show(aiming && this.#arcFrom(aiming))
    const needsCover = !ready || (transition !== null && transition !== 'revealing') || this.#teleport.needsCover
    // It begins closed and is drawn at least once, so its program is built before anything is seen.
    const change = this.#hasDrawn ? (needsCover ? seconds : -seconds) / FADE_SECONDS : 0
    cover.material.opacity = MathUtils.clamp(cover.material.opacity + change, 0, 1)
    cover.visible = cover.material.opacity > 0
    cover.position.copy(this.#rig.head.position)
    cover.scale.setScalar(Math.max(1, 4 * (host.camera() as PerspectiveCamera).near))
  }

  /** A platform may have moved since the update, and the player's pose with it. */
  beforeRender(): void {
    const { xr } = this.#context.host.renderer
    this.#hasDrawn = true
    this.#stand(0)
    if (xr.cameraAutoUpdate) xr.updateCamera(this.#context.host.camera() as PerspectiveCamera)
  }

  isSettled(): boolean {
    return this.#hasDrawn && !this.#teleport.isUnderWay && !this.#cover.visible
  }

  dispose(): void {
    this.#lifetime.abort()
    for (const cancel of this.#cancels) cancel()
    this.#teleport.dispose()
    disposeShape(this.#cover)
    this.#rig.release()
    this.#rig.room.removeFromParent()
  }

  #listen(): void {
    const session = this.#session
    const { signal } = this.#lifetime
    const completed = new WeakSet<XRInputSource>()
    const onSelectEnd = ({ inputSource, frame }: XRInputSourceEvent): void => {
      this.#selecting = null
      // A select that the system calls off ends without having completed.
      if (completed.delete(inputSource)) this.#teleportFrom(inputSource, frame)
    }
    session.addEventListener('selectstart', ({ inputSource }) => (this.#selecting = inputSource), { signal })
    session.addEventListener('select', ({ inputSource }) => completed.add(inputSource), { signal })
    session.addEventListener('selectend', onSelectEnd, { signal })
    const space = this.#context.host.renderer.xr.getReferenceSpace()
    space?.addEventListener('reset', this.#recentre, { signal })
  }

  #onSpawn(yaw: number | null): void {
    const { world } = this.#context
    this.#rig.arrive(yaw === null ? null : (world.pose()?.yaw ?? yaw))
    // The store tells of a transition a frame late, so the cover may not have quite closed.
    if (world.store.getState().transition) this.#cover.material.opacity = 1
  }

  readonly #recentre = (): void => {
    this.#rig.recentre()
    this.#guessedFloor = null
  }

  /** Also finds the floor, whichever kind of reference space the app has chosen. */
  #readHead(): XRRigidTransform | null {
    const { xr } = this.#context.host.renderer
    const space = xr.getReferenceSpace()
    const frame = xr.getFrame() as XRFrame | null
    const head = space && frame?.getViewerPose(space)?.transform
    if (!space || !frame || !head) return null
    this.#guessedFloor ??= head.position.y - EYE_HEIGHT
    const floor = this.#floorSpace && frame.getPose(this.#floorSpace, space)
    this.#rig.floor = floor?.transform.position.y ?? this.#guessedFloor
    return head
  }

  readonly #placeCamera = (camera: Camera, seconds: number): void => {
    const { world } = this.#context
    const here = world.zones.here()
    if (here) this.#hasBody = !here.isCamera
    this.#rig.turn(world.input.turn)
    this.#stand(seconds)
    this.#rig.hold(camera)
  }

  #stand(seconds: number): void {
    const { world } = this.#context
    const position = world.position()
    if (!position || !this.#hasBody) return
    const [x, y, z] = position
    // In flight, the pose is that of the eyes.
    this.#rig.standAt([x, world.store.getState().flying ? y - EYE_HEIGHT : y, z], seconds)
  }

  /** Null while there can be no teleport. */
  #arcFrom({ targetRaySpace }: XRInputSource, frame?: XRFrame): Arc | null {
    const { world, host, physics } = this.#context
    const { controls = true, teleport = true } = this.#options
    const isBusy = world.isInputLocked() || world.isTravelling() || this.#teleport.isUnderWay
    const space = host.renderer.xr.getReferenceSpace()
    if (!controls || !teleport || isBusy || !physics || !space) return null
    const pose = ((frame ?? host.renderer.xr.getFrame()) as XRFrame | null)?.getPose(targetRaySpace, space)
    if (!pose) return null
    const ray = new Matrix4().fromArray(pose.transform.matrix).premultiply(this.#rig.room.matrixWorld)
    return castArc(new Vector3().setFromMatrixPosition(ray), new Vector3(0, 0, -1).transformDirection(ray), physics)
  }

  #teleportFrom(source: XRInputSource, frame?: XRFrame): void {
    const arc = this.#arcFrom(source, frame)
    if (arc) void this.#teleport.go(arc)
  }
}
