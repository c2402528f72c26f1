import { row, slab } from '../../fixtures/worlds.ts'
import { difference, shareOf } from '../support/pictures.ts'
import { recordFrames } from '../support/probe.ts'
import { expect, test } from '../support/test.ts'

/** A row of zones, and far beyond the camera's far plane a red tower that only the skybox shows. */
async function rowAndTower() {
  const far = slab(1500, 0, 200)
  far.box('Tower', [100, 700, 500], [1500, 350, 0], '#c00')
  return { ...(await row(4)), 'far.glb': far }
}

/** Through fog, which an output buffer mixes in linear light. */
const isReddish = (r, g, b) => r > g + 20 && r > b + 15

const RENDERERS = [{ reversedDepthBuffer: true }, { logarithmicDepthBuffer: true }, { outputBufferType: 1016 }]

test('other depth buffers and a half-float output show the same world, and link nothing at a border', async ({
  page,
  publish,
  openApp,
  world,
}) => {
  const site = await publish(rowAndTower)
  const view = [
    [0, 3, 0],
    [80, 8, 0],
  ]
  await openApp(site, { player: true, ambience: true })
  const usual = await world.picture(...view)
  const tower = await shareOf(usual, isReddish)
  expect(tower).toBeGreaterThan(0.01)
  for (const gl of RENDERERS) {
    await openApp(site, { player: true, ambience: true, canvas: { gl } })
    const { reversedDepthBuffer } = await page.evaluate(() => ({ ...window.app.three.gl.capabilities }))
    expect(reversedDepthBuffer).toBe(Boolean(gl.reversedDepthBuffer))
    const picture = await world.picture(...view)
    expect(await shareOf(picture, isReddish), JSON.stringify(gl)).toBeCloseTo(tower, 2)
    // With an output buffer, three tones the sky and the fog too.
    if (!gl.outputBufferType) expect(await difference(picture, usual), JSON.stringify(gl)).toBeLessThan(0.01)
    const frames = await recordFrames(page, () => world.walkTo([45, 0, 0]))
    const entering = frames.findIndex(({ zones }) => zones.z01.state === 'attached')
    expect(frames[entering].links, JSON.stringify(gl)).toBe(0)
  }
})

test('pointer events on <World> name the nearest exported object, and follow the pointer from one to the next', async ({
  page,
  publish,
  openApp,
  world,
}) => {
  const model = slab()
  for (const [name, x, z] of [
    ['Left', -2, 0],
    ['Right', 2, 0],
    ['Behind', 2.6, -3],
  ])
    model.box(name, [3, 3, 1], [x, 1.5, z])
  await openApp(await publish({ 'a.glb': model }), {
    physics: false,
    pointer: ['onClick', 'onPointerOver', 'onPointerOut'],
  })
  await world.look([0, 1.5, 6], [0, 1.5, 0])
  await world.settled()
  await page.mouse.move(120, 90)
  await page.mouse.move(121, 90)
  await page.mouse.click(200, 90)
  expect(await page.evaluate(() => window.app.pointed)).toEqual([
    'onPointerOver Left',
    'onPointerOut Left',
    'onPointerOver Right',
    'onClick Right',
  ])
})
