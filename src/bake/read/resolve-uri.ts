import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { unescape as percentDecode } from 'node:querystring'
import { BakeError } from '../bake-error.ts'
import { isInside, type SourceFile } from '../sources.ts'

/** A name as it is compared: artists' file systems ignore letter case, and some decompose accents. */
export const foldName = (name: string): string => name.normalize().toLowerCase()

/** The file that `path` means on a file system that ignores letter case, as the artist's may have. */
export function findAnyCase(path: string, context: string): string | null {
  if (existsSync(path)) return path
  const parent = dirname(path) === path ? null : findAnyCase(dirname(path), context)
  if (!parent) return null
  const wanted = foldName(path.slice(dirname(path).length).replace(/^[\\/]/, ''))
  const matches = readdirSync(parent).filter((name) => foldName(name) === wanted)
  if (matches.length > 1) {
    throw new BakeError(`${context}, which could be ${matches.join(' or ')}. Remove or rename one.`)
  }
  return matches.length > 0 ? join(parent, matches[0]) : null
}

/** The path of the file that `uri` in `source` refers to. */
export function resolveUri(
  uri: string,
  source: SourceFile,
  advice = 'Put the file beside the model, or export one .glb.',
): string {
  const context = `${source.label} refers to "${uri}"`
  if (/^([a-z][a-z0-9+.-]+:|[\\/]{2})/i.test(uri)) {
    throw new BakeError(`${context}, which is remote. ${advice}`)
  }
  // URIs should be percent-encoded, but many exporters write file names as they are.
  for (const name of [percentDecode(uri), uri]) {
    const path = resolve(dirname(source.path), name.replaceAll('\\', '/'))
    if (!isInside(source.project, path) || /^[a-z]:/i.test(name)) {
      throw new BakeError(`${context}, which is outside the project. ${advice}`)
    }
    const found = findAnyCase(path, context)
    if (found) return found
  }
  throw new BakeError(`${context}, which is missing. ${advice}`)
}
