import type { Manifest, Page, ZoneEntry } from './manifest.ts'
import type { Box } from './space.ts'

interface PageInFormat1 extends Omit<Page, 'zones'> {
  zones: (Omit<ZoneEntry, 'triggerBounds'> & { reach: Box })[]
}

/** A page of the index in today's shape, whichever format its world was baked in. */
export function readPage(json: unknown, { seamwalk: format }: Pick<Manifest, 'seamwalk'>): Page {
  if (format !== 1) return json as Page
  const { zones, regions } = json as PageInFormat1
  return { zones: zones.map(({ reach, ...zone }) => ({ ...zone, triggerBounds: reach })), regions }
}
