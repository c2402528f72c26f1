import rapier from '@dimforge/rapier3d-compat'
import { SphereGeometry, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { addBody, openWorld } from '../../../fixtures/headless.ts'
import { minus, plus } from '../../format/space.ts'
import { audit } from '../../tools/check/audit.ts'

const SURVEY = [652_000.37, 210, -5_411_000.81]
const near = (point, digits = 2) => point.map((value) => expect.closeTo(value, digits))

/** A floor with a ball, a thin post, a kerb, a lift and a spawn, all placed by their nodes. */
function site(at) {
  const model = ground()
  model.add('Ball', model.mesh(new SphereGeometry(0.5, 24, 24), model.material('red')), { at: [3, 2, 0] })
  model.box('Post', [0.04, 2, 0.04], [-3.13, 1, 0.21])
  model.box('Kerb', [4, 0.15, 0.3], [0, 0.075, 6.1])
  const lift = model.box('Lift-col', [3, 0.2, 3], [10, 0.1, 10])
  model.animate('Lift', 20, 3, [[lift, 'translation', (share) => [10 + 4 * Math.sin(share * Math.PI), 0.1, 10]]])
  model.add('Spawn', null, { at: [0, 0, 12] })
  const children = model.document.getRoot().getDefaultScene().listChildren()
  const root = model.add('Site', null, { at })
  for (const child of children) root.addChild(child)
  return model
}

/** Each vertex that is drawn, measured from a point. */
function verticesOf({ scene }, from) {
  const meshes = scene.getObjectsByProperty('isMesh', true).filter(({ material }) => material.name !== 'blockout')
  return meshes.flatMap(({ geometry: { attributes }, matrixWorld }) =>
    Array.from({ length: attributes.position.count }, (_, i) =>
      new Vector3()
        .fromBufferAttribute(attributes.position, i)
        .applyMatrix4(matrixWorld)
        .sub(new Vector3(...from)),
    ),
  )
}

test.each([false, 16])('at survey coordinates, meshes keep their shape (split: %s)', async (split) => {
  const world = await bake({ 'a.glb': site(SURVEY), 'world.json': { zones: { a: { split } } } })
  const page = await openWorld(world, { at: plus(SURVEY, [0, 2, 3]), stream: false })
  await page.settled()
  const vertices = verticesOf(page, SURVEY)
  const radii = vertices.map((vertex) => vertex.distanceTo(new Vector3(3, 2, 0))).filter((metres) => metres < 1)
  expect(radii.length).toBeGreaterThan(500)
  expect(Math.max(...radii.map((metres) => Math.abs(metres - 0.5)))).toBeLessThan(0.002)
  const post = vertices.filter(({ x, y }) => y > 1.9 && x < 0).map(({ z }) => z)
  expect([Math.min(...post), Math.max(...post)]).toEqual(near([0.19, 0.23]))
  expect(await audit(world, { mbps: 20, speed: 6 })).toEqual([])
})

test('there the player walks in even steps, climbs a kerb and rides a lift, all in world coordinates', async () => {
  const page = await openWorld(await bake({ 'a.glb': site(SURVEY) }), { with: 'player' })
  const here = () => minus(page.world.position(), SURVEY)
  await page.settled()
  expect(here()).toEqual(near([0, 0, 12]))
  expect(page.world.groundAt(plus(SURVEY, [0, 1, 6.2])).height).toBeCloseTo(210.15)
  expect(page.world.groundAt(plus(SURVEY, [0, 1, 6.3])).height).toBeCloseTo(210)

  const trail = []
  page.onFrame = () => trail.push(here())
  expect(await page.walkTo(plus(SURVEY, [0, 0, 2]), 2)).toBe('arrived')
  page.onFrame = null
  const steps = trail.slice(20, 60).map(([, , z], i) => trail[i + 19][2] - z)
  expect(Math.max(...steps) - Math.min(...steps)).toBeLessThan(0.003)
  expect(Math.max(...trail.map(([, y]) => y))).toBeCloseTo(0.15)

  const lift = page.scene.getObjectByName('Lift-col')
  await page.travel(plus(SURVEY, [lift.position.x, 1, 10]))
  const [offset, liftAt] = [here()[0] - lift.position.x, lift.position.x]
  await page.until(() => Math.abs(lift.position.x - liftAt) > 1)
  expect([here()[0] - lift.position.x, here()[1]]).toEqual(near([offset, 0.2], 1))
})

test("in a world 100 km wide, the origin follows the player, and the app's bodies go along", async () => {
  const far = [100_000.25, 0, 0]
  const page = await openWorld(await bake({ 'a.glb': site([0, 0, 0]), 'b.glb': site(far) }), { with: 'player' })
  const origin = () => page.world.store.getState().origin
  await page.settled()
  expect(origin()).toEqual([0, 0, 0])
  const beacon = page.physics.world.createRigidBody(rapier.RigidBodyDesc.fixed().setTranslation(5, 0, 0))

  await page.travel('b')
  expect([origin(), page.world.position()]).toEqual([[100_352, 0, 0], near(plus(far, [0, 0, 12]))])
  const crate = addBody(page, rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5), minus(plus(far, [-8, 2, -8]), origin()))
  await page.wait(2)
  expect(plus(origin(), Object.values(crate.translation()))).toEqual(near(plus(far, [-8, 0.5, -8]), 1))
  expect(beacon.translation().x + origin()[0]).toBe(5)

  const { player } = await page.travel('a')
  expect([origin(), beacon.translation().x, player.falls, player.position]).toEqual([[0, 0, 0], 5, 0, near([0, 0, 12])])
})

test('a walk goes on evenly over the place where the origin moves', async () => {
  const page = await openWorld(await bake({ 'a.glb': site([32_765, 0, 0]) }), { with: 'player' })
  await page.settled()
  const trail = []
  page.onFrame = () => trail.push(page.world.position())
  expect(await page.walkTo([32_772, 0, 12], 2)).toBe('arrived')
  const steps = trail.slice(20, 80).map(([x], i) => x - trail[i + 19][0])
  expect(Math.max(...steps) - Math.min(...steps)).toBeLessThan(0.01)
  expect([page.world.store.getState().origin, Math.max(...trail.map(([, y]) => Math.abs(y)))]).toEqual([
    [32_768, 0, 0],
    expect.closeTo(0),
  ])
})
