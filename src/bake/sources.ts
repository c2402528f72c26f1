import { existsSync, readFileSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { glob } from 'tinyglobby'
import { FILES_FOLDER, HASH_LENGTH, MANIFEST_FILE } from '../format/manifest.ts'
import { BakeError } from './bake-error.ts'
import { digest } from './file-store.ts'
import { LIMITS } from './limits.ts'

/** A model that an artist saved. */
export interface SourceFile {
  id: string
  path: string
  /** Its path as the user would write it. */
  label: string
  /** The folder that its URIs may not leave. */
  project: string
  /** The folder that holds it and `prefabs/`, as the user would write it. */
  folder: string
}

export interface Sources {
  files: SourceFile[]
  settings: SourceFile | null
}

export const MODEL = /\.(glb|gltf)$/i

export const isInside = (folder: string, path: string): boolean => {
  const route = relative(folder, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}

export const isNamedByContent = (path: string, bytes: Uint8Array): boolean => basename(path).startsWith(digest(bytes))

const BAKED_NAME = new RegExp(`^[0-9a-f]{${HASH_LENGTH}}\\.glb$`)

/** Whether a model is part of a baked world or a cache. Those of format 1 are plain .glb files, as zones are. */
function isBaked(path: string): boolean {
  if (!BAKED_NAME.test(basename(path)) || basename(dirname(path)) !== FILES_FOLDER) return false
  return existsSync(join(path, '../..', MANIFEST_FILE)) || isNamedByContent(path, readFileSync(path))
}

/** Ids sort alike on every machine, whatever its locale. */
export function byId(a: { id: string }, b: { id: string }): number {
  if (a.id === b.id) return 0
  return a.id < b.id ? -1 : 1
}

/** The working folder; or, for a source outside it, the source's own folder, or its parent if it is called `zones`. */
function projectOf(folder: string): string {
  if (isInside(process.cwd(), folder)) return process.cwd()
  return basename(folder) === 'zones' ? dirname(folder) : folder
}

export const noSuchSource = (source: string): string =>
  `${source} does not exist. Make that folder and put .glb or .gltf files in it.`

/** Lists the models of `source`, a folder or one file. Baked models are left out, and so are the folders in `skip`. */
export async function listSources(source: string, skip: readonly string[] = []): Promise<Sources> {
  const info = await stat(source).catch(() => null)
  if (!info) throw new BakeError(noSuchSource(source))
  if (!info.isDirectory() && !MODEL.test(source)) {
    throw new BakeError(`${source} is neither a folder nor a .glb or .gltf file. Export it as glTF 2.0.`)
  }
  const shown = info.isDirectory() ? source : dirname(source)
  const folder = resolve(shown)
  const project = projectOf(folder)
  const names = info.isDirectory()
    ? await glob(['**/*.{glb,gltf}', 'world.json'], {
        cwd: folder,
        caseSensitiveMatch: false,
        ignore: ['prefabs/**', '**/node_modules/**', '**/__MACOSX/**'],
      })
    : [basename(source)]
  const skipped = skip.filter((each) => isInside(folder, each) && resolve(each) !== folder)
  const found = names
    .filter((name) => !(info.isDirectory() && isBaked(join(folder, name))))
    .sort()
    .map((name) => ({
      id: name.replace(MODEL, '').normalize(),
      path: join(folder, name),
      label: join(shown, name),
      project,
      folder: shown,
    }))
    .filter(({ path }) => !skipped.some((each) => isInside(each, path)))

  const files = found.filter(({ path }) => MODEL.test(path)).sort(byId)
  if (files.length > LIMITS.zones) {
    throw new BakeError(
      `${source} holds ${files.length} models, and the limit is ${LIMITS.zones}. Is it the right folder?`,
    )
  }
  refuseEqualIds(files)
  return { files, settings: found.find(({ path }) => !MODEL.test(path)) ?? null }
}

function refuseEqualIds(sorted: readonly SourceFile[]): void {
  for (const [i, file] of sorted.entries()) {
    const next = sorted[i + 1]
    if (next?.id !== file.id) continue
    throw new BakeError(`${file.label} and ${next.label} would both be zone "${file.id}". Rename or remove one.`)
  }
}
