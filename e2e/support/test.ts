import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { test as base, expect } from 'seamwalk/testing'
import { build } from 'vite'
import { DEFAULT_CACHE } from '../../dist/bake/cache.js'
import { build as buildSite } from '../../dist/tools/cli/build.js'
import { serve } from '../../fixtures/static-site.ts'
import { installProbe } from './probe.ts'

export { expect }
export const CORPUS = process.env.SEAMWALK_CORPUS
export const BIN = resolve('bin/seamwalk.js')

/** A walk then takes the same frames on any machine, and few of them. */
const WALK_STEP = 1 / 12

/** After a context is restored, three itself still deletes the objects of the old one, which does no harm. */
const WEBGL_ERROR =
  /GL_INVALID|WebGL: INVALID(?!.*delete.*does not belong to this context)|Shader Error|WebGPURenderer: .*(Uncaptured|failed)|THREE\.(TSL|\w*Node\w*):/

export const seamwalk = (args, cwd) =>
  new Promise((done) =>
    execFile(process.execPath, [BIN, ...args], { cwd, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    ),
  )

/** Writes `files`, by name: a model builder, bytes, text, or anything else as JSON. */
export async function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    const isRaw = typeof content === 'string' || content instanceof Uint8Array
    writeFileSync(join(folder, name), isRaw ? content : ((await content.toBytes?.()) ?? JSON.stringify(content)))
  }
  return folder
}

/** Draws one frame for real, and holds back the next until it is taken. */
export async function screenshot(page) {
  const painted = await page.evaluate(async () => {
    const { paints } = window.probe
    window.probe.paints = true
    await new Promise(requestAnimationFrame)
    window.probe.frozen = true
    return paints
  })
  return page.screenshot().finally(() => page.evaluate(`probe.paints = ${painted}; probe.frozen = false`))
}

/** Probes a page, and returns the list of what it then throws, logs as a renderer's error, or asks of another host. */
export async function watch(page) {
  const problems = []
  page.on('pageerror', (error) => problems.length < 3 && problems.push(error.stack))
  page.on('console', (message) => WEBGL_ERROR.test(message.text()) && problems.push(message.text()))
  page.on(
    'request',
    (request) => /^https?:\/\/(?!127\.0\.0\.1|localhost)/.test(request.url()) && problems.push(request.url()),
  )
  await page.addInitScript(installProbe)
  return problems
}

/** Builds the app in e2e/app, on React's development build, so that StrictMode mounts everything twice. */
export async function serveTestApp(folder, alias = []) {
  await build({
    configFile: false,
    root: 'e2e/app',
    base: './',
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"development"' },
    resolve: { alias },
    build: { outDir: folder, emptyOutDir: true, minify: false, chunkSizeWarningLimit: 10_000 },
  })
  // Vite has set it to `production`, which every server and install that a later test starts would inherit.
  delete process.env.NODE_ENV
  return Object.assign(await serve(folder), { folder })
}

/** Runs `vite build` in a folder, and serves the site. */
export async function serveViteBuild(root, folder, ...flags) {
  const vite = resolve('node_modules/vite/bin/vite.js')
  await promisify(execFile)(process.execPath, [vite, 'build', '--base', './', '--outDir', folder, ...flags], {
    cwd: root,
  })
  return Object.assign(await serve(folder), { folder })
}

export const test = base.extend({
  /** That of the viewer and of the test app. */
  renderer: ['webgl', { option: true }],
  /** Makes a new, empty folder. */
  scratch: [
    async ({ browserName: _ }, use) => {
      const root = mkdtempSync(join(tmpdir(), 'seamwalk-'))
      await use(() => mkdtempSync(join(root, 'test-')))
      rmSync(root, { recursive: true, force: true })
    },
    { scope: 'worker' },
  ],
  /**
   * Does as `seamwalk build` on a path or on files, and serves the site. A `name` builds it once for all tests.
   * It runs in this process, since starting another takes longer than most bakes.
   */
  publish: [
    async ({ scratch }, use) => {
      const sites = new Map()
      await use(async (source, name = sites.size) => {
        if (!sites.has(name)) {
          const folder = scratch()
          const files = typeof source === 'function' ? await source() : source
          const path = typeof files === 'string' ? files : await writeFiles(join(folder, 'zones'), files)
          const out = join(folder, 'site')
          const summary = await buildSite(path, { out, cache: join(folder, DEFAULT_CACHE) })
          sites.set(name, Object.assign(await serve(out), { folder, source: path, summary }))
        }
        return Object.assign(sites.get(name), { requests: [], line: null, intercept: null })
      })
      for (const site of sites.values()) site.close()
    },
    { scope: 'worker' },
  ],
  app: [
    async ({ scratch }, use) => {
      const site = await serveTestApp(scratch())
      await use(site)
      site.close()
    },
    { scope: 'worker' },
  ],
  /** Opens the test app on a site's world, which is on another origin. Returns a function that changes its props. */
  openApp: ({ page, app, world, renderer }, use) =>
    use(async (site, props) => {
      const show = (more) => page.evaluate((all) => window.show(all), { source: `${site.url}world`, ...props, ...more })
      await page.goto(`${app.url}?renderer=${renderer}`)
      await show()
      await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
      await world.settled()
      return show
    }),
  /** Any test fails if its page throws, logs a renderer's error, or asks another host for anything. */
  page: async ({ page }, use) => {
    const problems = await watch(page)
    await use(page)
    expect(problems).toEqual([])
  },
  /** The published driver, with the defaults of these tests: a small picture, and a brisk walk on a fixed-step clock. */
  world: ({ page, world, renderer }, use) =>
    use({
      ...world,
      open: (site, query = 'quality=low&ui=0') =>
        world.open(`${site.url}?${query}${renderer === 'webgl' ? '' : `&renderer=${renderer}`}`),
      walkTo: (to, speed = 20) => world.walkTo(to, { speed, step: WALK_STEP }),
      walkInRealTime: (to, speed) => world.walkTo(to, { speed }),
      /** Has every frame from now on really drawn. */
      paint: () => page.evaluate('probe.paints = true'),
      async picture(position, target) {
        if (position) await world.look(position, target)
        await world.settled()
        return screenshot(page)
      },
    }),
})

/** The ids of the zones in each state, leaving out the unloaded. */
export function statesOf({ zones }) {
  const states = {}
  for (const [id, { state }] of Object.entries(zones))
    if (state !== 'unloaded') states[state] = [...(states[state] ?? []), id]
  return states
}
