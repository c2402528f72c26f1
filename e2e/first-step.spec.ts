import { slab } from '../fixtures/worlds.ts'
import { isSky, shareOf } from './support/pictures.ts'
import { holdBack } from './support/sites.ts'
import { expect, screenshot, test } from './support/test.ts'

const theSlab = (publish) => publish(() => ({ 'a.glb': slab() }), 'one slab')
const kindsOf = ({ requests }) =>
  requests.map(({ file }) => /assets\/([a-z]+)/.exec(file)?.[1] ?? file.split('.').pop())

test('the start, the worker, the back end and Rapier are asked for before the viewer’s script has come, and nothing more is needed', async ({
  page,
  publish,
}) => {
  const site = await theSlab(publish)
  const release = holdBack(site, /index-.*\.js/)
  await page.goto(`${site.url}?quality=low&ui=0`, { waitUntil: 'commit' })
  await expect
    .poll(() => kindsOf(site))
    .toEqual(expect.arrayContaining(['json', 'pack', 'decode', 'solid', 'rapier', 'webgl']))
  holdBack(site, /^world\/|^assets\/(?!decode)/)
  release()
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
})

test('the viewer shows the start while Rapier is on its way, and the player walks once it has come', async ({
  page,
  publish,
  world,
}) => {
  const site = await theSlab(publish)
  const release = holdBack(site, /solid-.*\.js/)
  await page.goto(`${site.url}?quality=low`, { waitUntil: 'commit' })
  await expect(page.locator('.seamwalk-overlay')).toHaveAttribute('data-state', 'held')
  expect((await world.snapshot()).ready).toBe(false)
  expect(await shareOf(await screenshot(page), isSky)).toBeLessThan(0.6)
  release()
  await page.waitForFunction(() => window.seamwalk.snapshot().ready)
  expect(await world.walkTo([5, 0, 5], 8)).toBe('arrived')
  await expect(page.locator('.seamwalk-overlay')).toBeHidden()
})
