import { Box3, Object3D } from 'three'
import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { navigationOutlines } from './navigation-outlines.ts'

const FAR = 5_000_000

function boundsOf({ scene }, name) {
  const object = scene.getObjectByName(`seamwalk ${name}`)
  return object?.visible ? new Box3().setFromObject(object, true) : null
}

function yard(size) {
  const model = ground(0, 0, size)
  model.box('Door', [0.2, 2.2, 2], [0, 1.1, 0]).setExtras({ door: true })
  model.add('Start-spawn', null, { at: [-5, 0, 0] })
  return model
}

test('the navmesh is drawn far from zero, follows a door, a layer and a new bake, and costs nothing while off', async () => {
  const jetty = createModel()
  jetty.box('Jetty', [4, 1, 20], [0, -0.5, 20])
  const placed = { position: [FAR, 0, 0] }
  const settings = { zones: { yard: placed, jetty: { ...placed, layer: 'built' } } }
  const files = { 'yard.glb': yard(20), 'jetty.glb': jetty, 'world.json': settings }
  const invalidate = vi.fn()
  const page = await openWorld(await bake(files), { with: 'player', invalidate })
  await page.settled()
  expect(page.site.requests.filter((file) => file.endsWith('.nav'))).toEqual([])
  const hide = page.world.addPlugin(navigationOutlines('navmesh'))
  await page.until(() => boundsOf(page, 'open navmesh'))
  for (const name of ['open navmesh', 'open navmesh edges']) {
    const { min, max } = boundsOf(page, name)
    expect([min.x - FAR, max.x - FAR, max.z]).toEqual([-9.6, 9.6, 9.6].map((value) => expect.closeTo(value, 0.3)))
  }
  const door = boundsOf(page, 'closed navmesh')
  expect([door.max.x - FAR, door.max.z]).toEqual([0.5, 1.4].map((value) => expect.closeTo(value, 0)))

  const { geometry } = page.scene.getObjectByName('seamwalk open navmesh')
  await page.wait(0.5)
  expect(page.scene.getObjectByName('seamwalk open navmesh').geometry).toBe(geometry)
  page.world.overrideObject({ zone: 'yard', name: 'Door' }, { solid: false })
  await page.wait(0.1)
  expect(boundsOf(page, 'closed navmesh')).toBeNull()
  await page.until(page.world.setLayers(['built']))
  await page.until(() => boundsOf(page, 'open navmesh')?.max.z > 29)
  await page.redeploy(await bake({ ...files, 'yard.glb': yard(40) }))
  await page.until(() => boundsOf(page, 'open navmesh')?.max.x > FAR + 19)
  hide()
  expect(page.scene.getObjectByName('seamwalk open navmesh')).toBe(undefined)
})

test('the routes of an agent and of the player shorten as they walk, and end with their trips', async () => {
  const page = await openWorld(await bake({ 'yard.glb': yard(20) }), { with: 'player' })
  await page.settled()
  page.world.addPlugin(navigationOutlines('routes'))
  const nav = await page.world.navigation()
  const object = new Object3D()
  object.position.set(-5, 0, 6)
  const trips = Promise.all([nav.addAgent(object, { speed: 2 }).goTo([5, 0, 6]), nav.goTo([5, 0, 0], { speed: 2 })])
  await page.until(() => object.position.x > -3 && page.world.position()[0] > -3)
  const [ofAgent, ofPlayer] = ['routes of agents', 'route of the player'].map((name) => boundsOf(page, name))
  expect([ofAgent.min.x, ofAgent.max.x]).toEqual([expect.closeTo(object.position.x, 0), expect.closeTo(5)])
  expect([ofPlayer.min.x, ofPlayer.max.x]).toEqual([expect.closeTo(page.world.position()[0], 0), expect.closeTo(5)])
  // It goes round the door.
  expect(ofPlayer.max.z - ofPlayer.min.z).toBeGreaterThan(0.3)
  await page.until(trips)
  await page.frame()
  expect([boundsOf(page, 'routes of agents'), boundsOf(page, 'route of the player')]).toEqual([null, null])
})
