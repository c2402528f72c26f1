import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ground, project } from '../../../fixtures/bake.ts'
import { createLiveWorld } from './live-world.ts'

async function serveLive(files, options) {
  const { root, source, write } = await project(files)
  const cache = join(root, 'cache')
  const live = { write, lines: [], baked: null, deleteCache: () => rmSync(cache, { recursive: true, force: true }) }
  const onBaked = (baked) => Object.assign(live, { baked })
  const world = createLiveWorld({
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
  return Object.assign(live, { get, report, statuses })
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

test('the page is told of models that are not read, and that a broken world.json holds all else back', async () => {
  const live = await serveLive({ 'a.glb': ground(), 'A.blend': '', 'barn/Mill.FBX': '', 'world.json': '{ "start": ' })
  expect(await live.report()).toEqual({
    faults: [expect.stringMatching(/world\.json.*no other export or change is shown/s)],
    notices: [expect.stringMatching(/barn\/Mill\.FBX is not read\. Export it as glTF/)],
  })
  expect(live.lines).toContainEqual(expect.stringMatching(/^warning: .*Mill\.FBX is not read/))
})
