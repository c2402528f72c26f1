export type { SaveOptions } from '../features/save/save-format.ts'
export type { Json } from '../format/json.ts'
export type { Vec3 } from '../format/space.ts'
export type { Agent, GoToResult } from '../navigation/types.ts'
export { Ambience, type AmbienceProps, Sound, type SoundProps } from '../react/ambience.ts'
export { ConnectPhysics } from '../react/connect-physics.tsx'
export { Cutscenes, type CutscenesProps } from '../react/cutscenes.ts'
export { EarlyWorld } from '../react/early-world.tsx'
export { FromOrigin } from '../react/from-origin.tsx'
export { useContentReady, useObserver, useWorld, useZone, useZoneState, type ZoneStatus } from '../react/hooks.ts'
export { Inspector, type InspectorProps } from '../react/inspector.ts'
export { LoadingOverlay, type LoadingOverlayProps } from '../react/loading-overlay.ts'
export { type LooseThing, LooseThings, type LooseThingsProps } from '../react/loose-things.tsx'
export { Navigation, type NavigationProps, useAgent, useNavigation } from '../react/navigation.ts'
export type { WorldProps } from '../react/open-world.tsx'
export { Player, type PlayerProps } from '../react/player.tsx'
export type { WorldPointerEvent } from '../react/pointer-events.tsx'
export { Things, type ThingsProps } from '../react/things.tsx'
export {
  CanvasLabel,
  type CanvasLabelProps,
  Notes,
  type NotesProps,
  Places,
  type PlacesProps,
  ShareLink,
  type ShareLinkProps,
} from '../react/tour.ts'
export {
  ClickToEnter,
  type ClickToEnterProps,
  ClickToWalk,
  type ClickToWalkProps,
  Overview,
  type OverviewProps,
} from '../react/visiting.ts'
export { World } from '../react/world.tsx'
export { Headset, type HeadsetProps, VrButton, type VrButtonProps } from '../react/xr.ts'
export { Zone, type ZoneProps } from '../react/zone.tsx'
export type { ObjectOverride } from '../render/objects/model-objects.ts'
export type { WorldEvents, WorldState } from '../streaming/state/store.ts'
export type { StateEntry } from '../streaming/state/zone-values.ts'
export type { TravelResult } from '../streaming/travel/destination.ts'
export type { LayersResult } from '../streaming/zones/layer-switch.ts'
export type { ZoneState } from '../streaming/zones/life-cycle.ts'
export type { ObserverOptions, ObserverStatus } from '../world/api/observer.ts'
export type { WorldApi } from '../world/api/world-api.ts'
export type { LayerName, Thing, ZoneContent, ZoneId } from '../world/api/zones.ts'
export type { ExportedObject } from '../world/objects/exported-objects.ts'
export type { Handle, Snapshot } from '../world/page-handle.ts'
