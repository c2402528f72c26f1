import { hasLasted } from '../../tasks/retry.ts'
import { NotBakedError, type WorldState } from '../state/store.ts'
import type { Observer } from '../zones/occupancy.ts'
import { canStand } from './arrival.ts'
import { downloadOf } from './progress.ts'
import type { TravelController, TravelWorld } from './travel-controller.ts'
import { zonesUnderfoot } from './underfoot.ts'

export type Status = Pick<WorldState, 'ready' | 'held' | 'transition' | 'progress' | 'bytes' | 'error'>

interface DownloadingWorld extends TravelWorld {
  /** The bytes of a file that have come. */
  bytesReceived(file: string): number
}

const NO_BYTES = { loaded: 0, total: 0 }
/** Only a dev server serves a world with no start, and the page opens it as soon as a zone has been baked. */
const NO_ZONES = new NotBakedError('This world has no zones yet. Export a .glb or .gltf file into its folder.')
const NOT_BAKED = new NotBakedError('This world could not be baked. It opens by itself once the fault is fixed.')

/** What the primary observer is waiting for, if anything. */
export function statusOf(
  travel: Pick<TravelController<DownloadingWorld>, 'active' | 'isTravelling' | 'transition' | 'isArrivalDelayed'>,
  primary: { observer: Observer | null; isHeld: boolean; error: Error | null },
  before: Status,
): Status {
  const { isTravelling, transition } = travel
  const { streamer, failure, isSolid, bytesReceived } = travel.active
  const held = isTravelling || primary.isHeld
  if (!streamer) return { ready: before.ready, held, transition, progress: 0, bytes: NO_BYTES, error: failure }

  const observer = isTravelling ? streamer.destination : primary.observer
  const zones = observer?.zones ?? []
  const hasGround = (): boolean =>
    observer !== null && zones.some(isSolid) && canStand(streamer, observer, isSolid, true)
  const ready = before.ready || (!isTravelling && !travel.isArrivalDelayed && hasGround())
  const { lost } = streamer
  const loadError =
    (lost && (zones.map((id) => streamer.closeupOf(id)).find(hasLasted) ?? lost).error) ?? streamer.graph.failure
  const { start, partial } = streamer.graph.manifest
  const whyNoStart = partial ? NOT_BAKED : NO_ZONES
  const error = start ? (loadError ?? primary.error) : whyNoStart
  if (ready && !held) return { ready, held, transition, progress: 1, bytes: NO_BYTES, error }

  const closeups = zones.flatMap((id) => streamer.closeupOf(id) ?? [])
  // A travel waits for the distant view too. The first step does not, and nor does a player who is held.
  const underfoot = observer ? zonesUnderfoot(streamer.graph.zones, observer) : []
  const firstStep = zones.flatMap(
    (id) => (underfoot.includes(id) ? null : streamer.blockoutOf(id)) ?? streamer.closeupOf(id) ?? [],
  )
  const awaited = isTravelling && ready ? [...closeups, ...streamer.distantViewAssets()] : firstStep
  const download = downloadOf(awaited, bytesReceived)
  const isUnchanged = download.loaded === before.bytes.loaded && download.total === before.bytes.total
  // The total is not known until the index has loaded.
  const share = streamer.graph.busy || closeups.length === 0 ? 0 : download.loaded / download.total
  const wasWaiting = before.held || !before.ready
  const progress = wasWaiting ? Math.max(share, before.progress) : share
  return { ready, held, transition, progress, bytes: isUnchanged ? before.bytes : download, error }
}
