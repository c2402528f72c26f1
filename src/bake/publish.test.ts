import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { globSync } from 'tinyglobby'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ground, project } from '../../fixtures/bake.ts'
import { bakeFor } from '../tools/cli/bake.ts'
import { lockOutput, lockPathOf } from './lock.ts'
import { outputOf, publish } from './publish.ts'
import { listSources } from './sources.ts'

const RELEASE = 'fixtures/release-0.1/baked'
const read = (...path) => readFileSync(join(...path), 'utf8')
const filesIn = (cwd) => globSync('**', { cwd, dot: true }).sort()
const namesOf = (output) => ['.seamwalk-files', ...output.map(({ name }) => name)].sort()
const idsOf = (list) => list.map(({ id }) => id)

/** Runs a module in another process, and waits until it has sent a message. */
async function startProcess(code) {
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', code], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  })
  onTestFinished(() => child.kill())
  await once(child, 'message')
  return child
}

/** A viewer whose script has `version` in its name, as a bundler's has. */
function viewerOf(root, version) {
  const script = `assets/index-${version.repeat(8)}.js`
  const files = {
    [script]: `show("${version}")`,
    'index.html': `<title>Seamwalk</title>\n<script src="./${script}"></script>\n`,
  }
  return Object.entries(files).map(([name, text], i) => {
    const from = join(root, `viewer-${version}-${i}`)
    writeFileSync(from, text)
    return { name, from, kind: name === script ? 'asset' : 'editable' }
  })
}

async function published() {
  const made = await project({ 'a.glb': ground() })
  const world = await made.bake()
  const out = join(made.root, 'out')
  const siteOf = (version) => [...outputOf(world, 'world'), ...viewerOf(made.root, version)]
  await publish(siteOf('a'), out)
  return { ...made, world, out, siteOf }
}

const retitle = (out) => writeFileSync(join(out, 'index.html'), read(out, 'index.html').replace('Seamwalk', 'Mine'))

test('two processes that publish into one folder at once leave one whole world', async () => {
  const { root } = await project()
  const outputs = ['a', 'b'].map((id) => [
    ...Array.from({ length: 200 }, (_, i) => ({ name: `files/${id}${i}`, text: id })),
    { name: 'seamwalk.json', text: id },
  ])
  const children = await Promise.all(
    outputs.map((output) =>
      startProcess(`
        import { publish } from './src/bake/publish.ts'
        process.on('message', async (out) => {
          await publish(${JSON.stringify(output)}, out)
          process.send('done')
        })
        process.send('ready')`),
    ),
  )
  // Into a new folder, and then over what is there.
  const out = join(root, 'out')
  for (let round = 0; round < 4; round++) {
    await Promise.all(children.map((child) => child.send(out) && once(child, 'message')))
    expect(filesIn(out)).toEqual(namesOf(outputs[read(out, 'seamwalk.json') === 'a' ? 0 : 1]))
  }
})

test('a build waits for the lock on its folder by any name, and takes over that of one that was killed', async () => {
  const { root, siteOf } = await published()
  symlinkSync(root, join(root, 'link'))
  const out = join(root, 'new/site')
  for (const [site, world] of [
    ['link/NEW/Site', 'link/NEW/Site'],
    ['new/site/world', 'new/site/world'],
  ]) {
    const unlock = await lockOutput(join(root, site), join(root, world))
    const waiting = publish(siteOf('b'), out)
    await sleep(150)
    expect(existsSync(out)).toBe(false)
    await unlock()
    await waiting
    rmSync(join(root, 'new'), { recursive: true })
  }

  const holder = await startProcess(`
    import { lockOutput } from './src/bake/lock.ts'
    await lockOutput(${JSON.stringify(out)}, ${JSON.stringify(out)})
    process.on('message', () => {}).send('locked')`)
  holder.kill('SIGKILL')
  await once(holder, 'exit')
  const aWhileAgo = new Date(Date.now() - 20_000)
  utimesSync(lockPathOf(out), aWhileAgo, aWhileAgo)
  await publish(siteOf('b'), out)
  expect([filesIn(out), existsSync(lockPathOf(out))]).toEqual([namesOf(siteOf('b')), false])
})

test('a build gives up on a folder that stays locked, and leaves it as it is', async () => {
  const { out, siteOf } = await published()
  const before = filesIn(out)
  mkdirSync(lockPathOf(out))
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => {
    vi.useRealTimers()
    rmSync(lockPathOf(out), { recursive: true })
  })
  const inAnHour = new Date(Date.now() + 3600_000)
  utimesSync(lockPathOf(out), inAnHour, inAnHour)
  let failure = null
  publish(siteOf('b'), out).catch((error) => (failure = error))
  while (!failure) await vi.advanceTimersByTimeAsync(100)
  expect([failure.message, filesIn(out)]).toEqual([expect.stringMatching(/^Another build is writing to .*out/), before])
})

test('a rebuild repairs each damaged or missing file, and writes no sound one again', async () => {
  const { out, siteOf } = await published()
  const paths = siteOf('a').map(({ name }) => join(out, name))
  const contents = () => paths.map((path) => readFileSync(path))
  const sound = contents()
  const flip = (path) => writeFileSync(path, readFileSync(path).reverse())
  const cut = (path) => writeFileSync(path, readFileSync(path).subarray(0, 9))
  for (const damage of [flip, cut, (path) => rmSync(path)]) {
    // A page that is changed but not cut short counts as edited.
    for (const path of paths) if (damage !== flip || !path.endsWith('.html')) damage(path)
    await publish(siteOf('a'), out)
    expect(contents()).toEqual(sound)
  }
  const inodes = () => paths.map((path) => statSync(path).ino)
  const before = inodes()
  await publish(siteOf('a'), out)
  expect(inodes()).toEqual(before)
})

test('a rebuild reads only the files that have been touched, and still repairs those', async () => {
  const { world, root, out, siteOf } = await published()
  const onProgress = vi.fn()
  async function filesRead() {
    await publish(siteOf('a'), out, { records: join(root, 'records'), onProgress })
    return onProgress.mock.lastCall[2]
  }
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 60_000 })
  onTestFinished(() => vi.useRealTimers())
  // Files that were written a moment ago may change again within one step of the clock.
  expect([await filesRead(), await filesRead()]).toEqual([siteOf('a').length, siteOf('a').length])
  vi.setSystemTime(Date.now() + 120_000)
  await filesRead()
  const notBaked = siteOf('a').filter(({ kind }) => kind !== 'baked').length
  expect(await filesRead()).toBe(notBaked)

  const [flipped, removed] = outputOf(world, 'world').map(({ name }) => join(out, name))
  const sound = [flipped, removed].map((path) => readFileSync(path))
  const { atime, mtime } = statSync(flipped)
  writeFileSync(flipped, sound[0].toReversed())
  utimesSync(flipped, atime, mtime)
  rmSync(removed)
  expect(await filesRead()).toBe(notBaked + 2)
  expect([flipped, removed].map((path) => readFileSync(path))).toEqual(sound)
})

test('a file that is damaged in the cache is never published', async () => {
  const { world, out, root, siteOf } = await published()
  const [file] = world.files
  const sound = read(out, 'world/files', file)
  writeFileSync(join(world.store, file), 'damaged')
  await publish(siteOf('a'), out)
  expect(read(out, 'world/files', file)).toBe(sound)
  await expect(publish(siteOf('a'), join(root, 'new'))).rejects.toThrow(`${file} is damaged`)
  expect(existsSync(join(root, 'new/world/seamwalk.json'))).toBe(false)
})

test('an edited page is kept while it still fits the viewer, and is never replaced or deleted', async () => {
  const { world, out, siteOf } = await published()
  retitle(out)
  const mine = read(out, 'index.html')
  for (const _ of [1, 2])
    expect(await publish(siteOf('a'), out)).toEqual([expect.stringMatching(/^Kept .*index\.html/)])
  await expect(publish(siteOf('b'), out)).rejects.toThrow(/index\.html has been edited/)
  expect(filesIn(out)).toEqual(namesOf(siteOf('a')))
  await publish(outputOf(world), out)
  expect(filesIn(out)).toEqual([...namesOf(outputOf(world)), 'index.html'].sort())
  expect(read(out, 'index.html')).toBe(mine)
})

test('a page that was not edited follows the viewer, also after git has changed its line ends', async () => {
  const { world, out, siteOf } = await published()
  writeFileSync(join(out, 'index.html'), read(out, 'index.html').replaceAll('\n', '\r\n'))
  expect(await publish(siteOf('b'), out)).toEqual([])
  expect(read(out, 'index.html')).toContain('index-bbbbbbbb.js')
  await publish(outputOf(world), out)
  expect(filesIn(out)).toEqual(namesOf(outputOf(world)))
})

const PAGE_OF_0_1 = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover" />
    <title>Seamwalk</title>
    <link rel="icon" href="./icon.svg" />
    <script type="module" crossorigin src="./assets/index-C0uUaD1I.js"></script>
    <link rel="stylesheet" crossorigin href="./assets/index-CsC6uJH5.css">
  </head>
  <body>
    <div id="app"></div>
  </body>
</html>
`
const ICON_OF_0_1 = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><title>Seamwalk</title><rect width="32" height="32" rx="7" fill="#14202b"/><path d="M3 26 13 9l6 10 3-4 7 11z" fill="#7fb069"/><path d="M16 29V3" stroke="#f2703c" stroke-width="2.5" stroke-dasharray="4 3"/></svg>
`

/** A site as release 0.1 built it, whose list has names alone. */
function writeSiteOf01(out) {
  rmSync(out, { recursive: true })
  cpSync(RELEASE, join(out, 'world'), { recursive: true })
  writeFileSync(join(out, 'index.html'), PAGE_OF_0_1)
  writeFileSync(join(out, 'icon.svg'), ICON_OF_0_1)
  writeFileSync(join(out, '.seamwalk-files'), globSync('**', { cwd: out }).join('\n'))
}

test('a site of release 0.1 is replaced whole, by a site or by a world alone', async () => {
  const { world, out, siteOf } = await published()
  for (const output of [siteOf('b'), outputOf(world)]) {
    writeSiteOf01(out)
    await publish(output, out)
    expect(filesIn(out)).toEqual(namesOf(output))
  }
})

test('the edited page and icon of a site of release 0.1 are neither replaced nor deleted', async () => {
  const { world, out, siteOf } = await published()
  writeSiteOf01(out)
  retitle(out)
  writeFileSync(join(out, 'icon.svg'), '<svg/>')
  await expect(publish(siteOf('b'), out)).rejects.toThrow(/index\.html has been edited/)
  await publish(outputOf(world), out)
  expect(filesIn(out)).toEqual([...namesOf(outputOf(world)), 'icon.svg', 'index.html'].sort())
  expect([read(out, 'index.html'), read(out, 'icon.svg')]).toEqual([PAGE_OF_0_1.replace('Seamwalk', 'Mine'), '<svg/>'])
})

test.for(['0.1', '0.2', '0.3'])('a world of release %s is replaced, also if its list was lost', async (release) => {
  const { world, root } = await published()
  const out = join(root, 'earlier')
  cpSync(`fixtures/release-${release}/baked`, out, { recursive: true })
  rmSync(join(out, '.seamwalk-files'), { force: true })
  await publish(outputOf(world), out)
  expect(read(out, 'seamwalk.json')).toBe(outputOf(world).at(-1).text)
})

test("a link to a file of the user's is neither written through nor deleted, whichever file it stands for", async () => {
  const { world, root, out, siteOf } = await published()
  const mine = join(root, 'mine.txt')
  writeFileSync(mine, 'mine')
  for (const name of ['world/seamwalk.json', `world/files/${world.files[0]}`, '.seamwalk-files']) {
    rmSync(join(out, name))
    symlinkSync(mine, join(out, name))
    await expect(publish(siteOf('a'), out)).rejects.toThrow(`${join(out, name)} was not written by Seamwalk`)
    rmSync(join(out, name))
  }
  await publish(siteOf('a'), out)
  rmSync(join(out, 'assets/index-aaaaaaaa.js'))
  symlinkSync(mine, join(out, 'assets/index-aaaaaaaa.js'))
  await publish(siteOf('b'), out)
  expect(read(out, 'assets/index-aaaaaaaa.js')).toBe('mine')
})

test("a file of the user's with the name of a script stops the build before anything is written", async () => {
  const { out, siteOf } = await published()
  writeFileSync(join(out, 'assets/index-bbbbbbbb.js'), 'mine')
  const before = filesIn(out)
  await expect(publish(siteOf('b'), out)).rejects.toThrow('index-bbbbbbbb.js was not written by Seamwalk')
  expect([filesIn(out), read(out, 'assets/index-bbbbbbbb.js')]).toEqual([before, 'mine'])
})

test('baked models are never zones, wherever in the source they lie', async () => {
  const { source, write } = await project({ 'a.glb': ground(), 'files/b.glb': ground(80) })
  for (const folder of ['.', 'world', 'site/world']) cpSync(RELEASE, join(source, folder), { recursive: true })
  // What a run that was cut short leaves; a damaged model; and a model of the user's that only has such a name.
  cpSync(join(RELEASE, 'files'), join(source, 'cut/files'), { recursive: true })
  const model = readdirSync(join(RELEASE, 'files')).find((file) => file.endsWith('.glb'))
  await write({ [`world/files/${model}`]: '', 'own/files/0123456789abcdef.glb': ground() })
  expect(idsOf((await listSources(source)).files)).toEqual(['a', 'files/b', 'own/files/0123456789abcdef'])
})

test.for(['.', 'town', '..'])(
  'with --out at %s from the source, every run bakes every zone, and no more',
  async (to) => {
    const { root, source } = await project({ 'a.glb': ground(), 'town/b.glb': ground(80), 'files/c.glb': ground(160) })
    const out = resolve(source, to)
    for (const folder of ['', 'world', 'world']) {
      const world = await bakeFor(source, { out, cache: join(root, 'cache') })
      expect(idsOf(world.zones)).toEqual(['a', 'files/c', 'town/b'])
      await publish(outputOf(world, folder), out)
    }
  },
)

test('a default file gives way to the user’s own, and is otherwise brought up to date', async () => {
  const { out, siteOf } = await published()
  const withHeaders = (text) => [...siteOf('a'), { name: '_headers', text, kind: 'default' }]
  writeFileSync(join(out, '_headers'), 'mine')
  for (const text of ['one', 'two'])
    expect(await publish(withHeaders(text), out)).toEqual([expect.stringMatching(/^Kept .*_headers/)])
  expect(read(out, '_headers')).toBe('mine')
  rmSync(join(out, '_headers'))
  for (const text of ['one', 'two']) await publish(withHeaders(text), out)
  expect(read(out, '_headers')).toBe('two')
})
