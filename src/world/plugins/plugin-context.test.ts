import { BoxGeometry, Group, Mesh, MeshNormalMaterial, MeshPhongMaterial, MeshToonMaterial } from 'three'
import { expect, test } from 'vitest'
import { bake, project } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'

const THREE_ZONES = () => ({ 'a.glb': slab(), 'b.glb': slab(80), 'c.glb': slab(160), 'world.json': { start: 'a' } })
const idsOf = (zones) => zones.map(({ id }) => id).sort()

test('`worldOpened` comes before any zone, again with each bake, and at once to a late plugin', async () => {
  const files = await project({ 'a.glb': slab(), 'world.json': { name: 'first' } })
  const log = []
  const plugin = { worldOpened: ({ name }) => log.push(name), prepare: ({ id }) => void log.push(id) }
  const page = await openWorld(await files.bake(), { plugins: [plugin] })
  await page.settled()
  expect(log).toEqual(['first', 'a'])
  await files.write({ 'world.json': { name: 'second' } })
  await page.redeploy(await files.bake())
  await page.settled()
  page.world.addPlugin({ worldOpened: (info) => log.push(info) })
  expect(log.slice(2)).toEqual(['second', page.world.info()])
})

test('`zoneShown` and `zoneHidden` follow what is in the scene, and `afterRender` each drawing', async () => {
  const shown = new Set()
  const log = []
  const plugin = {
    zoneShown: (zone) => shown.add(zone),
    zoneHidden: (zone) => shown.delete(zone),
    beforeRender: () => log.push('before'),
    afterRender: () => log.push('after'),
  }
  const page = await openWorld(await bake({ ...THREE_ZONES(), 'c.glb': slab(900) }), { plugins: [plugin] })
  await page.settled()
  expect(idsOf([...shown])).toContain('a')
  for (const { object } of shown) expect(page.scene.getObjectById(object.id)).toBe(object)
  await page.travel('c')
  expect(idsOf([...shown])).toEqual(['c'])
  log.length = 0
  await page.frame()
  page.renderer.render(page.scene, page.camera)
  expect(log).toEqual(['before', 'after', 'before', 'after'])
  page.world.dispose()
  expect(shown.size).toBe(0)
})

test('`warm` draws the programs of a hidden object, one in a frame, so that showing it draws no new one', async () => {
  const page = await openWorld(await bake({ 'a.glb': slab() }))
  await page.settled()
  const drawn = () => page.gpu.programs.filter(({ isDrawn }) => isDrawn).length
  const materials = [new MeshToonMaterial(), new MeshPhongMaterial(), new MeshNormalMaterial()]
  const object = new Group().add(...materials.map((material) => new Mesh(new BoxGeometry(), material)))
  object.position.set(0, 2, -5)
  object.visible = false
  page.scene.add(object)
  const counts = [drawn()]
  page.onFrame = () => counts.push(drawn())
  page.world.warm(object)
  await page.settled()
  object.visible = true
  const whileHidden = drawn()
  await page.wait(0.2)
  expect(drawn()).toBe(whileHidden)
  expect(counts.map((count, i) => count - counts[i - 1]).filter((more) => more > 0)).toEqual([1, 1, 1])
})

test('`zones` tells of bounds, neighbours, states and where the observer is, and keeps its objects', async () => {
  const page = await openWorld(await bake(THREE_ZONES()), { with: 'physics' })
  const { zones } = page.world
  expect([zones.get('a'), zones.known(), zones.here()]).toEqual([undefined, [], null])
  await page.settled()
  const [known, here] = [zones.known(), zones.here()]
  expect([idsOf(known), idsOf(here.zones), here.isCamera]).toEqual([['a', 'b', 'c'], ['a'], true])
  expect(zones.get('b')).toMatchObject({
    file: 'b',
    neighbours: ['a', 'c'],
    bounds: { min: { x: 40 }, max: { x: 120 } },
  })
  expect(
    [
      [0, 0, 0],
      [80, 0, 0],
    ].map((feet) => zones.get('b').triggers[0].touches(feet)),
  ).toEqual([false, true])
  expect(['a', 'b', 'c'].map((id) => [zones.stateOf(id), zones.isSolid(id), zones.contentOf(id)?.id])).toEqual([
    ['attached', true, 'a'],
    ['ready', false, 'b'],
    ['unloaded', false, undefined],
  ])
  await page.frame()
  expect(zones.known()).toBe(known)
  expect(zones.here()).toBe(here)
  await page.moveCamera([80, 2, 0])
  expect(idsOf(zones.here().zones)).toEqual(['b'])
})
