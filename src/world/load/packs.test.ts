import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { IDBFactory } from 'fake-indexeddb'
import { BoxGeometry } from 'three'
import { beforeEach, expect, test, vi } from 'vitest'
import { bake, ground, project } from '../../../fixtures/bake.ts'
import { filesSentBy, openWorld, siteOf, statesOf } from '../../../fixtures/headless.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { outputOf, publish } from '../../bake/publish.ts'
import { openNavigation } from '../../navigation/open-navigation.ts'

beforeEach(() => {
  // `openWorld` takes it away again when the test ends.
  vi.stubGlobal('indexedDB', new IDBFactory())
})

/** Six zones of 40 m along +X. */
const street = () => Object.fromEntries([0, 1, 2, 3, 4, 5].map((i) => [`z${i}.glb`, ground(i * 40, 0, 40)]))
const zoneOf = ({ zones }, id) => zones.find((zone) => zone.id === id)

const sentAfterStart = (site) =>
  filesSentBy(
    site,
    site.requests.filter((file) => file !== site.baked.manifest.startPack.file),
  )

async function openPublished(baked, options) {
  const page = await openWorld(siteOf(baked, { hasPack: true }), options)
  const failures = []
  page.world.on('error', ({ error }) => failures.push(error.message))
  return Object.assign(page, { failures })
}

test('a walk finds colliders, blockouts and the sizes of images in their packs', async () => {
  const files = street()
  for (const [i, model] of [files['z4.glb'], files['z5.glb']].entries()) {
    const material = model.material('#fff', await noisyImage(256, i))
    model.add('Crate', model.mesh(new BoxGeometry(4, 4, 4), material), { at: [160 + i * 30, 2, -5] })
  }
  const baked = await bake(files)
  const page = await openPublished(baked, { with: 'player', start: 'z0' })
  await page.settled()
  expect(await page.walkTo([160, 0, 0], 40)).toBe('arrived')
  await page.settled()
  const packed = (await sentAfterStart(page.site)).filter((file) => !baked.published.includes(file))
  const { closeup, blockout, detailFiles } = zoneOf(baked, 'z4')
  expect(packed).toEqual(expect.arrayContaining([closeup.colliders, blockout.file, detailFiles.at(-1)]))
  expect(page.failures).toEqual([])
})

test('each pack is asked for once, signed, and not at all on a second visit', async () => {
  const site = siteOf(await bake(street()), { hasPack: true })
  site.intercept = (_, { search }) => search !== '?key=1' && new Response('', { status: 403 })
  async function visit() {
    const page = await openWorld(site, { source: `${site.url}?key=1`, with: 'player', stream: false })
    expect(statesOf(await page.settled()).attached).toHaveLength(6)
    page.world.dispose()
    return site.requests.splice(0).filter((file) => file.endsWith('.pack'))
  }
  const packs = await visit()
  expect(packs.length).toBeGreaterThan(1)
  expect(packs).toEqual([...new Set(packs)])
  expect(await visit()).toEqual([])
})

test('a page with no physics fetches no pack of colliders', async () => {
  const baked = await bake(street())
  const page = await openPublished(baked)
  await page.moveCamera([160, 2, 0])
  const sent = await sentAfterStart(page.site)
  expect(sent).toContain(zoneOf(baked, 'z3').blockout.file)
  expect(baked.zones.filter(({ closeup }) => sent.includes(closeup.colliders))).toEqual([])
})

test('a damaged pack is reported, and fetched again', async () => {
  const page = await openPublished(await bake(street()), { with: 'player', start: 'z5', cacheMB: 0 })
  page.site.intercept = (file) => file.endsWith('.pack') && page.failures.length === 0 && new Response('<html>')
  expect((await page.settled()).player.grounded).toBe(true)
  expect(page.failures[0]).toMatch(/\.pack is not the file that was baked/)
})

test('a page follows a deployment that has packed the same files otherwise', async () => {
  const files = { 'a.glb': ground(), 'b.glb': ground(2000, 0, 40) }
  const [together, alone] = [await bake({ ...files, 'c.glb': ground(2040, 0, 40) }), await bake(files)]
  const { colliders } = zoneOf(alone, 'b').closeup
  expect([together, alone].map(({ published }) => published.includes(colliders))).toEqual([false, true])
  const page = await openPublished(together, { with: 'player', cacheMB: 0 })
  for (const next of [alone, together]) {
    await page.until(page.world.zones.findAll())
    await page.travel('a')
    await page.redeploy(next)
    expect((await page.travel('b')).player.grounded).toBe(true)
  }
  expect(page.failures).toEqual([])
})

test('routes and markers are found in packs, by a page and from a folder', async () => {
  const files = street()
  for (let i = 0; i < 300; i++) files['z0.glb'].add(`Point ${i}`, null, { at: [0, 1, i / 30] })
  const made = await project(files)
  const baked = await made.bake()
  const packed = baked.files.filter((file) => !baked.published.includes(file))
  expect(packed.map((file) => file.split('.')[1])).toEqual(expect.arrayContaining(['nav', 'json']))
  const ends = [
    [0, 0, 0],
    [200, 0, 0],
  ]

  const page = await openPublished(baked)
  expect(await page.until(page.world.findMarkers({ name: 'Point 7' }))).toHaveLength(1)
  const navigation = await page.until(page.world.navigation())
  expect((await page.until(navigation.findRoute(...ends))).at(-1)[0]).toBeCloseTo(200)
  expect(page.failures).toEqual([])

  const out = join(made.root, 'site')
  await publish(outputOf(baked), out)
  const headless = await openNavigation((path) => readFile(join(out, path)))
  expect((await headless.findRoute(...ends)).at(-1)[0]).toBeCloseTo(200)
  headless.dispose()
})
