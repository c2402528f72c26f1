// What differs with three's WebGPURenderer. The tests of streaming run on it too: see playwright.config.ts.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BoxGeometry, PlaneGeometry, SphereGeometry } from 'three'
import { radiancePanorama } from '../../fixtures/panoramas.ts'
import { noisyImage, row, slab } from '../../fixtures/worlds.ts'
import { addHeadset } from '../support/headset.ts'
import { difference, isRed, shareOf } from '../support/pictures.ts'
import { recordFrames } from '../support/probe.ts'
import { expect, serveViteBuild, test } from '../support/test.ts'

test.describe.configure({ mode: 'parallel' })

const FAR = [651_000, 0, -5_410_000]
const fromFar = (point) => point.map((metres, axis) => metres + FAR[axis])
const VIEW = [fromFar([-9, 4, 0]), fromFar([40, 6, 0])]

/** At survey coordinates: KTX2, a ground, a lightmap, a lamp, gold and instances; a blockout; and a tower in the skybox. */
async function everything() {
  const near = slab(0, 0, 60)
  const image = await noisyImage(256, 1, [200, 120, 60])
  near.add('Crate', near.mesh(new BoxGeometry(3, 3, 3), near.material('#fff', image)), { at: [0, 1.5, -4] })
  const gold = near.material('#ffd27a').setMetallicFactor(1).setRoughnessFactor(0.2)
  const ball = near.mesh(new SphereGeometry(1), gold)
  for (let i = 0; i < 12; i++) near.add('Ball', ball, { at: [i * 2, 1, 3] })
  const wall = new PlaneGeometry(4, 4).rotateY(-Math.PI / 2)
  wall.setAttribute('uv1', wall.attributes.uv.clone())
  near.add('Wall', near.mesh(wall, near.material('#ccc').setName('Baked')), { at: [6, 2, 9] })
  near.add('Path', near.mesh(new BoxGeometry(20, 0.2, 3), near.material('#fff').setName('Soil')), { at: [4, 0.1, 0] })
  near.light('Lamp', [-2, 2, -1], '#f40', 60)
  near.add('Start-spawn', null, { at: [-20, 0, 0] })
  const middle = slab(130, 0, 60)
  middle.box('Hall', [20, 30, 30], [130, 15, -40], '#35a')
  const far = slab(900, 0, 200)
  far.box('Tower', [100, 500, 200], [900, 250, 200], '#c00')
  const zones = Object.fromEntries(['near', 'middle', 'far'].map((id) => [id, { position: FAR }]))
  return {
    ...{ 'near.glb': near, 'middle.glb': middle, 'far.glb': far, 'soil.jpg': image },
    'sky.hdr': radiancePanorama(({ y }) => (y > 0 ? [0.6, 0.8, 1.2] : [0.3, 0.2, 0.1])),
    'green.hdr': radiancePanorama(() => [0, 0.5, 0]),
    'world.json': {
      ...{ start: 'near', horizon: 200, textures: 'ktx2', zones },
      ambience: { environment: 'sky.hdr', time: 10, fog: { distance: 1200 }, toneMapping: 'agx', exposure: 1.3 },
      lightmaps: { Baked: { texture: 'green.hdr' } },
      grounds: { Soil: { textures: ['soil.jpg', 'soil.jpg', 'soil.jpg', 'soil.jpg'], tile: 3 } },
    },
  }
}

const withoutWebGpu = (page) => page.addInitScript('delete Navigator.prototype.gpu')
const drawsWithWebGpu = (page) => page.evaluate(() => window.probe.renderer.backend.isWebGPUBackend === true)

async function loseDevice(page) {
  await page.evaluate(async () => {
    const { renderer } = window.probe
    const { backend } = renderer
    const loser = backend.gl?.getExtension('WEBGL_lose_context')
    loser?.loseContext()
    backend.device?.destroy()
    await new Promise((resolve) => setTimeout(resolve, 200))
    loser?.restoreContext()
    while (renderer.backend === backend || renderer._isDeviceLost) await new Promise(requestAnimationFrame)
  })
}

for (const api of ['WebGPU', 'WebGL 2']) {
  test(`on ${api}, WebGPURenderer draws what WebGLRenderer does, also after a lost device`, async ({
    page,
    publish,
    world,
  }) => {
    if (api !== 'WebGPU') await withoutWebGpu(page)
    const site = await publish(everything, 'everything')
    await world.open(site, 'ui=0&renderer=webgl')
    const expected = await world.picture(...VIEW)
    expect(await shareOf(expected, (r, g, b) => r > g + 20 && r > b + 15)).toBeGreaterThan(0.02)
    const { zones } = await world.open(site, 'ui=0')
    expect([zones.near.shown, zones.middle.shown, zones.far?.shown]).toEqual(['closeup', 'blockout', undefined])
    expect(await drawsWithWebGpu(page)).toBe(api === 'WebGPU')
    const picture = await world.picture(...VIEW)
    for (const [name, png] of Object.entries({ expected, picture }))
      writeFileSync(test.info().outputPath(`${name}.png`), png)
    expect(await difference(picture, expected)).toBeLessThan(0.03)

    await loseDevice(page)
    expect(await difference(await world.picture(), picture)).toBeLessThan(0.001)
  })
}

test('VR is offered with WebGLRenderer, and not with WebGPURenderer', async ({ page, publish, world }) => {
  const site = await publish({ 'a.glb': slab() }, 'slab')
  const button = page.getByRole('button', { name: /VR/ })
  await addHeadset(page)
  await world.open(site, 'quality=low&renderer=webgl')
  await expect(button).toHaveCount(1)
  await world.open(site, 'quality=low')
  await expect(button).toHaveCount(0)
})

test('a page fetches only the back end that it uses', async ({ publish, world }) => {
  const site = await publish({ 'a.glb': slab() }, 'slab')
  async function languagesFetched(query) {
    await world.open(site, query)
    const scripts = site.requests.splice(0).filter(({ file }) => file.endsWith('.js'))
    const code = scripts.map(({ file }) => readFileSync(join(site.folder, 'site', file), 'utf8')).join()
    return { glsl: code.includes('seamwalkShade'), nodes: code.includes('setupDiffuseColor') }
  }
  expect(await languagesFetched('quality=low&renderer=webgl')).toEqual({ glsl: true, nodes: false })
  expect(await languagesFetched('quality=low')).toEqual({ glsl: false, nodes: true })
})

test('the inspector colours the world by its levels', async ({ page, publish, world }) => {
  await world.open(await publish(() => row(2)), 'quality=low')
  const view = [
    [0, 20, 0],
    [10, 0, 0],
  ]
  expect(await shareOf(await world.picture(...view), isRed)).toBeLessThan(0.1)
  await page.keyboard.press('i')
  await page.getByLabel('Colour by').selectOption('mesh level')
  await page.addStyleTag({ content: 'body * { visibility: hidden } canvas[data-engine] { visibility: visible }' })
  expect(await shareOf(await world.picture(), isRed)).toBeGreaterThan(0.5)
})

test('the pond: its trees sway, its water moves, its lanterns bloom, and a walk builds nothing', async ({
  page,
  scratch,
  world,
}) => {
  const site = await serveViteBuild('examples/webgpu', scratch())
  await world.open(site)
  const changeIn = async (...view) => {
    const before = await world.picture(...view)
    await page.waitForTimeout(700)
    return difference(before, await world.picture())
  }
  expect(await changeIn([-14, 5, 4], [-14, 5, -8])).toBeGreaterThan(0.002)
  expect(await changeIn([0, 6, -11], [0, 0, -12])).toBeGreaterThan(0.02)
  expect(await changeIn([20, 4, 20], [20, 0, 21])).toBe(0)
  // A lantern covers 0.7% of this picture.
  const lantern = await world.picture([3, 2.5, 3], [3, 2.5, -2])
  writeFileSync(test.info().outputPath('lantern.png'), lantern)
  expect(await shareOf(lantern, (r, _, b) => r > 200 && r > b + 20)).toBeGreaterThan(0.02)
  const frames = await recordFrames(page, () => world.walkTo([160, 0, 6]))
  expect((await world.settled()).occupied).toEqual(['pond 3'])
  expect(frames.length).toBeGreaterThan(50)
  expect(frames.filter(({ builds, links }) => builds + links > 0)).toEqual([])
  site.close()
})
