import type { Manifest } from '../../format/manifest.ts'

const DEFAULT_CACHE_MB = 512

/** The most that is kept between visits: what the app has `chosen`, or else the world. */
export function cacheMBOf({ settings, live }: Manifest, chosen?: number): number {
  // `seamwalk/testing` sets this, since a file that is kept would never meet a test's broken network.
  if ('seamwalkNoCache' in globalThis) return 0
  // A dev server's files are outdated with the next export.
  return live ? 0 : (chosen ?? settings.cacheMB ?? DEFAULT_CACHE_MB)
}
