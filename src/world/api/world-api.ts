// A world takes plugins, and a plugin is given the world. So their types are in one file.
import type { Intersection, Material, Object3D, Raycaster, Texture } from 'three'
import type { StoreApi } from 'zustand/vanilla'
import type { Marker } from '../../format/markers.ts'
import type { Vec3 } from '../../format/space.ts'
import type { SkyColours } from '../../render/backend.ts'
import type { Environment } from '../../render/environment.ts'
import type { ObjectOverride } from '../../render/objects/model-objects.ts'
import type { WorldCues, WorldEvents, WorldState } from '../../streaming/state/store.ts'
import type { SavedValues, ZoneValues } from '../../streaming/state/zone-values.ts'
import type { TravelResult } from '../../streaming/travel/destination.ts'
import type { LayersResult } from '../../streaming/zones/layer-switch.ts'
import type { ExportedObject, ObjectName } from '../objects/exported-objects.ts'
import type { FoundObject, Selector } from '../objects/selector.ts'
import type { ObserverTarget } from '../observers/observer-target.ts'
import type { PhysicsQueries } from '../physics/physics.ts'
import type { WorldCache } from './cache.ts'
import type { CameraController } from './camera.ts'
import type { Diagnostics } from './diagnostics.ts'
import type { ModeSceneState, RunningGame } from './game.ts'
import type { GroundHeight, StreamedGround } from './ground.ts'
import type { Host, Optional, PluginHooks } from './hooks.ts'
import type { Navigation } from './navigation.ts'
import type { AppObserver, ObserverOptions } from './observer.ts'
import type {
  PlayerController,
  PlayerHandle,
  PlayerInput,
  Pose,
  RouteWalkOptions,
  RouteWalkResult,
  WalkResult,
} from './player.ts'
import type { TravelOptions, TravelTarget } from './travel.ts'
import type { ZoneDataLoader } from './zone-data.ts'
import type {
  LayerName,
  LoadedZone,
  MarkerSelector,
  PathExit,
  ThingListener,
  WorldInfo,
  ZoneId,
  Zones,
} from './zones.ts'

declare global {
  /** An app adds a key for each channel of its own, with the type of its events. */
  interface SeamwalkChannels {}
}

type HeardEvents = WorldEvents<ZoneId> & SeamwalkChannels
type SentEvents = WorldCues<ZoneId> & SeamwalkChannels

/** The options of a world that can change while it runs. */
export interface LiveWorldOptions {
  /** The most megabytes that the world holds on the GPU, in place of its own `memoryMB`. */
  memoryMB?: number
  /** False leaves zones' animations to the app. It is read as each zone loads. */
  autoplay?: boolean
}

/** What an app can do with a running world. */
export interface WorldApi {
  /** Moves the player, or else the first observer, once the ground there is solid. Of two travels, the later wins. */
  travel(to: TravelTarget | PathExit, options?: TravelOptions): Promise<TravelResult>
  /** Travels to another baked world: to a zone or a place in it, or to its start. If that fails, this one goes on. */
  open(source: string, to?: TravelTarget<string>, options?: TravelOptions): Promise<TravelResult>
  /**
   * Turns these layers on and all others off, in one frame, once the new zones are ready. Of two calls, the later wins.
   * It rejects on an unknown name or a lasting failure, and the layers then stay as they were.
   */
  setLayers(layers: readonly LayerName[]): Promise<LayersResult>
  /** The start or a travel is under way. */
  isTravelling(): boolean
  /** Keeps the start and any travel from ending, until the returned cancel is called. */
  delayArrival(): () => void
  /** Keeps ready all that a travel through an exit would wait for. Returns the cancel. */
  prefetch(exit: PathExit): () => void
  /** The baked world that is open. Null until its manifest has come. */
  info(): WorldInfo | null
  zones: Zones
  cache: WorldCache
  /** The named empties, cameras and spawns that a selector picks, or all. It loads no zone. */
  findMarkers(selector?: MarkerSelector): Promise<Marker<ZoneId>[]>
  /** Keeps a zone ready wherever the observers are. Returns the cancel. */
  pin(zone: ZoneId): () => void
  /** Keeps all that is loaded now from being freed, wherever the observers go. Returns the cancel. */
  keepLoaded(): () => void
  /** Tries at once all that has failed, without waiting for its back-off. */
  retry(): void
  /** Listens to an event. Returns the cancel. */
  on<Name extends keyof HeardEvents>(name: Name, listener: (event: HeardEvents[Name]) => void): () => void
  /** Asks for a travel, a shake or audio, or sends on a channel of the app's own. */
  emit<Name extends keyof SentEvents>(name: Name, event: SentEvents[Name]): void
  /** Where the player's feet are, or else the first observer. Null until it is somewhere. */
  position(): Vec3 | null
  /** The same, with the way that they look. */
  pose(): Pose | null
  /** What the player is asked to do in this frame. */
  readonly input: Readonly<PlayerInput>
  /** Has the player ignore all input, until the returned cancel is called. */
  lockInput(): () => void
  isInputLocked(): boolean
  /** Walks the player in a straight line, ignoring Y. Steering by hand ends it. */
  walkTo(to: Vec3, options?: { speed?: number }): Promise<WalkResult>
  /** The same, from each of some points to the next. */
  walkAlong(points: readonly Vec3[], options?: RouteWalkOptions): Promise<RouteWalkResult>
  /** The app's navigation plugin. If it has none, one is downloaded and added. */
  navigation(): Promise<Navigation>
  /** Has a controller place the camera in each frame, until the returned cancel gives the camera back. */
  takeCamera(controller: CameraController, priority?: number): () => void
  /** That of the controller which has the last word. Null if there is none. */
  cameraPriority(): number | null
  /** What zones remember after they are freed. */
  state: ZoneValues<ZoneId>
  /** Resolves when no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<void>
  /** The zustand store, to read and subscribe to. */
  store: Pick<StoreApi<WorldState>, 'getState' | 'getInitialState' | 'subscribe'>
  /** Gives `listener` each object that a selector picks, when its zone or a mode's scene attaches. Returns the cancel. */
  watchObjects(selector: Selector, listener: ThingListener): () => void
  /** The game that is being played, if there is one. The store's `hasGame` changes with it. */
  game(): RunningGame | null
  /** Where a ray meets what is drawn of the world, stand-ins included, the nearest first. The app's own objects are left out. */
  raycast(raycaster: Raycaster): Intersection[]
  /** The exported object that a ray has hit, even if it was merged or instanced. Null for a stand-in, or one with no name. */
  objectAt(intersection: Intersection): ExportedObject | null
  /** Hides, tints or switches off one exported object, whenever its zone is drawn. Returns the cancel. Throws if it cannot. */
  overrideObject(object: ObjectName, override: ObjectOverride): () => void
  /** The open world's overrides by name alone, oldest first. It is the same list until they change. */
  overrides(): readonly { zone: string; name: string; override: ObjectOverride }[]
  /** The zones' ground below a place. */
  groundAt(position: Vec3): GroundHeight
  /** Makes an object, a camera or a rigid body occupy triggers, so that the world streams around it. A function is asked in each frame. */
  addObserver(target: ObserverTarget | (() => ObserverTarget | null), options?: ObserverOptions): AppObserver
  /** Builds the programs and uploads the buffers of an object of the app's, between frames. Returns the cancel. */
  warm(object: Object3D): () => void
  /** Changes the options that are given. Undefined brings back an option's default. */
  setOptions(options: LiveWorldOptions): void
  /** Adds a plugin, and returns its removal. Its `material` and `prepare` reach only what loads from now on. */
  addPlugin(plugin: Plugin): () => void
}

/** A running world, as its maker has it. */
export interface World extends WorldApi {
  /** Call once a frame, before rendering, with the seconds since the last call. */
  update(seconds: number): void
  /** Takes the world out of the scene, and frees all that it has loaded. */
  dispose(): void
}

/** What a plugin is set up with. Seamwalk's own features get nothing more. */
export interface PluginContext {
  world: WorldApi
  host: Host
  /** Null in a world with no physics. */
  physics: PhysicsQueries | null
  ground: StreamedGround
  diagnostics: Diagnostics
  /** For a plugin that saves zone state. */
  savedValues: SavedValues
  /** Makes a controller the player, which is the primary observer. It needs physics. */
  setPlayer(controller: PlayerController): PlayerHandle
  /** Takes the place of the world's own start, unless the app has given a `start`. Call it in `worldOpened` at the latest. */
  setStart(start: TravelTarget<string>): void
  /** Makes a game the one that `world.game()` returns. Returns the cancel. */
  setGame(game: RunningGame): () => void
  /** Makes a plugin the one that `world.navigation()` gives. Returns the cancel. */
  setNavigation(navigation: Navigation): () => void
  /** Fetches a file of the open world, by the names that the bake gave it and its pack. It rejects after its third failure. */
  readFile(name: string, pack?: string): Promise<Uint8Array<ArrayBuffer>>
  /** Keeps a mode's scene attached, or with null none. Call it in each frame: it says how far the scene has come. */
  setModeScene(mode: string | null): ModeSceneState
  /** Hides an object and takes its collider away, even if both were merged. The returned cancel only shows it again. */
  removeObject(zone: LoadedZone, object: FoundObject): () => void
  /** Writes the keys of the store that come from plugins. */
  setStatus(status: Partial<Pick<WorldState, 'place' | 'cutscene' | 'saveError'>>): void
  /** Sends the `error` event, for a load of the plugin's own. */
  reportFailure(error: unknown): void
  /** Keeps a kind of data loaded for the zones near any observer. Returns the cancel, which releases it. */
  addZoneData<Data>(loader: ZoneDataLoader<Data>): () => void
  /** Has transitions wait for a cover that takes `seconds` to fade. Returns the cancel. */
  addTransitionCover(seconds: number): () => void
  /** What the world's materials mirror, and how they are tone-mapped. Change its values in any frame. */
  environment: Environment
  /** Keeps the image of a zone's `ambience.environment` on the GPU, within the budget, until `signal` aborts. Failures are retried. */
  loadMap(file: string, signal: AbortSignal, onLoad: (map: Texture) => void): void
  /** For a triangle that covers the screen. It paints the far plane with `colours`, as they are in each frame. */
  createSkyMaterial(colours: SkyColours): Promise<Material>
  /** Whether a page can offer a WebXR session with its renderer. */
  supportsXr(): Promise<boolean>
}

/** Takes part in a world. Every hook is optional. */
export interface Plugin extends PluginHooks {
  /** Called when the plugin is added to a world. It may return an object of more hooks, which can then use what it has made. */
  setup?(context: PluginContext): Optional<Plugin>
}
