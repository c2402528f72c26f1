// Follows docs/tutorial.md from the exported files to a tour, and visits that by mouse, by touch and by keyboard.
import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { serve } from '../fixtures/static-site.ts'
import { tutorialFiles } from '../fixtures/tutorial.ts'
import { slab } from '../fixtures/worlds.ts'
import { test as base, expect, seamwalk, writeFiles } from './support/test.ts'

const test = base.extend({
  tour: [
    async ({ scratch }, use) => {
      const folder = scratch()
      await writeFiles(join(folder, 'zones'), tutorialFiles())
      const { status, stderr } = await seamwalk(['build', '--out', 'site', '--offline'], folder)
      expect(status, stderr).toBe(0)
      const site = await serve(join(folder, 'site'))
      await use(site)
      site.close()
    },
    { scope: 'worker' },
  ],
})
test.use({ viewport: { width: 560, height: 360 } })

const PAINTING = 'The harbour at night'
const button = (page, name) => page.getByRole('button', { name, exact: true })
const poseIn = (page) => page.evaluate('seamwalk.pose()')

async function expectAt(page, [x, z], degrees) {
  const position = [x, 0, z].map((value) => expect.closeTo(value, 0.5))
  await expect.poll(() => poseIn(page)).toMatchObject({ position, yaw: expect.closeTo((degrees * Math.PI) / 180, 2) })
}
const expectInGallery = (page) => expectAt(page, [2, -11], -11.8)

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze()
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`)).toEqual([])
}

async function tabTo(page, control) {
  for (let i = 0; i < 20 && !(await control.evaluate((each) => each.matches(':focus'))); i++) {
    await page.keyboard.press('Tab')
  }
  await expect(control).toBeFocused()
}

test('by mouse: places, a note, a link that opens at the same place, and a click on the floor', async ({
  context,
  page,
  tour,
  world,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await world.open(tour, 'quality=low#top')
  const entries = await page.evaluate('history.length')
  await expect(page.getByRole('heading')).toHaveText('The Garden House')
  await expect(button(page, 'The sundial')).toBeVisible()
  await expect(button(page, PAINTING)).toHaveCount(0)

  await button(page, 'Places').click()
  await expect(page.getByRole('list').getByRole('button')).toHaveText(['1 Garden', '2 Pond', '3 Gallery'])
  await button(page, '3 Gallery').click()
  await expect(page.locator('[aria-live]', { hasText: '3 Gallery' })).toHaveCount(1)
  await expectInGallery(page)
  await button(page, PAINTING).click()
  const note = page.getByRole('dialog', { name: PAINTING })
  await expect(note).toContainText('Oil on canvas.')
  await expect(note.getByRole('link')).toHaveAttribute('href', 'https://example.org/harbour')
  await expect(note.getByRole('link')).toHaveAttribute('rel', 'noopener')
  await button(page, 'Places').click()
  await expectAccessible(page)

  await expect(page).toHaveURL(/\?quality=low&at=[-\d.,]+&yaw=-11.8&pitch=0#top$/)
  expect(await page.evaluate('history.length')).toBe(entries)
  await button(page, 'Copy link').click()
  await expect(page.getByText('Link copied')).toBeVisible()
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(page.url())
  await page.reload()
  await page.waitForFunction('window.seamwalk?.snapshot().ready')
  await expectInGallery(page)

  await world.settled()
  await page.mouse.click(100, 340)
  await expect.poll(async () => (await poseIn(page)).position[2]).toBeLessThan(-12.5)
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true })

  test('by touch, with every control in reach, and a browser that does not let the page copy', async ({
    page,
    tour,
    world,
  }) => {
    await page.addInitScript('delete Navigator.prototype.clipboard; document.execCommand = () => false')
    await world.open(tour, 'quality=low&at=0,0,-6')
    await button(page, 'Previous place').tap()
    await expectInGallery(page)
    await button(page, PAINTING).tap()
    await button(page, 'Places').tap()
    for (const control of await page.getByRole('button').all()) {
      await expect(control).toBeInViewport({ ratio: 1 })
      const { width, height } = await control.boundingBox()
      expect(Math.min(width, height)).toBeGreaterThanOrEqual(44)
      await control.tap({ trial: true })
    }
    await button(page, 'Close').tap()
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await button(page, 'Copy link').tap()
    await expect(page.getByLabel('Copy this link')).toHaveValue(/&yaw=-11.8/)
    await button(page, 'Next place').tap()
    await expectAt(page, [0, 5], 0)
    await page.touchscreen.tap(250, 500)
    await expect.poll(async () => (await poseIn(page)).position[2]).toBeLessThan(2)
  })
})

test('by keyboard, with reduced motion, and keys in a list or a note do not move the visitor', async ({
  page,
  tour,
  world,
}) => {
  await page.emulateMedia({ reducedMotion: 'reduce' })
  await world.open(tour, 'quality=low')
  await page.keyboard.press('Tab')
  await expect(page.getByRole('application', { name: /3D view/ })).toBeFocused()
  const start = await poseIn(page)
  await tabTo(page, button(page, 'Places'))
  for (const key of ['Space', 'ArrowDown', 'ArrowLeft', 'ArrowDown']) await page.keyboard.press(key)
  await expect(button(page, '3 Gallery')).toBeFocused()
  await world.settled()
  expect(await poseIn(page)).toEqual(start)
  await page.keyboard.press('Enter')
  await expect(button(page, 'Places')).toBeFocused()
  await expectInGallery(page)

  await tabTo(page, button(page, PAINTING))
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeFocused()
  await page.keyboard.press('PageDown')
  await world.settled()
  expect((await poseIn(page)).pitch).toBe(0)
  await page.keyboard.press('Escape')
  await expect(button(page, PAINTING)).toBeFocused()
})

test('with no world.json, names stay text, a bad link is named, and axe finds nothing', async ({
  page,
  publish,
  world,
}) => {
  const model = slab(0, 0, 20)
  const markup = '<img src=a onerror=alert(1)>'
  model.add('Spawn', null)
  model.camera(markup, [0, 1.6, 3], [0, 1.6, 0])
  model.add('Sign', null, { at: [0, 1.5, -3], extras: { title: 1742, text: markup, link: 'javascript:alert(1)' } })
  await world.open(await publish({ 'a.glb': model }), 'quality=low&at=1,2')
  await expect(page.getByText(/"at" was ignored/)).toBeVisible()
  await button(page, '1742').click()
  await button(page, 'Places').click()
  await expect(button(page, markup)).toBeVisible()
  await expect(page.getByRole('dialog')).toContainText(markup)
  await expect(page.locator('img, a')).toHaveCount(0)
  await expectAccessible(page)

  await world.open(await publish({ 'a.glb': slab() }), 'quality=low')
  await expect(button(page, 'Copy link')).toBeVisible()
  await expect(button(page, 'Places')).toHaveCount(0)
})
