import { spawn } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { chromium } from '@playwright/test'
import { build } from 'vite'
import { CHROMIUM_ARGS, findChromium } from '../scripts/chromium.js'
import { DEFAULT_CACHE } from '../src/bake/cache.ts'
import { inTurns, LINE, MB, median, type Row, SITE, visit } from './harness.ts'

/** From starting the dev server with no cache to the first step in the demo. */
async function coldStartSeconds(): Promise<number> {
  for (const cache of [DEFAULT_CACHE, 'node_modules/.vite']) rmSync(cache, { recursive: true, force: true })
  const browser = await chromium.launch({ executablePath: await findChromium(), args: CHROMIUM_ARGS })
  const page = await browser.newPage({ viewport: { width: 320, height: 180 } })
  const started = performance.now()
  const server = spawn(process.execPath, ['node_modules/vite/bin/vite.js'], { stdio: ['ignore', 'pipe', 'inherit'] })
  try {
    const url = await new Promise<string>((found) => {
      server.stdout.on('data', (text) => {
        const [printed] = /http:\/\/\S+/.exec(stripVTControlCharacters(String(text))) ?? []
        if (printed) found(printed)
      })
    })
    await page.goto(url, { timeout: 0 })
    await page.waitForFunction(() => window.seamwalk?.snapshot().ready, null, { timeout: 0, polling: 200 })
    return (performance.now() - started) / 1000
  } finally {
    server.kill()
    await browser.close()
  }
}

export async function island(): Promise<Row[]> {
  const cold = await coldStartSeconds()
  await build({ logLevel: 'error', build: { outDir: join(SITE, 'demo'), emptyOutDir: true } })
  const { demo } = await inTurns({
    demo: () =>
      visit('demo/index.html', { line: LINE, isViewer: true }, async ({ page, site }) => ({
        bytes: site.requests.reduce((sum, { bytes }) => sum + bytes, 0),
        seconds: await page.evaluate(() => window.firstStepMs / 1000),
      })),
  })
  const [seconds, bytes] = (['seconds', 'bytes'] as const).map((key) => median(demo.map((run) => run[key])))
  return [
    {
      what: '`npm start` with no cache, until the first step',
      figure: `${cold.toFixed(0)} s`,
      target: '60 s or less',
      holds: cold <= 60,
    },
    {
      what: 'First step in the built demo at 20 Mbit/s',
      figure: `${seconds.toFixed(1)} s, with ${(bytes / MB).toFixed(1)} MB asked for`,
    },
  ]
}
