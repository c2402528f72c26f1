import { sha256 } from '@noble/hashes/sha2'
import { bytesToHex, concatBytes } from '@noble/hashes/utils'
import { HASH_LENGTH } from '../format/manifest.ts'
import { fileNameOf, retryUrlOf, withoutQuery } from '../format/urls.ts'
import type { Bytes, FileCache } from './file-cache.ts'

export type { Bytes }

/** A download that has delivered nothing for this long is given up, and so retried. */
const STALL_MS = 15_000

const IMAGE = /\.(png|jpe?g|webp|avif)$/

/** Fetches a baked file, and checks it against the hash in its name. */
export type FileFetcher = (url: string, signal: AbortSignal, onBytes?: (count: number) => void) => Promise<Bytes>

/** The server or the connection is in trouble, which no cache is to blame for. */
class OutageError extends Error {}

/** Downloads `url`, passing each chunk to `onChunk` as it comes. */
export async function download(
  url: string,
  signal: AbortSignal,
  cache: RequestCache,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Bytes> {
  signal.throwIfAborted()
  // Not `AbortSignal.any`, which Safari has only from 17.4.
  const request = new AbortController()
  const abort = (): void => request.abort(signal.reason)
  signal.addEventListener('abort', abort)
  const arm = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => request.abort(new OutageError('the connection stalled')), STALL_MS)
  let timer = arm()
  try {
    const response = await fetch(url, { signal: request.signal, cache })
    if (response.status >= 500 || response.status === 429)
      throw new OutageError(`the server answered ${response.status}`)
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`)
    const chunks: Bytes[] = []
    const reader = response.body.getReader()
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(timer)
      timer = arm()
      onChunk?.(read.value)
      chunks.push(read.value)
    }
    return concatBytes(...chunks) as Bytes
  } catch (error) {
    signal.throwIfAborted()
    throw new Error(`Could not fetch ${withoutQuery(url)}: ${(error as Error).message}.`, { cause: error })
  } finally {
    signal.removeEventListener('abort', abort)
    clearTimeout(timer)
  }
}

function mismatchOf(url: string): Error {
  const path = withoutQuery(url)
  const cause = IMAGE.test(path)
    ? 'the host recompresses images. Turn that off for this folder, or send `Cache-Control: no-transform`'
    : 'the server sent a page in its place'
  return new Error(`${path} is not the file that was baked: it is damaged, or ${cause}.`)
}

const isHashOf = (file: string, hash: Uint8Array): boolean => bytesToHex(hash).startsWith(file.slice(0, HASH_LENGTH))

/** The kept copy of a baked file, if it is sound. */
export async function readCached(cache: FileCache, file: string): Promise<Bytes | undefined> {
  const bytes = await cache.get(file)
  return bytes && isHashOf(file, sha256(bytes)) ? bytes : undefined
}

/**
 * Baked files may be cached for ever, and so may a bad copy or a 404. So a file that has failed is fetched past the
 * browser's cache, which replaces the copy there, and then under a new URL, since a CDN ignores a request to reload.
 */
export function createFileFetcher(): FileFetcher {
  const failed = new Set<string>()
  return async (url, signal, onBytes) => {
    /** Null if what came is not the file. */
    async function fetchFrom(from: string, cache: RequestCache): Promise<Bytes | null> {
      // Not crypto.subtle: that is missing on plain HTTP, which is how a phone reaches a developer's machine.
      const hash = sha256.create()
      let count = 0
      const bytes = await download(from, signal, cache, (chunk) => {
        hash.update(chunk)
        count += chunk.length
        onBytes?.(count)
      })
      return isHashOf(fileNameOf(url), hash.digest()) ? bytes : null
    }

    const fetchFirst = async (): Promise<Bytes | null> => (await fetchFrom(url, 'default')) ?? fetchFrom(url, 'reload')

    async function fetchAgain(): Promise<Bytes | null> {
      // Its own failure is not reported: a host may refuse the parameter, which would hide the first cause.
      const fetchPastCdn = (): Promise<Bytes | null> =>
        fetchFrom(retryUrlOf(url, Math.random()), 'no-store').catch(() => null)
      try {
        return (await fetchFrom(url, 'reload')) ?? (await fetchPastCdn())
      } catch (error) {
        const bytes = (error as Error).cause instanceof OutageError ? null : await fetchPastCdn()
        if (!bytes) throw error
        return bytes
      }
    }

    try {
      const bytes = await (failed.has(url) ? fetchAgain() : fetchFirst())
      if (!bytes) throw mismatchOf(url)
      failed.delete(url)
      return bytes
    } catch (error) {
      signal.throwIfAborted()
      failed.add(url)
      throw error
    }
  }
}
