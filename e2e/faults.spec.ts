import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { idOf, row, slab } from '../fixtures/worlds.ts'
import { difference } from './support/pictures.ts'
import { recordFrames } from './support/probe.ts'
import { entriesOf, keepNoFiles, manifestOf } from './support/sites.ts'
import { expect, seamwalk, statesOf, test, writeFiles } from './support/test.ts'

const slabs = (colour) =>
  Object.fromEntries([0, 1, 2, 3, 4].map((i) => [`${idOf(i)}.glb`, slab(i * 80, 0, 80, colour)]))
const thePlain = (publish) => publish(slabs, 'slabs')

test('each kind of bad answer is retried, for the index as for the models', async ({
  page,
  openApp,
  network,
  publish,
  world,
}) => {
  const site = await thePlain(publish)
  const takeErrors = () => page.evaluate(() => window.app.events.splice(0).flatMap(({ error }) => error?.message ?? []))
  // StrictMode opens a world and closes it again, which may take the first answer.
  await network.break('cut', { times: 2 })
  await network.break('corrupt', { times: 1 })
  await openApp(site, { player: true })
  const damaged = expect.stringMatching(/seamwalk\.json is damaged/)
  expect((await takeErrors()).slice(-2)).toEqual([damaged, damaged])

  const causes = [
    [503, /answered 503/],
    [404, /answered 404/],
    ['html', /is not the file that was baked/],
    ['cut', /is not the file that was baked/],
    ['corrupt', /is not the file that was baked/],
    ['reset', /Failed to fetch/],
  ]
  for (const [i, [fault, cause]] of causes.entries()) {
    const zone = i % 2 ? 'z00' : 'z04'
    // Once for the directory, and twice for the model, so that the fetch past the cache fails too.
    await network.break(fault, { zone, times: 2 })
    await network.break(fault, { times: 1 })
    const snapshot = await world.travel(zone)
    const errors = await takeErrors()
    expect(errors.filter((message) => message.includes(entriesOf(site)[zone].closeup.file))[0]).toMatch(cause)
    expect(statesOf(snapshot).attached, String(fault)).toEqual([zone])
    expect(snapshot.player).toMatchObject({ grounded: true, falls: 0 })
  }
})

test('a bad copy that may be cached for ever is replaced in the cache', async ({ page, publish, world }) => {
  await keepNoFiles(page)
  const site = await thePlain(publish)
  const { file } = manifestOf(site).startPack
  const bodies = [Buffer.from('<html>'), readFileSync(join(site.folder, 'site/world/files', file))]
  site.intercept = (path, response) =>
    path.endsWith(file) &&
    Boolean(response.writeHead(200, { 'Cache-Control': 'max-age=31536000, immutable' }).end(bodies.shift()))
  for (const _ of [1, 2]) expect(statesOf(await world.open(site)).attached).toEqual(['z00'])
  expect(site.requests.filter((request) => request.file.endsWith(file))).toHaveLength(2)
})

test('a lasting failure is an event and a message; the blockout stays, the rest plays on, and Retry fixes it', async ({
  page,
  openApp,
  network,
  publish,
  world,
}) => {
  const site = await thePlain(publish)
  await openApp(site, { player: true, overlay: true })
  await network.break(500, { zone: 'z02' })
  const walk = world.walkTo([160, 0, 0], 40)
  await expect(page.getByRole('status')).toContainText('A part of the world could not be loaded.')
  await page.waitForFunction(() => window.seamwalk.snapshot().player.held)
  const errors = await page.evaluate(() => window.app.events.filter(({ name }) => name === 'error'))
  expect(errors.slice(0, 3)).toMatchObject(
    [false, false, true].map((lasting, i) => ({ zone: 'z02', failures: i + 1, lasting })),
  )
  expect((await world.snapshot()).zones.z02.shown).toBe('blockout')
  expect(await world.walkTo([100, 0, 9])).toBe('arrived')
  await walk
  await world.settled()

  // With time stopped for the world, no back-off ends: only the button can fix it.
  await page.evaluate(() => Object.assign(window.app.three.clock, { getDelta: () => 0 }) && 0)
  await world.expectStates({ z02: 'failed' })
  await network.restore()
  await page.getByRole('button', { name: 'Retry' }).click()
  await world.expectStates({ z02: 'ready' })
  await expect(page.getByRole('status')).toBeHidden()
  await page.evaluate(() => delete window.app.three.clock.getDelta)
  expect(await world.walkTo([160, 0, 0], 40)).toBe('arrived')
  expect((await world.snapshot()).player.falls).toBe(0)
})

test('offline, the player is held and a travel fails; back online, the walk goes on', async ({
  page,
  network,
  publish,
  world,
}) => {
  await world.open(await thePlain(publish))
  await network.offline()
  await expect(world.travel('z04')).rejects.toThrow('Could not fetch')
  const walk = world.walkTo([160, 0, 0], 40)
  await page.waitForFunction(() => window.seamwalk.snapshot().player.held)
  await world.expectStates({ z02: 'failed' })
  await network.restore()
  expect(await walk).toBe('arrived')
  expect((await world.settled()).player.falls).toBe(0)
})

test('a new deployment that removed the old files is picked up without a reload', async ({ publish, world }) => {
  const site = await publish(slabs())
  await world.open(site)
  const old = entriesOf(site).z02.closeup.file
  await writeFiles(site.source, slabs('#a33'))
  await seamwalk(['build', site.source, '--out', 'site'], site.folder)
  expect(await world.walkTo([160, 0, 0], 40)).toBe('arrived')
  expect(site.requests.find(({ file }) => file.endsWith(old))).toMatchObject({ bytes: 0 })
  await writeFiles(site.source, { 'z05.glb': slab(400) })
  await seamwalk(['build', site.source, '--out', 'site'], site.folder)
  expect(await world.travel('z05')).toMatchObject({ occupied: ['z05'], player: { falls: 0 } })
})

test('a worker that crashes is replaced', async ({ page, openApp, publish, world }) => {
  await openApp(await thePlain(publish), { player: true })
  const doomed = page.workers()
  for (const worker of doomed) {
    await worker.evaluate(() => {
      self.fetch = () => new Promise(() => reportError(new Error('crash')))
    })
  }
  expect(statesOf(await world.travel('z03')).attached).toEqual(['z03'])
  const errors = await page.evaluate(() => window.app.events.flatMap(({ error }) => error?.message ?? []))
  expect(errors[0]).toMatch(/worker failed: .*crash/)
  await expect.poll(() => page.workers().filter((worker) => doomed.includes(worker))).toEqual([])
})

test('after a lost WebGL context the picture is the same, and ready zones are warm again', async ({
  page,
  publish,
  world,
}) => {
  await world.open(await publish(() => row(5), 'row'), 'ui=0')
  await world.travel([26, 0, 0])
  const before = await world.picture([20, 25, 0], [60, 0, 0])
  await page.evaluate(() => {
    window.loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context')
    window.loser.loseContext()
  })
  expect(await world.walkTo([24, 0, 0])).toBe('arrived')
  expect(await page.evaluate(() => document.querySelector('canvas').getContext('webgl2').isContextLost())).toBe(true)
  await page.evaluate(() => window.loser.restoreContext())
  await world.walkTo([26, 0, 0])
  expect(await difference(before, await world.picture())).toBeLessThan(0.01)

  const frames = await recordFrames(page, () => world.walkTo([29, 0, 0], 4))
  expect(frames.find(({ zones }) => zones.z01.state === 'attached')).toMatchObject({
    links: 0,
    textureUploads: 0,
    bufferUploads: 0,
  })
})

test('an hour in a hidden tab is a pause: the player has not moved on, and streaming goes on', async ({
  page,
  publish,
  world,
}) => {
  await world.open(await thePlain(publish))
  const frames = await recordFrames(page, async () => {
    const walk = world.walkInRealTime([20, 0, 0], 4)
    await page.waitForFunction(() => window.seamwalk.snapshot().player.position[0] > 0.5)
    // A hidden tab gets no frames, so all that the page sees is one that comes very late.
    await page.evaluate(() => {
      const now = performance.now.bind(performance)
      performance.now = () => now() + 3600_000
    })
    await walk
  })
  const strides = frames.slice(1).map(({ player }, i) => player.position[0] - frames[i].player.position[0])
  // The late frame counts as a quarter of a second, which is a metre.
  expect(Math.max(...strides)).toBeCloseTo(1, 1)
  expect(await world.travel('z03')).toMatchObject({ occupied: ['z03'], player: { falls: 0 } })
})
