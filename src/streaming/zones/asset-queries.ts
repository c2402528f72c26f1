// Questions about the assets that a life cycle holds, as pure functions.
import type { DistantView } from '../../format/distant-view.ts'
import { isOn, skiesOf } from '../../format/layers.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { AssetStatus, ZoneState } from './life-cycle.ts'
import { type AssetKind, keyOf } from './plan.ts'
import { entriesOf, type ZoneGraph } from './zone-graph.ts'

/** By `keyOf`. */
export type AssetsByKey = ReadonlyMap<string, AssetStatus>

/** Whether an asset has loaded, or has failed so often that nothing waits for it. */
export const isFinished = (asset: AssetStatus | undefined): boolean =>
  asset?.state === 'ready' || asset?.state === 'attached' || hasLasted(asset)

export function closeupStates(assets: AssetsByKey): Map<string, ZoneState> {
  const closeups = [...assets.values()].filter(({ request }) => request.kind === 'closeup')
  return new Map(closeups.map(({ request, state }) => [request.id, state]))
}

/** The ids of the assets of a kind that are in memory or loading. */
export const idsOfKind = (assets: AssetsByKey, kind: AssetKind): Set<string> =>
  new Set([...assets.values()].flatMap(({ request }) => (request.kind === kind ? request.id : [])))

/** The assets that draw a distant view. One that has not been requested yet is undefined. */
export function assetsOfView(
  assets: AssetsByKey,
  graph: ZoneGraph,
  view: DistantView | null,
): (AssetStatus | undefined)[] {
  const assetOf = (kind: AssetKind, id: string): AssetStatus | undefined => assets.get(keyOf(kind, id))
  const withBlockout = entriesOf(graph.zones, view?.zones ?? []).filter(({ blockout }) => blockout)
  const blockouts = withBlockout.map(({ id }) => assetOf('blockout', id))
  const groups = (view?.groups ?? []).filter((group) => isOn(group, graph.layers)).map(({ id }) => assetOf('group', id))
  const backdrops = (graph.manifest.backdrops ?? [])
    .filter((each) => isOn(each, graph.layers))
    .flatMap(({ id }) => assetOf('backdrop', id) ?? [])
  const skies = skiesOf(view?.region ?? null).filter((sky) => isOn(sky, graph.layers))
  return [...blockouts, ...groups, ...backdrops, ...skies.map(({ id }) => assetOf('sky', id))]
}
