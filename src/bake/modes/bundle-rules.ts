import { extname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { BuildFailure, OutputFile } from 'esbuild'
import type { ModeScene } from '../../format/manifest.ts'
import { type Rulebook, readRulebook, type Written } from '../../match/rules/rulebook.ts'
import { asError } from '../../tasks/retry.ts'
import { BakeError } from '../bake-error.ts'
import type { ModeFiles, Script } from './find-modes.ts'
import { flawsOf } from './mode-schema.ts'

const GAME = fileURLToPath(new URL(`../../entry-points/game${extname(import.meta.url)}`, import.meta.url))

export const importRules = (code: Uint8Array): Promise<Written> =>
  import(/* @vite-ignore */ `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`)

function entryOf({ modes, distributors }: ModeFiles): string {
  const list = (kind: string, scripts: Script[]): string[] => [
    ...scripts.map(({ path }, i) => `import * as ${kind}${i} from ${JSON.stringify(path)}`),
    `export const ${kind} = [${scripts.map(({ name }, i) => `[${JSON.stringify(name)}, ${kind}${i}.default]`)}]`,
  ]
  return [...list('modes', modes), ...list('distributors', distributors)].join('\n')
}

function faultsOf({ modes, distributors }: Written, files: ModeFiles): string[] {
  const missing = (label: string, what: string): string =>
    `${label} does not export ${what} by default. Export one, or begin the file's name with _.`
  return [
    ...files.modes.flatMap(({ label }, i) =>
      modes[i][1] ? flawsOf(modes[i][1]).map((flaw) => `${label}: ${flaw}`) : missing(label, 'a mode'),
    ),
    ...files.distributors.flatMap(({ label }, i) =>
      typeof distributors[i][1] === 'function' ? [] : missing(label, 'a function'),
    ),
  ]
}

/** The bundle, with the notices that its packages' licences ask for. */
function withLicences(outputFiles: readonly OutputFile[]): Uint8Array {
  const textOf = (ending: string): string => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? ''
  // esbuild lists the author's own comments first, and then each package's, indented under the path of its file.
  const [, ofPackages = ''] = textOf('.LEGAL.txt').split(/^Bundled license information:$/m)
  return Buffer.from(textOf('.js') + ofPackages.replace(/^\S.*\n/gm, ''))
}

/**
 * Bundles the modes into one module with no imports, which a page and a server can both run. It is run here too, so
 * that a mode which cannot be played is refused now. `inputs` are the files that went into it.
 */
export async function bundleRules(
  files: ModeFiles,
  modeScenes: readonly ModeScene[],
): Promise<{ code: Uint8Array; rulebook: Rulebook; inputs: string[] }> {
  const { build } = await import('esbuild')
  const { outputFiles, metafile } = await build({
    stdin: { contents: entryOf(files), resolveDir: resolve(files.folder) },
    absWorkingDir: process.cwd(),
    alias: { 'seamwalk/game': GAME },
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    mainFields: ['module', 'main'],
    target: 'es2022',
    // Unminified, the bundle has the author's comments, and paths in the names of its wrappers.
    minifyWhitespace: true,
    minifyIdentifiers: true,
    keepNames: true,
    legalComments: 'external',
    outfile: 'rules.js',
    write: false,
    metafile: true,
    logLevel: 'silent',
  }).catch(({ errors }: BuildFailure) => {
    const lines = errors.map(
      ({ location: at, text }) => `${at ? `${at.file}, line ${at.line}` : files.folder}: ${text}`,
    )
    throw new BakeError(lines.join('\n'))
  })
  const code = withLicences(outputFiles)
  const inputs = Object.keys(metafile.inputs).filter((name) => name !== '<stdin>' && !name.includes('node_modules'))
  try {
    const written = await importRules(code)
    const faults = faultsOf(written, files)
    if (faults.length > 0) throw new BakeError(faults.join('\n'))
    return { code, rulebook: readRulebook(written, modeScenes), inputs: inputs.map((name) => resolve(name)) }
  } catch (error) {
    throw error instanceof BakeError ? error : new BakeError(`${files.folder}: ${asError(error).message}`)
  }
}
