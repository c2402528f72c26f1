import type { AssetRef } from '../format/manifest.ts'
import type { AssetStatus } from './life-cycle.ts'

function* sizesOf({ file, bytes, shared }: AssetRef): Iterable<[string, number]> {
  const others = Object.entries(shared)
  yield [file, others.reduce((own, [, each]) => own - each.bytes, bytes)]
  for (const [name, each] of others) if (!each.previewed) yield [name, each.bytes]
}

/** The download that stands between some assets and their use. A file that several need counts once. */
export function downloadOf(
  assets: Iterable<AssetStatus>,
  received: (file: string) => number,
): { loaded: number; total: number } {
  const files = new Map<string, { loaded: number; total: number }>()
  for (const { request, state } of assets) {
    const isIn = state === 'warming' || state === 'ready' || state === 'attached'
    for (const [file, total] of sizesOf(request.asset)) {
      const loaded = isIn ? total : Math.min(total, received(file))
      files.set(file, { total, loaded: Math.max(loaded, files.get(file)?.loaded ?? 0) })
    }
  }
  const sum = (key: 'loaded' | 'total'): number => [...files.values()].reduce((all, each) => all + each[key], 0)
  return { loaded: sum('loaded'), total: sum('total') }
}
