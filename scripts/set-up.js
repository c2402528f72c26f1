// Brings a fresh clone to where it can run: dependencies, a current build and, with --browser, a Chromium.
// With --shell as well, its headless shell will do.
// Plain JavaScript, since it runs before anything is installed.
import { execSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { findChromium } from './chromium.js'

const run = (command) => execSync(command, { stdio: 'inherit' })
const timeOf = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

if (timeOf('node_modules/.package-lock.json') < timeOf('package-lock.json')) run('npm ci')
else run('npm run --silent prepare')

if (process.argv.includes('--browser') && !(await findChromium({ shell: process.argv.includes('--shell') }))) {
  try {
    run('npx playwright install --no-shell chromium')
  } catch {
    console.log("Playwright's Chromium could not be downloaded. Installing Debian's.")
    const sudo = process.getuid?.() === 0 ? '' : 'sudo '
    run(`${sudo}apt-get update && ${sudo}apt-get install -y chromium`)
  }
}
