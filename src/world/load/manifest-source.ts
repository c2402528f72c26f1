import { type Bytes, createFileFetcher } from '../../decode/fetch-file.ts'
import { createBakedFileFetcher } from '../../decode/fetch-packed.ts'
import { decodeJson } from '../../format/compression.ts'
import type { Manifest } from '../../format/manifest.ts'
import { readManifest } from '../../format/manifest-file.ts'
import type { PackIndex } from '../../format/pack.ts'
import { fileUrlOf, withoutQuery } from '../../format/urls.ts'
import { hasLasted, type Retrier } from '../../tasks/retry.ts'
import { cacheMBOf } from './cache-size.ts'
import { PackTable } from './pack-table.ts'
import { fetchManifestText, type StartFiles } from './start-files.ts'

/** A baked world on its server: it fetches the manifest, and follows it to each new deployment. */
export interface ManifestSource {
  /** Resolves once the first manifest has been handed over, however many tries that takes, or `signal` has aborted. */
  readonly opened: Promise<void>
  /** Why the first manifest has not loaded, after several failures in a row. */
  readonly failure: Error | null
  /** For a file in a pack, it is the pack's, with the file's name as its fragment. */
  urlOf(file: string): string
  /** The most that is kept between visits. */
  cacheMB(): number
  readFile(file: string, signal: AbortSignal, pack?: string): Promise<Bytes>
  readJson(file: string, signal: AbortSignal): Promise<unknown>
  /** Asks whether the world has been baked again. If the request fails, the current manifest stays in use. */
  checkForUpdate(): void
}

export interface ManifestSourceOptions {
  signal: AbortSignal
  retrier: Retrier
  startFiles: StartFiles
  /** The app's own choice. */
  cacheMB?: number
  /** Fetches what must be there before a manifest is handed over. Its failure counts as the manifest's. */
  prepare(): Promise<void>
  onManifest(manifest: Manifest): void
  onFailure(error: Error, failures: number): void
}

export function openManifestSource(
  url: string,
  { signal, retrier, startFiles, cacheMB: chosenMB, prepare, onManifest, onFailure }: ManifestSourceOptions,
): ManifestSource {
  const fetchFile = createFileFetcher()
  const readIndexFile = createBakedFileFetcher(fetchIndexFile, startFiles.cache)
  let latest: { text: string; manifest: Manifest; packs: PackTable } | null = null
  let failure: Error | null = null
  let lastCheck = Promise.resolve()
  let isCheckQueued = false
  let firstTry: Promise<string> | null = startFiles.manifestText
  /** What the files' URLs are made from. */
  let base = url
  const cacheMB = (): number => (latest ? cacheMBOf(latest.manifest, chosenMB) : 0)
  let hasTriedBase = url === withoutQuery(url)

  async function fetchManifest(): Promise<void> {
    const answer = firstTry ?? fetchManifestText(url, signal)
    firstTry = null
    const text = await answer
    await prepare()
    if (text === latest?.text || signal.aborted) return
    const manifest = readManifest(text, withoutQuery(url))
    latest = { text, manifest, packs: new PackTable(manifest) }
    failure = null
    onManifest(manifest)
  }

  /** One check runs at a time, so that an older answer cannot overtake a newer. */
  function checkForUpdate(): void {
    if (!latest || isCheckQueued) return
    isCheckQueued = true
    lastCheck = lastCheck.then(() => {
      isCheckQueued = false
      return fetchManifest()
        .then(tryBase)
        .catch(() => {})
    })
  }

  /** A signed query may be valid for the manifest only, on a host whose other files are public. */
  async function fetchIndexFile(file: string, abort: AbortSignal): Promise<Bytes> {
    const tried = base
    const unsigned = withoutQuery(url)
    try {
      return await fetchFile(fileUrlOf(tried, file), abort)
    } catch (error) {
      const bytes = tried === unsigned ? null : await fetchFile(fileUrlOf(unsigned, file), abort).catch(() => null)
      if (!bytes) throw error
      base = unsigned
      return bytes
    }
  }

  /** Where the index was kept, no request has shown whether the host takes the signature with a file. */
  async function tryBase(): Promise<void> {
    const file = latest?.manifest.directory[0]
    if (hasTriedBase || !file) return
    await fetchIndexFile(file, signal)
    hasTriedBase = true
  }

  async function readFile(file: string, abort: AbortSignal, pack = latest?.packs.packOf(file)): Promise<Bytes> {
    const { cache } = startFiles
    cache.limitMB = cacheMB()
    const packed = await startFiles.take(file)
    if (packed) void cache.put(file, packed)
    return packed ?? (await readIndexFile(pack ? `${pack}#${file}` : file, abort))
  }

  /** Each file of the index says which packs hold the files that it leads to. */
  async function readJson(file: string, abort: AbortSignal): Promise<unknown> {
    const table = latest?.packs
    const json = (await decodeJson(await readFile(file, abort))) as { packs?: PackIndex }
    table?.add(json.packs)
    return json
  }

  function urlOf(file: string): string {
    const pack = latest?.packs.packOf(file)
    return pack ? `${fileUrlOf(base, pack)}#${file}` : fileUrlOf(base, file)
  }

  async function open(): Promise<void> {
    await retrier.persist(fetchManifest, (error, failures) => {
      if (hasLasted({ failures })) failure = error
      onFailure(error, failures)
    })
    const live = latest?.manifest.live
    if (!live) return
    void import('./follow-dev-server.ts').then(({ followDevServer }) =>
      followDevServer(new URL(live, url), checkForUpdate, signal),
    )
  }

  const aborted = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()))
  return {
    opened: Promise.race([open(), aborted]),
    get failure() {
      return failure
    },
    urlOf,
    cacheMB,
    readFile,
    readJson,
    checkForUpdate,
  }
}
