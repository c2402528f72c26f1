import { keyOf } from '../streaming/plan.ts'
import { downloadOf } from '../streaming/progress.ts'
import { hasLasted } from '../streaming/retry.ts'
import type { WorldState } from '../streaming/store.ts'
import type { Bodies } from './observers.ts'
import type { TravelController } from './travel-controller.ts'

type Status = Pick<WorldState, 'ready' | 'held' | 'transition' | 'progress' | 'bytes' | 'error'>

const NOTHING = { loaded: 0, total: 0 }

/** What the lead is waiting for, if anything. */
export function statusOf(
  { active, underWay, transition, awaitsApp }: TravelController,
  bodies: Bodies,
  before: Status,
): Status {
  const { content, core } = active
  const held = underWay || (bodies.lead.player?.status().held ?? false)
  const ongoing = before.held || !before.ready
  if (!core) return { ready: before.ready, held, transition, progress: 0, bytes: NOTHING, error: active.failure() }

  const { streamer } = core
  const zones = (underWay ? streamer.destination : bodies.observer)?.zones ?? []
  const assets = zones.flatMap((id) => streamer.assets.get(keyOf('closeup', id)) ?? [])
  const isDone = (id: string): boolean => content.isSolid(id) || hasLasted(streamer.assets.get(keyOf('closeup', id)))
  const ready = before.ready || (!underWay && !awaitsApp && zones.some(content.isSolid) && zones.every(isDone))
  const error = (assets.find(hasLasted) ?? streamer.lost)?.error ?? streamer.graph.failure
  if (ready && !held) return { ready, held, transition, progress: 1, bytes: NOTHING, error }

  // A travel waits for the view too. An opening does not, and nor does a player who is held.
  const now = downloadOf(underWay && ready ? [...assets, ...streamer.viewAssets()] : assets, content.received)
  const bytes = now.loaded === before.bytes.loaded && now.total === before.bytes.total ? before.bytes : now
  // Until the index has come, the total is not known.
  const share = streamer.graph.busy || assets.length === 0 ? 0 : now.loaded / now.total
  return { ready, held, transition, bytes, error, progress: Math.max(share, ongoing ? before.progress : 0) }
}
