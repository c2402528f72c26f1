import type { ZoneInfo } from './zones.ts'

/** Loads a kind of data for each zone that is near an observer, whether the zone itself is loaded or not. */
export interface ZoneDataLoader<Data> {
  /** Metres from an observer to a zone's bounds. */
  radius: number
  /** A rejection is reported, and retried after a back-off. `signal` aborts once the data is no longer wanted. */
  load(zone: ZoneInfo, signal: AbortSignal): Promise<Data>
  /** Called once for each load that has resolved, and before that zone is loaded again. */
  release?(data: Data, zone: ZoneInfo): void
}
