import type { DistantView } from '../../format/distant-view.ts'
import { isOn, skiesOf } from '../../format/layers.ts'
import { type AssetRef, type Backdrop, baseMemoryOf, type Layered, type ZoneEntry } from '../../format/manifest.ts'
import { boxDistance, centreOf, extentOf, pointBox, type Vec3 } from '../../format/space.ts'
import { errorInPixels, pixelSizeAt, type Viewpoint } from '../view/viewpoint.ts'
import { entriesOf } from './zone-graph.ts'

/**
 * `visualOnly` is a copy of a close-up that is only drawn: it has no colliders, and no plugin prepares it. A `download` is
 * only a close-up's files, and `colliders` are only its colliders.
 */
export type AssetKind =
  'closeup' | 'visualOnly' | 'download' | 'colliders' | 'blockout' | 'group' | 'sky' | 'backdrop' | 'modeScene'

/** One asset that should be in memory. */
export interface AssetRequest extends Layered {
  kind: AssetKind
  /** The zone's id, or for a sky its region's, or for a group, a backdrop or a mode's scene its own. */
  id: string
  asset: AssetRef
  target: 'ready' | 'attached'
  reason: 'occupied' | 'pinned' | 'neighbour' | 'in view' | 'ahead'
  /** Lower goes first. */
  priority: number
}

export const keyOf = (kind: AssetKind, id: string): string => `${kind}:${id}`

export interface Situation {
  /** Those that are on. */
  zones: ReadonlyMap<string, ZoneEntry>
  /** The layers that are on. Default: none. */
  layers?: readonly string[]
  memoryMB: number
  /** `heading` is a unit vector, or zero for an observer that has not moved yet. */
  observers: readonly { position: Vec3; heading: Vec3 }[]
  occupied: ReadonlySet<string>
  /** The occupied zones whose colliders are under an observer. Default: all. */
  underfoot?: ReadonlySet<string>
  /** The zones that observers with `collidersOnly` occupy. */
  solidOnly?: ReadonlySet<string>
  pinned: ReadonlySet<string>
  viewpoints?: readonly Viewpoint[]
  /** The zones whose visual-only copy may stay a little longer, since the camera is moving. */
  lingering?: ReadonlySet<string>
  /** The zones that observers are heading for, the soonest first. */
  ahead?: readonly ZoneEntry[]
  /** The zones whose download is in memory or on its way. */
  downloaded?: ReadonlySet<string>
  /** The zones whose close-up is in memory or on its way. */
  resident: ReadonlySet<string>
  /** The distant views being drawn. */
  shown: readonly DistantView[]
  /** The distant view that takes over once all of it is ready. */
  next: DistantView | null
  /** The distant views from places that an observer may soon jump to. */
  prefetched?: readonly DistantView[]
  /** The modelled skies that are in view. */
  backdrops?: readonly Backdrop[]
  /** A mode's scene, which is attached wherever the observers are. */
  modeScene?: Pick<AssetRequest, 'id' | 'asset'> | null
  /** What is kept ready for a return, if memory is left for it. */
  retained?: readonly AssetRequest[]
  /** The requests of a plan for other layers, which take over once their part of those is ready. */
  coming?: Iterable<AssetRequest>
}

export interface Plan {
  requests: Map<string, AssetRequest>
  /** GPU bytes of all that is wanted, at its coarsest. Only assets that must stay loaded can take it over the budget. */
  memory: number
  /** The zones that are not attached, and may be drawn with their own materials all the same. */
  detailed: Set<string>
  /** Neighbours that were given up to keep the budget. */
  skipped: string[]
}

export const MB = 2 ** 20

/** Priorities are a tier plus metres, so that distance orders assets only within a tier. */
const TIER_SIZE = 1e9
export const TIER = {
  /** What the first step waits for: the zones underfoot, and the blockouts of the other occupied ones. */
  underfoot: 0,
  occupied: TIER_SIZE,
  distantView: 2 * TIER_SIZE,
  pinned: 3 * TIER_SIZE,
  /** A finer level of a cluster or an image that is visibly too coarse. */
  plainDetail: 4 * TIER_SIZE,
  neighbour: 5 * TIER_SIZE,
  ahead: 6 * TIER_SIZE,
  visualOnly: 7 * TIER_SIZE,
  detail: 8 * TIER_SIZE,
  prefetched: 9 * TIER_SIZE,
}
/** Visual-only copies may take this share of the memory, and this many draws. From the air, neighbours' draws count too. */
const VISUAL_ONLY = { memoryShare: 0.5, draws: 320, drawsAmongGroups: 200 }
/** A lingering visual-only copy stays until its blockout is off by this many pixels or fewer. */
const LINGERING_ERROR = 0.7
/** A neighbour in memory counts as this much nearer, so that turning round does not swap it for an equally near one. */
const RESIDENT_BONUS = 0.6

/** Metres to the zone, halved straight ahead and stretched behind: how soon an observer is likely to be in it. */
export function priorityDistance(zone: Pick<ZoneEntry, 'bounds'>, observers: Situation['observers']): number {
  const centre = centreOf(zone.bounds)
  let least = 1e8
  for (const { position, heading } of observers) {
    const [x, y, z] = centre.map((value, axis) => value - position[axis])
    const ahead = (x * heading[0] + y * heading[1] + z * heading[2]) / (Math.hypot(x, y, z) || 1)
    least = Math.min(least, (1 + boxDistance(pointBox(position), zone.bounds)) * (1 - ahead / 2))
  }
  return least
}

function closeupRequest(
  zone: ZoneEntry,
  reason: 'occupied' | 'pinned' | 'neighbour',
  { observers, underfoot }: Situation,
): AssetRequest {
  const target = reason === 'occupied' ? 'attached' : 'ready'
  const isUnderfoot = reason === 'occupied' && (underfoot?.has(zone.id) ?? true)
  const priority = TIER[isUnderfoot ? 'underfoot' : reason] + priorityDistance(zone, observers)
  return { kind: 'closeup', id: zone.id, layer: zone.layer, asset: zone.closeup, target, reason, priority }
}

const collidersRequest = ({ id, layer, closeup }: ZoneEntry): AssetRequest => ({
  kind: 'colliders',
  id,
  layer,
  asset: closeup,
  target: 'attached',
  reason: 'occupied',
  priority: TIER.pinned,
})

const backdropRequest = ({ id, layer, asset }: Backdrop): AssetRequest => ({
  kind: 'backdrop',
  id,
  layer,
  asset,
  target: 'attached',
  reason: 'in view',
  priority: TIER.occupied,
})

/** A distant view's blockouts and groups, nearest first, and then its sky. */
function distantViewRequests(
  { region, zones, groups = [] }: DistantView,
  target: AssetRequest['target'],
  tier: number,
  situation: Situation,
): AssetRequest[] {
  const requests: AssetRequest[] = []
  function add(kind: AssetKind, { id, layer }: Layered & { id: string }, asset: AssetRef, metres: number): void {
    if (!isOn({ layer }, situation.layers ?? [])) return
    requests.push({ kind, id, layer, asset, target, reason: 'in view', priority: tier + metres })
  }
  for (const zone of entriesOf(situation.zones, zones)) {
    if (zone.blockout) add('blockout', zone, zone.blockout, priorityDistance(zone, situation.observers))
  }
  for (const group of groups) add('group', group, group.asset, priorityDistance(group, situation.observers))
  for (const sky of skiesOf(region)) add('sky', sky, sky.asset, TIER_SIZE - 1)
  return requests
}

/** What is wanted whatever it costs: the occupied and pinned zones, and all that stands in for the others. */
function essentialRequests(situation: Situation, neighbours: ReadonlySet<string>): AssetRequest[] {
  const { zones, occupied, underfoot = occupied, solidOnly = [], pinned, shown, next, modeScene } = situation
  const awaited: DistantView = { region: null, zones: new Set([...occupied].filter((id) => !underfoot.has(id))) }
  const surroundings: DistantView = { region: null, zones: new Set([...occupied, ...neighbours]) }
  const drawn = shown.length > 0 ? [surroundings, ...shown] : []
  const requests = [
    ...entriesOf(zones, occupied).map((zone) => closeupRequest(zone, 'occupied', situation)),
    ...entriesOf(zones, pinned).map((zone) => closeupRequest(zone, 'pinned', situation)),
    ...entriesOf(zones, solidOnly)
      .filter(({ solid }) => solid)
      .map(collidersRequest),
    ...(situation.backdrops ?? []).map(backdropRequest),
    ...(shown.length > 0 ? distantViewRequests(awaited, 'attached', TIER.underfoot, situation) : []),
    ...drawn.flatMap((view) => distantViewRequests(view, 'attached', TIER.distantView, situation)),
    ...(next ? distantViewRequests(next, 'ready', TIER.distantView, situation) : []),
  ]
  if (!modeScene) return requests
  return [
    { kind: 'modeScene', ...modeScene, target: 'attached', reason: 'occupied', priority: TIER.underfoot },
    ...requests,
  ]
}

/** What the layers that are about to be on need. It waits unseen, behind all that the picture needs now. */
function comingRequests({ coming = [], layers = [] }: Situation): Record<'essential' | 'optional', AssetRequest[]> {
  const added = [...coming].filter((request) => !isOn(request, layers) && request.kind !== 'download')
  const waiting = (request: AssetRequest): AssetRequest => ({
    ...request,
    target: 'ready',
    reason: 'pinned',
    priority: TIER.pinned + request.priority / 10,
  })
  return {
    essential: added.filter(({ target }) => target === 'attached').map(waiting),
    optional: added.filter(({ target }) => target !== 'attached').map(waiting),
  }
}

function likeliestFirst(ids: ReadonlySet<string>, { zones, observers, resident }: Situation): ZoneEntry[] {
  return entriesOf(zones, ids)
    .map((zone) => ({ zone, rank: priorityDistance(zone, observers) * (resident.has(zone.id) ? RESIDENT_BONUS : 1) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ zone }) => zone)
}

/** The zones whose blockouts have a visible error. Those that fix the most pixels for each draw come first. */
function needingOwnMaterials({ zones, shown, viewpoints = [], lingering }: Situation): ZoneEntry[] {
  function worthOf({ id, inexact }: ZoneEntry): number {
    let worth = 0
    for (const chunk of inexact?.chunks ?? []) {
      const error = errorInPixels(viewpoints, chunk)
      if (error <= (lingering?.has(id) ? LINGERING_ERROR : 1)) continue
      worth += error * (extentOf(chunk.bounds) / pixelSizeAt(viewpoints, chunk.bounds)) ** 2
    }
    return worth / (inexact?.draws || 1)
  }
  return entriesOf(zones, new Set(shown.flatMap((view) => [...(view.near ?? view.zones)])))
    .map((zone) => ({ zone, worth: worthOf(zone) }))
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth)
    .map(({ zone }) => zone)
}

/**
 * Occupied zones attach; their neighbours wait ready, as far as memory allows. All else in view is a blockout, or a
 * visual-only copy where that would be seen.
 */
export function plan(situation: Situation): Plan {
  const { zones, occupied, memoryMB, shown, ahead = [], downloaded, prefetched = [], retained = [] } = situation
  const requests = new Map<string, AssetRequest>()
  const countedFiles = new Set<string>()
  let memory = 0

  /** A shared file costs only the first asset that needs it. */
  function costOf(asset: AssetRef): number {
    let cost = asset.memory
    for (const file in asset.shared) if (!countedFiles.has(file)) cost += baseMemoryOf(asset.shared[file])
    return cost
  }
  const fits = (asset: AssetRef, share = 1): boolean => memory + costOf(asset) <= memoryMB * MB * share
  const hasCloseup = ({ id }: ZoneEntry): boolean => requests.has(keyOf('closeup', id))

  /** The first request for an asset wins. */
  function add(request: AssetRequest): void {
    const key = keyOf(request.kind, request.id)
    if (requests.has(key)) return
    requests.set(key, request)
    if (request.kind === 'download' || request.kind === 'colliders') return
    memory += costOf(request.asset)
    for (const [file, ref] of Object.entries(request.asset.shared)) if (baseMemoryOf(ref) > 0) countedFiles.add(file)
  }

  const neighbours = new Set(entriesOf(zones, occupied).flatMap((zone) => zone.neighbours))
  const coming = comingRequests(situation)
  essentialRequests(situation, neighbours).concat(coming.essential).forEach(add)

  const skipped: string[] = []
  for (const zone of likeliestFirst(neighbours, situation)) {
    if (hasCloseup(zone)) continue
    if (fits(zone.closeup)) add(closeupRequest(zone, 'neighbour', situation))
    else skipped.push(zone.id)
  }
  for (const [i, zone] of ahead.entries()) {
    // A download stays while its zone is ahead, so that the close-up finds the files.
    if (hasCloseup(zone) && !downloaded?.has(zone.id)) continue
    add({
      kind: 'download',
      id: zone.id,
      layer: zone.layer,
      asset: zone.closeup,
      target: 'ready',
      reason: 'ahead',
      priority: TIER.ahead + i,
    })
  }
  const hasGroups = shown[0]?.groups !== undefined
  const closeups = [...requests.values()].filter(({ kind }) => kind === 'closeup')
  const detailed = new Set(hasGroups ? [] : closeups.map(({ id }) => id))
  let drawsLeft = hasGroups ? VISUAL_ONLY.drawsAmongGroups : VISUAL_ONLY.draws
  for (const [i, zone] of needingOwnMaterials(situation).entries()) {
    const draws = zone.inexact?.draws ?? 0
    if (occupied.has(zone.id) || detailed.has(zone.id) || draws > drawsLeft) continue
    if (!hasCloseup(zone) && !fits(zone.closeup, VISUAL_ONLY.memoryShare)) continue
    drawsLeft -= draws
    detailed.add(zone.id)
    if (hasCloseup(zone)) continue
    add({
      kind: 'visualOnly',
      id: zone.id,
      layer: zone.layer,
      asset: zone.closeup,
      target: 'ready',
      reason: 'in view',
      priority: TIER.visualOnly + i,
    })
  }
  for (const request of coming.optional) if (fits(request.asset)) add(request)
  if (skipped.length === 0) {
    for (const view of prefetched) distantViewRequests(view, 'ready', TIER.prefetched, situation).forEach(add)
  }
  for (const request of retained) {
    if (fits(request.asset)) add({ ...request, target: 'ready', reason: 'pinned', priority: TIER.prefetched })
  }
  return { requests, memory, detailed, skipped }
}
