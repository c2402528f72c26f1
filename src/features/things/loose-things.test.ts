import rapier from '@dimforge/rapier3d-compat'
import { Group } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { addBody, openWorld } from '../../../fixtures/headless.ts'
import { idOf, slab } from '../../../fixtures/worlds.ts'
import { looseThings } from './loose-things.ts'

test('a ball that rolls into the next zone belongs to it, goes with it, and comes back where it was left', async () => {
  const zones = [0, 1, 2, 3, 4].map((i) => slab(i * 80, 0, 80))
  zones[0].add('Ball', null, { at: [38, 0.5, 0] })
  const baked = await bake(Object.fromEntries(zones.map((model, i) => [`${idOf(i)}.glb`, model])))
  const page = await openWorld(baked, { with: 'physics', at: [40, 2, 0] })
  const live = new Set()
  function create(thing) {
    const body = addBody(page, rapier.ColliderDesc.ball(0.5), thing.position)
    const made = { thing, body, object: new Group() }
    live.add(made)
    return { ...made, dispose: () => live.delete(made) && page.physics.world.removeRigidBody(body) }
  }
  const remove = page.world.addPlugin(looseThings({ name: 'Ball', create }))
  await page.settled()
  const [first] = live
  expect([live.size, first.thing.zone, first.object.parent === page.scene]).toEqual([1, 'z00', true])

  first.body.setLinvel({ x: 10, y: 0, z: 0 }, true)
  await page.until(() => first.object.position.x > 45)
  first.body.setLinvel({ x: 0, y: 0, z: 0 }, true)
  first.body.setAngvel({ x: 0, y: 0, z: 0 }, true)
  await page.wait(0.2)
  const { x } = first.object.position
  expect(first.thing.zone).toBe('z01')

  await page.moveCamera([320, 2, 0])
  expect([live.size, first.object.parent]).toEqual([0, null])
  await page.moveCamera([80, 2, 0])
  expect([...live].map(({ object }) => object.position.toArray())).toEqual([
    [expect.closeTo(x, 0), expect.closeTo(0.5, 1), expect.closeTo(0, 0)],
  ])
  remove()
  expect(live.size).toBe(0)
})
