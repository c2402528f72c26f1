// Every file that Seamwalk writes goes through here.
import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { BakeError } from './bake-error.ts'

/** A path outside the cache, where one of the user's files may already be. */
export interface Target {
  path: string
  /** Whether the file that is there may be replaced, as Seamwalk's own earlier output may. Default: it may not. */
  mayReplace?(present: Buffer): boolean
  /** The last sentence of an error: how to have the file written somewhere else. */
  advice: string
}

/** Without a BOM and with LF line ends, since editors and Git change both. */
export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replaceAll('\r\n', '\n')

export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false

/** Writes all of `data` or nothing. It does not ask whose file is there, so outside the cache use `writeOutput`. */
export function writeAtomically(path: string, data: Uint8Array | string): void {
  writeFileAtomic.sync(path, '', {
    // The library would take a short write, as on a full disk, for a whole one. Node throws. It appends, since ext4
    // flushes a file that was truncated.
    tmpfileCreated: (draft) => appendFileSync(draft, data),
    // Flushing is slow, and a power cut loses nothing of a file that was not there before.
    fsync: existsSync(path),
  })
}

/** Runs `work`, and turns an error of the file system into a message about the target. */
function explainErrors<Result>({ path, advice }: Target, work: () => Result): Result {
  try {
    return work()
  } catch (cause) {
    if (cause instanceof BakeError) throw cause
    throw new BakeError(`${path} cannot be written (${(cause as Error).message}). ${advice}`, { cause })
  }
}

/**
 * Returns what is at the target, or null if nothing is. Throws if writing there would lose it. A file is judged by its
 * content and never by its path, so links and letter case make no difference.
 */
export function checkTarget(target: Target): Buffer | null {
  const { path, mayReplace, advice } = target
  return explainErrors(target, () => {
    if (!lstatSync(path, { throwIfNoEntry: false })) return null
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new BakeError(`${path} is not a file. ${advice}`)
    const present = readFileSync(path)
    if (present.length === 0 || mayReplace?.(present)) return present
    throw new BakeError(`${path} was not written by Seamwalk, and would be lost. ${advice}`)
  })
}

/** Writes a file, and makes its folder. An unchanged file is left alone, so that watchers and uploaders see no change. */
export function writeOutput(target: Target, data: Uint8Array | string): void {
  if (checkTarget(target)?.equals(Buffer.from(data))) return
  explainErrors(target, () => {
    mkdirSync(dirname(target.path), { recursive: true })
    writeAtomically(target.path, data)
  })
}
