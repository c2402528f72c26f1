import { slab } from '../../fixtures/worlds.ts'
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
  await expect(panel.getByRole('row')).toHaveText([/^<i>aattachedoccupied/, /^breadynext to <i>a/])
  await expect(panel).toContainText(/Memory [\d.]+ of 512 MB.*Frame [\d.]+ ms/)
  const geometries = () => page.evaluate(() => window.seamwalk.resources().geometries)
  const before = await geometries()
  for (const kind of ['triggers', 'colliders']) await panel.getByLabel(`Show ${kind}`).check()
  await expect.poll(geometries).toBe(before + 2)
  await world.travel('c')
  await expect(panel.getByRole('row')).toHaveText([/^cattached/, /^breadynext to c/])
  await world.travel('<i>a')
  await page.keyboard.press('i')
  await expect(panel).toHaveCount(0)
  expect(await geometries()).toBe(before)
})
