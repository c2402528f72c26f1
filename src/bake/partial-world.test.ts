import { expect, test, vi } from 'vitest'
import { ground, project } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { idOf } from '../../fixtures/worlds.ts'

test('a long bake offers its start first; a page walks there, and waits for any other zone', async () => {
  const files = Object.fromEntries(Array.from({ length: 25 }, (_, i) => [`${idOf(i)}.glb`, ground(i * 8, 0, 8)]))
  const { bake } = await project({ ...files, 'world.json': { start: 'z20' } })
  const steps = []
  const onPartial = vi.fn(() => steps.push('partial'))
  const whole = await bake({ onPartial, onProgress: (stage, done) => steps.push(`${stage} ${done}`) })
  expect(steps.indexOf('partial')).toBeLessThan(steps.indexOf('baking 5'))
  await bake({ onPartial })
  expect([onPartial.mock.calls.length, whole.manifest.partial]).toEqual([1, undefined])

  const page = await openWorld(onPartial.mock.calls[0][0], { with: 'player' })
  await page.until(() => page.world.store.getState().ready)
  expect(page.handle.snapshot()).toMatchObject({ occupied: ['z20'], player: { grounded: true } })
  const travel = page.world.travel('z03')
  await page.wait(1)
  await page.redeploy(whole)
  expect([await page.until(travel), (await page.settled()).player.falls]).toEqual(['arrived', 0])

  const elsewhere = await openWorld(onPartial.mock.calls[0][0], { with: 'player', start: [8, 0, 0] })
  await elsewhere.until(() => elsewhere.parts.travel.current.streamer)
  await elsewhere.wait(2)
  expect(elsewhere.world.position()).toBe(null)
  await elsewhere.redeploy(whole)
  expect((await elsewhere.settled()).player).toMatchObject({ position: [8, expect.closeTo(0), 0], falls: 0 })
})
