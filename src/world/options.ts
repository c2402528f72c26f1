import type { Camera, Scene } from 'three'
import type { StreamSettings } from '../format/manifest.ts'
import type { Renderer } from '../render/backend.ts'
import { memoryMBFor } from '../streaming/detail/device-budget.ts'
import type { Goal } from '../streaming/travel/destination.ts'
import type { TravelTarget } from './api/travel.ts'
import type { LiveWorldOptions, Plugin } from './api/world-api.ts'
import type { LayerName } from './api/zones.ts'
import type { Physics } from './physics/physics.ts'
import { goalOf } from './plugins/travel-goal.ts'

export interface WorldOptions extends LiveWorldOptions {
  /** The default export of `virtual:seamwalk`, or the URL of a baked world. */
  source: string
  renderer: Renderer
  scene: Scene
  /** The camera, or a function that gives the one in use. */
  camera: Camera | (() => Camera)
  /** From `seamwalk/rapier`. With it, zones are solid. Given a promise, the world loads and draws its start meanwhile. */
  physics?: Physics | Promise<Physics>
  plugins?: readonly Plugin[]
  /** The zone, the place or the pose to start at, rather than the world's own start. */
  start?: TravelTarget
  /** The layers to start with, rather than those that world.json names. */
  layers?: readonly LayerName[]
  /** The most megabytes of files that are kept between visits, in place of the world's own `cacheMB`. */
  cacheMB?: number
  /** Puts the page handle on `window.seamwalk`. */
  expose?: boolean
  /** False attaches every zone at once: the picture to compare streaming with. */
  stream?: boolean
  /** For an app that draws on demand: called whenever the world needs another frame. */
  invalidate?(): void
  /** Starts `seamwalk/worker`, for a bundler that does not find it by itself. */
  createWorker?: () => Worker
}

/** A world's options as they are now. */
export class Settings {
  /** Null for the world's own. */
  start: Goal
  readonly #live: LiveWorldOptions = {}
  readonly #deviceMB: number

  constructor({ start, memoryMB, autoplay, cacheMB = 0 }: WorldOptions) {
    if (!(cacheMB >= 0)) throw new Error(`cacheMB must be 0 or more, and is ${cacheMB}.`)
    const memoryGB = (navigator as { deviceMemory?: number }).deviceMemory
    this.#deviceMB = memoryMBFor({ memoryGB, isTouch: matchMedia('(pointer: coarse)').matches })
    this.start = goalOf(start || null)
    this.change({ memoryMB, autoplay })
  }

  get autoplay(): boolean {
    return this.#live.autoplay ?? true
  }

  /** The app's, or else the world's, or else one that suits the device. */
  readonly budgetFor = (world: StreamSettings): number => this.#live.memoryMB ?? world.memoryMB ?? this.#deviceMB

  change(options: LiveWorldOptions): void {
    const fixed = Object.keys(options).find((key) => key !== 'memoryMB' && key !== 'autoplay')
    if (fixed) throw new Error(`Only memoryMB and autoplay can change while a world runs, and not "${fixed}".`)
    if (!((options.memoryMB ?? 1) > 0))
      throw new Error(`memoryMB must be a number above 0, and is ${options.memoryMB}.`)
    Object.assign(this.#live, options)
  }
}
