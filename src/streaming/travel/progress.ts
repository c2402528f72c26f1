import type { AssetRef } from '../../format/manifest.ts'
import type { AssetStatus } from '../zones/life-cycle.ts'

/** The size of each file that an asset waits for. It does not wait for an image that has a preview. */
function awaitedFilesOf({ file, bytes, shared }: AssetRef): Map<string, number> {
  const sizes = new Map<string, number>()
  let ownBytes = bytes
  for (const [name, each] of Object.entries(shared)) {
    ownBytes -= each.bytes
    if (!each.previewed) sizes.set(name, each.bytes)
  }
  return sizes.set(file, ownBytes)
}

/** The bytes that some assets need before they can be used, and how many have arrived. A file that several need counts once. */
export function downloadOf(
  assets: Iterable<AssetStatus>,
  bytesReceived: (file: string) => number,
): { loaded: number; total: number } {
  const files = new Map<string, { loaded: number; total: number }>()
  for (const { request, state } of assets) {
    const hasDownloaded = state === 'warming' || state === 'ready' || state === 'attached'
    for (const [file, total] of awaitedFilesOf(request.asset)) {
      const loaded = hasDownloaded ? total : Math.min(total, bytesReceived(file))
      files.set(file, { total, loaded: Math.max(loaded, files.get(file)?.loaded ?? 0) })
    }
  }
  const download = { loaded: 0, total: 0 }
  for (const { loaded, total } of files.values()) {
    download.loaded += loaded
    download.total += total
  }
  return download
}
