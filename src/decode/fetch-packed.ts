import { concatBytes } from '@noble/hashes/utils'
import { filesInPack, PARTS_EXTENSION } from '../format/pack.ts'
import { fileNameOf } from '../format/urls.ts'
import { type Bytes, type FileFetcher, readCached } from './fetch-file.ts'
import type { FileCache } from './file-cache.ts'

/** The other files of a pack are often wanted a moment after the first. Later they come from a cache. */
const HOLD_MS = 5000

interface PackDownload {
  files: Promise<Map<string, Bytes>>
  abort: AbortController
  /** It is aborted when the last of these has left. */
  waiting: Set<{ onBytes?(count: number): void }>
}

/** Its timer holds the map and nothing else, so a world that is closed can be collected. */
function forgetLater(downloads: Map<string, PackDownload>, url: string): void {
  setTimeout(() => downloads.delete(url), HOLD_MS)
}

/**
 * Gets baked files from the cache, or else through `fetchFile`, and keeps them. A URL with a fragment is that of a pack
 * or of a list of parts, and the fragment names the file.
 */
export function createBakedFileFetcher(fetchFile: FileFetcher, cache: FileCache): FileFetcher {
  const downloads = new Map<string, PackDownload>()

  function startPack(url: string): PackDownload {
    const abort = new AbortController()
    const waiting: PackDownload['waiting'] = new Set()
    async function fetchPack(): Promise<Map<string, Bytes>> {
      const pack = await fetchFile(url, abort.signal, (count) => {
        for (const each of waiting) each.onBytes?.(count)
      })
      const files = await filesInPack(pack)
      // Singly, so that they are still found when a new deployment has packed them otherwise.
      for (const [file, bytes] of files) void cache.put(file, bytes)
      return files
    }
    const download = { files: fetchPack(), abort, waiting }
    downloads.set(url, download)
    download.files.then(
      () => forgetLater(downloads, url),
      () => abort.signal.aborted || downloads.delete(url),
    )
    return download
  }

  function fromPack(url: string, file: string, signal: AbortSignal, onBytes?: (count: number) => void): Promise<Bytes> {
    const { files, abort, waiting } = downloads.get(url) ?? startPack(url)
    const waiter = { onBytes }
    return new Promise((resolve, reject) => {
      function leave(): void {
        reject(signal.reason)
        waiting.delete(waiter)
        if (waiting.size > 0) return
        downloads.delete(url)
        abort.abort()
      }
      waiting.add(waiter)
      signal.addEventListener('abort', leave)
      files
        .then((all) => (all.get(file) as Bytes).slice())
        .then(resolve, reject)
        .finally(() => {
          waiting.delete(waiter)
          signal.removeEventListener('abort', leave)
        })
    })
  }

  const fromParts: FileFetcher = async (url, signal, onBytes) => {
    const names: string[] = JSON.parse(new TextDecoder().decode(await fetchFile(url, signal)))
    const parts: Bytes[] = []
    let received = 0
    for (const name of names) {
      const part = await fetchFile(url.replace(fileNameOf(url), name), signal, (count) => onBytes?.(received + count))
      received += part.length
      parts.push(part)
    }
    return concatBytes(...parts) as Bytes
  }

  return async (address, signal, onBytes) => {
    const [url, inside] = address.split('#')
    const file = inside ?? fileNameOf(url)
    const kept = await readCached(cache, file)
    signal.throwIfAborted()
    if (kept) return kept
    const isInParts = fileNameOf(url).endsWith(PARTS_EXTENSION)
    if (inside && !isInParts) return fromPack(url, file, signal, onBytes)
    const bytes = await (isInParts ? fromParts : fetchFile)(url, signal, onBytes)
    void cache.put(file, bytes)
    return bytes
  }
}
