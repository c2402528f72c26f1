import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { build, createLogger } from 'vite'
import { expect, onTestFinished, test, vi } from 'vitest'
import { entriesOf } from '../../../e2e/support/sites.ts'
import { ground, project } from '../../../fixtures/bake.ts'
import { publish } from '../../bake/publish.ts'
import { seamwalk } from './plugin.ts'

/** An app, whose root is the folder that `files` are written to. */
async function app(files) {
  // Vite sets it to `production`, which later tests would inherit.
  vi.stubEnv('NODE_ENV', process.env.NODE_ENV)
  onTestFinished(() => vi.unstubAllEnvs())
  const { source: root, write } = await project({ 'index.html': '<p>App</p>', 'package.json': {}, ...files })
  const warnings = []
  const customLogger = { ...createLogger('silent'), warn: (line) => warnings.push(line) }
  const run = (zones, options = {}, plugin = null, types = false) =>
    build({
      root,
      configFile: false,
      logLevel: 'silent',
      customLogger,
      plugins: [seamwalk({ zones, types }), plugin],
      build: options,
    })
  return { root, write, run, warnings }
}

const zonesIn = (folder) => Object.keys(entriesOf({ folder }, 'world'))

test('two builds into one outDir take turns, and one that fails lets the next in', async () => {
  const { root, run } = await app({ 'one/a.glb': ground(), 'two/b.glb': ground(5) })
  const steps = []
  let second = null
  let isBundled = null
  const bundled = new Promise((done) => {
    isBundled = done
  })
  const noting = {
    name: 'noting',
    buildEnd: { order: 'pre', handler: () => isBundled() },
    renderStart: () => void steps.push('second begins'),
  }
  await run(
    'one',
    {},
    {
      name: 'slow',
      async generateBundle() {
        second = run('two', {}, noting)
        await bundled
        await sleep(200)
        steps.push('first writes')
      },
    },
  )
  await second
  expect(steps).toEqual(['first writes', 'second begins'])
  expect(zonesIn(join(root, 'dist'))).toEqual(['b'])
  const files = readdirSync(join(root, 'dist/world/files'))

  for (const hook of ['buildEnd', 'renderStart', 'generateBundle', 'writeBundle']) {
    const failing = { name: 'failing', [hook]: () => Promise.reject(new Error('Broken')) }
    await expect(run('one', {}, failing)).rejects.toThrow('Broken')
  }
  await run('two')
  expect(readdirSync(join(root, 'dist/world/files'))).toEqual(files)
})

test('baked files are not in the bundle, unless that is not written, and other plugins find them written', async () => {
  const { root, run } = await app({ 'zones/a.glb': ground() })
  const bakedIn = ({ output }) => output.flatMap(({ fileName }) => fileName.match(/(?<=^world\/files\/).*/) ?? [])
  let found = null
  const writeBundle = () => {
    found = readdirSync(join(root, 'dist/world/files'))
  }
  expect(bakedIn(await run('zones', {}, { name: 'looking', writeBundle }))).toEqual([])
  expect(found).not.toEqual([])
  expect(bakedIn(await run('zones', { write: false })).sort()).toEqual(found.sort())
})

test('an outDir that holds zones is refused before Vite empties it, and keeps them if it is not emptied', async () => {
  const { root, run } = await app({ 'art/zones/a.glb': ground(), 'art/zones/town/b.glb': ground(80) })
  for (const outDir of ['art', 'art/zones', 'art/zones/town']) {
    await expect(run('art/zones', { outDir })).rejects.toThrow(/\.glb lies in .*outDir/)
    expect(existsSync(join(root, 'art/zones/town/b.glb'))).toBe(true)
  }
  for (const outDir of ['art/zones', 'art/zones', 'art']) {
    await run('art/zones', { outDir, emptyOutDir: false })
    expect(zonesIn(join(root, outDir))).toEqual(['a', 'town/b'])
  }
})

test("in an outDir within the zones, Vite's copies are not zones, and any other model is named", async () => {
  const { root, run, write, warnings } = await app({ 'a.glb': ground(), 'public/b.glb': ground(80) })
  for (const _ of [1, 2]) await run('.')
  expect(zonesIn(join(root, 'dist'))).toEqual(['a', 'public/b'])
  expect(warnings).toEqual([])
  await write({ 'dist/c.glb': ground(160) })
  await run('.', { emptyOutDir: false })
  expect(warnings).toEqual([expect.stringMatching(/c\.glb lies in .*outDir/)])
  rmSync(join(root, 'dist/world'), { recursive: true })
  await expect(run('.')).rejects.toThrow(/c\.glb lies in .*outDir/)
})

test.for(['dist', 'dist/world'])('a build of the command line into %s waits for that of Vite', async (out) => {
  const { root, run } = await app({ 'zones/a.glb': ground() })
  let other = null
  let hasWritten = null
  await run(
    'zones',
    {},
    {
      name: 'slow',
      async generateBundle() {
        other = publish([{ name: 'note.txt', text: 'note' }], join(root, out))
        await sleep(150)
        hasWritten = existsSync(join(root, out, 'note.txt'))
      },
    },
  )
  await other
  expect([hasWritten, existsSync(join(root, out, 'note.txt'))]).toEqual([false, true])
})

test('an outDir that holds the modes, or files among them or the zones that no bake reads, is refused', async () => {
  const own = ['modes/_draft.ts', 'modes/lib/teams.ts', 'zones/blender/a.blend']
  const { root, run } = await app({ 'zones/a.glb': ground(), ...Object.fromEntries(own.map((name) => [name, '//'])) })
  symlinkSync(join(root, 'modes'), join(root, 'link'))
  const outDirs = ['modes', 'link', 'modes/lib', 'zones/blender'].map((outDir) => ({ outDir }))
  for (const options of [...outDirs, { rollupOptions: { output: { dir: join(root, 'zones') } } }]) {
    await expect(run('zones', options)).rejects.toThrow(/lies in .*outDir, and would be deleted/)
  }
  expect(own.filter((name) => existsSync(join(root, name)))).toEqual(own)
})

test("in an outDir that is not emptied, the manifest replaces no file of the user's", async () => {
  const { root, run } = await app({ 'zones/a.glb': ground(), 'dist/world/seamwalk.json': { mine: true } })
  await expect(run('zones', { emptyOutDir: false })).rejects.toThrow('seamwalk.json was not written by Seamwalk')
  expect(readFileSync(join(root, 'dist/world/seamwalk.json'), 'utf8')).toBe('{"mine":true}')
})

test("the types go into a new folder, or over those of an earlier release, and never over the user's", async () => {
  const mine = '/// <reference types="vite/client" />\n'
  const earlier = readFileSync('fixtures/release-0.1/program/seamwalk-env.d.ts', 'utf8')
  const { root, run } = await app({
    'zones/a.glb': ground(),
    'src/vite-env.d.ts': mine,
    'src/seamwalk-env.d.ts': `\uFEFF${earlier.replaceAll('\n', '\r\n')}`,
  })
  await expect(run('zones', {}, null, 'src/vite-env.d.ts')).rejects.toThrow(
    /vite-env\.d\.ts was not written by Seamwalk.*"types"/,
  )
  expect(readFileSync(join(root, 'src/vite-env.d.ts'), 'utf8')).toBe(mine)
  for (const types of ['new/folder/zones.d.ts', 'src/seamwalk-env.d.ts']) {
    await run('zones', {}, null, types)
    expect(readFileSync(join(root, types), 'utf8')).toContain('{\n  "a": true\n}')
  }
})
