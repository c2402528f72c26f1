import { areaOf, type DistantView, regionAt, zonesNear } from '../format/distant-view.ts'
import type { Region } from '../format/manifest.ts'
import { type Box, distanceXZ, grow, pointBox, type Vec3 } from '../format/space.ts'
import type { ZoneGraph } from './zone-graph.ts'

/** Seconds that a cross-fade takes. */
export const FADE_SECONDS = 0.4

/** Follows one position from one distant view to the next. The old one stays until the new has loaded, so there is no hole. */
export interface DistantViewTracker {
  readonly shown: DistantView | null
  readonly next: DistantView | null
  /** The part of the index that both need. */
  readonly areas: Box[]
  /** Works out the distant view from `position`. If it is not the one that is shown, it becomes `next`. */
  aim(graph: ZoneGraph, position: Vec3): void
  /** There is a next one, and the last cross-fade has ended. */
  maySwap(now: number): boolean
  swap(now: number): void
}

const isSameView = (a: DistantView, b: DistantView): boolean =>
  a.region?.sky?.file === b.region?.sky?.file &&
  a.zones.size === b.zones.size &&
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
      const current = regions.find(({ id }) => id === region?.id) ?? null
      region = regionAt(position, regions, current)
      const area = region ? areaOf(region) : pointBox(position)
      const triggers = [...graph.zones.values()].map(({ triggerBounds }) => triggerBounds)
      aimedAreas = [grow(area, horizon), ...triggers.filter((trigger) => distanceXZ(area, trigger) === 0)]
      if (!aimedAreas.every((each) => graph.covers(each))) return
      const view = { region, zones: zonesNear(area, horizon, graph.zones.values()) }
      shown ??= view
      next = isSameView(shown, view) ? null : view
      if (!next) shownAreas = aimedAreas
    },
    maySwap: (now) => next !== null && now - swappedAt >= FADE_SECONDS,
    swap(now) {
      shown = next
      next = null
      shownAreas = aimedAreas
      swappedAt = now
    },
  }
}
