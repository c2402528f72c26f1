import { ConeGeometry } from 'three'
import { idOf, longRow, slab } from '../../fixtures/worlds.ts'
import { createModel } from '../../scripts/art/model.ts'
import { difference, isBlue, isRed, isSky, shareOf } from '../support/pictures.ts'
import { recordFrames } from '../support/probe.ts'
import { compareWithReference, EYE } from '../support/reference.ts'
import { entriesOf, filesSentBy } from '../support/sites.ts'
import { expect, test } from '../support/test.ts'

test('a row of 20 zones looks whole, with a fraction of its triangles', async ({ page, world, publish }) => {
  const places = [
    [
      [0, 5, 0],
      [1, 0],
    ],
    [
      [25, 5, 3],
      [1, 0.1],
    ],
    [
      [455, 5, -2],
      [1, 0],
    ],
    [
      [1300, 5, 0],
      [-1, 0],
    ],
    [
      [1520, 5, 2],
      [-1, -0.1],
    ],
  ]
  const { worst, triangles } = await compareWithReference({ page, world }, await publish(longRow, 'long row'), places)
  expect(worst).toBeLessThan(0.015)
  expect(triangles).toBeLessThan(0.15)
})

test('a mountain beyond the horizon is in the picture, though none of its files was fetched', async ({
  world,
  publish,
}) => {
  const mountain = createModel()
  mountain.add('Peak', mountain.mesh(new ConeGeometry(300, 400, 24), mountain.material('#c00')), {
    at: [0, 200, -1400],
  })
  const site = await publish({
    'home.glb': slab(),
    'mountain.glb': mountain,
    'world.json': { zones: { mountain: { split: false } } },
  })
  const { zones } = await world.open(site)
  const picture = await world.picture([30, EYE, 30], [0, 100, -1400])
  expect(await shareOf(picture, isRed)).toBeGreaterThan(0.015)
  expect(await shareOf(picture, isSky)).toBeGreaterThan(0.5)
  expect(zones.mountain).toBeUndefined()
  const { closeup, blockout } = entriesOf(site).mountain
  expect(filesSentBy(site).filter((file) => file.endsWith(closeup.file) || file.endsWith(blockout.file))).toEqual([])
  await world.open(site, 'quality=low&ui=0&stream=off')
  expect(await difference(picture, await world.picture([30, EYE, 30], [0, 100, -1400]))).toBeLessThan(0.003)
})

test('in every frame of a walk over borders and regions, no zone is missing', async ({ page, world, publish }) => {
  // A red wall runs along the row. Any pixel of it that neither version draws shows as sky.
  const files = { 'world.json': { horizon: 120 } }
  for (let i = 0; i < 12; i++) {
    const model = slab(i * 40, 0, 40)
    model.box('Wall', [40, 60, 1], [i * 40, 30, -19], '#c00')
    files[`${idOf(i)}.glb`] = model
  }
  await world.open(await publish(files))
  await world.paint()
  await world.picture([0, 10, 0], [60, 10, -19])
  const frames = await recordFrames(
    page,
    async () => {
      expect(await world.walkTo([200, 0, 0], 25)).toBe('arrived')
      await world.settled()
    },
    () => {
      // These pixels see the wall from 15 m ahead, as a close-up, to 190 m ahead, in the skybox.
      const pixels = window.probe.readPixels(60, 86, 132, 8)
      const [x] = window.seamwalk.snapshot().player.position
      window.seamwalk.look([x, 10, 0], [x + 60, 10, -19])
      const holes = pixels.filter((red, i) => i % 4 === 0 && red < 1.5 * pixels[i + 1]).length
      return { holes, ...window.seamwalk.snapshot() }
    },
  )
  expect(frames.length).toBeGreaterThan(40)
  expect(
    frames
      .filter(({ holes }) => holes > 0)
      .map(({ holes, player }) => `${holes} at ${player.position[0]}`)
      .slice(0, 10),
  ).toEqual([])
  for (const { zones, player } of frames) {
    const inRange = Array.from({ length: 12 }, (_, i) => i).filter((i) => Math.abs(i * 40 - player.position[0]) < 100)
    expect(inRange.filter((i) => (zones[idOf(i)]?.shown ?? 'none') === 'none')).toEqual([])
  }
  expect([frames[0].zones.z07, frames.at(-1).zones.z00]).toEqual([undefined, undefined])
})

test('an authored pair cross-fades, and the far chunks of an attached zone are blockouts', async ({
  page,
  world,
  publish,
}) => {
  const model = createModel()
  model.box('Ground', [600, 1, 40], [280, -0.5, 0])
  model.add('Start-spawn', null)
  for (const [name, x] of [
    ['Near', 20],
    ['Far', 400],
  ]) {
    model.box(`${name}-CL`, [10, 10, 10], [x, 5, -10], '#c00')
    model.box(`${name}-BL`, [10, 10, 10], [x, 5, -10], '#00c')
  }
  await world.open(await publish({ 'long.glb': model, 'world.json': { zones: { long: { split: false } } } }))
  await world.paint()
  const near = await world.picture([20, 5, 10], [20, 5, -10])
  expect([await shareOf(near, isRed), await shareOf(near, isBlue)].map((share) => share > 0.1)).toEqual([true, false])

  // A camera brings close-ups with it, so this one watches from 200 m, where only the player's coming can.
  const watch = () => world.picture([400, 5, 195], [400, 5, -10])
  expect([await shareOf(await watch(), isRed), await shareOf(await watch(), isBlue)].map((share) => share > 0)).toEqual(
    [false, true],
  )
  const frames = await recordFrames(
    page,
    () => world.travel([380, 0, 10]),
    () => {
      const pixels = window.probe.readPixels(157, 87, 6, 6)
      const count = (mine, other) =>
        pixels.filter((_, i) => i % 4 === 0 && pixels[i + mine] > 1.8 * pixels[i + other]).length
      return { red: count(0, 2), blue: count(2, 0) }
    },
  )
  expect(frames.every(({ red, blue }) => red + blue === 36)).toBe(true)
  expect(frames.some(({ red, blue }) => red > 0 && blue > 0)).toBe(true)
  expect(frames.at(-1)).toMatchObject({ red: 36 })
  expect(frames.reduce((sum, { links }) => sum + links, 0)).toBe(0)
})
