import { tutorialFiles } from '../fixtures/tutorial.ts'
import { addHeadset, pushStick } from './support/headset.ts'
import { expect, test } from './support/test.ts'

test('the tutorial’s tour is walked in a headset, while the window has no frames', async ({ page, publish, world }) => {
  const site = await publish(tutorialFiles, 'tutorial')
  const button = page.getByRole('button', { name: /VR/ })
  const pose = () => page.evaluate('seamwalk.pose()')
  const sessionScripts = () => site.requests.filter(({ file }) => /session.*\.js$/.test(file))
  await world.open(site, 'quality=low')
  await expect(button).toHaveCount(0)
  expect(sessionScripts()).toEqual([])

  await addHeadset(page)
  await world.open(site, 'quality=low')
  const links = await page.evaluate('probe.total.links')
  await button.click()
  await expect(page.getByText('Leave VR')).toBeAttached()
  expect(sessionScripts()).toHaveLength(1)
  await page.evaluate('requestAnimationFrame(() => { window.hadFrame = true })')
  await world.settled()

  // The yard ends at z = -8, where the house begins.
  await pushStick(page, 'left', 0, -1)
  await expect.poll(async () => (await pose()).position[2]).toBeLessThan(-12)
  await pushStick(page, 'left', 0, 0)
  expect((await world.settled()).player).toMatchObject({ grounded: true, falls: 0 })

  await pushStick(page, 'right', -1, 0)
  await pushStick(page, 'right', 0, 0)
  expect((await pose()).yaw).toBeCloseTo(Math.PI / 6)

  await page.evaluate('seamwalk.travel({ position: [6, 0, 6], yaw: 0 })')
  await page.evaluate('headset.controllers.right.position.set(0, 1.4, 0)')
  await pushStick(page, 'right', 0, -1)
  await pushStick(page, 'right', 0, 0)
  await world.settled()
  expect((await pose()).position).toEqual([6, 0, 0.93].map((value) => expect.closeTo(value, 1)))

  await page.evaluate('headset.quaternion.set(0, Math.sin(0.5), 0, Math.cos(0.5)); headsetFrames(2)')
  expect(await page.evaluate('window.hadFrame')).toBeUndefined()
  await page.evaluate('headset.activeSession.end()')
  await world.settled()
  await expect(button).toHaveText('Enter VR')
  expect((await pose()).yaw).toBeCloseTo(1)
  // The cover's.
  expect(await page.evaluate('probe.total.links')).toBe(links + 1)
})
