// Vite empties its outDir and writes into it by itself, so the plugin checks beforehand what that would lose.
import { existsSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import type { ResolvedConfig } from 'vite'
import { BakeError } from '../../bake/bake-error.ts'
import { lockOutput, type Unlock } from '../../bake/lock.ts'
import { isManifest } from '../../bake/publish.ts'
import { realPathOf } from '../../bake/real-path.ts'
import { isInside, listSources } from '../../bake/sources.ts'
import { checkTarget } from '../../bake/write-file.ts'

/** What a world is baked from. */
export interface WorldSources {
  /** The zones and the modes, with whatever else the user keeps there. */
  folders: readonly string[]
  /** Every file that the bake read. */
  inputs: readonly string[]
}

const ADVICE = 'Move it, or choose another outDir.'

/** The bundler's `output.dir` takes the place of `build.outDir`. */
export function outDirsOf({ root, build }: ResolvedConfig): string[] {
  // Vite 7 has only `rollupOptions`.
  const outputs = [(build.rolldownOptions ?? build.rollupOptions).output].flat()
  return [...new Set(outputs.map((output) => resolve(root, output?.dir ?? build.outDir)))]
}

const describe = (path: string, outDir: string): string =>
  `${relative('.', path) || '.'} lies in ${relative('.', outDir) || '.'}, which is Vite's outDir`

/** Emptying a folder loses both the links in it, and the files in it that links lead to. */
const holds = (folder: string, path: string): boolean =>
  isInside(folder, path) || isInside(realPathOf(folder), realPathOf(path))

function isEmptied(config: ResolvedConfig): boolean {
  const root = resolve(config.root)
  return config.build.emptyOutDir ?? outDirsOf(config).every((outDir) => outDir !== root && isInside(root, outDir))
}

/** Whether a file in `outDir` is one of Vite's assets, or its copy of a public file. */
function isFromVite(path: string, outDir: string, { build, publicDir }: ResolvedConfig): boolean {
  if (build.assetsDir !== '' && isInside(join(outDir, build.assetsDir), path)) return true
  return publicDir !== '' && existsSync(join(publicDir, relative(outDir, path)))
}

/** A file of the user's in an outDir that lies among the zones or modes, unless a site was built there before. */
function unreadSourceIn(
  outDir: string,
  folders: readonly string[],
  manifest: string,
  config: ResolvedConfig,
): string | undefined {
  if (!folders.some((folder) => holds(folder, outDir))) return undefined
  if ([manifest, 'index.html'].some((name) => existsSync(join(outDir, name)))) return undefined
  const files = globSync('**', { cwd: outDir }).map((name) => join(outDir, name))
  return files.find((path) => !isFromVite(path, outDir, config))
}

/** Throws if Vite is about to delete any of the world's sources, or to write `manifest` over a file of the user's. */
export function refuseLoss({ folders, inputs }: WorldSources, manifest: string, config: ResolvedConfig): void {
  if (!config.build.write) return
  for (const outDir of outDirsOf(config)) {
    if (!isEmptied(config)) {
      checkTarget({ path: join(outDir, manifest), mayReplace: isManifest, advice: ADVICE })
      continue
    }
    const lost =
      [...inputs, ...folders].find((path) => existsSync(path) && holds(outDir, path)) ??
      unreadSourceIn(outDir, folders, manifest, config)
    if (lost) throw new BakeError(`${describe(lost, outDir)}, and would be deleted. ${ADVICE}`)
  }
}

/**
 * An outDir within the source is not searched for zones, since Vite copies the app's own models there. This throws if
 * it holds any other. Beside an earlier build's `manifest` it returns warnings instead: a plugin may have copied them.
 */
export async function checkModelsInOutDir(source: string, manifest: string, config: ResolvedConfig): Promise<string[]> {
  const warnings: string[] = []
  for (const outDir of outDirsOf(config)) {
    if (!isInside(source, outDir) || outDir === resolve(source) || !existsSync(outDir)) continue
    const messages = (await listSources(outDir)).files
      .filter(({ path }) => !isFromVite(path, outDir, config))
      .map(({ path }) => `${describe(path, outDir)}, so it is not a zone. ${ADVICE}`)
    if (messages.length > 0 && !existsSync(join(outDir, manifest))) throw new BakeError(messages.join('\n'))
    warnings.push(...messages.map((message) => `warning: ${message}`))
  }
  return warnings
}

/** Has builds that share an outDir take turns, from before Vite empties it until all is written. */
export function createOutDirLock(manifest: string): { take(config: ResolvedConfig): Promise<void>; release: Unlock } {
  const unlocks: Unlock[] = []
  return {
    async take(config) {
      if (config.command !== 'build' || !config.build.write || unlocks.length > 0) return
      for (const outDir of outDirsOf(config)) unlocks.push(await lockOutput(outDir, join(outDir, dirname(manifest))))
    },
    async release() {
      await Promise.all(unlocks.splice(0).map((unlock) => unlock()))
    },
  }
}
