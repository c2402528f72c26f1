import sharp from 'sharp'
import { PlaneGeometry, SphereGeometry } from 'three'
import { radiancePanorama } from '../fixtures/panoramas.ts'
import { slab } from '../fixtures/worlds.ts'
import { createModel } from '../scripts/art/model.ts'
import { expect, test } from './support/test.ts'

const MIDDLE = { left: 140, top: 70, width: 40, height: 40 }

const channelsOf = async (image) => (await sharp(await image.toBuffer()).stats()).channels
const greysOf = async (image) => (await channelsOf(image.greyscale()))[0]
const colourInMiddle = async (png) => (await channelsOf(sharp(png).extract(MIDDLE))).slice(0, 3).map(({ mean }) => mean)

function roomWithGold() {
  const room = slab(0, 0, 12, '#8a6a48')
  room.box('Roof', [12, 0.2, 12], [0, 4, 0], '#ddd')
  for (const side of [-6, 6]) {
    room.box('Wall', [0.2, 4, 12], [side, 2, 0], '#a98')
    room.box('Wall', [12, 4, 0.2], [0, 2, side], '#789')
  }
  const gold = room.material('#ffd27a').setMetallicFactor(1).setRoughnessFactor(0.2)
  room.add('Ball', room.mesh(new SphereGeometry(1), gold), { at: [0, 1.7, 0] })
  room.add('Start-spawn', null, { at: [-5, 0, 5] })
  return room
}

test('with no settings, a room is as bright as in a plain viewer, and its gold shines', async ({
  app,
  page,
  publish,
  world,
}) => {
  const room = roomWithGold()
  const view = [
    [3, 1.7, 3],
    [0, 1.7, 0],
  ]
  await world.open(await publish({ 'room.glb': room }), 'quality=high&ui=0')
  const ours = await world.picture(...view)
  await page.goto(app.url)
  await world.paint()
  const url = `data:model/gltf-binary;base64,${Buffer.from(await room.toBytes()).toString('base64')}`
  const plain = Buffer.from(
    await page.evaluate((all) => window.app.drawInPlainViewer(...all), [url, ...view]),
    'base64',
  )

  const [whole, plainWhole] = await Promise.all([ours, plain].map((png) => greysOf(sharp(png))))
  expect(Math.abs(whole.mean / plainWhole.mean - 1)).toBeLessThan(0.1)
  const [gold, plainGold] = await Promise.all([ours, plain].map((png) => greysOf(sharp(png).extract(MIDDLE))))
  expect(Math.abs(gold.mean / plainGold.mean - 1)).toBeLessThan(0.2)
  expect(gold.stdev).toBeGreaterThan(plainGold.stdev * 0.7)
})

test('an environment lights a wall, and leaves a lightmapped one as it is, also as a blockout and in the skybox', async ({
  publish,
  world,
}) => {
  const files = { 'start.glb': slab(0, 0, 20) }
  const walls = { near: [0, 5, -9], blockout: [80, 35, 0], skybox: [0, 60, 300], plain: [-9, 5, 0] }
  for (const [name, at] of Object.entries(walls)) {
    const model = createModel()
    const wall = new PlaneGeometry(at[1] * 2, at[1] * 2, 4, 4).rotateY(Math.atan2(-at[0], -at[2]))
    wall.setAttribute('uv1', wall.attributes.uv.clone())
    model.add('Wall', model.mesh(wall, model.material('#ccc').setName(name === 'plain' ? 'Plain' : 'Baked')), { at })
    files[`${name}.glb`] = model
  }
  files['red.hdr'] = radiancePanorama(({ x }) => (x > 0 ? [1, 0, 0] : [0, 0, 1]))
  files['green.hdr'] = radiancePanorama(() => [0, 0.5, 0])
  files['world.json'] = {
    start: 'start',
    horizon: 120,
    margin: 10,
    ambience: { environment: 'red.hdr', toneMapping: 'none' },
    lightmaps: { Baked: { texture: 'green.hdr' } },
  }
  const { zones } = await world.open(await publish(files))
  expect(Object.keys(walls).map((name) => zones[name]?.shown)).toEqual(['closeup', 'blockout', undefined, 'closeup'])
  const colours = {}
  for (const [name, at] of Object.entries(walls))
    colours[name] = await colourInMiddle(await world.picture([0, 3, 0], at))
  // The light of #ccc under 0.5 is 149 in sRGB, and under 1 it is 204.
  for (const name of ['near', 'blockout', 'skybox']) {
    const [red, green, blue] = colours[name]
    expect(Math.abs(green - 149), name).toBeLessThan(12)
    expect(Math.max(red, blue), name).toBeLessThan(60)
  }
  expect(Math.abs(colours.plain[0] - 204)).toBeLessThan(12)
  expect(Math.max(...colours.plain.slice(1))).toBeLessThan(40)
})
