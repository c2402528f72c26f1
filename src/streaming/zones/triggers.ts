import type { ZoneEntry } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'

/** Says which triggers a body is in: by Rapier's sensors, or by a plain test of their volumes. */
export interface Triggers {
  /** Makes these the only zones whose triggers exist. */
  keep(zones: readonly ZoneEntry[]): void
  zonesAt(position: Vec3): ZoneEntry[]
}
