import { BoxGeometry, Object3D, OrthographicCamera } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, statesOf } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'

const flatCamera = () => new OrthographicCamera(-16, 16, 9, -9, 0.1, 5000)

function room(x, y, z = 0) {
  const model = createModel()
  model.box('Room', [60, 60, 2], [x, y, z])
  return model
}

test('an orthographic camera occupies what it looks at, from above or aslant, and travels at its own height', async () => {
  const camera = flatCamera().rotateX(-Math.PI / 2)
  const files = Object.fromEntries([0, 1, 2, 3].map((i) => [`z${i}.glb`, ground(80 * i)]))
  const page = await openWorld(await bake(files), { camera, at: [0, 900, 0] })
  expect((await page.settled()).occupied).toEqual(['z0'])
  expect(statesOf(await page.moveCamera([160, 900, 0]))).toEqual({ attached: ['z2'], ready: ['z1', 'z3'] })
  expect((await page.travel([80, 0, 0])).occupied).toEqual(['z1'])
  expect(camera.position.toArray()).toEqual([80, 900, 0].map((value) => expect.closeTo(value)))
  camera.position.set(40, 200, 200)
  camera.lookAt(240, 0, 0)
  expect((await page.settled()).occupied).toEqual(['z3'])
})

test('a flat observer is in every layer of a side-on level', async () => {
  const files = { 'front.glb': room(0, 0), 'back.glb': room(0, 0, -60), 'above.glb': room(0, 60) }
  const page = await openWorld(await bake(files), { camera: flatCamera(), at: [0, 0, 400] })
  const sprite = new Object3D()
  sprite.position.z = 100
  page.world.addObserver(sprite, { ignoreAxis: 'z' })
  expect((await page.settled()).occupied).toEqual(['back', 'front'])
  sprite.position.y = 60
  expect((await page.settled()).occupied).toEqual(['above'])
})

test('a tall stack of zones needs no more pages than a short one, and few zones', async () => {
  async function costAtTheFootOf(rows) {
    const cells = Array.from({ length: rows * 3 }, (_, i) => [i % 3, Math.floor(i / 3)])
    const rooms = Object.fromEntries(cells.map(([x, y]) => [`${x}_${y}.glb`, room(60 * x, 60 * y)]))
    const baked = await bake({ ...rooms, 'world.json': { navigation: false } })
    const page = await openWorld(baked, { camera: flatCamera(), at: [60, 120, 50] })
    const snapshot = await page.settled()
    expect(snapshot.occupied).toEqual(['1_2'])
    expect(statesOf(snapshot).ready).toHaveLength(8)
    const pages = page.site.requests.filter((file) => baked.manifest.pages.some((each) => each.file === file))
    const cost = { pages: pages.length, zones: Object.keys(snapshot.zones).length }
    expect((await page.moveCamera([0, 60 * (rows - 1), 50])).occupied).toEqual([`0_${rows - 1}`])
    return cost
  }
  const [short, tall] = [await costAtTheFootOf(16), await costAtTheFootOf(64)]
  expect(tall.pages).toBeLessThanOrEqual(short.pages)
  // Its surroundings are drawn zone by zone, which opens at most two of the smallest groups.
  expect(Math.max(short.zones, tall.zones)).toBeLessThanOrEqual(24)
})

test('`splitAlong` cuts one side-on export into cells in X and Y', async () => {
  const level = createModel()
  level.add('Cliff', level.mesh(new BoxGeometry(120, 184, 2)), { at: [64, 96, 0] })
  const { zones } = await bake({
    'level.glb': level,
    'world.json': { zones: { level: { split: 64, splitAlong: 'xy' } } },
  })
  expect(zones.map(({ id }) => id)).toEqual(['0_0', '0_1', '0_2', '1_0', '1_1', '1_2'].map((cell) => `level@${cell}`))
  expect(zones[5].bounds).toEqual({ min: [64, 128, -1], max: [124, 188, 1] })
})
