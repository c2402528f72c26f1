import { basename } from 'node:path'
import { idOf, row } from '../fixtures/worlds.ts'
import { recordFrames } from './support/probe.ts'
import { entriesOf, filesSentBy, holdBack, manifestOf, unpacked } from './support/sites.ts'
import { expect, screenshot, statesOf, test } from './support/test.ts'

const COUNT = 5
const ids = Array.from({ length: COUNT }, (_, i) => idOf(i))
const theRow = (publish) => publish(() => row(COUNT), 'row')

test('all models and images are fetched and decoded in workers, and nothing is deleted twice', async ({
  page,
  publish,
  world,
}) => {
  const site = await theRow(publish)
  await world.open(site)
  expect(await world.walkTo([320, 0, 0], 40)).toBe('arrived')
  expect(statesOf(await world.settled())).toEqual({ attached: ['z04'], ready: ['z03'] })
  const { fetched, decoded, twice } = await page.evaluate(() => window.probe)
  expect(filesSentBy(site).filter((file) => /\.(glbz|jpg)$/.test(file)).length).toBeGreaterThan(COUNT * 3)
  const { startPack } = manifestOf(site)
  const byPage = fetched.filter((url) => !url.endsWith(startPack.file)).flatMap((url) => unpacked(site, url))
  expect(byPage.filter((file) => !/\.(jsonz?|nav)$/.test(file))).toEqual([])
  expect({ decoded, twice }).toEqual({ decoded: 0, twice: 0 })
})

for (const quality of ['low', 'high']) {
  test(`attaching a ready zone links and uploads nothing at ${quality} quality`, async ({ page, publish, world }) => {
    const site = await theRow(publish)
    await world.open(site, `quality=${quality}&ui=0`)
    for (const next of [1, 2]) {
      await world.travel([next * 80 - 54, 0, 0])
      expect((await world.snapshot()).zones[ids[next]].state).toBe('ready')
      // From above and behind, so that all of the zone is in the picture as soon as it attaches.
      await page.evaluate((x) => window.seamwalk.look([x - 60, 25, 0], [x - 20, 0, 0]), next * 80)
      await world.settled()
      // The zone after it is kept back, so that every frame of the fade can be counted too.
      const release = holdBack(site)
      const frames = await recordFrames(page, () => world.walkTo([next * 80 - 49, 0, 0], 2))
      release()
      const attached = frames.filter(({ zones }) => zones[ids[next]].state === 'attached')
      expect(attached.length).toBeGreaterThan(2)
      expect(attached.at(-1).triangles).toBeGreaterThan(3000)
      for (const frame of attached) expect(frame).toMatchObject({ links: 0, textureUploads: 0, bufferUploads: 0 })
    }
  })
}

test('a player who outruns the stream is held at the edge, may walk back, and goes on when the ground comes', async ({
  page,
  publish,
  world,
}) => {
  const site = await theRow(publish)
  const release = holdBack(site, entriesOf(site).z02.closeup.file)
  await world.open(site, 'quality=low')
  const overlay = page.getByRole('status')
  await expect(overlay).toBeHidden()
  const stopped = world.walkTo([160, 0, 0], 40)
  await page.waitForFunction(
    () => window.seamwalk.snapshot().player.held && window.seamwalk.snapshot().player.position[0] > 118,
  )
  await expect(overlay).toBeVisible()
  const { player } = await world.snapshot()
  expect(player).toMatchObject({ grounded: true, falls: 0 })
  expect(player.position[0]).toBeLessThan(120)

  expect(await world.walkTo([112, 0, 0])).toBe('arrived')
  expect(await stopped).toBe('blocked')
  const onward = world.walkTo([160, 0, 0], 40)
  await page.waitForFunction(() => window.seamwalk.snapshot().player.held)
  release()
  expect(await onward).toBe('arrived')
  expect((await world.settled()).player).toMatchObject({ held: false, falls: 0 })
  await expect(overlay).toBeHidden()
})

test('of two travels the later wins, and the download for the earlier is aborted', async ({ page, publish, world }) => {
  const site = await theRow(publish)
  await world.open(site)
  const { file } = entriesOf(site).z04.closeup
  let aborted = false
  site.intercept = (path, response) => path.endsWith(file) && Boolean(response.on('close', () => (aborted = true)))
  const first = page.evaluate(() => window.seamwalk.travel('z04'))
  await expect.poll(() => site.requests.some((request) => request.file.endsWith(file))).toBe(true)
  const snapshot = await world.travel('z02')
  await first
  expect(snapshot.player.position[0]).toBeCloseTo(160)
  expect(statesOf(snapshot)).toEqual({ attached: ['z02'], ready: ['z01', 'z03'] })
  await expect.poll(() => aborted).toBe(true)
  await expect(world.travel('nowhere')).rejects.toThrow('This world has no zone "nowhere".')
  expect((await world.settled()).player).toMatchObject({ held: false, position: snapshot.player.position })
})

test('the first step does not wait for large textures, which are sharpened afterwards', async ({
  page,
  publish,
  renderer,
  world,
}) => {
  const site = await theRow(publish)
  const { shared } = entriesOf(site).z00.closeup
  let release = null
  const released = new Promise((resolve) => (release = () => resolve(false)))
  const isHeld = (file) => file.endsWith('.jpg') && !(basename(file) in shared)
  const { startPack } = manifestOf(site)
  site.intercept = (path) => !path.endsWith(startPack.file) && unpacked(site, path).some(isHeld) && released
  await page.goto(`${site.url}?quality=low&ui=0&renderer=${renderer}`)
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
  expect(await world.walkTo([3, 0, 0])).toBe('arrived')
  await page.evaluate(() => window.seamwalk.look([0, 3, 0], [1, 0, 0]))
  await page.waitForFunction(() => window.seamwalk.snapshot().zones.z01?.shown === 'blockout')
  const coarse = await screenshot(page)
  release()
  const sharp = await world.picture()
  expect(sharp.length).toBeGreaterThan(coarse.length * 1.5)
})

test('?zone= starts anywhere, and ?stream=off attaches everything', async ({ publish, world }) => {
  const site = await theRow(publish)
  expect(statesOf(await world.open(site, 'quality=low&zone=z03'))).toEqual({ attached: ['z03'], ready: ['z02', 'z04'] })
  expect((await world.open(site, 'quality=low&zone=<b>gone')).occupied).toEqual(['z00'])
  const { zones } = await world.open(site, 'quality=low&stream=off')
  expect(zones).toEqual(Object.fromEntries(ids.map((id) => [id, { state: 'attached', shown: 'closeup' }])))
})
