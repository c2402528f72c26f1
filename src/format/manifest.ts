import type { Plane } from './convex.ts'
import type { BakedEnvironment, EnvironmentFeature, ToneMappingName } from './environment.ts'
import type { Json } from './json.ts'
import type { Pack, PackIndex } from './pack.ts'
import type { Site } from './site.ts'
import { type Box, boxOfPoints, type Vec3 } from './space.ts'

/** The version of the baked world's layout. A change that an older reader would misread raises it. */
export const FORMAT_VERSION = 3
/** The one file of a baked world that is not named by its content. */
export const MANIFEST_FILE = 'seamwalk.json'
export const FILES_FOLDER = 'files'
/** How many hex digits of a file's SHA-256 make its name. */
export const HASH_LENGTH = 16
/** The extension of a compressed GLB. */
export const MODEL_EXTENSION = 'glbz'
/** The extension of compressed JSON. */
export const INDEX_EXTENSION = 'jsonz'

/** A file that a model needs besides its own: a small image, a shared geometry or its colliders. Several models may use one. */
export interface SharedRef {
  bytes: number
  /** Decoded bytes. */
  memory: number
  /** Only in format 1: it is a large image, which is streamed, so nobody waits for it. */
  previewed?: true
  /** Only physics needs it: it is the file of the colliders, or a shared geometry that nothing draws. */
  physicsOnly?: true
}

/** A baked model, with what it costs before it is refined. */
export interface AssetRef {
  file: string
  /** The download, shared files included. */
  bytes: number
  /** Bytes on the GPU, shared files apart. */
  memory: number
  /** By file. */
  shared: Record<string, SharedRef>
  /**
   * The model that holds its colliders, which `shared` lists too. Each child of that model's scene is one collider.
   * Format 1 has no such file: there, the colliders are the second scene of the model itself.
   */
  colliders?: string
}

/** The bytes of a shared file that are on the GPU whenever its model is. */
export const baseMemoryOf = ({ memory, previewed, physicsOnly }: SharedRef): number =>
  previewed || physicsOnly ? 0 : memory

/** Bytes on the GPU, shared files included. */
export const memoryOf = ({ memory, shared }: AssetRef): number =>
  Object.values(shared).reduce((sum, each) => sum + baseMemoryOf(each), memory)

/** Something that may belong to a layer. With none, it is always there. */
export interface Layered {
  layer?: string
}

/** Where an observer begins. */
export interface Start extends Layered {
  zone: string
  position: Vec3
  /** Radians about Y; 0 faces -Z. */
  yaw: number
  /** Set where there is nowhere to stand: the point that a flying camera looks at. */
  flyTowards?: Vec3
}

/** A box, or the convex hull of packed xyz triples. */
export type Trigger = { box: Box } | { hull: number[] }

export const boundsOfTrigger = (trigger: Trigger): Box => ('box' in trigger ? trigger.box : boxOfPoints(trigger.hull))

/** A volume that takes a path, and the entrance at the path's other end. */
export interface Exit {
  path: string
  volume: Trigger
  to: Start
}

/** A volume that plays the camera and the clips that are marked with its name. */
export interface Cutscene {
  name: string
  volume: Trigger
}

/** How a zone's surroundings reach the middle of it. Each list holds spherical harmonics of the first two bands. */
export interface Probe {
  /** Where the sky is seen. */
  sky: number[]
  /** The colour of the lit surfaces that are seen instead, as RGB triples. */
  bounce: number[]
  /** The share of its ground that the sun can reach. */
  sun: number
}

export interface Ambience {
  /** A baked file. */
  music?: string
  /** Hours after midnight. */
  time?: number
  /** Without a colour, it has that of the horizon. `distance` is where it hides half of what is behind it. */
  fog?: { color?: string; distance?: number }
  probe?: Probe
  /** It gives the ambient light and the reflections. Its intensity is in its values. */
  environment?: BakedEnvironment
  /** A factor on the renderer's. */
  exposure?: number
  toneMapping?: ToneMappingName
  /** The kinds of light that the zone's file brings. */
  ownLights?: ('lamp' | 'sun' | 'lightmap')[]
}

export interface ZoneEntry extends Layered {
  id: string
  /** The id of its source file: its own, unless it is a cell of a split file. */
  source: string
  bounds: Box
  /** The bounds of its colliders, if it has any. */
  solid: Box | null
  /** Smaller boxes around its colliders, where those leave much of `solid` empty. */
  solidParts?: Box[]
  triggers: Trigger[]
  triggerBounds: Box
  /** Of all layers. */
  neighbours: string[]
  /** The layer of each neighbour, if any has one. */
  neighbourLayers?: (string | null)[]
  /** One that has an entrance in several layers is listed once for each. */
  exits?: Exit[]
  cutscenes?: Cutscene[]
  ambience?: Ambience
  closeup: AssetRef
  blockout: AssetRef | null
  /** The chunks whose blockouts can be told from their close-ups, and the draws of its close-up. Not in format 1. */
  inexact?: { chunks: ChunkError[]; draws: number }
}

/** A chunk's blockout may stand in for it where `error` metres are less than a pixel. */
export interface ChunkError {
  bounds: Box
  error: number
}

/** The blockouts of several zones of one layer, or of none, merged and simplified. */
export interface Group extends ChunkError, Layered {
  id: string
  asset: AssetRef
  /** The file of its `GroupChildren`, and how many they are. */
  children: string
  count: number
}

/** The top of a tree of groups. It is never drawn itself. */
export type RootGroup = Pick<Group, 'bounds' | 'children'>

/** What a group gives way to: smaller groups, or else zones. */
export interface GroupChildren {
  groups: Group[]
  zones: string[]
}

/** A square of the map that shares one skybox. `sky` is null where nothing lies beyond the horizon. */
export interface Region {
  id: string
  box: Box
  /** The height that the skybox was captured from. Not in format 1. */
  eye?: number
  /** Shows the zones of no layer. */
  sky: AssetRef | null
  /** It has no skybox, because the world is so light that all its zones are drawn instead. Not before format 3. */
  drawsAll?: true
  /** A sheet for each layer that shows from here. Each has only what `sky` does not hide. */
  layerSkies?: { layer: string; asset: AssetRef }[]
}

export interface PageRef {
  file: string
  /** Of all that is in it, and in the pages that it lists. */
  bounds: Box
}

/** A spatially compact share of the index. */
export interface Page {
  zones: ZoneEntry[]
  regions: Region[]
  /** In a large world, pages list smaller pages, so that the manifest lists few. Not before format 3. */
  pages?: PageRef[]
  /** For the files of its zones and regions, finer levels included. Not before format 3. */
  packs?: PackIndex
}

/** What an id stands for: one zone, or all the cells of a split file. */
export interface DirectoryEntry {
  zones: string[]
  bounds: Box
  start: Start
}

/** Entries by id; or, not before format 3, the files among which they are divided. `directorySlot` says which holds an id. */
export type DirectoryFile = [string, DirectoryEntry][] | { slots: string[] }

export interface LightCounts {
  point: number
  spot: number
  directional: number
}

export interface StreamSettings {
  horizon: number
  closeUpRange: number
  exitDelay: number
  /** Unset, it suits the device. */
  memoryMB?: number
  /** The most that a browser keeps between visits. */
  cacheMB?: number
}

export interface SpawnPoint extends Pick<Start, 'position' | 'yaw'> {
  /** Of its object, without tags. */
  name: string
  /** Null or missing for any team. */
  team?: string | null
  /** Lower is used first. */
  priority: number
  /** It is skipped while an enemy is within this many metres; 0 turns that off. */
  enemyRadius: number
}

/** A trigger of a mode's scene, in a form that needs no physics engine. */
export interface Volume {
  /** Of its object, without tags. */
  name: string
  properties: Record<string, Json>
  bounds: Box
  planes: Plane[]
}

/** What a mode lays over the map. */
export interface ModeScene {
  /** The mode's. */
  name: string
  asset: AssetRef
  spawns: SpawnPoint[]
  volumes: Volume[]
  /** The bounds of its largest solid objects. */
  solids?: Box[]
}

/** A scene goes by an id that no zone can have. */
export const modeSceneId = (mode: string): string => `/modes/${mode}`

/** A sky that an artist has modelled around the world. It belongs to no zone, and is not solid. */
export interface Backdrop extends Layered {
  id: string
  bounds: Box
  asset: AssetRef
}

export interface WorldLayers {
  /** Sorted. */
  known: readonly string[]
  /** Those that are on at the start, sorted. */
  start: readonly string[]
  /** Where to start while the layer of the world's own start is off: at the first of these that is on. */
  otherStarts: Start[]
  /** One for each layer that has anything to draw. */
  rootGroups: RootGroup[]
}

export interface Manifest {
  /** The format that the world was baked in. */
  seamwalk: 1 | 2 | typeof FORMAT_VERSION
  /** Keeps its zones' state apart from that of other worlds. */
  name?: string
  /** Not before format 3. */
  site?: Site
  settings: StreamSettings
  /** Null in a world with no zones, which only a dev server makes. */
  start: Start | null
  /** In a world that has any. Not before format 3. */
  layers?: WorldLayers
  /** The size of the light pool. */
  lights: LightCounts
  /** Not before format 3. */
  environmentFeatures?: EnvironmentFeature[]
  pages: PageRef[]
  /** Its zones lie above one another, as in a side-on game. Height then counts in choosing pages, and it has no skybox. */
  stacked?: true
  /** Each is a `DirectoryFile`. */
  directory: string[]
  /** The file of its `MarkerDirectory`, in a world that has markers. Not before format 3. */
  markers?: string
  /** The file of its `NavmeshIndex`. Not before format 3. */
  navmesh?: string
  /** Of all zones that have no layer. Not in format 1. */
  rootGroup?: RootGroup
  /** Not before format 3. */
  backdrops?: Backdrop[]
  /** A model with a triangle for each way in which anything in the world is drawn. Not before format 3. */
  shaderVariants?: string
  /** Copies of the files that the first step at `start` waits for. Not before format 3. */
  startPack?: Pack
  /** For the files of its backdrops and scenes. Without it, as before format 3, a world publishes each file as it is. */
  packs?: PackIndex
  /** The Basis transcoder, in a world that has KTX2 textures. */
  transcoder?: { script: string; wasm: string }
  /** In a world with modes: the file of their code, as one ES module, and their scenes. */
  game?: { rules: string; scenes: ModeScene[] }
  /** Set by a dev server: the URL, relative to the manifest, of its change events. */
  live?: string
  /** Set by a dev server: zones are missing, because they are still being baked or, with no `start`, failed to bake. */
  partial?: true
}
