import { house } from '../fixtures/house.ts'
import { expect, test } from './support/test.ts'

const theHouse = (publish) => publish(() => ({ 'a.glb': house() }), 'house')
const isNear = (page, [x, z]) =>
  page.waitForFunction(`Math.hypot(seamwalk.pose().position[0] - ${x}, seamwalk.pose().position[2] - ${z}) < 0.4`)

test('a click walks there from a fixed camera, and the overview’s button does not', async ({
  page,
  publish,
  world,
}) => {
  await world.open(await theHouse(publish), 'quality=low')
  const { programs } = await page.evaluate('seamwalk.resources()')
  const button = page.getByRole('button', { name: 'Overview' })
  await button.click()
  await expect(button).toHaveAttribute('aria-pressed', 'true')
  await page.keyboard.press('Escape')
  await expect(button).toHaveAttribute('aria-pressed', 'false')
  await world.settled()
  await isNear(page, [0, 10])

  await world.look([6, 12, 12], [6, 0, 6])
  await page.mouse.move(157, 91)
  await page.mouse.down()
  await page.mouse.move(160, 90)
  await page.mouse.up()
  await isNear(page, [6, 6])
  expect(await page.evaluate('seamwalk.resources().programs')).toBe(programs)
})

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 700 } })
  test('a tap walks there', async ({ page, publish, world }) => {
    await world.open(await theHouse(publish), 'quality=low')
    await world.look([-3, 12, 12], [-3, 0, 7])
    await page.touchscreen.tap(194, 350)
    await isNear(page, [-3, 7])
  })
})

test('the page around an iframe scrolls until the visitor has entered, and after they have left', async ({
  page,
  publish,
}) => {
  const { url } = await theHouse(publish)
  const html = `<body style="margin:0;height:9000px"><iframe src="./?quality=low" style="border:0;width:280px;height:180px"></iframe>`
  await page.route(`${url}host`, (route) => route.fulfill({ contentType: 'text/html', body: html }))
  await page.goto(`${url}host`)
  const [, frame] = page.frames()
  await frame.waitForFunction(() => window.seamwalk?.snapshot().ready)
  const hint = frame.locator('.seamwalk-enter button')
  /** Whether the frame keeps the wheel, an arrow key and a touch from the page. */
  const taken = () =>
    frame.evaluate(() => {
      const canvas = document.querySelector('canvas')
      const init = { bubbles: true, cancelable: true, code: 'PageDown', key: 'PageDown' }
      const events = [
        new WheelEvent('wheel', init),
        new KeyboardEvent('keydown', init),
        new KeyboardEvent('keyup', init),
      ]
      const [wheel, key] = events.map((event) => !canvas.dispatchEvent(event))
      return [wheel, key, getComputedStyle(canvas).touchAction === 'none']
    })
  expect(await taken()).toEqual([false, false, false])
  await page.mouse.click(60, 100)
  expect(await taken()).toEqual([true, true, true])
  await page.mouse.click(300, 100)
  await expect(hint).toHaveText('Click to explore')
  await hint.press('Enter')
  expect(await taken()).toEqual([true, true, true])
  await page.keyboard.press('Escape')
  await page.mouse.move(60, 100)
  await page.mouse.wheel(0, 200)
  await page.waitForFunction(() => scrollY >= 200)
})
