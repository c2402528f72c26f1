import { AgXToneMapping, NeutralToneMapping, NoToneMapping } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { panorama } from '../../../fixtures/panoramas.ts'
import { ambience } from './ambience.ts'

const mapsOn = ({ gpu }) => gpu.live('Texture').filter(({ width, height }) => width === 512 && height === 504)

async function threeZones() {
  return bake({
    'a.glb': ground(),
    'b.glb': ground(80),
    'c.glb': ground(160),
    'red.png': await panorama(() => [255, 0, 0]),
    'blue.png': await panorama(() => [0, 0, 255]),
    'world.json': {
      start: 'a',
      ambience: { environment: 'red.png' },
      zones: {
        b: { ambience: { environment: 'blue.png', exposure: 2, toneMapping: 'agx' } },
        c: { ambience: { environment: null } },
      },
    },
  })
}

test('a walk through environments, exposures and tone mappings blends, links nothing, and holds one image', async () => {
  const page = await openWorld(await threeZones(), { with: 'player', plugins: [ambience()], step: 1 / 20 })
  const { renderer, gpu, context } = page
  const { environment } = context
  await page.settled()
  const programs = gpu.programs.length
  expect([environment.mapShare, environment.sky.r > 3, mapsOn(page).length]).toEqual([1, true, 1])
  const frames = []
  page.onFrame = () => frames.push({ exposure: renderer.toneMappingExposure, maps: mapsOn(page).length })

  await page.walkTo([80, 0, 0])
  await page.wait(2)
  await page.settled()
  expect([environment.mapShare, environment.sky.b > 3]).toEqual([1, true])
  expect([renderer.toneMappingExposure, environment.toneMappings.w]).toEqual([2, 1].map((each) => expect.closeTo(each)))
  expect(frames.filter(({ exposure }) => exposure > 1.1 && exposure < 1.9).length).toBeGreaterThan(5)

  await page.walkTo([160, 0, 0])
  await page.wait(2)
  expect([environment.map, environment.studio, mapsOn(page).length]).toEqual([null, expect.closeTo(1), 0])
  expect(Math.max(...frames.map(({ maps }) => maps))).toBe(1)
  expect(gpu.programs.length).toBe(programs)
})

test('the first step does not wait for the image, which is retried, and is back after a lost context', async () => {
  const site = siteOf(await threeZones())
  const page = await openWorld(site, { with: 'player', plugins: [ambience()] })
  const { world, gpu, context } = page
  const errors = []
  world.on('error', ({ error }) => errors.push(error.message))
  site.intercept = (file) => file.endsWith('.png') && new Response('', { status: 503 })
  await page.until(() => world.store.getState().ready)
  expect(site.requests.filter((file) => file.endsWith('.png'))).toEqual([])
  await page.until(() => errors.length > 0)
  expect(errors[0]).toMatch(/\.png: the server answered 503/)
  expect(context.environment.sky.r).toBeGreaterThan(3)

  site.intercept = null
  await page.until(() => context.environment.mapShare === 1)
  gpu.lose()
  gpu.restore()
  await page.settled()
  expect(mapsOn(page)).toEqual([context.environment.map.sourceTexture])
})

test('programs hold only what the world needs, and follow a new bake that needs more', async () => {
  const files = { 'a.glb': ground(), 'red.png': await panorama(() => [255, 0, 0]) }
  const page = await openWorld(await bake({ ...files, 'world.json': { ambience: { time: 9 } } }), {
    plugins: [ambience()],
  })
  const partsDrawn = async () => {
    await page.settled()
    page.gpu.draws.length = 0
    await page.frame()
    const pattern = /(?<=#define SEAMWALK_)\w+|\w+(?=ToneMapping\(gl_FragColor)/g
    return page.gpu.draws.flatMap(({ program }) => program.fragment.match(pattern) ?? [])
  }
  expect(await partsDrawn()).toEqual([])
  await page.redeploy(
    await bake({ ...files, 'world.json': { ambience: { environment: 'red.png', toneMapping: 'agx' } } }),
  )
  expect(await partsDrawn()).toEqual(['agx', 'map', 'AgX'])
})

test("ambience keeps the app's tone mapping and exposure, and leaves the renderer as it found it", async () => {
  const { world, renderer, settled } = await openWorld(
    await bake({ 'a.glb': ground(), 'world.json': { ambience: { exposure: 2 } } }),
  )
  renderer.toneMappingExposure = 3
  const remove = world.addPlugin(ambience())
  await settled()
  expect([renderer.toneMapping, renderer.toneMappingExposure]).toEqual([NeutralToneMapping, expect.closeTo(6)])
  remove()
  expect([renderer.toneMapping, renderer.toneMappingExposure]).toEqual([NoToneMapping, expect.closeTo(3)])
  renderer.toneMapping = AgXToneMapping
  world.addPlugin(ambience())
  expect(renderer.toneMapping).toBe(AgXToneMapping)
  expect(() => ambience({ toneMapping: 'filmic' })).toThrow(/one of none, neutral, aces, agx/)
})
