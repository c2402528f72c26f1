import type {
  AnimationClip,
  AnimationMixer,
  Camera,
  ColorRepresentation,
  Material,
  Object3D,
  Scene,
  WebGLRenderer,
} from 'three'
import type { MaterialUse } from '../../format/extras.ts'
import type { WorldApi } from './world-api.ts'

/** An attached zone's objects. They are borrowed: Seamwalk disposes of them. */
export interface ZoneContent {
  /** The root of its objects, which have the names and `userData` that three's GLTFLoader gives them. */
  object: Object3D
  animations: AnimationClip[]
  /** Seamwalk updates it while the zone is drawn. */
  mixer: AnimationMixer
}

/** A zone's close-up, or a mode's scene. It is the same object in every hook, from `prepare` to `release`. */
export interface LoadedZone extends ZoneContent {
  readonly id: string
}

/** The app's side of a world. */
export interface Host {
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  /** Asks for another frame, in an app that draws on demand. */
  invalidate(): void
}

/** What a plugin is set up with. */
export interface PluginContext {
  world: WorldApi
  host: Host
}

/**
 * Work that a hook returns. A generator is run between frames, a millisecond at a time: it may pause at each `yield`,
 * and a promise that it yields is waited for.
 */
export type PluginWork = Iterable<unknown> | Promise<unknown>

// biome-ignore lint/suspicious/noConfusingVoidType: a hook with no `return` must fit
type Optional<Result> = Result | undefined | void

/** Takes part in loading and in frames. Every hook is optional, and plugins are called in the order in which they came. */
export interface Plugin {
  /** Called when the plugin is added to a world. It may return an object of more hooks, which can then use what it has made. */
  setup?(context: PluginContext): Optional<Plugin>
  /** Called for each material before it is compiled. Change it, or return another to draw with. */
  material?(material: Material, use: MaterialUse): Optional<Material>
  /** By a material's name: the colour, or the material, that its surfaces have in generated blockouts. */
  standIns?: Record<string, ColorRepresentation | Material>
  /** Called before a zone is warmed, so what it adds is warmed too. The zone is not `ready` until its work is done. */
  prepare?(zone: LoadedZone): Optional<PluginWork>
  /** The zone is in the scene. A plugin that is added later hears of the zones that are attached already. */
  attach?(zone: LoadedZone): void
  /** The zone is no longer solid or alive. It may attach again. */
  detach?(zone: LoadedZone): void
  /** The zone is about to be disposed of, or its load has ended early: let go of what `prepare` made. */
  release?(zone: LoadedZone): Optional<Iterable<unknown>>
  /** Called in each frame, before the camera is placed and before streaming. */
  update?(seconds: number): void
  /** Called in each frame, after those. */
  lateUpdate?(seconds: number): void
  /** Called before each drawing of the scene, once three has updated its matrices. */
  beforeRender?(): void
  /** While it says no, `settled` waits, and an app that draws on demand is asked for frames. */
  isSettled?(): boolean
  /** The plugin was removed, or the world was disposed of. */
  dispose?(): void
}

/** Seamwalk's own plugins also hear of zones that are drawn and not attached. */
export interface DrawingPlugin extends Plugin {
  /** A zone's own materials have entered the scene, or have left it. It may be a likeness, which nothing has prepared. */
  drawn?(zone: LoadedZone, isDrawn: boolean): void
}
