import { Box3 } from 'three'
import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { outlines } from './outlines.ts'

function boundsOf({ scene }, name) {
  const lines = scene.getObjectByName(`seamwalk ${name}`)
  return lines.visible ? new Box3().setFromObject(lines, true) : null
}

test('trigger outlines take the shape of a new bake, and leave nothing behind', async () => {
  const page = await openWorld(await bake({ 'a.glb': ground(0, 0, 20) }))
  await page.settled()
  const hide = page.world.addPlugin(outlines('triggers'))
  await page.frame()
  const before = boundsOf(page, 'triggers')
  await page.redeploy(await bake({ 'a.glb': ground(0, 0, 40) }))
  await page.settled()
  const after = boundsOf(page, 'triggers')
  expect(after.max.x).toBeGreaterThan(before.max.x + 5)
  expect(after.max.x).toBeCloseTo(page.world.zones.get('a').triggerBounds.max.x, 3)
  hide()
  expect(page.scene.getObjectByName('seamwalk triggers')).toBe(undefined)
})

test('collider outlines follow an object that moves, without reading the static ones again', async () => {
  const model = ground()
  model.box('Lift-keep', [2, 2, 2], [10, 1, 0])
  const invalidate = vi.fn()
  const page = await openWorld(await bake({ 'a.glb': model, 'far.glb': ground(400) }), { with: 'physics', invalidate })
  await page.settled()
  page.world.addPlugin(outlines('colliders'))
  await page.wait(0.2)
  expect(boundsOf(page, 'movable colliders').max.y).toBeCloseTo(2, 1)
  const { geometry } = page.scene.getObjectByName('seamwalk static colliders')

  page.scene.getObjectByName('Lift-keep').position.y += 1.5
  await page.wait(0.2)
  expect(boundsOf(page, 'movable colliders').max.y).toBeCloseTo(3.5, 1)
  expect(page.scene.getObjectByName('seamwalk static colliders').geometry).toBe(geometry)

  await page.settled()
  invalidate.mockClear()
  await page.wait(0.2)
  expect(invalidate).not.toHaveBeenCalled()

  await page.moveCamera([400, 2, 0])
  expect(boundsOf(page, 'movable colliders')).toBe(null)
  const { min, max } = boundsOf(page, 'static colliders')
  expect([min.x, max.x].map(Math.round)).toEqual([360, 440])
})
