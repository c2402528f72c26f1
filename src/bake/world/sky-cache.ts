import type { Sky } from '../sky/bake-sky.ts'

/** What one bake tells the next about its skies. */
export interface SkyCache {
  /** The capture meshes of all zones. The skies name them by their numbers in this list. */
  captureMeshes: string[]
  /** By region id. `near` are the zones that were left out of it. */
  skies: Record<string, Sky & { eye: string; near: Int32Array }>
}
