import { expect, test, vi } from 'vitest'
import { bake } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { manyObjects, placeOf } from '../../fixtures/many-objects.ts'

test('tinted and hidden objects take no bodies, and moved ones get theirs over some frames', async () => {
  const page = await openWorld(await bake({ 'a.glb': manyObjects({ count: 100 }) }), { with: 'physics' })
  await page.settled()
  const boxes = Array.from({ length: 100 }, (_, i) => page.scene.getObjectByName(`Box_${i}`))
  const bodies = () => page.handle.resources().bodies
  const heights = () => new Set(boxes.map((_, i) => Math.round(page.world.groundAt(placeOf(i).with(1, 9)).height) + 0))
  const before = bodies()
  for (const { userData } of boxes) page.world.overrideObject({ zone: 'a', name: userData.name }, { tint: 'red' })
  await page.settled()
  expect([bodies(), heights()]).toEqual([before, new Set([2])])
  for (const box of boxes.slice(50)) box.visible = false
  await page.settled()
  expect([bodies(), heights()]).toEqual([before, new Set([2, 0])])

  for (const box of boxes) Object.assign(box, { visible: true }).position.y += 1
  await page.frame()
  expect(bodies()).toBe(before + 16)
  await page.settled()
  expect([bodies(), heights()]).toEqual([before + 100, new Set([3])])

  // At rest they cost a frame nothing, and yet follow the next change.
  await page.wait(0.5)
  const reads = vi.spyOn(boxes[0], 'updateWorldMatrix')
  await page.frame()
  expect(reads).not.toHaveBeenCalled()
  boxes[0].position.y += 1
  boxes[1].visible = false
  await page.wait(0.1)
  expect(heights()).toEqual(new Set([4, 0, 3]))
})
