import { IDBFactory } from 'fake-indexeddb'
import { beforeEach, expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { FileCache } from '../../decode/file-cache.ts'

beforeEach(() => {
  // `openWorld` takes it away again when the test ends.
  vi.stubGlobal('indexedDB', new IDBFactory())
})

const row = (settings = {}) => bake({ 'a.glb': ground(), 'b.glb': ground(2000), 'world.json': settings })

/** Returns what the visit has asked the host for. */
async function visit(site, options) {
  const page = await openWorld(site, options)
  await page.settled()
  page.world.dispose()
  return site.requests.splice(0)
}

test('a second visit fetches only the manifest, also one that starts without the pack', async () => {
  const site = siteOf(await row(), { hasPack: true })
  expect(await visit(site)).toContain(site.baked.manifest.startPack.file)
  expect(await visit(site)).toEqual(['seamwalk.json'])
  site.hasPack = false
  expect(await visit(site)).toEqual(['seamwalk.json'])
})

test.for([
  ['world.json', { cacheMB: 0 }, {}],
  ['the app', { cacheMB: 9 }, { cacheMB: 0 }],
])('with a cacheMB of 0 from %s, nothing is kept', async ([, settings, options]) => {
  await visit(siteOf(await row(settings), { hasPack: true }), options)
  expect(await new FileCache().names()).toEqual([])
})

test('a second visit goes further with a signature that is good for the manifest alone', async () => {
  const site = siteOf(await row())
  site.intercept = (file, { search }) =>
    Boolean(search) !== (file === 'seamwalk.json') && new Response('', { status: 403 })
  const source = `${site.url}?key=1`
  const first = await openWorld(site, { source })
  await first.until(first.world.zones.findAll())
  await first.travel('a')
  await first.settled()
  first.world.dispose()
  const second = await openWorld(site, { source, with: 'player' })
  expect((await second.travel('b')).occupied).toEqual(['b'])
})
