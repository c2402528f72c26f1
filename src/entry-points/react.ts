export type { Json } from '../format/json.ts'
export type { Vec3 } from '../format/space.ts'
export { Ambience, type AmbienceProps, Sound, type SoundProps } from '../react/ambience.ts'
export type { WorldApi, ZoneId } from '../react/api.ts'
export { Cutscenes, type CutscenesProps } from '../react/cutscenes.ts'
export {
  type ObserverOptions,
  type ObserverStatus,
  useContentReady,
  useObserver,
  useWorld,
  useZone,
  useZoneState,
  type ZoneStatus,
} from '../react/hooks.ts'
export { Inspector, type InspectorProps } from '../react/inspector.ts'
export { LoadingOverlay, type LoadingOverlayProps } from '../react/loading-overlay.ts'
export { type LooseThing, LooseThings, type LooseThingsProps } from '../react/loose-things.tsx'
export { Player, type PlayerProps } from '../react/player.tsx'
export { type Thing, Things, type ThingsProps } from '../react/things.tsx'
export { World, type WorldProps } from '../react/world.tsx'
export { Zone, type ZoneProps } from '../react/zone.tsx'
export type { ZoneState } from '../streaming/life-cycle.ts'
export type { WorldEvents, WorldState } from '../streaming/store.ts'
export type { TravelResult } from '../streaming/travel.ts'
export type { SaveOptions, StateEntry } from '../streaming/zone-values.ts'
export type { ZoneContent } from '../three/load/zone-loader.ts'
export type { Handle, Snapshot } from '../three/page-handle.ts'
