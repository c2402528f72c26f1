import { existsSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import type { ResolvedConfig } from 'vite'
import { BakeError } from '../../bake/bake-error.ts'
import { digest } from '../../bake/file-store.ts'
import { lock } from '../../bake/lock.ts'
import { isInside, listSources } from '../../bake/sources.ts'

const outDirOf = ({ root, build }: ResolvedConfig): string => resolve(root, build.outDir)
const realPathOf = (path: string): string => (existsSync(path) ? realpathSync(path) : path)

const describe = (path: string, config: ResolvedConfig): string =>
  `${relative('.', path)} lies in ${config.build.outDir}, which is Vite's outDir`
const MEND = 'Move it, or choose another outDir.'

/** Throws if Vite is about to delete a file that the world is baked from. */
export function refuseInputsInOutDir(inputs: readonly string[], config: ResolvedConfig): void {
  const outDir = outDirOf(config)
  const isEmptied = config.build.emptyOutDir ?? (isInside(config.root, outDir) && outDir !== resolve(config.root))
  if (!config.build.write || !isEmptied) return
  const realOutDir = realPathOf(outDir)
  const input = inputs.find((path) => isInside(realOutDir, realPathOf(path)))
  if (input) throw new BakeError(`${describe(input, config)}, and would be deleted. ${MEND}`)
}

/**
 * An outDir within the source is not searched for zones, since Vite copies the app's own models there. This throws if
 * it holds any other. Beside an earlier build's `manifest` it returns warnings instead: a plugin may have copied them.
 */
export async function checkModelsInOutDir(source: string, manifest: string, config: ResolvedConfig): Promise<string[]> {
  const outDir = outDirOf(config)
  if (!isInside(source, outDir) || outDir === resolve(source) || !existsSync(outDir)) return []
  const { assetsDir } = config.build
  const isFromVite = (path: string): boolean =>
    (assetsDir !== '' && isInside(join(outDir, assetsDir), path)) ||
    (config.publicDir !== '' && existsSync(join(config.publicDir, relative(outDir, path))))
  const messages = (await listSources(outDir)).files
    .filter(({ path }) => !isFromVite(path))
    .map(({ path }) => `${describe(path, config)}, so it is not a zone. ${MEND}`)
  if (messages.length > 0 && !existsSync(join(outDir, manifest))) throw new BakeError(messages.join('\n'))
  return messages.map((message) => `warning: ${message}`)
}

/** Has builds that share an outDir take turns, from before Vite empties it until all is written. */
export function createOutDirLock(): { take(config: ResolvedConfig): Promise<void>; release(): void } {
  let unlock: (() => void) | undefined
  return {
    async take(config) {
      if (config.command !== 'build' || !config.build.write || unlock) return
      const outDir = outDirOf(config)
      // Not in outDir, where Vite would delete it.
      unlock = await lock({ folder: tmpdir(), name: `seamwalk-lock-${digest(outDir)}`, guards: outDir })
    },
    release() {
      unlock?.()
      unlock = undefined
    },
  }
}
