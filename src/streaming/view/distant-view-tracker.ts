import { areaOf, type DistantView, reachOf, regionAt, viewFrom } from '../../format/distant-view.ts'
import { rootGroupsOf, skiesOf } from '../../format/layers.ts'
import type { Region } from '../../format/manifest.ts'
import { type Box, distanceXZ, grow, pointBox, type Vec3 } from '../../format/space.ts'
import type { ZoneGraph } from '../zones/zone-graph.ts'
import { cutGroups, type GroupCut } from './group-cut.ts'
import type { Viewpoint } from './viewpoint.ts'

/** Seconds that a cross-fade takes. */
export const FADE_SECONDS = 0.4

/** Follows one position from one distant view to the next. The old one stays until the new has loaded, so there is no hole. */
export interface DistantViewTracker {
  readonly shown: DistantView | null
  readonly next: DistantView | null
  /** The part of the index that both need. */
  readonly areas: Box[]
  /**
   * Works out the distant view for an observer at `position`. If it is not the one that is shown, it becomes `next`.
   * `apart` are the bounds of the zones that are drawn whatever the view.
   */
  aim(graph: ZoneGraph, position: Vec3, viewpoints: readonly Viewpoint[], apart: readonly Box[]): void
  /** Whether `next` is set, and the last cross-fade has ended. */
  maySwap(now: number): boolean
  swap(now: number): void
}

/** A skybox serves a camera up to this many metres above its eye, or outside its region. Coming back, a little less. */
const SERVED = { leaving: 16, returning: 12 }

const filesOf = ({ groups = [], region }: DistantView): string =>
  [...groups, ...skiesOf(region)]
    .map(({ asset, layer }) => `${asset.file} ${layer}`)
    .sort()
    .join()

/** From farther off, gaps would show behind all that the skybox holds. Its perspective is no use to an orthographic camera. */
function isServed({ kind, position }: Viewpoint, region: Region | null, metres: number): boolean {
  if (kind === 'orthographic' || !region) return false
  return position[1] <= (region.eye ?? Infinity) + metres && distanceXZ(pointBox(position), areaOf(region)) <= metres
}

const isSameSet = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean =>
  a.size === b.size && [...a].every((id) => b.has(id))

const isSameView = (a: DistantView, b: DistantView): boolean =>
  filesOf(a) === filesOf(b) && isSameSet(a.zones, b.zones) && isSameSet(a.near ?? a.zones, b.near ?? b.zones)

export function createDistantViewTracker(): DistantViewTracker {
  let shown: DistantView | null = null
  let next: DistantView | null = null
  let region: Region | null = null
  let shownAreas: Box[] = []
  let aimedAreas: Box[] = []
  let swappedAt = -Infinity
  let usesGroups = false
  let groupLists: string[] = []

  /** Returns null while a page of the index that it needs is still loading. */
  function viewWithSky(graph: ZoneGraph, position: Vec3): DistantView | null {
    const { horizon } = graph.manifest.settings
    const area = region ? areaOf(region) : pointBox(position)
    const triggers = [...graph.allZones.values()].map(({ triggerBounds }) => triggerBounds)
    aimedAreas = [
      grow(area, reachOf(region, horizon)),
      ...triggers.filter((trigger) => distanceXZ(area, trigger) === 0),
    ]
    // Lists that have loaded are kept, in case the camera rises again.
    groupLists = groupLists.filter(graph.childrenOf)
    graph.keepGroups(groupLists)
    if (!aimedAreas.every((each) => graph.covers(each))) return null
    return viewFrom(region, position, horizon, [...graph.allZones.values()])
  }

  function viewWithGroups(graph: ZoneGraph, cuts: readonly GroupCut[]): DistantView | null {
    const areas = cuts.flatMap((cut) => cut.areas)
    const lists = cuts.flatMap((cut) => cut.lists)
    aimedAreas = areas
    groupLists = lists
    graph.keepGroups(lists)
    const isWhole = lists.every(graph.childrenOf) && areas.every((each) => graph.covers(each))
    if (!isWhole) return null
    return { region: null, groups: cuts.flatMap((cut) => cut.groups), zones: new Set(cuts.flatMap((cut) => cut.zones)) }
  }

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
    aim(graph, position, viewpoints, apart) {
      const roots = rootGroupsOf(graph.manifest)
      const regions = [...graph.regions]
      // A rebaked world has new region objects under the old ids.
      const current = regions.find(({ id }) => id === region?.id) ?? null
      region = regionAt(position, regions, current)
      if (viewpoints.length > 0 && graph.covers(pointBox(position))) {
        usesGroups = !isServed(viewpoints[0], region, usesGroups ? SERVED.returning : SERVED.leaving)
      }
      const view =
        usesGroups && roots.length > 0
          ? viewWithGroups(
              graph,
              roots.map((root) => cutGroups(root, graph.childrenOf, viewpoints, apart)),
            )
          : viewWithSky(graph, position)
      if (!view) return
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
