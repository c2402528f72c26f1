import { sha256 } from '@noble/hashes/sha2'
import { bytesToHex } from '@noble/hashes/utils'
import { HASH_LENGTH } from '../format/manifest.ts'

/** A download that has delivered nothing for this long is given up, and so retried. */
const STALL_MS = 15_000

/** Downloads `url`, passing each chunk to `onChunk` as it comes. */
export async function download(
  url: string,
  signal: AbortSignal,
  cache: RequestCache,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Blob> {
  signal.throwIfAborted()
  // Not `AbortSignal.any`, which Safari has only from 17.4.
  const request = new AbortController()
  const abort = (): void => request.abort(signal.reason)
  signal.addEventListener('abort', abort)
  const arm = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => request.abort(new Error('the connection stalled')), STALL_MS)
  let timer = arm()
  try {
    const response = await fetch(url, { signal: request.signal, cache })
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`)
    const chunks: Uint8Array<ArrayBuffer>[] = []
    const reader = response.body.getReader()
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(timer)
      timer = arm()
      onChunk?.(read.value)
      chunks.push(read.value)
    }
    return new Blob(chunks)
  } catch (error) {
    signal.throwIfAborted()
    throw new Error(`Could not fetch ${url}: ${(error as Error).message}.`, { cause: error })
  } finally {
    signal.removeEventListener('abort', abort)
    clearTimeout(timer)
  }
}

/** Fetches a baked file, and checks it against the hash in its name. */
export async function fetchFile(url: string, signal: AbortSignal, onBytes?: (count: number) => void): Promise<Blob> {
  const expected = url.slice(url.lastIndexOf('/') + 1).slice(0, HASH_LENGTH)
  // Baked files may be cached for ever, so a bad copy must be replaced in the cache, not just asked for again.
  for (const cache of ['default', 'reload'] as const) {
    // Not crypto.subtle: that is missing on plain HTTP, which is how a phone reaches a developer's machine.
    const hash = sha256.create()
    let count = 0
    const blob = await download(url, signal, cache, (chunk) => {
      hash.update(chunk)
      count += chunk.length
      onBytes?.(count)
    })
    if (bytesToHex(hash.digest()).startsWith(expected)) return blob
  }
  throw new Error(`${url} is not the file that was baked: it is damaged, or the server sent a page in its place.`)
}

export const gunzip = (blob: Blob): Promise<ArrayBuffer> =>
  new Response(blob.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer()
