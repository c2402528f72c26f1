import { once } from 'node:events'
import { renameSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ground, project } from '../../../fixtures/bake.ts'
import * as tasks from '../../bake/tasks.ts'
import { LiveWorld } from './live-world.ts'

async function serveLive(files, options) {
  const { root, source, write } = await project(files)
  const cache = join(root, 'cache')
  const live = {
    source,
    write,
    lines: [],
    baked: null,
    deleteCache: () => rmSync(cache, { recursive: true, force: true }),
  }
  const onBaked = (baked) => Object.assign(live, { baked })
  const world = new LiveWorld({
    source,
    cache,
    threads: 1,
    log: (line) => live.lines.push(line),
    onBaked,
    ...options?.(live),
  })
  const server = createServer(world.handle).listen(0, '127.0.0.1')
  await Promise.all([once(server, 'listening'), world.opened])
  onTestFinished(async () => {
    await world.dispose()
    server.close()
  })
  const get = (path) => fetch(`http://127.0.0.1:${server.address().port}/${path}`)
  async function report() {
    const reader = (await get('events')).body.pipeThrough(new TextDecoderStream()).getReader()
    const { value } = await reader.read()
    await reader.cancel()
    return JSON.parse(value.slice('data: '.length))
  }
  const statuses = async () =>
    new Set(await Promise.all(live.baked.files.map(async (file) => (await get(`files/${file}`)).status)))
  const manifest = async () => (await get('seamwalk.json')).json()
  /** Waits until the faults that a page is told of match. */
  const faultsBecome = (faults) => expect.poll(report, { timeout: 60_000 }).toMatchObject({ faults })
  return Object.assign(live, { get, report, statuses, manifest, faultsBecome })
}

test('every file is still served after the cache was deleted, by one more bake', async () => {
  const live = await serveLive({ 'a.glb': ground(), 'b.glb': ground(80) })
  const first = live.baked
  live.deleteCache()
  expect(await live.statuses()).toEqual(new Set([200]))
  const second = live.baked
  expect(second.files).toEqual(first.files)
  expect((await live.get('files/0123456789abcdef.json')).status).toBe(404)
  expect(live.baked).toBe(second)
})

test('a cache that is deleted during a bake leaves no fault', async () => {
  let deletions = 0
  const live = await serveLive({ 'a.glb': ground(), 'b.glb': ground(80) }, ({ deleteCache }) => ({
    onProgress: (stage, done) => stage === 'baking' && done === 1 && deletions++ === 0 && deleteCache(),
  }))
  expect([deletions > 0, await live.report()]).toEqual([true, { faults: [], notices: [] }])
  expect(await live.statuses()).toEqual(new Set([200]))
})

test('an export shows before its navmesh, and a later one does not wait for that', async () => {
  const live = await serveLive({ 'a.glb': ground(), 'b.glb': ground(80) })
  const { navmesh } = await live.manifest()
  const held = new Set()
  let releaseAll = null
  const released = new Promise((resolve) => {
    releaseAll = resolve
  })
  const { createRunner } = tasks
  const spy = vi.spyOn(tasks, 'createRunner').mockImplementation((...options) => {
    const runner = createRunner(...options)
    async function run(name, ...rest) {
      if (name === 'bakeSectors' && held.add(runner)) await released
      return runner.run(name, ...rest)
    }
    return { ...runner, run }
  })
  onTestFinished(() => {
    spy.mockRestore()
    releaseAll()
  })
  for (const [i, x] of [82, 84].entries()) {
    await live.write({ 'b.glb': ground(x) })
    await expect.poll(() => held.size, { timeout: 60_000 }).toBe(i + 1)
    expect(live.baked.zones[1].bounds.min[0]).toBe(x - 40)
    expect(await live.manifest()).toMatchObject({ navmesh, partial: true, pages: live.baked.manifest.pages })
    expect(await live.report()).toEqual({ faults: [], notices: [] })
  }
  releaseAll()
  await expect.poll(live.manifest, { timeout: 60_000 }).not.toHaveProperty('partial')
  const whole = await (await project({ 'a.glb': ground(), 'b.glb': ground(84) })).bake()
  expect(await live.manifest()).toMatchObject({ navmesh: whole.manifest.navmesh, pages: whole.manifest.pages })
  expect(await live.report()).toEqual({ faults: [], notices: [] })
})

test('the page is told of models that are not read, and that a broken world.json holds all else back', async () => {
  const live = await serveLive({ 'a.glb': ground(), 'A.blend': '', 'barn/Mill.FBX': '', 'world.json': '{ "start": ' })
  expect(await live.report()).toEqual({
    faults: [expect.stringMatching(/world\.json.*no other export or change is shown/s)],
    notices: [expect.stringMatching(/barn\/Mill\.FBX is not read\. Export it as glTF/)],
  })
  expect(live.lines).toContainEqual(expect.stringMatching(/^warning: .*Mill\.FBX is not read/))
})

test('a mistyped key, or a renamed file, holds back every change until world.json and the files agree', async () => {
  const placing = (id) => ({ zones: { [id]: { position: [80, 0, 0] } } })
  const naming = (id) => [expect.stringMatching(new RegExp(`names "${id}".*no other export or change is shown`, 's'))]
  const live = await serveLive({ 'a.glb': ground(), 'b.glb': ground(), 'world.json': placing('b') })
  const first = await live.manifest()
  await live.write({ 'world.json': placing('bb') })
  await live.faultsBecome(naming('bb'))
  expect(await live.manifest()).toEqual(first)

  renameSync(join(live.source, 'b.glb'), join(live.source, 'c.glb'))
  await live.write({ 'world.json': placing('b') })
  await live.faultsBecome(naming('b'))
  expect(await live.manifest()).toEqual(first)

  await live.write({ 'world.json': placing('c') })
  await live.faultsBecome([])
  expect(live.baked.zones.map(({ id, bounds }) => [id, bounds.min[0]])).toEqual([
    ['a', -40],
    ['c', 40],
  ])
})

test.for(['.', 'missing'])(
  'a new project whose source is %s has no fault, and opens with an export',
  async (folder) => {
    const live = await serveLive({}, ({ source }) => ({ source: join(source, folder) }))
    expect(await live.report()).toEqual({ faults: [], notices: [expect.stringContaining('.glb or .gltf file')] })
    expect(live.lines).toEqual([expect.stringMatching(/^warning: /)])
    expect(await live.manifest()).not.toHaveProperty('partial')
    await live.write({ [join(folder, 'a.glb')]: ground() })
    await expect.poll(live.report, { timeout: 60_000 }).toEqual({ faults: [], notices: [] })
    expect((await live.manifest()).start.zone).toBe('a')
  },
)

test.for([
  ['world.json', { 'a.glb': ground(), 'world.json': '{ "start": ' }],
  ['only model', { 'a.glb': 'Not a model' }],
])('a world whose %s is broken does not pass for an empty one', async ([, files]) => {
  const live = await serveLive(files)
  expect(await live.manifest()).toMatchObject({ start: null, partial: true })
  expect(await live.report()).toEqual({ faults: [expect.any(String)], notices: [] })
})

test('a file of types that cannot be written is a fault that holds nothing back', async () => {
  const onBaked = () => {
    throw new Error('No types')
  }
  const live = await serveLive({ 'a.glb': ground() }, () => ({ onBaked }))
  expect([(await live.report()).faults, (await live.manifest()).start.zone]).toEqual([['No types'], 'a'])
})
