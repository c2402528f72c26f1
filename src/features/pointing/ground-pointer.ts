import { Matrix4, type Vector3 } from 'three'
import type { PluginContext } from '../../world/api/index.ts'
import { onCanvasClick } from '../controls/clicks.ts'
import { isInMatch } from '../in-match.ts'
import { Mark } from './mark.ts'
import { DOWN, isFloor, type SurfacePoint, Surfaces, UP } from './surfaces.ts'

export interface GroundPointerOptions {
  isOn(): boolean
  /** Goes to a place that was clicked. `signal` aborts at the next click. Resolves with false if there is no way. */
  go(place: Vector3, signal: AbortSignal): Promise<boolean>
}

const SECONDS_UNREACHABLE = 1.5
/** A heavy scene is hovered over less often, so that its rays take no more than this share of the time. */
const HOVER_SHARE = 0.05

/** The player is on foot and in control, outside a match's play and a headset. */
export function isFreeToRoam({ world, host }: Pick<PluginContext, 'world' | 'host'>): boolean {
  const { ready, flying } = world.store.getState()
  return ready && !flying && !world.isInputLocked() && !host.renderer.xr.isPresenting && !isInMatch(world)
}

/** Marks the ground under a mouse, and the ground that was clicked or tapped until the player has got there. */
export class GroundPointer {
  readonly surfaces: Surfaces
  readonly #context: PluginContext
  readonly #options: GroundPointerOptions
  readonly #hoverMark: Mark
  readonly #goalMark: Mark
  readonly #lifetime = new AbortController()
  readonly #lastCamera = new Matrix4()
  #trip: AbortController | null = null
  #secondsUnreachable = 0
  /** Where the mouse has moved to since the last ray. */
  #hover: PointerEvent | null = null
  #nextHoverMs = 0

  constructor(context: PluginContext, options: GroundPointerOptions) {
    const canvas = context.host.renderer.domElement
    const { signal } = this.#lifetime
    this.#context = context
    this.#options = options
    this.surfaces = new Surfaces(context)
    this.#hoverMark = new Mark(context)
    this.#goalMark = new Mark(context)
    onCanvasClick(canvas, this.#onClick, signal)
    canvas.addEventListener('pointermove', this.#onMove, { signal })
    canvas.addEventListener('pointerleave', this.#endHover, { signal })
  }

  get isGoing(): boolean {
    return this.#trip !== null
  }

  /** Moves the mark to where the walk will really end. */
  markGoal(point: Vector3): void {
    const above = point.clone().addScaledVector(UP, 0.5)
    const drawn = this.surfaces.along(above, DOWN, 1).find(isFloor)
    this.#goalMark.show(drawn ?? { point, normal: UP }, 'goal')
  }

  /** Forgets the last click. */
  cancel(): void {
    this.#trip?.abort()
    this.#trip = null
    this.#secondsUnreachable = 0
    this.#goalMark.hide()
  }

  /** Call once the camera has been placed. */
  update(seconds: number): void {
    if (this.#secondsUnreachable > 0) {
      this.#secondsUnreachable -= seconds
      if (this.#secondsUnreachable <= 0) this.cancel()
      this.#context.host.invalidate()
    }
    this.#updateHover()
    this.#goalMark.update()
  }

  dispose(): void {
    this.cancel()
    this.#lifetime.abort()
    this.#hoverMark.dispose()
    this.#goalMark.dispose()
  }

  #updateHover(): void {
    const { matrixWorld } = this.#context.host.camera()
    const start = performance.now()
    if (this.#hover && start >= this.#nextHoverMs) {
      const place = this.#options.isOn() ? this.surfaces.groundUnder(this.#hover) : null
      this.#nextHoverMs = start + (performance.now() - start) / HOVER_SHARE
      this.#hover = null
      this.#lastCamera.copy(matrixWorld)
      if (place) this.#hoverMark.show(place, 'hover')
      else this.#hoverMark.hide()
    } else if (!this.#hover && !matrixWorld.equals(this.#lastCamera)) {
      // The mouse is no longer over the mark, and a walk with the keys should cast no rays.
      this.#hoverMark.hide()
    }
    if (this.#hover) this.#context.host.invalidate()
  }

  readonly #onMove = (event: PointerEvent): void => {
    const isHovering = event.pointerType === 'mouse' && event.buttons === 0 && !document.pointerLockElement
    if (isHovering) this.#hover = event
    else this.#endHover()
    this.#context.host.invalidate()
  }

  readonly #endHover = (): void => {
    this.#hover = null
    this.#hoverMark.hide()
  }

  readonly #onClick = (event: MouseEvent): boolean => {
    const place = this.#options.isOn() ? this.surfaces.groundUnder(event) : null
    if (place) void this.goTo(place)
    return place !== null
  }

  /** As if the place had been clicked. */
  async goTo(place: SurfacePoint): Promise<void> {
    this.cancel()
    this.#endHover()
    const trip = new AbortController()
    this.#trip = trip
    this.#goalMark.show(place, 'goal')
    const hasWay = await this.#options.go(place.point, trip.signal).catch((error: unknown) => {
      if (!trip.signal.aborted) this.#context.reportFailure(error)
      return false
    })
    if (trip.signal.aborted) return
    this.cancel()
    if (hasWay) return
    this.#goalMark.show(place, 'unreachable')
    this.#secondsUnreachable = SECONDS_UNREACHABLE
  }
}
