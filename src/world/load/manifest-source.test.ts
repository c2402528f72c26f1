import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'

test.each([
  ['the whole folder', () => '?key=1'],
  ['the manifest alone', (file) => (file === 'seamwalk.json' ? '?key=1' : '')],
])('a world opens with a signature that is good for %s', async (_, queryFor) => {
  const site = siteOf(await bake({ 'a.glb': ground() }))
  site.intercept = (file, { search }) => search !== queryFor(file) && new Response('', { status: 403 })
  const page = await openWorld(site, { source: `${site.url}?key=1` })
  const errors = []
  page.world.on('error', ({ error }) => errors.push(error))
  await page.until(() => errors.length > 0 || page.world.store.getState().ready)
  expect(errors).toEqual([])
})
