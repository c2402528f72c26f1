import { listOfLayers } from '../../format/layers.ts'
import type { Manifest } from '../../format/manifest.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { AssetsByKey } from './asset-queries.ts'
import type { AssetRequest } from './plan.ts'
import { isSameList } from './same-list.ts'
import type { ZoneGraph } from './zone-graph.ts'

/** How a change of layers ended: `superseded` if a later one won, or the world was closed. */
export type LayersResult = 'shown' | 'superseded'

type SwitchedGraph = Pick<ZoneGraph, 'manifest' | 'layers' | 'setLayers'>

interface LayerChange {
  layers: readonly string[]
  /** Those of `layers` that were not shown when it was asked for. */
  added: readonly string[]
  callers: { resolve(result: LayersResult): void; reject(error: Error): void }[]
  /** The keys of the assets that it waits for. Null while there is no whole plan. */
  awaited: string[] | null
  /** Those of its first plan. */
  firstWanted?: ReadonlySet<string>
}

function checkedLayers(names: readonly string[], { layers }: Manifest): string[] {
  if (!Array.isArray(names) || names.some((name) => typeof name !== 'string')) {
    throw new Error(`Layers are a list of names, such as ['war'], and not ${JSON.stringify(names)}.`)
  }
  const known = layers?.known ?? []
  const sorted = [...new Set(names.map((name) => name.normalize()))].sort()
  const unknown = sorted.find((name) => !known.includes(name))
  if (unknown !== undefined) throw new Error(`This world has no layer "${unknown}". ${listOfLayers(known)}`)
  return sorted
}

/** A new bake keeps the layers that are on, but for those that it has added to its starting layers or taken from them. */
function carriedOver(on: readonly string[], from: Manifest, { layers }: Manifest): readonly string[] {
  const { known = [], start = [] } = layers ?? {}
  const wasAtStart = (name: string): boolean => from.layers?.start.includes(name) ?? false
  const kept = known.filter((name) => (start.includes(name) === wasAtStart(name) ? on : start).includes(name))
  return isSameList(kept, on) ? on : kept
}

/** Takes a world from one set of layers to the next. The new zones load unseen, and then the graph changes at once. */
export class LayerSwitch {
  /** All that the change waits for is ready, so the next tick makes it. */
  isDue = false
  #change: LayerChange | null = null

  /** The layers of the change that is under way. */
  get wanted(): readonly string[] | undefined {
    return this.#change?.layers
  }

  /** Throws on an unknown name. Of two requests, the later wins. */
  request(names: readonly string[], graph: SwitchedGraph): Promise<LayersResult> {
    const layers = checkedLayers(names, graph.manifest)
    if (this.#change && !isSameList(this.#change.layers, layers)) this.end('superseded')
    const added = layers.filter((name) => !graph.layers.includes(name))
    this.#change ??= { layers, added, callers: [], awaited: null }
    const { callers } = this.#change
    return new Promise((resolve, reject) => callers.push({ resolve, reject }))
  }

  moveToBake(from: SwitchedGraph, to: SwitchedGraph): void {
    to.setLayers(carriedOver(from.layers, from.manifest, to.manifest))
    this.isDue = false
    if (this.#change) this.#change.layers = carriedOver(this.#change.layers, from.manifest, to.manifest)
  }

  /** Changes the graph if that is due, or if there is no picture yet that would have to last. Says whether it did. */
  switchIfDue(graph: SwitchedGraph, assets: AssetsByKey): boolean {
    const layers = this.wanted
    if (!layers) return false
    const isInSight = (): boolean =>
      [...assets.values()].some(({ state, request }) => state === 'attached' && request.kind !== 'modeScene')
    const shouldSwitch = !isSameList(layers, graph.layers) && (this.isDue || !isInSight())
    if (shouldSwitch) graph.setLayers(layers)
    if (this.isDue) this.end('shown')
    return shouldSwitch
  }

  /**
   * Takes the requests of a plan for the wanted layers, and those that are being loaded. What only adds detail is waited
   * for if it was wanted from the first, so that a camera which keeps moving does not put the change off for ever.
   */
  setPlan(wanted: ReadonlyMap<string, AssetRequest> | null, loading: ReadonlyMap<string, AssetRequest>): void {
    const change = this.#change
    if (change) change.awaited = null
    if (!change || !wanted) return
    change.firstWanted ??= new Set(wanted.keys())
    const isAwaited = ([key, { layer, kind, target }]: [string, AssetRequest]): boolean =>
      change.added.includes(layer as string) &&
      loading.has(key) &&
      kind !== 'download' &&
      (target === 'attached' || change.firstWanted?.has(key) === true)
    change.awaited = [...wanted].filter(isAwaited).map(([key]) => key)
  }

  /** Call at the end of a tick. Returns true if it has given the change up, because of a lasting failure. */
  review(graph: SwitchedGraph, assets: AssetsByKey, isPlanCurrent: boolean): boolean {
    const change = this.#change
    if (!change?.awaited) return false
    const awaited = change.awaited.map((key) => assets.get(key))
    this.isDue = isPlanCurrent && awaited.every((asset) => asset?.state === 'ready' || asset?.state === 'attached')
    const lost = awaited.find(hasLasted)?.error
    // At the start there are no old layers to stay with, so the retries go on.
    if (!lost || isSameList(change.layers, graph.layers)) return false
    this.end(new Error(`The layers stay as they were, since a load has failed. ${lost.message}`, { cause: lost }))
    return true
  }

  end(outcome: LayersResult | Error): void {
    for (const { resolve, reject } of this.#change?.callers ?? []) {
      if (outcome instanceof Error) reject(outcome)
      else resolve(outcome)
    }
    this.#change = null
    this.isDue = false
  }
}
