import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** Software WebGL, the same on every machine, and no traffic of the browser's own. */
export const CHROMIUM_ARGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic']

/** The Chromium in CHROMIUM, or on PATH, or that Playwright has downloaded; or undefined. */
export async function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM
  const folders = (process.env.PATH ?? '').split(delimiter)
  // The headless shell has no interface of its own, which the whole browser spends a second on for each page.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser']
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)))
  const { chromium } = await import('@playwright/test')
  return [...onPath, chromium.executablePath()].find((path) => existsSync(path))
}
