import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'vite'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ground, project } from '../../../fixtures/bake.ts'
import { seamwalk } from './plugin.ts'

/** The worker exists only in the built package. */
const emptyWorker = { name: 'empty-worker', resolveId: (id) => id, load: () => 'self.close()' }

const pageWith = (script) => `<head></head><script type="module" src="/${script}"></script>`

/** Builds an app with a page that opens the world lazily, and one with no world. Returns what each page asks for. */
async function buildApp(options, config = {}) {
  // Vite sets it to `production`, which later tests would inherit.
  vi.stubEnv('NODE_ENV', process.env.NODE_ENV)
  onTestFinished(() => vi.unstubAllEnvs())
  const { source: root } = await project({
    'package.json': {},
    'map/a.glb': ground(),
    'play/index.html': pageWith('main.js'),
    'about.html': pageWith('about.js'),
    'about.js': 'console.log("about")',
    'main.js': 'import("./world.js"); onclick = () => import("./menu.js")',
    'menu.js': 'console.log("menu")',
    'world.js': 'import source from "virtual:seamwalk"; console.log(source, import("@dimforge/rapier3d-compat"))',
    'node_modules/@dimforge/rapier3d-compat/package.json': { main: 'rapier.js' },
    'node_modules/@dimforge/rapier3d-compat/rapier.js': 'console.log("rapier")',
  })
  const input = ['play/index.html', 'about.html'].map((page) => join(root, page))
  const plugins = [seamwalk({ zones: 'map', types: false, ...options })]
  await build({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins,
    worker: { plugins: () => [emptyWorker] },
    build: { rolldownOptions: { input } },
    ...config,
  })
  const read = (file) => readFileSync(resolve(root, 'dist', file), 'utf8')
  const urlsIn = (page) => [...read(page).matchAll(/(?:src|href)="([^"]+)"/g)].map(([, url]) => url)
  return { read, play: urlsIn('play/index.html'), about: urlsIn('about.html') }
}

const namesOf = (urls) => urls.map((url) => /assets\/(\w+)/.exec(url)[1])

test.each([
  ['./', '../assets/'],
  ['/game/', '/game/assets/'],
])('with the base %s, a page that shows the world asks at once for its start and for Rapier', async (base, folder) => {
  const { read, play, about } = await buildApp({}, { base })
  expect(namesOf(play)).toEqual(expect.arrayContaining(['preload', 'world', 'rapier']))
  expect(namesOf(play)).not.toContain('menu')
  expect(namesOf(about).filter((name) => name !== 'modulepreload')).toEqual(['about'])
  expect(play.filter((url) => !url.startsWith(folder))).toEqual([])
  expect(read('play/index.html')).not.toMatch(/<script[^>]*>[^<]/)
  const script = read(play.find((url) => url.includes('/preload-')).replace(folder, 'assets/'))
  expect(script).toContain('new Worker')
  expect(script.length).toBeLessThan(20_000)
})

test('`preload: false` leaves the page as it is', async () => {
  const { play } = await buildApp({ preload: false })
  expect(namesOf(play).filter((name) => ['preload', 'world', 'rapier'].includes(name))).toEqual([])
})
