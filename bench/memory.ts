import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { ZONES } from './app/layout.ts'
import { COUNTERS } from './counters.ts'
import { bake, heapOf, MB, OUT, type Row, SITE, settle, visit } from './harness.ts'

const CHANGES = 104

const countsOf = (page: Page): Promise<string> =>
  page.evaluate('JSON.stringify({ ...counters.live, colliders: physics.colliders.len() })')
const mb = (value: number): string => `${value.toFixed(1)} MB`

async function workersMB(page: Page): Promise<number> {
  const { breakdown }: { breakdown: { bytes: number; attribution: { scope: string }[] }[] } = await page.evaluate(
    'performance.measureUserAgentSpecificMemory()',
  )
  return breakdown
    .filter(({ attribution }) => attribution[0]?.scope.includes('Worker'))
    .reduce((sum, { bytes }) => sum + bytes / MB, 0)
}

const RAPIER = `{
  const { instantiate } = WebAssembly
  WebAssembly.instantiate = async (...args) => { const made = await instantiate(...args); window.wasm = (made.instance ?? made).exports.memory; return made }
}`

export async function memory(): Promise<Row[]> {
  const laps = await visit('seamwalk.html', { script: COUNTERS + RAPIER }, async ({ page }) => {
    const lap = Array.from({ length: 2 * ZONES - 2 }, (_, i) => String(ZONES - 1 - Math.abs(ZONES - 2 - i)))
    const measures = []
    for (const changes of [lap.length, CHANGES]) {
      for (let i = 0; i < changes; i++)
        await page.evaluate((zone) => window.seamwalk?.travel(zone), lap[i % lap.length])
      await settle(page)
      const rapier = Number(await page.evaluate('wasm.buffer.byteLength')) / MB
      measures.push({ counts: await countsOf(page), ...(await heapOf(page)), workers: await workersMB(page), rapier })
    }
    return measures
  })
  const [before, after] = laps
  const startUp = (path: string): Promise<string> =>
    visit(path, { script: COUNTERS }, async ({ page }) => {
      await settle(page)
      const { heapMB, buffersMB } = await heapOf(page)
      return `${mb(heapMB + buffersMB)} of heap and arrays, ${mb(Number(await page.evaluate('counters.bytes')) / MB)} on the GPU`
    })
  const same = before.counts === after.counts
  const change = (key: 'heapMB' | 'buffersMB' | 'workers' | 'rapier'): string =>
    `${mb(before[key])} to ${mb(after[key])}`
  return [
    {
      what: `GPU objects and colliders after ${CHANGES} zone changes`,
      figure: same ? 'as before' : `${before.counts} to ${after.counts}`,
      target: 'as before',
      holds: same,
    },
    {
      what: 'Heap, before and after',
      figure: change('heapMB'),
      target: 'within 3 MB',
      holds: Math.abs(after.heapMB - before.heapMB) <= 3,
    },
    { what: 'Array buffers, before and after', figure: change('buffersMB') },
    { what: "Workers' memory, before and after", figure: change('workers') },
    { what: "Rapier's memory, before and after", figure: change('rapier') },
    { what: 'At the start: Seamwalk', figure: await startUp('seamwalk.html') },
    { what: 'At the start: everything up front', figure: await startUp('ordinary.html?all') },
  ]
}

export async function ktx2(): Promise<Row[]> {
  const rows: Row[] = []
  for (const textures of ['keep', 'ktx2']) {
    const source = join(OUT, `one-${textures}`)
    mkdirSync(source, { recursive: true })
    copyFileSync(join(SITE, 'source/0.glb'), join(source, '0.glb'))
    writeFileSync(join(source, 'world.json'), JSON.stringify({ textures }))
    const { json, seconds } = bake(source, join(SITE, textures), join(OUT, `cache-${Date.now()}`))
    const gpu = await visit(`seamwalk.html?world=${textures}&stream=off`, { script: COUNTERS }, ({ page }) =>
      settle(page).then(() => page.evaluate<number>('counters.bytes')),
    )
    const download = JSON.parse(json).zones[0].bytes / MB
    rows.push({
      what: `A heavy zone with \`"textures": "${textures}"\``,
      figure: `${mb(gpu / MB)} on the GPU at full detail, ${mb(download)} to download, ${seconds.toFixed(0)} s to bake`,
    })
  }
  return rows
}
