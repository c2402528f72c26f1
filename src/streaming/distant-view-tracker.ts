import { areaOf, type DistantView, regionAt, zonesNear } from '../format/distant-view.ts'
import type { Region } from '../format/manifest.ts'
import { type Box, distanceXZ, grow, pointBox, type Vec3 } from '../format/space.ts'
import type { ZoneGraph } from './zone-graph.ts'

/** Seconds that a cross-fade takes. */
export const FADE_SECONDS = 0.4

/** Follows one position from view to view. A view gives way only to one that is whole, so the distance has no hole. */
export interface DistantViewTracker {
  readonly shown: DistantView | null
  readonly next: DistantView | null
  /** The part of the index that the views need. */
  readonly areas: Box[]
  /** Works out the view from `position`. */
  aim(graph: ZoneGraph, position: Vec3): void
  /** Shows the next view if `isReady` says that it is, and says whether it did. */
  swap(now: number, isReady: (view: DistantView) => boolean): boolean
}

const sameView = (a: DistantView | null, b: DistantView): boolean =>
  a?.region?.sky?.file === b.region?.sky?.file &&
  a?.zones.size === b.zones.size &&
  [...a.zones].every((id) => b.zones.has(id))

export function createDistantViewTracker(): DistantViewTracker {
  let shown: DistantView | null = null
  let next: DistantView | null = null
  let region: Region | null = null
  let shownAreas: Box[] = []
  let aimedAreas: Box[] = []
  let swappedAt = -Infinity
  return {
    get shown() {
      return shown
    },
    get next() {
      return next
    },
    get areas() {
      return [...shownAreas, ...aimedAreas]
    },
    aim(graph, position) {
      const { horizon } = graph.manifest.settings
      const regions = [...graph.regions]
      // A rebaked world has new region objects under the old ids.
      region = regionAt(position, regions, regions.find(({ id }) => id === region?.id) ?? null)
      const area = region ? areaOf(region) : pointBox(position)
      const entered = [...graph.zones.values()].filter((zone) => distanceXZ(area, zone.triggerBounds) === 0)
      aimedAreas = [grow(area, horizon), ...entered.map((zone) => zone.triggerBounds)]
      if (!aimedAreas.every((each) => graph.covers(each))) return
      const view = { region, zones: zonesNear(area, horizon, graph.zones.values()) }
      next = shown && !sameView(shown, view) ? view : null
      if (next) return
      shown ??= view
      shownAreas = aimedAreas
    },
    swap(now, isReady) {
      if (!next || now - swappedAt < FADE_SECONDS || !isReady(next)) return false
      ;[shown, next, shownAreas, swappedAt] = [next, null, aimedAreas, now]
      return true
    },
  }
}
