// This runs in a small script of its own, before three has arrived. So it must not import three.
import { createDefaultWorker, workerCount } from './create-worker.ts'
import { manifestUrlOf } from './manifest-url.ts'
import { StartFiles } from './start-files.ts'

export interface PreloadOptions {
  /** False leaves out the files of the world's own start, for a page that will start elsewhere. */
  start?: boolean
}

/** What a world begins with. */
export interface Preloaded {
  startFiles: StartFiles
  /** The workers that are running already. */
  workers: Set<Worker>
}

/** By the manifest's URL. Null once a world has opened it, after which a preload would come too late. */
const preloads = new Map<string, Preloaded | null>()

/** Starts a world's workers and first downloads before `createWorld` or `<World>` is given the same `source`. */
export function preloadWorld(source: string, { start = true }: PreloadOptions = {}): void {
  const url = manifestUrlOf(source)
  if (preloads.has(url)) return
  const startFiles = new StartFiles(url)
  if (!start) startFiles.dropPack()
  const workers = new Set(Array.from({ length: workerCount() }, createDefaultWorker))
  preloads.set(url, { startFiles, workers })
  // A worker that fails before the world exists is dropped. The world starts another, and reports that one's error.
  for (const worker of workers) worker.addEventListener('error', () => workers.delete(worker))
}

/** Hands a world what was preloaded for it, or else starts its downloads now. */
export function takePreloaded(manifestUrl: string): Preloaded {
  const preloaded = preloads.get(manifestUrl)
  preloads.set(manifestUrl, null)
  return preloaded ?? { startFiles: new StartFiles(manifestUrl), workers: new Set() }
}
