// Builds dist/ unless it is current. npm runs this after an install, and also before each `npx seamwalk` in this
// folder, where a needless build would take dist/ away from under a running demo.
import { execFileSync, execSync } from 'node:child_process'
import { existsSync, readdirSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

const timeOf = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
// Folders are listed too: their times tell of deleted files.
const allIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name))

const { resolve } = createRequire(import.meta.url)
// Standard output is npm's: `npm pack` prints the file's name or JSON there.
const toStderr = { stdio: ['ignore', process.stderr, process.stderr] }

function build() {
  // `npm pack` in a fresh clone installs nothing. Its own flags reach this install too, so they are overridden.
  const isInstalled = resolve.paths('tsx').some((folder) => existsSync(join(folder, 'tsx')))
  if (!isInstalled) execSync('npm ci --include=dev --ignore-scripts --no-dry-run --no-global --no-json', toStderr)
  execFileSync(process.execPath, [resolve('tsx/cli'), 'scripts/build-package.ts'], toStderr)
}

const inputs = ['src', 'workers', 'scripts', 'examples', 'public']
  .flatMap(allIn)
  .filter((path) => !/^src[\\/]apps[\\/]demo|(\.test|-env\.d)\.ts$/.test(path))
  .concat('package-lock.json', 'tsconfig.json', 'tsconfig.build.json')
const built = timeOf('dist/world.schema.json')
if (inputs.some((path) => timeOf(path) > built)) build()
