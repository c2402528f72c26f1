import type { Stats } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { watch } from 'chokidar'
import type { BakeOptions } from '../../bake/bake-world.ts'
import { modesBeside } from '../../bake/modes/find-modes.ts'
import { isInside } from '../../bake/sources.ts'

export interface SourceWatcher {
  /** Resolves once changes are being followed. */
  readonly ready: Promise<void>
  /** Also follows the files that the last bake read, wherever they are. */
  setInputs(paths: readonly string[]): void
  /** Drops a change that is still waiting for writes to stop. */
  cancelPending(): void
  dispose(): Promise<void>
}

/** An exporter writes a file in several writes, and a .gltf as several files. */
const QUIET_MS = 150
/** Systems limit how many files are watched. Any others are left to their folders, which miss a change behind a link. */
const MOST_WATCHED_FILES = 2000

/** Calls `onChange` when the source or its modes have changed, and writing has stopped. */
export function watchSources(
  options: Pick<BakeOptions, 'source' | 'modes' | 'skip'>,
  { onChange, onError }: { onChange(): void; onError(error: Error): void },
): SourceWatcher {
  const source = resolve(options.source)
  const modes = resolve(options.modes ?? modesBeside(source) ?? source)
  let inputs = new Set<string>()
  const watchedFiles = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  function isWanted(path: string): boolean {
    if (path === dirname(source) || inputs.has(path)) return true
    if (!isInside(source, path) && !isInside(modes, path)) return false
    const isHidden = path !== source && /^(\.|node_modules$)/.test(basename(path))
    return !isHidden && !options.skip?.some((folder) => isInside(folder, path))
  }

  function isLeftToFolder(path: string, stats?: Stats): boolean {
    if (!stats?.isFile() || !isInside(source, path)) return false
    if (watchedFiles.size < MOST_WATCHED_FILES) watchedFiles.add(path)
    return !watchedFiles.has(path)
  }

  function onEvent(): void {
    clearTimeout(timer)
    timer = setTimeout(onChange, QUIET_MS)
  }

  // The parent is watched, so that a folder which is made, or replaced, later is seen too.
  const watcher = watch([dirname(source), ...(options.modes ? [modes] : [])], {
    ignoreInitial: true,
    ignored: (path, stats) => !isWanted(resolve(path)) || isLeftToFolder(resolve(path), stats),
    awaitWriteFinish: { stabilityThreshold: QUIET_MS, pollInterval: 50 },
  })
  watcher.on('error', (error) => onError(error as Error))
  watcher.on('all', onEvent)
  watcher.on('raw', (_event, name, details) => {
    const { watchedPath } = details as { watchedPath?: string }
    if (watchedFiles.size < MOST_WATCHED_FILES || !watchedPath || !name || watchedFiles.has(watchedPath)) return
    const path = resolve(watchedPath, name)
    if (isWanted(path) && !watchedFiles.has(path)) onEvent()
  })

  return {
    ready: new Promise((done) => watcher.once('ready', done)),
    setInputs(paths) {
      inputs = new Set(paths.flatMap((path) => [path, dirname(path)]))
      watcher.add(paths.filter((path) => !isInside(source, path)))
    },
    cancelPending: () => clearTimeout(timer),
    dispose: () => watcher.close(),
  }
}
