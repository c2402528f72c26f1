import { slab } from '../../fixtures/worlds.ts'
import { shareOf } from '../support/pictures.ts'
import { expect, test } from '../support/test.ts'

const kindsOf = ({ problems }) => [...new Set(problems.map(({ kind }) => kind))]

test('a tour finds the door in a wall, and reports a fall where there is a gap', async ({ publish, world }) => {
  const walled = slab(0, 0, 30)
  walled.box('Wall', [1, 4, 24], [10, 2, -3])
  walled.box('Wall', [1, 4, 4.6], [10, 2, 12.7])
  await world.open(await publish({ 'a.glb': walled, 'b.glb': slab(30, 0, 30), 'c.glb': slab(80, 0, 30) }))
  const report = await world.tour({ speed: 12 })
  expect(report.links).toEqual([
    { from: 'a', to: 'b', outcome: 'arrived' },
    { from: 'b', to: 'c', outcome: 'blocked' },
  ])
  expect(report.visited).toEqual(['a', 'b', 'c'])
  expect(report.problems).toEqual([{ kind: 'fall', message: expect.stringMatching(/at \[45.*from "b" to "c"/) }])
})

test('a tour reports a zone that does not load, and what an app leaks', async ({
  page,
  openApp,
  network,
  publish,
  world,
}) => {
  const site = await publish({ 'a.glb': slab(0, 0, 30), 'b.glb': slab(30, 0, 30), 'c.glb': slab(60, 0, 30) })
  await openApp(site, { player: true })
  await network.break(404, { zone: 'c' })
  await page.evaluate(
    () =>
      void window.app.world.on('enter', () =>
        window.app.physics.createRigidBody(window.app.rapier.RigidBodyDesc.fixed()),
      ),
  )
  const report = await world.tour({ speed: 40 })
  expect(kindsOf(report)).toEqual(['hold', 'failure', 'leak'])
  expect(report.problems.at(-1).message).toContain('count of bodies')
})

test('a throttled line holds a fast player', async ({ page, network, publish, world }) => {
  await world.open(await publish({ 'a.glb': slab(0, 0, 30), 'b.glb': slab(30, 0, 30), 'c.glb': slab(60, 0, 30) }))
  await network.throttle({ mbps: 0.001 })
  void world.walkTo([60, 0, 0], 40).catch(() => {})
  await page.waitForFunction(() => window.seamwalk.snapshot().player.held)
  await world.expectStates({ b: 'attached', c: 'loading' })
})

test('the inspector opens on a key, says why each zone is loaded, and draws triggers and colliders', async ({
  page,
  publish,
  world,
}) => {
  await page.setViewportSize({ width: 480, height: 560 })
  await world.open(await publish({ '<i>a.glb': slab(), 'b.glb': slab(80), 'c.glb': slab(160) }), 'quality=low')
  const panel = page.getByRole('region', { name: 'Seamwalk inspector' })
  await expect(panel).toHaveCount(0)
  await page.keyboard.press('i')
  const cost = /^full detail [\d.]+ KB, download [\d.]+ KB$/
  await expect(panel.getByRole('row')).toHaveText([/^<i>aattachedoccupied/, cost, /^breadynext to <i>a/, cost])
  await expect(panel).toContainText(/Memory [\d.]+ of 512 MB.*Frame [\d.]+ ms/)
  const geometries = () => page.evaluate(() => window.seamwalk.resources().geometries)
  const before = await geometries()
  for (const kind of ['triggers', 'colliders']) await panel.getByLabel(`Show ${kind}`).check()
  await expect.poll(geometries).toBe(before + 2)
  await world.travel('c')
  await expect(panel.getByRole('row')).toHaveText([/^cattached/, cost, /^breadynext to c/, cost])
  await world.travel('<i>a')
  await page.keyboard.press('i')
  await expect(panel).toHaveCount(0)
  expect(await geometries()).toBe(before)
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true })

  test('the inspector opens and closes by touch, and leaves part of the screen free', async ({
    page,
    publish,
    world,
  }) => {
    await world.open(await publish({ 'a.glb': slab(), 'b.glb': slab(80) }), 'quality=low')
    const panel = page.getByRole('region', { name: 'Seamwalk inspector' })
    const button = page.getByRole('button', { name: 'Inspector' })
    await button.tap()
    const { x, y, width, height } = await panel.boundingBox()
    expect([x >= 0, x + width <= 360, y + height < 480]).toEqual([true, true, true])
    const close = panel.getByRole('button', { name: 'Close' })
    await expect(close).toBeInViewport({ ratio: 1 })
    await close.tap()
    await expect(panel).toHaveCount(0)
    await expect(button).toBeVisible()
  })
})

test('the inspector draws triggers against the sky, and names the cells of a split file readably', async ({
  page,
  publish,
  world,
}) => {
  await page.setViewportSize({ width: 640, height: 560 })
  const name = 'a_town_with_a_long_name'
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype
    window.labels = new Set()
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y, most = Infinity) {
      window.labels.add(this.measureText(text).width > most ? 'squeezed' : text)
      fillText.call(this, text, x, y, most)
    }
  })
  const files = { [`${name}.glb`]: slab(0, 0, 100), 'world.json': { zones: { [name]: { split: 64 } } } }
  await world.open(await publish(files), 'quality=low')
  await page.keyboard.press('i')
  const panel = page.getByRole('region', { name: 'Seamwalk inspector' })
  const rows = panel.getByRole('row').filter({ hasNotText: 'full detail' })
  await expect.soft(rows).toHaveText([name, ...Array(4).fill(/^@-?\d_-?\d(attached|ready).* KB$/)])
  const heights = await rows.evaluateAll((all) => all.map((row) => row.offsetHeight))
  expect.soft(Math.max(...heights)).toBeLessThan(24)
  expect.soft(await page.evaluate(() => [...window.labels].sort())).toEqual(['@-1_-1', '@-1_0', '@0_-1', '@0_0'])

  await panel.getByLabel('Show triggers').check()
  await page.addStyleTag({ content: '.seamwalk-inspector{display:none}' })
  const isYellow = (r, g, b) => r > 200 && g > 170 && b < 150
  // From above the ground and looking up, there is only sky behind the lines.
  expect(await shareOf(await world.picture([30, 2, 30], [0, 40, 0]), isYellow)).toBeGreaterThan(0.001)
})
