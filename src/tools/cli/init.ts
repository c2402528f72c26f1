import { existsSync, readFileSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { glob } from 'tinyglobby'
import { BakeError } from '../../bake/bake-error.ts'
import { isLink, writeOutput } from '../../bake/write-file.ts'
import { zoneTypes } from '../vite/zone-types.ts'

const PACKAGE = fileURLToPath(new URL('../../..', import.meta.url))
const TEMPLATE = join(PACKAGE, 'dist', 'template')
const TYPES = 'src/seamwalk-env.d.ts'
const NEEDS = {
  dependencies: ['three', 'react', 'react-dom', '@react-three/fiber', '@react-three/rapier'],
  devDependencies: ['vite', '@vitejs/plugin-react', 'typescript', '@types/react', '@types/react-dom', '@types/three'],
}

type PackageJson = Partial<Record<'scripts' | keyof typeof NEEDS, Record<string, string>>>

function readPackage(path: string): PackageJson {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)))
  } catch (error) {
    throw new BakeError(`${path} cannot be read (${(error as Error).message}). Fix it, and run this again.`)
  }
}

/** `theirs` with what an app needs added, at the versions that this release is tested with. All that it says stays. */
function completed(theirs: PackageJson): object {
  const tested = readPackage(join(PACKAGE, 'package.json')).devDependencies ?? {}
  const present = { ...theirs.dependencies, ...theirs.devDependencies }
  const adding = (names: string[]): object =>
    Object.fromEntries(names.filter((name) => !present[name]).map((name) => [name, tested[name]]))
  return {
    private: true,
    ...theirs,
    scripts: { dev: 'vite', build: 'vite build', check: 'seamwalk check', ...theirs.scripts },
    dependencies: {
      ...theirs.dependencies,
      ...(present.seamwalk ? {} : { seamwalk: `file:${resolve(PACKAGE)}` }),
      ...adding(NEEDS.dependencies),
    },
    devDependencies: { ...theirs.devDependencies, ...adding(NEEDS.devDependencies) },
  }
}

export async function init(folder: string): Promise<void> {
  const manifest = join(folder, 'package.json')
  const json = completed(existsSync(manifest) ? readPackage(manifest) : {})
  const hasZones = (await glob('zones/**/*.{glb,gltf}', { cwd: folder, caseSensitiveMatch: false })).length > 0
  const [config] = await glob('vite.config.*', { cwd: folder })
  const names = (await glob('**', { cwd: TEMPLATE })).sort().filter((name) => !(hasZones && name.startsWith('zones/')))
  const isTaken = (name: string): boolean =>
    name.startsWith('vite.config') ? config !== undefined : existsSync(join(folder, name)) || isLink(join(folder, name))
  const advice = 'Fix that, and run this again.'
  const add = (name: string, data: Buffer | string): void => writeOutput({ path: join(folder, name), advice }, data)

  for (const name of names) {
    if (isTaken(name)) console.log(`Kept your own ${name}. Seamwalk's is ${relative('.', join(TEMPLATE, name))}.`)
    else add(name, readFileSync(join(TEMPLATE, name)))
  }
  // With no ids yet, so that `tsc` passes before Vite has run.
  if (!isTaken(TYPES)) add(TYPES, zoneTypes({ zones: [] }))
  if (!isTaken('.gitignore')) add('.gitignore', 'node_modules/\ndist/\n')
  // The one file of the user's that is replaced, since the new one says all that it did.
  writeOutput({ path: manifest, mayReplace: () => true, advice }, `${JSON.stringify(json, null, 2)}\n`)
  console.log(`The app is in ${resolve(folder)}. There, run \`npm install\` and then \`npx vite\`.`)
}
