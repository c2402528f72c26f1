import type { DistantView } from '../format/distant-view.ts'
import type { AssetRef, StreamSettings, ZoneEntry } from '../format/manifest.ts'
import { boxDistance, centreOf, pointBox, type Vec3 } from '../format/space.ts'

export type AssetKind = 'closeup' | 'blockout' | 'sky' | 'scene'

/** One asset that should be in memory. */
export interface AssetRequest {
  kind: AssetKind
  /** The zone's id, a sky's region's, or a scene's own. */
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
  /** The views being drawn. */
  shown: readonly DistantView[]
  /** The view that takes over once all of it is ready. */
  next: DistantView | null
  /** The views from places that an observer may soon jump to. */
  prefetched?: readonly DistantView[]
  /** A mode's scene, which is attached wherever the observers are. */
  scene?: Pick<AssetRequest, 'id' | 'asset'> | null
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
const TIER = { occupied: 0, view: 1e9, pinned: 2e9, neighbour: 3e9, prefetched: 4e9 }
/** A neighbour in memory counts as this much nearer, so that turning round does not swap it for its twin. */
const RESIDENT_BONUS = 0.6

/** Metres to the zone, halved straight ahead and stretched behind: how soon an observer is likely to be in it. */
export function priorityDistance(zone: ZoneEntry, observers: Situation['observers']): number {
  const centre = centreOf(zone.bounds)
  let least = 1e8
  for (const { position, heading } of observers) {
    const [x, y, z] = [centre[0] - position[0], centre[1] - position[1], centre[2] - position[2]]
    const ahead = (x * heading[0] + y * heading[1] + z * heading[2]) / (Math.hypot(x, y, z) || 1)
    least = Math.min(least, (1 + boxDistance(pointBox(position), zone.bounds)) * (1 - ahead / 2))
  }
  return least
}

/** Occupied zones attach; their neighbours wait ready, as far as memory allows; all else in view is a blockout. */
export function plan({
  zones,
  settings,
  observers,
  occupied,
  pinned,
  resident,
  shown,
  next,
  prefetched = [],
  scene,
  retained = [],
}: Situation): Plan {
  const requests = new Map<string, AssetRequest>()
  const counted = new Set<string>()
  let memory = 0

  const known = (ids: Iterable<string>): ZoneEntry[] => [...ids].flatMap((id) => zones.get(id) ?? [])
  function costOf(asset: AssetRef): number {
    let cost = asset.memory
    for (const file in asset.shared) if (!counted.has(file)) cost += asset.shared[file].memory
    return cost
  }
  function request(wanted: AssetRequest): void {
    const key = keyOf(wanted.kind, wanted.id)
    if (requests.has(key)) return
    requests.set(key, wanted)
    memory += costOf(wanted.asset)
    for (const file in wanted.asset.shared) counted.add(file)
  }
  function closeup(zone: ZoneEntry, reason: 'occupied' | 'pinned' | 'neighbour'): void {
    const target = reason === 'occupied' ? 'attached' : 'ready'
    const priority = TIER[reason] + priorityDistance(zone, observers)
    request({ kind: 'closeup', id: zone.id, asset: zone.closeup, target, reason, priority })
  }
  function view({ region, zones: ids }: DistantView, target: AssetRequest['target'], tier = TIER.view): void {
    for (const zone of known(ids)) {
      if (!zone.blockout) continue
      const priority = tier + priorityDistance(zone, observers)
      request({ kind: 'blockout', id: zone.id, asset: zone.blockout, target, reason: 'in view', priority })
    }
    if (!region?.sky) return
    request({
      kind: 'sky',
      id: region.id,
      asset: region.sky,
      target,
      reason: 'in view',
      priority: tier + TIER.view - 1,
    })
  }

  const neighbours = new Set(known(occupied).flatMap((zone) => zone.neighbours))
  if (scene) request({ kind: 'scene', ...scene, target: 'attached', reason: 'occupied', priority: TIER.occupied })
  for (const zone of known(occupied)) closeup(zone, 'occupied')
  for (const zone of known(pinned)) closeup(zone, 'pinned')
  if (shown.length > 0) view({ region: null, zones: new Set([...occupied, ...neighbours]) }, 'attached')
  for (const each of shown) view(each, 'attached')
  if (next) view(next, 'ready')

  const candidates = known(neighbours)
    .filter((zone) => !requests.has(keyOf('closeup', zone.id)))
    .map((zone) => ({ zone, rank: priorityDistance(zone, observers) * (resident.has(zone.id) ? RESIDENT_BONUS : 1) }))
    .sort((a, b) => a.rank - b.rank)
  const skipped: string[] = []
  for (const { zone } of candidates) {
    if (memory + costOf(zone.closeup) <= settings.memoryMB * MB) closeup(zone, 'neighbour')
    else skipped.push(zone.id)
  }
  if (skipped.length === 0) for (const each of prefetched) view(each, 'ready', TIER.prefetched)
  for (const each of retained) {
    if (memory + costOf(each.asset) <= settings.memoryMB * MB)
      request({ ...each, target: 'ready', reason: 'pinned', priority: TIER.prefetched })
  }
  return { requests, memory, skipped }
}
