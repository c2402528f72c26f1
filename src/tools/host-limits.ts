import { statSync } from 'node:fs'
import { join } from 'node:path'
import { glob } from 'tinyglobby'
import { MOST_FILE_BYTES } from '../bake/pack/write-packs.ts'
import { printable } from '../bake/printable.ts'
import type { OutputFile } from '../bake/publish.ts'
import { RECEIPT_FILE } from '../bake/receipt.ts'
import { count } from '../bake/summary.ts'

const HOSTS = [
  { name: 'itch.io', mostFiles: 1000, mostFileBytes: Infinity },
  { name: 'Cloudflare Pages', mostFiles: 20_000, mostFileBytes: MOST_FILE_BYTES },
]

export interface WrittenFile {
  name: string
  bytes: number
}

const inMB = (bytes: number): string => `${(bytes / 2 ** 20).toLocaleString('en', { maximumFractionDigits: 1 })} MB`

/** One line: how large a site is, and which hosts' limits it keeps or exceeds. */
export function describeSize(files: readonly WrittenFile[]): string {
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0)
  const fitting: string[] = []
  const refusals: string[] = []
  for (const { name, mostFiles, mostFileBytes } of HOSTS) {
    const large = files.find((file) => file.bytes > mostFileBytes)
    if (files.length > mostFiles) refusals.push(`${name} takes only ${count(mostFiles, 'file')}.`)
    else if (large) refusals.push(`${name} takes no file over ${inMB(mostFileBytes)}, such as ${large.name}.`)
    else fitting.push(name)
  }
  const fits = fitting.length > 0 ? [`That is within the limits of ${fitting.join(' and ')}.`] : []
  return printable([`${count(files.length, 'file')}, ${inMB(bytes)}.`, ...fits, ...refusals].join(' '))
}

function describeFiles(names: readonly string[], folder: string): string {
  const sizeOf = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0
  return describeSize(names.map((name) => ({ name, bytes: sizeOf(name) })))
}

/** Of what `publish` has written into `out`, its receipt included. */
export const describeOutput = (output: readonly OutputFile[], out: string): string =>
  describeFiles([...output.map(({ name }) => name), RECEIPT_FILE], out)

/** Of all that is in a folder. */
export const describeFolder = async (folder: string): Promise<string> =>
  describeFiles(await glob('**', { cwd: folder, dot: true, ignore: ['node_modules', '.git'] }), folder)
