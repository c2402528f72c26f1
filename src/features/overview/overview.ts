import { type PerspectiveCamera, Vector3 } from 'three'
import { CAMERA_PRIORITY, type PlayerInput, type Plugin, type PluginContext } from '../../world/api/index.ts'
import { isForThePage } from '../controls/keyboard.ts'
import { reachableGoal } from '../pointing/goals.ts'
import { GroundPointer, isFreeToRoam } from '../pointing/ground-pointer.ts'
import { Mark } from '../pointing/mark.ts'
import { UP } from '../pointing/surfaces.ts'
import { addToolbarButton, type ToolbarButton } from '../toolbar/toolbar.ts'
import { OverviewCamera } from './overview-camera.ts'
import { yawWithRoom } from './storey.ts'

export interface OverviewOptions {
  /** The text of its button in the toolbar, or null for none. Default: `Overview`. */
  label?: string | null
  /** The `code` of the key that goes up and comes down, or null for none. Default: `KeyO`. */
  hotkey?: string | null
}

/** While the camera is away from the player. */
interface Flight {
  camera: OverviewCamera
  /** Where the player stands meanwhile. Null while a click is taking them elsewhere. */
  feet: Vector3 | null
  cancels: (() => void)[]
}

/** A player who has moved by more metres has been taken somewhere by something else. */
const STANDING_STILL = 1
const AT_REST: Partial<PlayerInput> = { right: 0, forward: 0, up: 0, jump: false, turn: 0, tilt: 0, zoom: 0 }
const [lens, feetNow] = [new Vector3(), new Vector3()]

class Overview implements Plugin {
  readonly #context: PluginContext
  readonly #pointer: GroundPointer
  readonly #visitorMark: Mark
  readonly #button: ToolbarButton | null
  readonly #lifetime = new AbortController()
  #flight: Flight | null = null
  /** From the player's feet to their own camera, in the last frame. */
  #distance = 0
  #dragPans = false

  constructor(context: PluginContext, { label = 'Overview', hotkey = 'KeyO' }: OverviewOptions) {
    const canvas = context.host.renderer.domElement
    const { signal } = this.#lifetime
    this.#context = context
    this.#pointer = new GroundPointer(context, { isOn: () => this.#isUp(), go: this.#landAt })
    this.#visitorMark = new Mark(context)
    this.#button = label === null ? null : addToolbarButton(canvas, { label, onClick: () => this.#toggle() })
    document.addEventListener('keydown', (event) => this.#onKey(event, hotkey), { signal })
    canvas.addEventListener('wheel', (event) => this.#isAllowed() && event.preventDefault(), { signal, passive: false })
    canvas.addEventListener('contextmenu', (event) => this.#flight && event.preventDefault(), { signal })
    canvas.addEventListener('pointerdown', this.#onPress, { signal })
  }

  lateUpdate(seconds: number): void {
    const { world, host } = this.#context
    const position = world.position()
    if (position) feetNow.fromArray(position)
    if (this.#flight) {
      this.#followFlight(this.#flight)
    } else {
      const before = this.#distance
      this.#distance = host.camera().getWorldPosition(lens).distanceTo(feetNow)
      // The player's own camera can go no farther: it is in first person, against a wall, or at its limit.
      if (world.input.zoom > 0 && this.#distance < before + 1e-4) this.#toggle()
    }
    this.#pointer.update(seconds)
    this.#updateButton()
  }

  isSettled(): boolean {
    return !this.#flight?.camera.isFlying
  }

  dispose(): void {
    this.#endFlight()
    this.#lifetime.abort()
    for (const part of [this.#pointer, this.#visitorMark, this.#button]) part?.dispose()
  }

  #isUp(): boolean {
    return this.#flight?.camera.isUp ?? false
  }

  #isAllowed(): boolean {
    const { world, host } = this.#context
    const hasCamera = world.cameraPriority() === CAMERA_PRIORITY[this.#flight ? 'overview' : 'player']
    return hasCamera && 'isPerspectiveCamera' in host.camera() && isFreeToRoam(this.#context)
  }

  #updateButton(): void {
    const button = this.#button?.element
    if (!button) return
    const [isHidden, pressed] = [!this.#isAllowed(), String(this.#isUp())]
    if (button.hidden !== isHidden) button.hidden = isHidden
    if (button.ariaPressed !== pressed) button.ariaPressed = pressed
  }

  #followFlight({ camera, feet }: Flight): void {
    if (camera.hasLanded || !this.#isAllowed()) {
      this.#endFlight()
      return
    }
    if (camera.isUp && feet && feet.distanceTo(feetNow) > STANDING_STILL) camera.descendTo(feetNow)
    if (camera.isUp) this.#visitorMark.show({ point: feetNow.clone(), normal: UP }, 'visitor')
    else this.#visitorMark.hide()
    this.#context.host.invalidate()
  }

  #toggle(): void {
    const { world } = this.#context
    const pose = world.pose()
    if (!pose || !this.#isAllowed()) return
    const feet = new Vector3(...pose.position)
    if (this.#isUp()) {
      this.#pointer.cancel()
      this.#flight?.camera.descendTo(feet)
      return
    }
    if (this.#flight) return
    const camera = new OverviewCamera(world, this.#pointer.surfaces, pose, this.#distance)
    // Added last, so that it has all the input, whatever the order of the app's plugins.
    const cancels = [
      world.addPlugin({ readInput: this.#takeInput }),
      world.takeCamera(camera.place, CAMERA_PRIORITY.overview),
    ]
    this.#flight = { camera, feet, cancels }
    if (document.pointerLockElement) document.exitPointerLock()
    this.#stopWalking()
  }

  /** Any walk supersedes the one that is under way. */
  #stopWalking(): void {
    const { world, reportFailure } = this.#context
    const here = world.position()
    if (here) world.walkAlong([here]).catch(reportFailure)
  }

  #endFlight(): void {
    if (!this.#flight) return
    for (const cancel of this.#flight.cancels) cancel()
    this.#flight = null
    this.#pointer.cancel()
    this.#visitorMark.hide()
    const camera = this.#context.host.camera() as PerspectiveCamera
    camera.updateProjectionMatrix()
  }

  readonly #takeInput = (input: PlayerInput, seconds: number): void => {
    if (this.#isUp()) this.#flight?.camera.steer(input, this.#dragPans, seconds)
    Object.assign(input, AT_REST)
  }

  readonly #onPress = ({ button, shiftKey }: PointerEvent): void => {
    this.#dragPans = button > 0 || shiftKey
  }

  #onKey(event: KeyboardEvent, hotkey: string | null): void {
    this.#dragPans &&= event.key === 'Shift'
    if (event.repeat || event.defaultPrevented || isForThePage(event)) return
    const isOnControl = event.target instanceof HTMLElement && event.target.matches('button, a, summary')
    const focus = this.#isUp() ? this.#flight?.camera.focus : null
    if (event.code === hotkey || (event.code === 'Escape' && focus)) this.#toggle()
    else if (event.code === 'Enter' && focus && !isOnControl)
      void this.#pointer.goTo({ point: focus.clone(), normal: UP })
    else return
    event.preventDefault()
  }

  /** Takes the player to a place that they could walk to, and comes down there. */
  readonly #landAt = async (place: Vector3, signal: AbortSignal): Promise<boolean> => {
    const { world, host } = this.#context
    const [flight, pose] = [this.#flight, world.pose()]
    if (!flight || !pose) return true
    const search = { from: pose.position, place, eye: host.camera().getWorldPosition(new Vector3()) }
    const end = world.info()?.navmesh
      ? (await reachableGoal(await world.navigation(), this.#pointer.surfaces, search))?.end
      : place
    if (!end || signal.aborted) return false
    this.#pointer.markGoal(end)
    flight.feet = null
    const yaw = yawWithRoom(this.#pointer.surfaces, end, flight.camera.yaw)
    await world.travel({ position: end.toArray(), yaw, pitch: pose.pitch }, { transition: false })
    if (!signal.aborted) flight.camera.descendTo(end)
    return true
  }
}

/** The wheel, a pinch, a key or a button goes up to a view from above, with what is overhead cut away. A click comes down. */
export const overview = (options: OverviewOptions = {}): Plugin => ({
  setup: (context) => ({ dispose: context.world.addPlugin(new Overview(context, options)) }),
})
