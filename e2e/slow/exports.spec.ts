import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { difference, isRed, shareOf } from '../support/pictures.ts'
import { groundAtStart } from '../support/start.ts'
import { CORPUS, expect, test } from '../support/test.ts'

const KINDS = [
  'far-origin',
  'hidden-node',
  'lod-names',
  'collider-names',
  'lightmap',
  'mask-in-alpha',
  'khr-meshopt',
  'animation-pointer',
  'lift',
]

test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')

for (const kind of KINDS) {
  test(`${kind} looks like its plain twin, and is walked as its case says`, async ({ publish, world }) => {
    const folder = join(CORPUS, 'exports')
    const {
      camera,
      target,
      offset = [0, 0, 0],
      walkTo,
      result,
    } = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'))[kind]
    const moved = (point) => point.map((value, axis) => value + offset[axis])
    // With shadows, which are the first to suffer far from the origin.
    const query = kind === 'far-origin' ? 'ui=0' : undefined
    await world.open(await publish(join(folder, kind, 'plain')), query)
    const plain = await world.picture(camera, target)
    await world.open(await publish(join(folder, kind, 'exported')), query)
    expect(await difference(await world.picture(moved(camera), moved(target)), plain)).toBeLessThan(0.01)
    if (walkTo) expect(await world.walkTo(moved(walkTo), 4)).toBe(result)
  })
}

test('thirdroom-lightmap starts at its spawn, and its lightmap lights a room', async ({ publish, world }) => {
  const bytes = readFileSync(join(CORPUS, 'worlds/thirdroom-lightmap/light-example.glb'))
  const unlit = Buffer.from(bytes.toString('latin1').replaceAll('MX_lightmap', 'XX_lightmap'), 'latin1')
  const pictures = []
  for (const file of [bytes, unlit]) {
    const { player } = await world.open(await publish({ 'a.glb': file }))
    expect(player.position).toEqual([5, 0, -10].map((value) => expect.closeTo(value, 1)))
    pictures.push(await world.picture([-11, 1.6, -2], [-15, 4, -4]))
  }
  expect(await difference(...pictures)).toBeGreaterThan(0.1)
})

test('msft-lod draws its finest level alone from near', async ({ publish, world }) => {
  await world.open(await publish(join(CORPUS, 'worlds/msft-lod')))
  const picture = await world.picture([-0.4, 0.5, 0.5], [-0.4, 0, 0])
  expect(await shareOf(picture, isRed)).toBeGreaterThan(0.05)
  // The coarser levels are yellow and green.
  expect(await shareOf(picture, (_, g, b) => g > 90 && g > 2 * b)).toBe(0)
})

test('genesis-plaza starts on its street, and draws none of its colliders', async ({ publish }) => {
  const site = await publish(join(CORPUS, 'worlds/genesis-plaza'))
  expect(await groundAtStart(site)).toBe(1)
  expect(site.summary).toMatch(/street\.glb: colonly on "[^"]*_collider/)
})
