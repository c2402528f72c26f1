import { Group } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { player } from '../player/player.ts'

async function open(model) {
  const avatar = new Group()
  const page = await openWorld(await bake({ 'a.glb': model }), { with: 'physics', plugins: [player({ avatar })] })
  await page.settled()
  /** Stands there, facing -Z, and returns how far behind the camera comes to rest. */
  async function metresBehind(x, pitch = -0.25) {
    await page.travel({ position: [x, 0, 0], yaw: 0, pitch })
    await page.wait(1)
    return page.camera.position.z
  }
  return { ...page, avatar, metresBehind }
}

test('the camera stops before a roof that has no collider, but not at a rope or at glass', async () => {
  const model = ground()
  model.box('Porch-nocol', [2, 0.1, 1], [0, 2.45, 3.5])
  model.box('Rope-nocol', [0.05, 5, 0.05], [10, 2.5, 3])
  const pane = model.box('Pane-nocol', [2, 5, 0.1], [20, 2.5, 3], '#88ccff')
  pane.getMesh().listPrimitives()[0].getMaterial().setAlphaMode('BLEND').setAlpha(0.3)
  const { metresBehind } = await open(model)
  const unhindered = 5 * Math.cos(0.25)
  expect(await metresBehind(0)).toSatisfy((metres) => metres > 2.7 && metres < 3)
  expect([await metresBehind(10), await metresBehind(20)]).toEqual([
    expect.closeTo(unhindered),
    expect.closeTo(unhindered),
  ])
})

test('looking straight up, the camera stays behind the avatar, and hides it when a wall leaves no room', async () => {
  const model = ground()
  model.box('Wall', [4, 4, 0.2], [10, 2, 0.8])
  const { metresBehind, avatar, camera } = await open(model)
  expect(await metresBehind(0, 1.55)).toBeGreaterThan(1.5)
  expect([camera.rotation.x, avatar.visible]).toEqual([1.55, true])
  expect(await metresBehind(10, 1.55)).toBeLessThan(0.7)
  expect(avatar.visible).toBe(false)
})
