import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, posix } from 'node:path'
import { FILES_FOLDER, MANIFEST_FILE } from '../format/manifest.ts'
import { writeManifest } from '../format/manifest-file.ts'
import { BakeError } from './bake-error.ts'
import type { BakedWorld } from './bake-world.ts'
import { digest } from './file-store.ts'
import { lock } from './lock.ts'
import { mergeReceipts, type Receipt, readReceipt, writeReceipt } from './receipt.ts'
import { isInside, isNamedByContent } from './sources.ts'

/**
 * A file of the output: given as text, or copied from a path. A `baked` file is named by the hash of its content, an
 * `asset` by a bundler's hash, and an `editable` one is text that the user may change where it was written.
 */
export type OutputFile = { name: string } & ({ text: string } | { from: string; kind: 'baked' | 'asset' | 'editable' })

const kindOf = (file: OutputFile): string => ('text' in file ? 'text' : file.kind)

/** A baked world's files under `folder`. The manifest is last, so that it never names a file that is not there yet. */
export const outputOf = ({ files, store, manifest }: BakedWorld, folder = ''): OutputFile[] => [
  ...files.map(
    (file): OutputFile => ({ name: posix.join(folder, FILES_FOLDER, file), from: join(store, file), kind: 'baked' }),
  ),
  { name: posix.join(folder, MANIFEST_FILE), text: writeManifest(manifest) },
]

/** The bytes to write. A baked file is checked, since a browser would refuse a damaged one. */
export function contentOf(file: OutputFile): Buffer {
  if ('text' in file) return Buffer.from(file.text)
  const bytes = readFileSync(file.from)
  if (file.kind === 'baked' && !isNamedByContent(file.from, bytes)) {
    throw new BakeError(`${file.from} is damaged. Delete ${dirname(dirname(file.from))}, a cache, and run this again.`)
  }
  return bytes
}

/** Git may change the line ends of a site that is kept in it. */
const textOf = (bytes: Buffer): string => String(bytes).replaceAll('\r\n', '\n')
const hashOf = (bytes: Buffer): string => digest(textOf(bytes))
const withoutAssetHashes = (text: string): string => text.replace(/(assets\/[\w-]+)-[\w-]{8}\./g, '$1.')

/** Whether replacing `present` with `next` would lose the user's work. `hashes` are those of what was written. */
function isEdited(present: Buffer, next: Buffer, hashes: readonly string[]): boolean {
  if (hashes.includes(hashOf(present))) return false
  const [theirs, ours] = [textOf(present), textOf(next)]
  const isCutShort = ours.startsWith(theirs)
  if (isCutShort) return false
  // Release 0.1 noted no hashes. Its page differs from this one only in the names of the scripts and styles.
  return withoutAssetHashes(theirs) !== withoutAssetHashes(ours)
}

/** Whether the user's edit of `file` stays in its place. Throws if it can neither stay nor be replaced. */
function keepsEdit(file: OutputFile, out: string, earlier: Receipt): boolean {
  const path = join(out, file.name)
  const kind = kindOf(file)
  if (kind === 'baked' || kind === 'asset' || !existsSync(path)) return false
  const hashes = earlier.get(file.name)
  if (!hashes) {
    throw new BakeError(`${path} was not written by Seamwalk, and would be lost. Move it, or choose another --out.`)
  }
  const next = contentOf(file)
  if (kind !== 'editable' || !isEdited(readFileSync(path), next, hashes)) return false
  if (hashes.includes(hashOf(next))) return true
  throw new BakeError(
    `${path} has been edited, and this version of Seamwalk needs a new one. Move it away, run this again, and make your changes in the new file.`,
  )
}

/** Writes a file unless it is already there and sound, so that tools which upload what changed see no change. */
function write(file: OutputFile, out: string): void {
  const path = join(out, file.name)
  const present = existsSync(path) ? readFileSync(path) : null
  if (present && kindOf(file) === 'baked' && isNamedByContent(path, present)) return
  const next = contentOf(file)
  if (present?.equals(next)) return
  mkdirSync(dirname(path), { recursive: true })
  // One fixed name, so that the next run replaces what a killed one left.
  const draft = join(dirname(path), `.${basename(path)}.part`)
  writeFileSync(draft, next)
  renameSync(draft, path)
}

/** Deletes a file that is no longer part of the output, unless the user has edited it. */
function removeStale(path: string, hashes: readonly string[]): void {
  if (hashes.length > 0 && existsSync(path) && !hashes.includes(hashOf(readFileSync(path)))) return
  rmSync(path, { force: true })
}

function replaceOutput(output: readonly OutputFile[], out: string): string[] {
  const earlier = readReceipt(out)
  const kept = output.filter((file) => keepsEdit(file, out, earlier))
  const receipt: Receipt = new Map(
    output.map((file) => [file.name, kindOf(file) === 'editable' ? [hashOf(contentOf(file))] : []]),
  )
  // Listed beforehand too, so that a run which is cut short leaves nothing that the next would take for the user's.
  writeReceipt(out, mergeReceipts(earlier, receipt))
  for (const file of output) if (!kept.includes(file)) write(file, out)
  for (const [name, hashes] of earlier) {
    const path = join(out, name)
    if (!receipt.has(name) && isInside(out, path)) removeStale(path, hashes)
  }
  writeReceipt(out, receipt)
  return kept.map(({ name }) => `Kept ${join(out, name)}, which has been edited. Delete it to have it written again.`)
}

/**
 * Writes `output` into `out` in order, then deletes what an earlier run wrote and this one did not. Runs that meet in
 * one folder take turns. Returns notes for the user.
 */
export async function publish(output: readonly OutputFile[], out: string): Promise<string[]> {
  if (statSync(out, { throwIfNoEntry: false })?.isFile()) throw new BakeError(`${out} is a file. Give --out a folder.`)
  mkdirSync(out, { recursive: true })
  const unlock = await lock({ folder: out, name: '.seamwalk-lock', guards: out })
  try {
    return replaceOutput(output, out)
  } finally {
    unlock()
  }
}
