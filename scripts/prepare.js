// Builds dist/ unless it is current. npm runs this after an install, and also before each `npx seamwalk` in this
// folder, where a needless build would take dist/ away from under a running demo.
import { execSync } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'

const timeOf = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
// Folders are listed too: their times tell of deleted files.
const allIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name))

const inputs = ['src', 'workers', 'scripts', 'examples', 'public']
  .flatMap(allIn)
  .filter((path) => !/^src[\\/]apps[\\/]demo|(\.test|-env\.d)\.ts$/.test(path))
  .concat('package-lock.json', 'tsconfig.json', 'tsconfig.build.json')
const built = timeOf('dist/world.schema.json')
if (inputs.some((path) => timeOf(path) > built)) execSync('tsx scripts/build-package.ts', { stdio: 'inherit' })
