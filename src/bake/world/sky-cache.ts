import type { Sky } from '../sky/bake-sky.ts'

/** What one bake tells the next about the skies of one layer, or of none. */
export interface SkyCache {
  /** What each zone was captured from. The skies name the zones by their numbers in this list. */
  zones: string[]
  /** By region id. `near` are the zones that were left out of it. */
  skies: Record<string, Sky & { eye: string; near: Int32Array }>
}
