import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** Software WebGL, the same on every machine, and no traffic of the browser's own. */
export const CHROMIUM_ARGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic']
/** With these too, it has WebGPU, in software. */
export const WEBGPU_ARGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
]

/**
 * The Chromium in CHROMIUM, or on PATH, or that Playwright has downloaded; or undefined. With `shell`, the headless
 * shell comes first: it saves a second on each page, but lets frames pile up in the GPU process unless it is given
 * `--disable-gpu-compositing`, so nothing can be timed in it.
 */
export async function findChromium({ shell = false } = {}) {
  if (process.env.CHROMIUM) return process.env.CHROMIUM
  const folders = (process.env.PATH ?? '').split(delimiter)
  const names = [...(shell ? ['chromium-headless-shell'] : []), 'chromium', 'chromium-browser']
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)))
  const { chromium } = await import('@playwright/test')
  return [...onPath, chromium.executablePath()].find((path) => existsSync(path))
}
