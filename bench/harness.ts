import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { type Browser, chromium, type Page } from '@playwright/test'
import { type Site, serve } from '../fixtures/static-site.ts'
import { CHROMIUM_ARGS, findChromium, WEBGPU_ARGS } from '../scripts/chromium.js'

export const OUT = resolve('bench/out')
export const SITE = resolve(OUT, 'site')
export const RUNS = Number(process.env.RUNS ?? 3)
export const LINE = { mbps: 20, latencyMs: 50 }
export const MB = 2 ** 20

/** One line of the report. `holds` is set where there is a target. */
export interface Row {
  what: string
  figure: string
  target?: string
  holds?: boolean
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Runs every contender once a round, so that a slow spell of the machine falls on all alike. */
export async function inTurns<Name extends string, Result>(
  contenders: Record<Name, () => Promise<Result>>,
): Promise<Record<Name, Result[]>> {
  const results = {} as Record<Name, Result[]>
  for (let round = 0; round < RUNS; round++) {
    for (const name in contenders) results[name] = [...(results[name] ?? []), await contenders[name]()]
  }
  return results
}

/** Bakes with the command line, and returns its wall time, and the CPU time and peak memory of the process. */
export function bake(
  source: string,
  out: string,
  cache = resolve(OUT, 'cache'),
): { seconds: number; cpuSeconds: number; peakMB: number; json: string } {
  const report = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))'
  const started = performance.now()
  const args = ['--import', report, 'bin/seamwalk.js', 'bake', source, '--out', out, '--cache', cache, '--json']
  // A process begins with its parent's peak, so a small shell stands between the bake and the benchmark.
  const inShell = ['-c', '"$@"; exit $?', 'sh', process.execPath, ...args]
  const lines = execFileSync('sh', inShell, { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' })
    .trim()
    .split('\n')
  const usage: NodeJS.ResourceUsage = JSON.parse(lines.pop() as string)
  return {
    seconds: (performance.now() - started) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMB: usage.maxRSS / 1024,
    json: lines.find((line) => line.startsWith('{')) ?? '',
  }
}

/** Makes draw calls do nothing, so that frames no longer wait for the software renderer. */
const STUB_DRAWS = `
  const gl = WebGL2RenderingContext.prototype
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'generateMipmap']) gl[name] = () => {}
  if (window.GPURenderPassEncoder) Object.assign(GPURenderPassEncoder.prototype, { draw() {}, drawIndexed() {} })`

const ANNOUNCE_VIEWER = `{
  const timer = setInterval(() => {
    if (!window.seamwalk?.snapshot().ready) return
    clearInterval(timer)
    window.firstStepMs = performance.now()
    window.contender = { settled: seamwalk.settled }
  }, 10)
}`

export interface Visit {
  browser: Browser
  page: Page
  site: Site
}

export interface VisitOptions {
  stubDraws?: boolean
  line?: Site['line']
  script?: string
  viewport?: { width: number; height: number }
  /** The page is Seamwalk's own viewer, and not one of the contenders. */
  isViewer?: boolean
}

/** Opens a contender in a fresh browser, waits for its first step, and measures. */
export async function visit<Result>(
  path: string,
  { stubDraws, line = null, script, viewport = { width: 320, height: 180 }, isViewer }: VisitOptions,
  measure: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  const site = Object.assign(await serve(SITE), { line })
  // Isolation is what allows a page to measure its memory.
  site.intercept = (_, response) =>
    !response
      .setHeader('Cross-Origin-Opener-Policy', 'same-origin')
      .setHeader('Cross-Origin-Embedder-Policy', 'require-corp')
  const args = [...CHROMIUM_ARGS, '--enable-blink-features=ForceEagerMeasureMemory']
  if (path.includes('renderer=webgpu')) args.push(...WEBGPU_ARGS)
  const browser = await chromium.launch({ executablePath: await findChromium(), args })
  try {
    const page = await browser.newPage({ viewport })
    page.on('pageerror', (error) => {
      throw new Error(`${path}: ${error.stack}`)
    })
    if (stubDraws) await page.addInitScript(STUB_DRAWS)
    if (script) await page.addInitScript(script)
    if (isViewer) await page.addInitScript(ANNOUNCE_VIEWER)
    await page.goto(site.url + path)
    await page.waitForFunction(() => window.contender, null, { timeout: 180_000, polling: 50 })
    return await measure({ browser, page, site })
  } finally {
    await browser.close()
    site.close()
  }
}

export const settle = (page: Page): Promise<unknown> => page.evaluate(() => window.contender?.settled())

export async function walk(page: Page, x: number, speed: number): Promise<void> {
  const outcome = await page.evaluate(([to, pace]) => window.contender?.walkTo(to, pace), [x, speed])
  if (outcome === 'blocked') throw new Error('The walk was blocked.')
}

/** The main thread's JavaScript heap after collection, and the array buffers that it holds. */
export async function heapOf(page: Page): Promise<{ heapMB: number; buffersMB: number }> {
  const cdp = await page.context().newCDPSession(page)
  for (let i = 0; i < 3; i++) await cdp.send('HeapProfiler.collectGarbage')
  const { usedSize, backingStorageSize } = await cdp.send('Runtime.getHeapUsage')
  return { heapMB: usedSize / MB, buffersMB: backingStorageSize / MB }
}

/** A main-thread task: when it began, in seconds, and the CPU time that it took. */
export interface Task {
  at: number
  ms: number
}

interface TraceEvent {
  name: string
  pid: number
  tid: number
  ts: number
  tdur?: number
}

/** Runs each phase under one Chrome trace, and returns the main thread's tasks in each. */
export async function trace({ browser, page }: Visit, ...phases: (() => Promise<unknown>)[]): Promise<Task[][]> {
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'] })
  for (const phase of [...phases, async () => {}]) {
    await page.evaluate(() => void performance.mark('phase'))
    await phase()
  }
  const { traceEvents }: { traceEvents: TraceEvent[] } = JSON.parse(String(await browser.stopTracing()))
  const marks = traceEvents.filter(({ name }) => name === 'phase').sort((a, b) => a.ts - b.ts)
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === marks[0].pid && tid === marks[0].tid,
  )
  return phases.map((_, i) =>
    tasks
      .filter(({ ts }) => ts > marks[i].ts && ts < marks[i + 1].ts)
      .map(({ ts, tdur = 0 }) => ({ at: (ts - marks[i].ts) / 1e6, ms: tdur / 1000 })),
  )
}
