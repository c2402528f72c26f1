// What release 0.3 stored opens whole. `e2e/slow/release.spec.ts` does the same for what needs a browser.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { lengthOf, objectAt, placeOf } from '../../../fixtures/navigation.ts'
import { navigation } from '../../features/navigation/navigation.ts'
import { save } from '../../features/save/save.ts'

const RELEASE = 'fixtures/release-0.3'

/** Serves the files as they are stored. */
function pinnedSite() {
  const site = siteOf({})
  site.intercept = (_, { pathname }) => new Response(readFileSync(join(RELEASE, 'town/baked', pathname)))
  return site
}

async function rebakedSite() {
  const baked = await (await project()).bake({ source: join(RELEASE, 'town/zones') })
  return siteOf(baked, { hasPack: true })
}

function pinnedStorage() {
  const items = new Map(Object.entries(JSON.parse(readFileSync(join(RELEASE, 'save.json'), 'utf8'))))
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, text) => items.set(key, text),
    removeItem: (key) => items.delete(key),
    key: (index) => [...items.keys()][index] ?? null,
    get length() {
      return items.size
    },
  }
}

const near = (...values) => values.map((value) => expect.closeTo(value, 1))
const skiesOf = ({ scene }) => scene.getObjectByName('seamwalk').children.filter(({ name }) => name.startsWith('sky '))

test.each([
  ['as it was baked', pinnedSite],
  ['baked again', rebakedSite],
])('the town of release 0.3 opens whole with its save, %s', async (_, site) => {
  const nav = navigation()
  const miller = objectAt([0, 0, 5])
  nav.addAgent(miller, { saveAs: 'miller' })
  const plugins = [save({ key: 'town', version: 1, storage: pinnedStorage(), pose: true }), nav]
  const page = await openWorld(await site(), { with: 'player', plugins })
  const { world, scene, gpu } = page
  const markers = async () => (await page.until(world.findMarkers())).map(({ name }) => name).sort()

  expect(await page.settled()).toMatchObject({ occupied: ['town'], zones: { village: { shown: 'blockout' } } })
  expect(world.pose()).toEqual({ position: near(-5, 0, 12), yaw: 2, pitch: -0.25 })
  expect(placeOf(miller)).toEqual(near(20.17, 0, -10.39))
  expect(world.info()).toMatchObject({ name: 'town', site: { title: 'Town & "ruins"', view: 'tour' } })
  expect(await markers()).toEqual(['Lookout', 'Plaque', 'Start-spawn', 'Well'])
  expect(await page.until(world.findMarkers({ property: 'title' }))).toMatchObject([
    { position: [2, 1.5, -8], properties: { title: 'The globe', text: 'Naïve 門 "text"' } },
  ])
  expect(scene.getObjectByName('Dome')).toBeDefined()
  expect(skiesOf(page)).toHaveLength(1)

  const zones = await page.until(world.zones.findAll())
  expect(zones.find(({ id }) => id === 'town').ambience).toMatchObject({
    environment: { file: expect.any(String) },
    exposure: 1.5,
    toneMapping: 'aces',
    ownLights: ['lightmap'],
  })
  // A rule has taken out the wall at x = -10. The route goes round the other.
  expect(await page.walkTo([-15, 0, 12])).toBe('arrived')
  expect(lengthOf(await page.until(nav.findRoute([0, 0, -5], [20, 0, -5])))).toBeGreaterThan(35)

  await page.travel([0, 0, -6])
  expect(gpu.live('Texture').map(({ width }) => width)).toContain(1024)
  expect(Math.max(...gpu.draws.map(({ vertices }) => vertices))).toBe(96 * 47 * 2 * 3)

  await page.until(world.setLayers(['war']))
  expect(Object.keys((await page.settled()).zones).sort()).toEqual(['ruins', 'town'])
  expect(await markers()).toEqual(['Ashes', 'Lookout', 'Plaque', 'Start-spawn'])
  expect(skiesOf(page)).toHaveLength(2)
  expect(await page.until(nav.findRoute([0, 0, 15], [50, 0, 0]))).not.toBeNull()
})
