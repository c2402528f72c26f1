import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { FILES_FOLDER, MANIFEST_FILE } from '../format/manifest.ts'
import { writeManifest } from '../format/manifest-file.ts'
import { BakeError } from './bake-error.ts'
import type { BakedWorld } from './bake-world.ts'
import { writeAtomically } from './file-store.ts'
import { isInside } from './sources.ts'

/** A file of the output: copied from a path, or given as text. */
export type OutputFile = { name: string } & ({ from: string; hashed: boolean } | { text: string })

/** Lists what Seamwalk wrote into a folder, which is all that it will ever replace or delete there. */
const RECEIPT = '.seamwalk-files'

/** A baked world's files under `folder`. The manifest is last, so that it never names a file that is not there yet. */
export const outputOf = ({ files, store, manifest }: BakedWorld, folder = ''): OutputFile[] => [
  ...files.map((file) => ({ name: posix.join(folder, FILES_FOLDER, file), from: join(store, file), hashed: true })),
  { name: posix.join(folder, MANIFEST_FILE), text: writeManifest(manifest) },
]

/** Writes `output` into `out` in order, then deletes what an earlier run wrote and this one did not. */
export function publish(output: readonly OutputFile[], out: string): void {
  if (statSync(out, { throwIfNoEntry: false })?.isFile()) throw new BakeError(`${out} is a file. Give --out a folder.`)
  const receipt = join(out, RECEIPT)
  const earlier = new Set(existsSync(receipt) ? readFileSync(receipt, 'utf8').split(/\r?\n/).filter(Boolean) : [])
  const isHashed = (file: OutputFile): boolean => 'hashed' in file && file.hashed
  const foreign = output.find((file) => !isHashed(file) && !earlier.has(file.name) && existsSync(join(out, file.name)))
  if (foreign) {
    throw new BakeError(
      `${join(out, foreign.name)} was not written by Seamwalk, and would be lost. Move it, or choose another --out.`,
    )
  }
  const names = new Set(output.map(({ name }) => name))
  const folders = new Set([...names].map((name) => dirname(join(out, name))))
  for (const folder of folders) mkdirSync(folder, { recursive: true })
  // Listed beforehand too, so that a run which is cut short leaves nothing that the next would take for the user's.
  writeAtomically(receipt, [...new Set([...earlier, ...names])].join('\n'))
  for (const file of output) {
    const path = join(out, file.name)
    if ('text' in file) writeAtomically(path, file.text)
    else if (!file.hashed || !existsSync(path)) {
      copyFileSync(file.from, `${path}.part`)
      renameSync(`${path}.part`, path)
    }
  }
  for (const name of earlier) {
    const path = join(out, name)
    if (!names.has(name) && isInside(out, path)) rmSync(path, { force: true })
  }
  writeAtomically(receipt, [...names].join('\n'))
}
