import type { Sky } from '../sky/bake-sky.ts'

/** What one bake tells the next about one sheet of one region's sky. */
export interface CachedSky extends Sky {
  /** A hash of its `Outlook`. */
  outlook: string
  /** The file that lists the zones for which it is right. */
  zones: string
}
