import { existsSync, lstatSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { setImmediate as nextTask } from 'node:timers/promises'
import { FILES_FOLDER, MANIFEST_FILE } from '../format/manifest.ts'
import { writeManifest } from '../format/manifest-file.ts'
import { BakeError } from './bake-error.ts'
import type { BakedWorld } from './bake-world.ts'
import { type CheckedFiles, NONE_CHECKED, openCheckedFiles } from './checked-files.ts'
import { lockOutput } from './lock.ts'
import { beginStage, type OnProgress } from './progress.ts'
import { hasHash, hashOf, MOVE_IT, mergeReceipts, type Receipt, readReceipt, writeReceipt } from './receipt.ts'
import { isInside, isNamedByContent } from './sources.ts'
import { checkTarget, isLink, type Target, textOf, writeOutput } from './write-file.ts'

/**
 * A `baked` file is named by the hash of its content, and an `asset` is the viewer's. An `editable` one is text that the
 * user may change where it was written. A `default` gives way to any file of the user's.
 */
type OutputKind = 'baked' | 'asset' | 'editable' | 'default'

/** A file of the output: given as text, or copied from a path. Text with no kind is the manifest. */
export type OutputFile = { name: string } & ({ text: string; kind?: OutputKind } | { from: string; kind: OutputKind })

export interface PublishOptions {
  /** The folder of the cache's records. With it, a baked file that nothing has touched since the last run is not read. */
  records?: string
  onProgress?: OnProgress
}

const isEditable = ({ kind }: OutputFile): boolean => kind === 'editable' || kind === 'default'

/** A baked world's files under `folder`. The manifest is last, so that it never names a file that is not there yet. */
export const outputOf = ({ published, store, manifest }: BakedWorld, folder = ''): OutputFile[] => [
  ...published.map(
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

/** Whether a file is a baked world's manifest. Every format begins with its number. */
export const isManifest = (bytes: Buffer): boolean => /^\{\s*"seamwalk":\s*\d/.test(textOf(bytes))

/** Whether the file that is listed as `name` is still Seamwalk's: the user has neither edited it nor put a link there. */
function isListed(name: string, present: Buffer, out: string, receipt: Receipt): boolean {
  const hashes = receipt.get(name)
  if (!hashes || isLink(join(out, name))) return false
  return hashes.length === 0 || hasHash(present, hashes)
}

/** Whether a file shows by itself that it is Seamwalk's. Vite's builds have no receipt, and copies often lose it. */
function isRecognised(file: OutputFile, path: string, present: Buffer): boolean {
  if (!file.kind) return isManifest(present)
  if (file.kind === 'baked') return isNamedByContent(path, present) || !isLink(path)
  // It is the same text, or the start of it, as after a copy that was cut short.
  return textOf(contentOf(file)).startsWith(textOf(present))
}

function targetOf(file: OutputFile, out: string, earlier: Receipt): Target {
  const path = join(out, file.name)
  return {
    path,
    mayReplace: (present) => isListed(file.name, present, out, earlier) || isRecognised(file, path, present),
    advice: MOVE_IT,
  }
}

/** Whether the user's edit of `file` stays in its place. Throws if what is there can neither stay nor be replaced. */
function keepsEdit(file: OutputFile, out: string, earlier: Receipt): boolean {
  const target = targetOf(file, out, earlier)
  const hashes = isEditable(file) && (earlier.get(file.name) ?? (file.kind === 'default' && []))
  if (!hashes || !existsSync(target.path) || target.mayReplace?.(readFileSync(target.path))) {
    checkTarget(target)
    return false
  }
  if (file.kind === 'default' || hashes.includes(hashOf(contentOf(file)))) return true
  throw new BakeError(
    `${target.path} has been edited, and a new one is needed, for this version of Seamwalk or for other settings. Move it away, run this again, and make your changes in the new file.`,
  )
}

/** A sound baked file is not read from the cache again. */
function write(file: OutputFile, target: Target): void {
  const { path } = target
  if (file.kind === 'baked' && existsSync(path) && isNamedByContent(path, readFileSync(path))) return
  writeOutput(target, contentOf(file))
}

/** Writes baked files beside a manifest that a bundler has written. The caller holds the lock on `out`. */
export async function writeBakedFiles(
  files: readonly OutputFile[],
  out: string,
  onProgress?: OnProgress,
): Promise<void> {
  const advance = beginStage('writing', files.length, onProgress)
  for (const file of files) {
    write(file, targetOf(file, out, new Map()))
    advance()
    await nextTask()
  }
}

function removeStale(name: string, out: string, earlier: Receipt): void {
  const path = join(out, name)
  if (!isInside(out, path) || !lstatSync(path, { throwIfNoEntry: false })?.isFile()) return
  if (isListed(name, readFileSync(path), out, earlier)) rmSync(path)
}

async function replaceOutput(
  output: readonly OutputFile[],
  out: string,
  checked: CheckedFiles,
  onProgress?: OnProgress,
): Promise<string[]> {
  const earlier = readReceipt(out)
  const due: OutputFile[] = []
  const kept: OutputFile[] = []
  // Each loop yields after a file, because a timer keeps the lock.
  for (const file of output) {
    if (!checked.has(file.name)) (keepsEdit(file, out, earlier) ? kept : due).push(file)
    await nextTask()
  }
  const receipt: Receipt = new Map(output.map((file) => [file.name, isEditable(file) ? [hashOf(contentOf(file))] : []]))
  // Listed beforehand too, so that a run which is cut short leaves nothing that the next would take for the user's.
  writeReceipt(out, mergeReceipts(earlier, receipt))
  const advance = beginStage('writing', due.length, onProgress)
  for (const file of due) {
    write(file, targetOf(file, out, earlier))
    if (file.kind === 'baked') checked.add(file.name)
    advance()
    await nextTask()
  }
  for (const name of earlier.keys()) {
    if (receipt.has(name)) continue
    removeStale(name, out, earlier)
    await nextTask()
  }
  writeReceipt(out, receipt)
  checked.save(receipt)
  return kept.map(({ name }) => `Kept ${join(out, name)}, which has been edited. Delete it to have it written again.`)
}

/**
 * Writes `output` into `out` in order, then deletes what an earlier run wrote and this one did not. Runs that meet in
 * one folder take turns. Returns notes for the user.
 */
export async function publish(
  output: readonly OutputFile[],
  out: string,
  { records, onProgress }: PublishOptions = {},
): Promise<string[]> {
  if (statSync(out, { throwIfNoEntry: false })?.isFile()) throw new BakeError(`${out} is a file. Give --out a folder.`)
  const manifest = output.find(({ kind }) => !kind)?.name ?? ''
  const unlock = await lockOutput(out, join(out, dirname(manifest)))
  try {
    return await replaceOutput(output, out, records ? openCheckedFiles(records, out) : NONE_CHECKED, onProgress)
  } finally {
    await unlock()
  }
}
