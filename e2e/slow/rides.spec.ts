// That the demo runs its rides, and shows what they say. src/apps/demo/rides has the tests of each.
import { savedPositionOf, test } from '../support/demo.ts'
import { expect } from '../support/test.ts'

test('a sign points to the lift, which goes up the lighthouse, and a reload in it ends on the gallery', async ({
  page,
  play,
  world,
}) => {
  await play('zone=cliffs')
  await world.travel([-316, 32, -162])
  await world.walkTo([-327.4, 0, -162.4], 4)
  await expect(page.getByText('Lift to the gallery')).toBeVisible()
  await world.walkTo([-326.45, 0, -166.3], 4)
  await expect(page.getByText('The gallery.')).toBeVisible({ timeout: 120_000 })
  // A reload would begin at the lift's foot, and outside it.
  const [x, y, z] = await savedPositionOf(page)
  expect(y).toBeLessThan(35)
  expect(Math.hypot(x + 326.45, z + 166.3)).toBeGreaterThan(1.2)
  expect(await world.walkTo([-325.75, 0, -169], 4)).toBe('arrived')
  await world.walkTo([-326.45, 0, -166.3], 4)
  await page.waitForFunction(() => window.seamwalk.snapshot().player.position[1] < 52)
  await play()
  const { player } = await world.settled()
  expect(player).toMatchObject({ grounded: true, falls: 0 })
  expect(player.position[1]).toBeGreaterThan(55)
})
