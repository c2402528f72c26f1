import rapier from '@dimforge/rapier3d-compat'
import { KHRLightsPunctual } from '@gltf-transform/extensions'
import { Object3D } from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { FadingGroup } from '../../render/scene/fading-group.ts'

/** A yard with more lamps than the pool has lights, and a door behind the player. */
async function standInYard() {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 0] })
  model.box('Door-keep', [4, 6, 0.2], [20, 3, 2])
  const lamp = model.document.createExtension(KHRLightsPunctual).createLight().setType('point')
  for (let i = 0; i < 30; i++)
    model.add(`Lamp${i}`, null, { at: [i + 5, 2, 0] }).setExtension('KHR_lights_punctual', lamp)
  const page = await openWorld(await bake({ 'a.glb': model }), { with: 'player' })
  await page.settled()
  await page.wait(1)
  onTestFinished(() => vi.restoreAllMocks())
  return page
}

test('a frame in which nothing changes casts nothing, sorts no lights and walks no fades', async () => {
  const page = await standInYard()
  const { world } = page.physics
  const spies = {
    rays: vi.spyOn(world, 'castRayAndGetNormal'),
    sweeps: vi.spyOn(world, 'castShape'),
    overlaps: vi.spyOn(world, 'intersectionWithShape'),
    triggers: vi.spyOn(rapier.Collider.prototype, 'castRay'),
    fades: vi.spyOn(FadingGroup.prototype, 'setRange'),
    lights: vi.spyOn(page.scene.getObjectByName('Lamp29'), 'getWorldPosition'),
  }
  const called = () => Object.keys(spies).filter((name) => spies[name].mock.calls.length > 0)
  await page.wait(1)
  page.world.update(0.25)
  expect(called()).toEqual([])
  await page.walkTo([0, 0, -3])
  expect(called()).toEqual(expect.arrayContaining(['rays', 'sweeps', 'triggers', 'fades', 'lights']))
})

test('what changes around a player who stands still is noticed', async () => {
  const page = await standInYard()
  const { scene, camera, physics } = page
  const shining = () => scene.getObjectByName('seamwalk lights').children.map(({ position }) => position.x)
  scene.getObjectByName('Lamp0').visible = false
  scene.getObjectByName('Lamp29').position.x = -1
  await page.wait(2)
  expect(shining()).toContain(-1)
  expect(shining()).not.toContain(5)

  const door = scene.getObjectByName('Door-keep')
  const reach = () => Math.hypot(camera.position.x, camera.position.z)
  door.position.set(camera.position.x / 2, 3, camera.position.z / 2)
  await page.frame()
  expect(reach()).toBeLessThan(2.5)
  await page.wait(0.5)
  door.visible = false
  await page.wait(2)
  expect(reach()).toBeGreaterThan(4)

  const block = physics.world.createCollider(rapier.ColliderDesc.cuboid(1, 0.3, 1))
  await page.wait(0.5)
  expect(page.world.position()[1]).toBeCloseTo(0.3)
  block.setHalfExtents({ x: 1, y: 0.1, z: 1 })
  await page.wait(0.5)
  expect(page.world.position()[1]).toBeCloseTo(0.1)
})

test('only what an app can move has its matrix updated, and a zone can be moved as a whole', async () => {
  const page = await standInYard()
  const { model, object } = page.parts.travel.current.zones.attached.get('a')
  const door = object.getObjectByName('Door-keep')
  const merged = model.chunks.flatMap(({ node }) => node.children.filter((child) => child.isMesh))
  const updates = vi.spyOn(Object3D.prototype, 'updateMatrix')
  const products = merged.map(({ matrixWorld }) => vi.spyOn(matrixWorld, 'multiplyMatrices'))
  page.renderer.render(page.scene, page.camera)
  expect(merged).not.toEqual([])
  expect(updates.mock.contexts.includes(door)).toBe(true)
  expect(merged.some((mesh) => updates.mock.contexts.includes(mesh))).toBe(false)
  for (const product of products) expect(product).not.toHaveBeenCalled()

  const heights = () => [door, ...merged].map(({ matrixWorld }) => matrixWorld.elements[13])
  const before = heights()
  object.position.y += 2
  page.renderer.render(page.scene, page.camera)
  expect(heights()).toEqual(before.map((height) => expect.closeTo(height + 2)))
})
