import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ground, project } from '../../fixtures/bake.ts'
import { bakeFor } from '../tools/cli/bake.ts'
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

test('a build that keeps the folder locked has the next refused, and one that was killed does not', async () => {
  const { out, siteOf } = await published()
  const holder = await startProcess(`
    import { lock } from './src/bake/lock.ts'
    await lock({ folder: ${JSON.stringify(out)}, name: '.seamwalk-lock', guards: 'out' })
    process.on('message', () => {}).send('locked')`)
  const before = filesIn(out)
  const now = vi.spyOn(performance, 'now')
  onTestFinished(() => now.mockRestore())
  now.mockImplementation(() => now.mock.calls.length * 20_000)
  await expect(publish(siteOf('b'), out)).rejects.toThrow(
    new RegExp(`Another build is writing to .*out.* delete .*seamwalk-lock.*${holder.pid}`),
  )
  expect(filesIn(out)).toEqual(before)

  holder.kill('SIGKILL')
  await once(holder, 'exit')
  await publish(siteOf('b'), out)
  expect(filesIn(out)).toEqual(namesOf(siteOf('b')))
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

test('a folder of release 0.1, whose list has names alone, is rebuilt; but not over an edited page', async () => {
  const { out, siteOf } = await published()
  rmSync(join(out, 'world'), { recursive: true })
  cpSync(RELEASE, join(out, 'world'), { recursive: true })
  writeFileSync(join(out, '.seamwalk-files'), globSync('**', { cwd: out }).join('\n'))
  const page = read(out, 'index.html')
  retitle(out)
  await expect(publish(siteOf('b'), out)).rejects.toThrow(/index\.html has been edited/)
  writeFileSync(join(out, 'index.html'), page)
  await publish(siteOf('b'), out)
  expect(filesIn(out)).toEqual(namesOf(siteOf('b')))
  expect(read(out, 'index.html')).toContain('index-bbbbbbbb.js')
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
