import { slab } from '../fixtures/worlds.ts'
import { recordFrames } from './support/probe.ts'
import { entriesOf } from './support/sites.ts'
import { expect, statesOf, test } from './support/test.ts'

/** A street with two overlapping exits at x = 30, and a cellar whose entrance lies in its own exit. */
function town() {
  const [street, cellar, attic] = [slab(), slab(1000, 0, 20), slab(2000, 0, 20)]
  for (const [model, name, x] of [
    [street, 'stairs', 30],
    [street, 'ladder', 30.5],
  ]) {
    model.add(`${name}-exit`, null, { at: [x, 1, 0], scale: [0.02, 1, 1] })
    model.add(`${name}-entrance`, null, { at: [26, 0, 3] })
  }
  for (const [model, name, x] of [
    [cellar, 'Stairs', 1005],
    [attic, 'ladder', 2005],
  ]) {
    model.add(`${name}-exit`, null, { at: [x, 1, 0] })
    model.add(`${name}-entrance`, null, { at: [x, 0, 0] })
    model.add('Spawn', null, { at: [x - 10, 0, 0] })
  }
  street.add('Spawn', null)
  return { 'street.glb': street, 'cellar.glb': cellar, 'attic.glb': attic, 'world.json': { start: 'street' } }
}
const takeLog = (page) =>
  page.evaluate(() =>
    window.app.log.splice(0).map(({ name, zone, path, to }) => [name, zone ?? to, path].filter(Boolean).join(' ')),
  )
const placeOf = ({ player }) => player.position.map((value) => Math.round(value) + 0)

test('a path is prefetched, taken once, does not bounce, and leads back; a travel uses the default spawn', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  await openApp(await publish(town, 'town'), { player: true, overlay: true })
  expect(statesOf(await world.snapshot())).toEqual({ attached: ['street'] })
  await world.walkTo([25, 0, 0])
  expect(statesOf(await world.settled())).toEqual({ attached: ['street'], ready: ['attic', 'cellar'] })
  await takeLog(page)

  await world.walkTo([38, 0, 0], 40)
  expect(placeOf(await world.settled())).toEqual([1005, 0, 0])
  const log = await takeLog(page)
  expect(log.filter((line) => !line.startsWith('free'))).toEqual([
    'travel cellar',
    'attach cellar',
    'spawn cellar stairs',
    'ready',
  ])
  expect(await world.walkTo([1005.5, 0, 0])).toBe('arrived')
  expect(await world.walkTo([1001, 0, 0])).toBe('arrived')
  expect(await world.walkTo([1005, 0, 0])).toBe('arrived')
  expect(placeOf(await world.settled())).toEqual([26, 0, 3])
  expect(placeOf(await world.travel('cellar'))).toEqual([995, 0, 0])
  expect(await page.evaluate(() => new Promise((heard) => window.app.world.on('ready', () => heard(true))))).toBe(true)
})

test("a transition covers, loads by bytes, waits for the app's content, spawns and reveals", async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const site = await publish(town, 'town')
  const show = await openApp(site, { player: true, overlay: true })
  const { file, bytes, colliders, shared } = entriesOf(site).attic.closeup
  const body = await (await page.request.get(`${site.url}world/files/${file}`)).body()
  const loaded = 1000 + shared[colliders].bytes
  let finish = null
  site.intercept = (path, response) => {
    if (!path.endsWith(file)) return false
    response.writeHead(200, { 'Content-Type': 'model/gltf-binary' }).write(body.subarray(0, 1000))
    finish = () => response.end(body.subarray(1000))
    return true
  }
  const status = () => page.evaluate(() => window.app.world.store.getState())
  const frames = await recordFrames(
    page,
    async () => {
      await show({ contentReady: false })
      await page.evaluate(() => window.app.world.emit('travel', { to: 'attic' }))
      await expect.poll(async () => (await status()).bytes.loaded).toBe(loaded)
      await expect.poll(status).toMatchObject({ transition: 'loading', held: true })
      const { progress, bytes: waited } = await status()
      expect(waited.total).toBeGreaterThanOrEqual(bytes)
      expect(await page.getByRole('progressbar').evaluate((bar) => bar.value)).toBe(progress)
      expect(progress).toBe(loaded / waited.total)
      finish()
      await expect.poll(status).toMatchObject({ transition: 'waiting', progress: 1 })
      expect(placeOf(await world.snapshot())).toEqual([0, 0, 0])
      await show()
      await world.settled()
    },
    () => ({
      step: `${window.app.world.store.getState().transition} ${Math.round(window.seamwalk.snapshot().player.position[0])}`,
    }),
  )
  const steps = [...new Set(frames.map(({ step }) => step))].filter((step) => step !== 'null 0')
  expect(steps).toEqual(['covering 0', 'loading 0', 'waiting 0', 'waiting 1995', 'revealing 1995', 'null 1995'])
  await expect(page.getByRole('status')).toBeHidden()
})

test('a change of world releases the old one; a failed one, or a later request, leaves the player in it', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const [first, second] = [await publish(town, 'town'), await publish({ 'street.glb': slab(500, 0, 30) })]
  await page.emulateMedia({ reducedMotion: 'reduce' })
  const show = await openApp(first, { player: true, overlay: true })
  await world.walkTo([5, 0, 0])
  const resources = () => page.evaluate(() => window.seamwalk.resources())
  const before = await resources()
  const open = (site) => page.evaluate((source) => window.app.world.open(source), `${site.url}world`)
  await takeLog(page)

  second.intercept = (path, response) => /\.(glbz|pack)$/.test(path) && Boolean(response.writeHead(500).end())
  await expect(open(second)).rejects.toThrow('answered 500')
  await expect(page.getByRole('status')).toContainText('so you are where you were')
  expect(await world.walkTo([8, 0, 0])).toBe('arrived')
  expect(await takeLog(page)).toEqual(['travel', 'ready'])

  second.intercept = (path) => /\.(glbz|pack)$/.test(path)
  const overtaken = open(second)
  await page.waitForFunction(() => window.app.world.store.getState().transition === 'loading')
  expect(await world.travel([4, 0, 0])).toMatchObject({ player: { grounded: true, falls: 0 } })
  expect([await overtaken, await resources()]).toEqual(['superseded', before])

  second.intercept = null
  await takeLog(page)
  await show({ source: `${second.url}world` })
  await page.waitForFunction(() => window.seamwalk.snapshot().player.position[0] > 480)
  expect(await world.settled()).toMatchObject({
    ready: true,
    occupied: ['street'],
    player: { grounded: true, falls: 0 },
  })
  expect(await takeLog(page)).toEqual(['travel', 'free street', 'attach street', 'spawn street', 'ready'])
  await show()
  await page.waitForFunction(() => window.seamwalk.snapshot().player.position[0] < 40)
  await world.settled()
  expect(await resources()).toEqual(before)
})
