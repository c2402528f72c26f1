import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { glob } from 'tinyglobby'
import { modeSceneId } from '../../format/manifest.ts'
import { LOBBY } from '../../match/rules/lobby.ts'
import { fold } from '../../match/rules/rulebook.ts'
import { BakeError, suggestion } from '../bake-error.ts'
import { isInside, type SourceFile } from '../sources.ts'

export interface Script {
  name: string
  path: string
  label: string
}

export interface ModeFiles {
  folder: string
  modes: Script[]
  distributors: Script[]
  modeScenes: (SourceFile & { name: string })[]
}

/** `modes/` beside a folder that is called `zones`. Any other source has none, unless it is named. */
export const modesBeside = (source: string): string | undefined =>
  fold(basename(resolve(source))) === 'zones' ? join(source, '..', 'modes') : undefined

async function listFiles(folder: string, extensions: string): Promise<Script[]> {
  const ignore = ['_*', '*.{d,test,spec}.*']
  const names = await glob(`*.{${extensions}}`, { cwd: resolve(folder), caseSensitiveMatch: false, ignore })
  const files = names.sort().map((file) => {
    const name = file.replace(/\.[^.]+$/, '').normalize()
    return { name: fold(name) === LOBBY ? LOBBY : name, path: resolve(folder, file), label: join(folder, file) }
  })
  for (const file of files) {
    const duplicate = files.find((other) => other !== file && fold(other.name) === fold(file.name))
    if (duplicate) {
      throw new BakeError(`${file.label} and ${duplicate.label} would both be "${file.name}". Rename or remove one.`)
    }
  }
  return files
}

/** Lists the modes of the world in `source`. Null if it has none. */
export async function findModes(source: string, named: string | undefined): Promise<ModeFiles | null> {
  const folder = named ?? modesBeside(source)
  if (named !== undefined && !existsSync(named)) throw new BakeError(`${named} does not exist. Name a folder of modes.`)
  if (folder === undefined || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return null
  const modes = await listFiles(folder, 'ts,mts,js,mjs')
  const names = [...modes.map(({ name }) => name), LOBBY]
  const project = isInside(process.cwd(), resolve(folder)) ? process.cwd() : dirname(resolve(folder))
  const modeScenes = (await listFiles(folder, 'glb,gltf')).map((file) => {
    const name = names.find((each) => fold(each) === fold(file.name))
    // Its folder is the world's, so that it can place the world's prefabs.
    if (name !== undefined) return { ...file, name, id: modeSceneId(name), project, folder: source }
    const advice = suggestion(file.name, names) || ' Write it, or begin the name of the scene with _.'
    throw new BakeError(`${file.label} is a scene with no ${file.name}.ts beside it.${advice}`)
  })
  const distributors = await listFiles(join(folder, 'distributors'), 'ts,mts,js,mjs')
  return modes.length + modeScenes.length > 0 ? { folder, modes, distributors, modeScenes } : null
}
