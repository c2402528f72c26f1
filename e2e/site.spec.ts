import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { noisyImage, slab } from '../fixtures/worlds.ts'
import { start, stopServers } from './support/child-servers.ts'
import { recordFrames } from './support/probe.ts'
import { BIN, expect, test, writeFiles } from './support/test.ts'

test.afterEach(stopServers)

const TITLE = `</title><b>Ann's "$&" hall`
const museum = (publish) =>
  publish(async () => {
    const site = { title: TITLE, description: '"><b>', language: 'de', logo: 'logo.png', view: 'tour' }
    return { 'a.glb': slab(), 'logo.png': await noisyImage(32, 1), 'world.json': { site } }
  }, 'museum')

test('a tour has its client’s name as text, and neither jumps nor locks the pointer', async ({
  page,
  publish,
  world,
}) => {
  await world.open(await museum(publish), 'quality=low')
  await expect(page).toHaveTitle(TITLE)
  await expect(page.getByRole('heading')).toHaveText(TITLE)
  await expect(page.locator('html')).toHaveAttribute('lang', 'de')
  await expect(page.locator('[property="og:description"]')).toHaveAttribute('content', '"><b>')
  await expect(page.locator('b, .place')).toHaveCount(0)
  await expect(page.locator('.help')).not.toContainText(/inspect|jump/)

  await page.evaluate('Element.prototype.requestPointerLock = () => { throw new Error("locked") }; 0')
  const { yaw, pitch } = await page.evaluate('seamwalk.pose()')
  expect(pitch).toBe(0)
  const frames = await recordFrames(page, async () => {
    await page.keyboard.press('Space')
    // On the sky: a click on the ground starts a walk, which turns the view too.
    await page.mouse.click(200, 70)
    await world.settled()
    await page.mouse.down()
    await page.mouse.move(260, 70)
    await page.mouse.up()
    await expect.poll(() => page.evaluate('seamwalk.pose().yaw')).toBeCloseTo(yaw - 0.3)
  })
  expect(frames.filter(({ player }) => !player.grounded)).toEqual([])
})

test('opened from disk, the page says how to serve it', async ({ page, publish }) => {
  await page.goto(pathToFileURL(join((await museum(publish)).folder, 'site/index.html')).href)
  await expect(page.getByRole('alert')).toContainText('npx serve')
})

test('under `dev` the page has the inspector’s hint, and follows an edit of its site', async ({
  page,
  scratch,
  world,
}) => {
  const folder = await writeFiles(scratch(), { 'zones/a.glb': slab(), 'zones/world.json': { site: { title: 'One' } } })
  await world.open(await start([BIN, 'dev', '--port', '0'], folder), 'quality=low')
  await expect(page).toHaveTitle('One')
  await expect(page.locator('.help')).toContainText(/jump.*I to inspect/)
  await writeFiles(folder, { 'zones/world.json': { site: { title: TITLE, view: 'tour' } } })
  await expect(page).toHaveTitle(TITLE)
  await expect(page.locator('[property="og:title"]')).toHaveAttribute('content', TITLE)
  await expect(page.locator('.help')).not.toContainText('jump')
})
