import { readFileSync } from 'node:fs'
import { PerspectiveCamera, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { clickToWalk } from '../../../examples/guards/click-to-walk.ts'
import { gate } from '../../../examples/guards/gate.ts'
import { patrols } from '../../../examples/guards/patrols.ts'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { crossingOf } from '../../../fixtures/navigation.ts'
import { navigation } from './navigation.ts'

const ZONES = ['barracks.glb', 'garden.glb', 'lane.glb']
const send = (target, type, fields) => target.dispatchEvent(Object.assign(new Event(type), fields))

test('the guards of the recipe patrol three zones, its gate is a short cut, and a click walks the player', async () => {
  const baked = await bake(
    Object.fromEntries(ZONES.map((file) => [file, readFileSync(`examples/guards/zones/${file}`)])),
  )
  const nav = navigation()
  const page = await openWorld(baked, { with: 'player', plugins: [nav, patrols(nav), gate], step: 0.1 })
  await page.until(() => page.scene.getObjectByName('Guard'))
  const guards = page.scene.getObjectsByProperty('name', 'Guard')
  expect(guards).toHaveLength(3)
  const trail = []
  page.onFrame = () => trail.push(guards[0].position.toArray())
  const untilAt = (...post) => page.until(() => guards[0].position.distanceTo(new Vector3(...post)) < 1)
  await untilAt(14, 0, 3)
  expect(crossingOf(trail)).toBeLessThan(-10)
  await untilAt(0, 0, -17)
  await untilAt(-14, 0, 3)
  trail.length = 0
  send(window, 'keydown', { code: 'KeyG' })
  await untilAt(14, 0, 3)
  expect(crossingOf(trail)).toBeCloseTo(3, -0.5)

  send(window, 'keydown', { code: 'KeyG' })
  const canvas = Object.assign(new EventTarget(), { clientWidth: 100, clientHeight: 100 })
  page.renderer.domElement = canvas
  const above = new PerspectiveCamera()
  above.position.set(5, 20, 5)
  above.lookAt(5, 0, 5)
  above.updateMatrixWorld()
  page.world.addPlugin(clickToWalk(nav, above))
  await page.settled()
  for (const type of ['pointerdown', 'click']) send(canvas, type, { offsetX: 50, offsetY: 50 })
  const line = page.scene.getObjectByName('Route')
  await page.until(() => line.geometry.attributes.position)
  line.geometry.computeBoundingBox()
  expect(line.geometry.boundingBox.min.z).toBeLessThan(-10)
  await page.until(() => !line.visible)
  expect(page.world.position()).toEqual([5, 0, 5].map((value) => expect.closeTo(value, 0)))
})
