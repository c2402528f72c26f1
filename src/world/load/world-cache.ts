import { fileNameOf, withoutQuery } from '../../format/urls.ts'
import type { WorldCache } from '../api/cache.ts'
import type { DecodeWorkers } from './decode-workers.ts'
import type { ManifestSource } from './manifest-source.ts'

/** The workers do the work, since to check a track's hash would stall the page. */
export function createWorldCache(
  source: Pick<ManifestSource, 'urlOf' | 'cacheMB'>,
  workers: Pick<DecodeWorkers, 'cached' | 'keep'>,
  signal: AbortSignal,
): WorldCache {
  async function ask<Result>(url: string, call: (file: string) => Promise<Result>): Promise<Result | undefined> {
    const file = fileNameOf(url)
    if (source.cacheMB() === 0 || withoutQuery(url) !== withoutQuery(source.urlOf(file))) return undefined
    return call(file).catch(() => undefined)
  }
  return {
    get: (url) => ask(url, (file) => workers.cached(file, signal)),
    add: (url) => ask(url, (file) => workers.keep(file, signal)),
  }
}
