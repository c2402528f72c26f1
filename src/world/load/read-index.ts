import type { Manifest } from '../../format/manifest.ts'
import type { IndexSource } from '../../streaming/zones/whole-index.ts'
import { hasLasted, type Retrier } from '../../tasks/retry.ts'
import { unlessAborted } from '../../tasks/unless-aborted.ts'
import type { ManifestSource } from './manifest-source.ts'

/** Runs a look-up in a world's index. It rejects once its failure has lasted, and gives undefined if the world closes. */
export type IndexReader = <Result>(lookUp: (index: IndexSource) => Promise<Result>) => Promise<Result | undefined>

export interface IndexReaderOptions {
  source: Pick<ManifestSource, 'opened' | 'readJson'>
  retrier: Retrier
  signal: AbortSignal
  /** The one that is in use, once `source` has opened. */
  manifest(): Manifest | undefined
  /** Resolves when a partial world has become whole. */
  untilWhole(): Promise<void>
  onFailure(error: Error, failures: number): void
}

export function createIndexReader(options: IndexReaderOptions): IndexReader {
  const { source, retrier, signal } = options
  const readJson = (file: string): Promise<unknown> => source.readJson(file, signal)

  /** Each try reads the manifest that is current then, which may be that of a new deployment. */
  async function attempt<Result>(lookUp: (index: IndexSource) => Promise<Result>): Promise<Result | undefined> {
    await source.opened
    if (options.manifest()?.partial) await options.untilWhole()
    const manifest = options.manifest()
    const result = manifest && (await lookUp({ manifest, readJson }))
    // A slow answer about an earlier bake must not overtake one about this bake.
    return manifest === options.manifest() ? result : attempt(lookUp)
  }

  function onFailure(error: Error, failures: number): void {
    options.onFailure(error, failures)
    if (hasLasted({ failures })) throw error
  }

  return (lookUp) =>
    unlessAborted(
      retrier.persist(() => attempt(lookUp), onFailure),
      signal,
    ).catch((error: unknown) => {
      if (signal.aborted) return undefined
      throw error
    })
}
