import type { DistantView } from '../format/distant-view.ts'
import type { AssetRef, StreamSettings, ZoneEntry } from '../format/manifest.ts'
import { boxDistance, centreOf, pointBox, type Vec3 } from '../format/space.ts'
import { entriesOf } from './zone-graph.ts'

export type AssetKind = 'closeup' | 'blockout' | 'sky' | 'modeScene'

/** One asset that should be in memory. */
export interface AssetRequest {
  kind: AssetKind
  /** The zone's id, or for a sky its region's, or for a mode's scene its own. */
  id: string
  asset: AssetRef
  target: 'ready' | 'attached'
  reason: 'occupied' | 'pinned' | 'neighbour' | 'in view'
  /** Lower goes first. */
  priority: number
}

export const keyOf = (kind: AssetKind, id: string): string => `${kind}:${id}`

export interface Situation {
  zones: ReadonlyMap<string, ZoneEntry>
  settings: Pick<StreamSettings, 'memoryMB'>
  /** `heading` is a unit vector, or zero for an observer that has not moved yet. */
  observers: readonly { position: Vec3; heading: Vec3 }[]
  occupied: ReadonlySet<string>
  pinned: ReadonlySet<string>
  /** The zones whose close-up is in memory or on its way. */
  resident: ReadonlySet<string>
  /** The distant views being drawn. */
  shown: readonly DistantView[]
  /** The distant view that takes over once all of it is ready. */
  next: DistantView | null
  /** The distant views from places that an observer may soon jump to. */
  prefetched?: readonly DistantView[]
  /** A mode's scene, which is attached wherever the observers are. */
  modeScene?: Pick<AssetRequest, 'id' | 'asset'> | null
  /** What is kept ready for a return, if memory is left for it. */
  retained?: readonly AssetRequest[]
}

export interface Plan {
  requests: Map<string, AssetRequest>
  /** Decoded bytes of all that is wanted. It exceeds the budget only by what cannot be given up. */
  memory: number
  /** Neighbours that were given up to keep the budget. */
  skipped: string[]
}

export const MB = 2 ** 20

/** Priorities are a tier plus metres, so that distance orders assets only within a tier. */
const TIER_SIZE = 1e9
export const TIER = {
  occupied: 0,
  distantView: TIER_SIZE,
  pinned: 2 * TIER_SIZE,
  /** The large textures of a zone that is in use. */
  textureUpgrade: 2.5 * TIER_SIZE,
  neighbour: 3 * TIER_SIZE,
  prefetched: 4 * TIER_SIZE,
}
/** A neighbour in memory counts as this much nearer, so that turning round does not swap it for its twin. */
const RESIDENT_BONUS = 0.6

/** Metres to the zone, halved straight ahead and stretched behind: how soon an observer is likely to be in it. */
export function priorityDistance(zone: ZoneEntry, observers: Situation['observers']): number {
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
  { observers }: Situation,
): AssetRequest {
  const target = reason === 'occupied' ? 'attached' : 'ready'
  const priority = TIER[reason] + priorityDistance(zone, observers)
  return { kind: 'closeup', id: zone.id, asset: zone.closeup, target, reason, priority }
}

/** A distant view's blockouts, nearest first, and then its sky. */
function distantViewRequests(
  { region, zones }: DistantView,
  target: AssetRequest['target'],
  tier: number,
  situation: Situation,
): AssetRequest[] {
  const requests: AssetRequest[] = []
  for (const zone of entriesOf(situation.zones, zones)) {
    if (!zone.blockout) continue
    const priority = tier + priorityDistance(zone, situation.observers)
    requests.push({ kind: 'blockout', id: zone.id, asset: zone.blockout, target, reason: 'in view', priority })
  }
  if (region?.sky) {
    const priority = tier + TIER_SIZE - 1
    requests.push({ kind: 'sky', id: region.id, asset: region.sky, target, reason: 'in view', priority })
  }
  return requests
}

/** What is wanted whatever it costs: the occupied and pinned zones, and all that stands in for the others. */
function essentialRequests(situation: Situation, neighbours: ReadonlySet<string>): AssetRequest[] {
  const { zones, occupied, pinned, shown, next, modeScene } = situation
  const surroundings: DistantView = { region: null, zones: new Set([...occupied, ...neighbours]) }
  const drawn = shown.length > 0 ? [surroundings, ...shown] : []
  const requests = [
    ...entriesOf(zones, occupied).map((zone) => closeupRequest(zone, 'occupied', situation)),
    ...entriesOf(zones, pinned).map((zone) => closeupRequest(zone, 'pinned', situation)),
    ...drawn.flatMap((view) => distantViewRequests(view, 'attached', TIER.distantView, situation)),
    ...(next ? distantViewRequests(next, 'ready', TIER.distantView, situation) : []),
  ]
  if (!modeScene) return requests
  return [
    { kind: 'modeScene', ...modeScene, target: 'attached', reason: 'occupied', priority: TIER.occupied },
    ...requests,
  ]
}

function likeliestFirst(ids: ReadonlySet<string>, { zones, observers, resident }: Situation): ZoneEntry[] {
  return entriesOf(zones, ids)
    .map((zone) => ({ zone, rank: priorityDistance(zone, observers) * (resident.has(zone.id) ? RESIDENT_BONUS : 1) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ zone }) => zone)
}

/** Occupied zones attach; their neighbours wait ready, as far as memory allows; all else in view is a blockout. */
export function plan(situation: Situation): Plan {
  const { zones, occupied, settings, prefetched = [], retained = [] } = situation
  const requests = new Map<string, AssetRequest>()
  const countedFiles = new Set<string>()
  let memory = 0

  /** A shared file costs only the first asset that needs it. */
  function costOf(asset: AssetRef): number {
    let cost = asset.memory
    for (const file in asset.shared) if (!countedFiles.has(file)) cost += asset.shared[file].memory
    return cost
  }
  const fits = (asset: AssetRef): boolean => memory + costOf(asset) <= settings.memoryMB * MB

  /** The first request for an asset wins. */
  function add(request: AssetRequest): void {
    const key = keyOf(request.kind, request.id)
    if (requests.has(key)) return
    requests.set(key, request)
    memory += costOf(request.asset)
    for (const file in request.asset.shared) countedFiles.add(file)
  }

  const neighbours = new Set(entriesOf(zones, occupied).flatMap((zone) => zone.neighbours))
  essentialRequests(situation, neighbours).forEach(add)

  const skipped: string[] = []
  for (const zone of likeliestFirst(neighbours, situation)) {
    if (requests.has(keyOf('closeup', zone.id))) continue
    if (fits(zone.closeup)) add(closeupRequest(zone, 'neighbour', situation))
    else skipped.push(zone.id)
  }
  if (skipped.length === 0) {
    for (const view of prefetched) distantViewRequests(view, 'ready', TIER.prefetched, situation).forEach(add)
  }
  for (const request of retained) {
    if (fits(request.asset)) add({ ...request, target: 'ready', reason: 'pinned', priority: TIER.prefetched })
  }
  return { requests, memory, skipped }
}
