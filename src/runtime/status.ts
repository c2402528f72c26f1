import type { ZoneState } from '../core/life-cycle.ts'
import type { Observer } from '../core/occupancy.ts'
import { keyOf } from '../core/policy.ts'
import { hasLasted } from '../core/retry.ts'
import type { WorldState } from '../core/store.ts'
import type { Streamer } from '../core/streamer.ts'
import type { Body } from './body.ts'
import type { Content } from './content.ts'

interface Circumstances {
  streamer: Streamer
  content: Content
  lead: Body
  /** The lead's, once it is somewhere. */
  observer: Observer | null
  travelling: boolean
  wasReady: boolean
}

const PROGRESS: Record<ZoneState, number> = {
  unloaded: 0,
  failed: 0,
  queued: 0.1,
  loading: 0.3,
  warming: 0.7,
  ready: 0.95,
  attached: 1,
}

/** What the lead is waiting for, if anything. */
export function statusOf({
  streamer,
  content,
  lead,
  observer,
  travelling,
  wasReady,
}: Circumstances): Pick<WorldState, 'ready' | 'held' | 'progress' | 'error'> {
  const zones = (streamer.destination ?? observer)?.zones ?? []
  const held = travelling || (lead.player?.status().held ?? false)
  const assets = zones.map((id) => streamer.assets.get(keyOf('closeup', id)))
  const isDone = (id: string, i: number): boolean => content.isSolid(id) || hasLasted(assets[i])
  const ready = wasReady || (!travelling && zones.some(content.isSolid) && zones.every(isDone))
  const progress =
    assets.reduce((sum, asset) => sum + PROGRESS[asset?.state ?? 'unloaded'], 0) / Math.max(1, assets.length)
  const error = (assets.find(hasLasted) ?? streamer.lost)?.error ?? streamer.graph.failure
  return { ready, held, progress: ready && !held ? 1 : progress, error }
}
