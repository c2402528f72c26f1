import type { Camera, ColorRepresentation, Material, Scene } from 'three'
import type { MaterialUse } from '../../format/extras.ts'
import type { Renderer } from '../../render/backend.ts'
import type { PlayerInput } from './player.ts'
import type { LoadedZone, WorldInfo } from './zones.ts'

/** The app's side of a world. */
export interface Host {
  renderer: Renderer
  scene: Scene
  camera(): Camera
  /** Asks for another frame, in an app that draws on demand. */
  invalidate(): void
}

/**
 * Work that a hook returns. A generator is run between frames, a millisecond at a time: it may pause at each `yield`,
 * and a promise that it yields is waited for.
 */
export type PluginWork = Iterable<unknown> | Promise<unknown>

// biome-ignore lint/suspicious/noConfusingVoidType: a hook with no `return` must fit
export type Optional<Result> = Result | undefined | void

/** What a plugin hears of loading and of frames. Plugins are called in the order in which they came. */
export interface PluginHooks {
  /** A baked world's manifest has come, or a new bake's. Nothing of a world is warmed or started before its first call. */
  worldOpened?(info: WorldInfo): void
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
  /** A zone's own materials have entered the scene. It may be visual-only: then it is neither prepared nor attached. */
  zoneShown?(zone: LoadedZone): void
  zoneHidden?(zone: LoadedZone): void
  /** The zone is about to be disposed of, or its load has ended early: let go of what `prepare` made. */
  release?(zone: LoadedZone): Optional<Iterable<unknown>>
  /** Called at the start of each frame, to add to what the player is asked to do. */
  readInput?(input: PlayerInput, seconds: number): void
  /** Called in each frame, before the camera is placed and before streaming. */
  update?(seconds: number): void
  /** Called in each frame, after those. */
  lateUpdate?(seconds: number): void
  /** Called before each drawing of the scene, once three has updated its matrices. */
  beforeRender?(): void
  /** Called after each drawing of the scene. */
  afterRender?(): void
  /** While it says no, `settled` waits, and an app that draws on demand is asked for frames. */
  isSettled?(): boolean
  /** The plugin was removed, or the world was disposed of. */
  dispose?(): void
}
