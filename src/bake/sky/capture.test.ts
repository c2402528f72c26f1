import { join } from 'node:path'
import { BufferAttribute, Color, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, ground, project } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { FACES } from '../../format/cube.ts'
import { boxOfPoints, grow, pointBox, union } from '../../format/space.ts'
import { writeCaptureMesh } from '../blockout/capture-mesh.ts'
import { openFileStore } from '../file-store.ts'
import { capture } from './capture.ts'
import { writeParts } from './distant-parts.ts'

function block(size, at, colour = new Color('grey')) {
  const model = createModel()
  model.box('Block', size, at, colour)
  return model
}

test('a capture reads a group for its zones where its error is under a texel, and nothing that is hidden', async () => {
  const store = openFileStore(join((await project()).root, 'files'))
  const names = new Map()
  /** A triangle that faces the origin from +X. */
  function sail(id, x, z, size = 40) {
    const points = [x, -size, z - size, x, -size, z + size, x, size, z]
    const filled = (length) => ({ size: length, values: new Float32Array(length * 3).fill(1) })
    const POSITION = { size: 3, values: Float32Array.from(points) }
    const attributes = { POSITION, NORMAL: filled(3), COLOR_0: filled(4), _SURFACE: filled(4) }
    const geometry = { attributes, indices: Uint32Array.of(0, 1, 2) }
    const captureMesh = writeCaptureMesh(store, { origin: [0, 0, 0], geometry })
    names.set(captureMesh, id)
    return { id, bounds: boxOfPoints(points), captureMesh }
  }
  function group(id, x, z) {
    const zones = [sail(`${id} 1`, x, z - 50), sail(`${id} 2`, x, z + 50)]
    return { ...sail(id, x, z), bounds: union(zones.map(({ bounds }) => bounds)), error: 2, groups: [], zones }
  }
  const neighbours = group('neighbours', 2000, -1500)
  const groups = [group('near', 500, 300), group('far', 2000, -800), group('hidden', 3000, 0), neighbours]
  const shown = writeParts({ groups, zones: [sail('wall', 400, 0, 100), sail('home', 100, 0)] }, store)

  const read = []
  const get = (file) => read.push(names.get(file)) && store.get(file)
  const outlook = { eye: [0, 0, 0], area: grow(pointBox([0, 0, 0]), 50), horizon: 300, alsoNear: [neighbours.zones[0]] }
  await capture({ ...outlook, store: { ...store, get }, face: FACES[0] }, { shown })
  expect(read.filter(Boolean).sort()).toEqual(['far', 'near 1', 'near 2', 'neighbours 2', 'wall'])
})

test('a change in a group that shows costs a capture only if the changed zone shows', async () => {
  const house = (i, height, colour) => block([20, height, 20], [2000 + (i >> 2) * 20, height / 2, (i % 4) * 20], colour)
  // Those in front and at the sides are tall.
  const heightOf = (i) => ([9, 10, 13, 14].includes(i) ? 10 : 60)
  const houses = Array.from({ length: 16 }, (_, i) => [`house${i}.glb`, house(i, heightOf(i))])
  const files = { 'home.glb': ground(0, 0, 20), 'world.json': { navigation: false } }
  const { bake: bakeAgain, write, root } = await project({ ...files, ...Object.fromEntries(houses) })
  const skyOf = ({ regions }) => regions.find(({ id }) => id === '0/0_0').sky
  const first = await bakeAgain()

  await write({ 'house9.glb': house(9, 12) })
  const hidden = await bakeAgain()
  expect(hidden.manifest.rootGroup).not.toEqual(first.manifest.rootGroup)
  expect(skyOf(hidden)).toEqual(skyOf(first))
  expect(hidden.facesCaptured).toBe(0)

  // It grows into view, and then shrinks out of it.
  for (const height of [120, 10]) {
    await write({ 'house9.glb': house(9, height) })
    const changed = await bakeAgain()
    expect(changed.facesCaptured).toBe(1)
    expect(skyOf(changed)).toEqual(skyOf(await bakeAgain({ cache: join(root, `cold${height}`) })))
  }
})

test('a face of a skybox is drawn at the depth of what it shows', async () => {
  const files = { 'home.glb': ground(0, 0, 20), 'tower.glb': block([40, 100, 60], [920, 50, 200]) }
  const page = await openWorld(await bake({ ...files, 'world.json': { start: 'home', navigation: false } }))
  await page.settled()
  const [face] = page.scene.getObjectByName('seamwalk').getObjectsByProperty('frustumCulled', false)
  const { min, max } = face.geometry.boundingBox.clone().applyMatrix4(face.matrixWorld)
  // It has a margin of a few texels.
  const within = (metres, ...values) => values.map((value) => expect.toSatisfy((at) => Math.abs(at - value) < metres))
  expect([min.x, max.x]).toEqual([...within(4, 900), ...within(25, 920)])
  expect([min.y, max.y, min.z, max.z]).toEqual(within(25, 0, 100, 170, 230))
})

test('a light world whose skyboxes would be most of it has blockouts in their place', async () => {
  const moon = createModel()
  const ball = new SphereGeometry(60, 24, 12)
  ball.setAttribute('color', new BufferAttribute(ball.attributes.normal.array.map(Math.abs), 3))
  moon.add('Moon', moon.mesh(ball, moon.material('#fff', await noisyImage(32, 1))), { at: [140, 0, 0] })
  const settings = { start: 'home', horizon: 30, margin: 1, navigation: false }
  const { bake: bakeAgain, write } = await project({
    'home.glb': ground(0, 0, 20),
    'moon.glb': moon,
    'world.json': settings,
  })
  const baked = await bakeAgain()
  expect(baked.files.filter((file) => file.endsWith('.png'))).toEqual([])
  const page = await openWorld(baked)
  // Its error is over a pixel, and yet it stays a blockout, as it would be in a skybox.
  expect((await page.settled()).zones.moon).toEqual({ state: 'unloaded', shown: 'blockout' })

  // A camera's far plane could cut off a blockout here.
  await write({ 'islet.glb': ground(-1500, 0, 5) })
  expect((await bakeAgain()).regions.find(({ id }) => id === '0/0_0').sky).not.toBeNull()
})
