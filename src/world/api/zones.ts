import type { AnimationClip, AnimationMixer, Box3, Light, Object3D, Vector3 } from 'three'
import type { EnvironmentFeature } from '../../format/environment.ts'
import type { Ambience, LightCounts, ModeScene } from '../../format/manifest.ts'
import type { Marker } from '../../format/markers.ts'
import type { Site } from '../../format/site.ts'
import type { Vec3 } from '../../format/space.ts'
import type { ZoneState } from '../../streaming/zones/life-cycle.ts'
import type { FoundObject, Selector } from '../objects/selector.ts'

declare global {
  /** The Vite plugin adds a key for each zone, in `seamwalk-env.d.ts`. */
  interface SeamwalkZones {}
  /** And one for each layer. */
  interface SeamwalkLayers {}
}

/** The id of a zone: one of the world's where the Vite plugin has typed them, and otherwise any string. */
export type ZoneId = [keyof SeamwalkZones] extends [never] ? string : keyof SeamwalkZones & string

/** The `site` of a world.json. Its images are URLs. */
export type SiteInfo = Readonly<Site>

/** The name of a layer, which is typed as a zone's id is. */
export type LayerName = [keyof SeamwalkLayers] extends [never] ? string : keyof SeamwalkLayers & string

/** Which markers are meant. All that is given must hold. */
export interface MarkerSelector extends Selector {
  kind?: Marker['kind']
}

/** A baked world. It is the same object until another world, or a new bake of it, has opened. */
export interface WorldInfo {
  /** Of its manifest. */
  readonly url: string
  /** The `name` in its world.json, or empty. */
  readonly name: string
  /** Its title, description, logo and so on. */
  readonly site: SiteInfo
  /** Differs from one bake to the next, if anything in it does. */
  readonly build: string
  /** Metres up to which blockouts are drawn. */
  readonly horizon: number
  /** How many of its lights of each type shine at once. */
  readonly lights: LightCounts
  /** What its zones' ambiences need of the context's `environment`. */
  readonly environmentFeatures: readonly EnvironmentFeature[]
  /** The names of all its layers, on or off. */
  readonly layers: readonly LayerName[]
  /** The name of its navmesh's first file. Null if it has none. */
  readonly navmesh: string | null
  /** A dev server is still baking some of its zones, or the skyboxes and navmesh that follow from them. */
  readonly isPartial: boolean
  /** In a world with game modes: the URL of their code, and their scenes. */
  readonly modes: { rulesUrl: string; scenes: readonly ModeSceneInfo[] } | null
}

/** What a mode lays over the map. `triggers` are its `volumes`, in the form that zones have theirs. */
export interface ModeSceneInfo extends Omit<ModeScene, 'asset'> {
  readonly triggers: readonly TriggerVolume[]
}

/** A convex part of space. It is tested against a standing body, which is given by its feet. */
export interface TriggerVolume {
  readonly bounds: Box3
  corners(): Vector3[]
  touches(feet: Vec3): boolean
  /** The share of a step, from 0 to 1, after which the body meets it. Null if it does not, or was in it already. */
  enteredAfter(from: Vec3, to: Vec3): number | null
}

/** A volume that takes a path, and the entrance at the path's other end. */
export interface PathExit {
  readonly path: string
  readonly volume: TriggerVolume
  readonly to: { zone: string; position: Vec3; yaw: number }
}

/** What is known of a zone, whether it is loaded or not. */
export interface ZoneInfo {
  readonly id: ZoneId
  /** The id of its file: its own, unless it is a cell of a split file. */
  readonly file: ZoneId
  /** The layer that its file belongs to, if any. */
  readonly layer?: LayerName
  readonly bounds: Box3
  /** Of its colliders, if it has any. */
  readonly solidBounds: Box3 | null
  readonly triggerBounds: Box3
  readonly triggers: readonly TriggerVolume[]
  readonly neighbours: readonly ZoneId[]
  readonly exits: readonly PathExit[]
  readonly cutscenes: readonly { name: string; volume: TriggerVolume }[]
  /** Its `music` is a URL. */
  readonly ambience: Ambience
}

/** An attached zone's objects. They are borrowed: Seamwalk disposes of them. */
export interface ZoneContent {
  /** The root of its objects, which have the names and `userData` that three's GLTFLoader gives them. */
  object: Object3D
  animations: AnimationClip[]
  /** Seamwalk updates it while the zone is drawn. */
  mixer: AnimationMixer
}

/** A light of a zone. The renderer does not see it, since each program is compiled for a number of lights. */
export interface ZoneLight {
  readonly light: Light
  /** Below 1 while its part of the zone fades. */
  opacity(): number
}

/** A zone's close-up, or a mode's scene. It is the same object in every hook, from `prepare` to `release`. */
export interface LoadedZone extends ZoneContent {
  readonly id: string
  readonly lights: readonly ZoneLight[]
  /** The animations that no cutscene plays. */
  readonly idleAnimations: readonly AnimationClip[]
  /** What a cutscene of this zone plays. */
  cutscene(name: string): { camera: Object3D | undefined; clips: AnimationClip[] }
  /** Its named objects that a selector picks, merged ones too. With no selector, all of them. */
  findObjects(selector?: Selector): FoundObject[]
  /** Whether an addressable object is solid, and it and all below it are where they were exported. */
  isInPlace(object: Object3D): boolean
  /** The bounds in the world of one of its objects and all below it, merged or not. Null if that draws nothing. */
  boundsOf(object: Object3D): Box3 | null
}

/** An object of an attached zone. */
export interface Thing extends FoundObject {
  zone: ZoneId
  /** The zone's objects and animations. */
  content: ZoneContent
}

/** Is given a thing. The function that it returns is called when the thing's zone detaches. */
// biome-ignore lint/suspicious/noConfusingVoidType: a listener with no `return` must fit
export type ThingListener = (thing: Thing) => (() => void) | undefined | void

/** Where the primary observer is. */
export interface ObserverPlace {
  readonly position: Vec3
  /** Those whose triggers it is in. It is the same list until they change. */
  readonly zones: readonly ZoneInfo[]
  /** There is no player and no other observer, so it is the camera. */
  readonly isCamera: boolean
}

/** The zones of the open world. Those within the horizon are always known, and so are pinned ones. */
export interface Zones {
  /** Undefined if there is no such zone, or if it is not known or its layer is off. */
  get(id: string): ZoneInfo | undefined
  /** All that are known. It is the same list until they change. */
  known(): readonly ZoneInfo[]
  /** Any zone, however far away, and also of a layer that is off. Undefined if there is none. */
  find(id: string): Promise<ZoneInfo | undefined>
  /** All zones of the world, in all layers. It reads the whole index. */
  findAll(): Promise<ZoneInfo[]>
  stateOf(id: string): ZoneState
  /** Of a zone that is attached, or ready. */
  contentOf(id: string): LoadedZone | undefined
  /** It is attached, and queries of physics see its colliders. */
  isSolid(id: string): boolean
  /** Null while the observer is nowhere yet, or travelling. It is the same object until something in it changes. */
  here(): ObserverPlace | null
}
