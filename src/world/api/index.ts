// The plugin API. `seamwalk/three` exports all of it, and Seamwalk's own features import nothing else.
export {
  type BakedEnvironment,
  type EnvironmentFeature,
  TONE_MAPPINGS,
  type ToneMappingName,
} from '../../format/environment.ts'
export type { MaterialUse } from '../../format/extras.ts'
export type { Json } from '../../format/json.ts'
export { formatBytes } from '../../format/labels.ts'
export type { Ambience, LightCounts, Probe } from '../../format/manifest.ts'
export type { Marker } from '../../format/markers.ts'
export type { Vec3 } from '../../format/space.ts'
export { retryUrlOf, withoutQuery } from '../../format/urls.ts'
export type { SkyColours } from '../../render/backend.ts'
export { createEnvironment, type Environment } from '../../render/environment.ts'
export type { ObjectOverride } from '../../render/objects/model-objects.ts'
export { isVisible } from '../../render/scene/objects.ts'
export { NotBakedError, type WorldCues, type WorldEvents, type WorldState } from '../../streaming/state/store.ts'
export {
  idOfEntry,
  normalised,
  type SavedValues,
  type StateEntry,
  type ValueStorage,
} from '../../streaming/state/zone-values.ts'
export type { Destination, Direction, TravelResult } from '../../streaming/travel/destination.ts'
export type { GroundState } from '../../streaming/travel/ground-readiness.ts'
export type { LayersResult } from '../../streaming/zones/layer-switch.ts'
export type { ZoneState } from '../../streaming/zones/life-cycle.ts'
export { asError } from '../../tasks/retry.ts'
export { manifestUrlOf } from '../load/manifest-url.ts'
export type { ExportedObject } from '../objects/exported-objects.ts'
export { checkSelector, type FoundObject, matchesSelector, type Selector } from '../objects/selector.ts'
export { directionOf } from '../observers/camera-viewpoint.ts'
export type { ObserverTarget } from '../observers/observer-target.ts'
export type { Carried, Character, CharacterShape } from '../physics/character.ts'
export { characterShape } from '../physics/character-shape.ts'
export type { PhysicsQueries } from '../physics/physics.ts'
export { createFreezer, type Freezer, type HoldableBody } from '../physics/rigid-body.ts'
export type { WorldCache } from './cache.ts'
export { CAMERA_PRIORITY, type CameraController, type Orbit } from './camera.ts'
export type { Diagnostics, MeshLevel, ZoneCost, ZoneLoad } from './diagnostics.ts'
export type { MatchSnapshot, ModeSceneState, RunningGame } from './game.ts'
export type { StreamedGround } from './ground.ts'
export type { Host } from './hooks.ts'
export type { GoToOptions, Navigation, NavmeshPolygon, SavedAgentOptions } from './navigation.ts'
export type { AppObserver, ObserverOptions, ObserverStatus } from './observer.ts'
export type {
  PlayerController,
  PlayerHandle,
  PlayerInput,
  PlayerStatus,
  Pose,
  RouteWalkOptions,
  RouteWalkResult,
  TrackedHead,
  WalkResult,
} from './player.ts'
export type { TravelOptions, TravelTarget } from './travel.ts'
export type { LiveWorldOptions, Plugin, PluginContext, World, WorldApi } from './world-api.ts'
export type { ZoneDataLoader } from './zone-data.ts'
export type {
  LayerName,
  LoadedZone,
  ModeSceneInfo,
  ObserverPlace,
  PathExit,
  SiteInfo,
  Thing,
  ThingListener,
  TriggerVolume,
  WorldInfo,
  ZoneContent,
  ZoneId,
  ZoneInfo,
  ZoneLight,
  Zones,
} from './zones.ts'
