export type { ZoneState } from '../core/life-cycle.ts'
export type { Vec3 } from '../core/space.ts'
export type { WorldEvents, WorldState } from '../core/store.ts'
export type { TravelResult } from '../core/travel.ts'
export type { Json, SaveOptions, StateEntry } from '../core/zone-state.ts'
export type { ZoneContent } from '../runtime/content.ts'
export type { Handle, Snapshot } from '../runtime/handle.ts'
export { Ambience, type AmbienceProps, Sound, type SoundProps } from './ambience.ts'
export type { WorldApi, ZoneId } from './api.ts'
export { Cutscenes, type CutscenesProps } from './cutscenes.ts'
export {
  type ObserverOptions,
  type ObserverStatus,
  useContentReady,
  useObserver,
  useWorld,
  useZone,
  useZoneState,
  type ZoneStatus,
} from './hooks.ts'
export { Inspector, type InspectorProps } from './inspector.ts'
export { LoadingOverlay, type LoadingOverlayProps } from './loading-overlay.ts'
export { type LooseThing, LooseThings, type LooseThingsProps } from './loose-things.tsx'
export { Player, type PlayerProps } from './player.tsx'
export { type Thing, Things, type ThingsProps } from './things.tsx'
export { World, type WorldProps } from './world.tsx'
export { Zone, type ZoneProps } from './zone.tsx'
