import { type Bytes, createFileFetcher, download } from '../../decode/fetch-file.ts'
import { FileCache } from '../../decode/file-cache.ts'
import { readManifest } from '../../format/manifest-file.ts'
import { filesInPack, type Pack } from '../../format/pack.ts'
import { fileUrlOf } from '../../format/urls.ts'
import { cacheMBOf } from './cache-size.ts'

export const fetchManifestText = async (url: string, signal: AbortSignal): Promise<string> =>
  new TextDecoder().decode(await download(url, signal, 'no-cache'))

/** The rest of such a pack comes sooner as single files. */
function isMostlyKept({ contents }: Pack, kept: ReadonlySet<unknown>): boolean {
  return contents.reduce((lead, [file, bytes]) => lead + (kept.has(file) ? bytes : -bytes), 0) > 0
}

/**
 * Fetches a world's manifest, and then the pack of its start. The pack holds only copies, so a pack
 * that fails or is given up is no error: its files are then fetched as all others are. They are kept singly too, so
 * that a later visit finds them wherever it starts.
 */
export class StartFiles {
  /** The first try. */
  readonly manifestText: Promise<string>
  readonly cache = new FileCache()
  readonly #manifestAbort = new AbortController()
  readonly #packAbort = new AbortController()
  #pack: Pack | undefined
  #bytesReceived = 0
  #files: Promise<Map<string, Bytes> | null>

  constructor(manifestUrl: string) {
    this.manifestText = fetchManifestText(manifestUrl, this.#manifestAbort.signal)
    this.#files = this.#fetchPack(manifestUrl).catch(() => null)
  }

  /** A copy of a file, if the pack brings it. */
  async take(file: string): Promise<Bytes | undefined> {
    if (this.#sizeOf(file) === 0) return undefined
    return (await this.#files)?.get(file)?.slice()
  }

  /** A file's share of what has come of the pack. */
  bytesReceived(file: string): number {
    return this.#pack ? Math.floor((this.#sizeOf(file) * this.#bytesReceived) / this.#pack.bytes) : 0
  }

  /** Stops the pack's download, or frees it. */
  dropPack(): void {
    this.#packAbort.abort()
    this.#pack = undefined
    this.#files = Promise.resolve(null)
  }

  dispose(): void {
    this.#manifestAbort.abort()
    this.cache.dispose()
    this.dropPack()
  }

  get hasPack(): boolean {
    return this.#pack !== undefined
  }

  #sizeOf(file: string): number {
    return this.#pack?.contents.find(([name]) => name === file)?.[1] ?? 0
  }

  async #fetchPack(manifestUrl: string): Promise<Map<string, Bytes> | null> {
    const { signal } = this.#packAbort
    // Asked while the manifest is on its way.
    const keptNames = this.cache.names()
    const manifest = readManifest(await this.manifestText, manifestUrl)
    const { startPack } = manifest
    if (!startPack || signal.aborted) return null
    this.#pack = startPack
    if (cacheMBOf(manifest) > 0 && isMostlyKept(startPack, new Set(await keptNames))) return null
    const stream = await createFileFetcher()(fileUrlOf(manifestUrl, startPack.file), signal, (count) => {
      this.#bytesReceived = count
    })
    return filesInPack(stream)
  }
}
