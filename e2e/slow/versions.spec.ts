// The package with other versions of its peers, and with the apps of earlier releases.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { row, slab } from '../../fixtures/worlds.ts'
import { difference } from '../support/pictures.ts'
import { recordFrames } from '../support/probe.ts'
import { expect, serveTestApp, serveViteBuild, statesOf, test, writeFiles } from '../support/test.ts'

const COMMITS = { '0.1': '6a7c66d', '0.2': 'e25746b' }

/** Unpacks part of a release inside this package and with no package.json, so that `seamwalk` is this build. */
function unpackRelease(release, ...paths) {
  test.skip(spawnSync('git', ['cat-file', '-e', COMMITS[release]]).status !== 0, 'needs the git history')
  const folder = test.info().outputPath('release')
  mkdirSync(folder, { recursive: true })
  const input = execFileSync('git', ['archive', COMMITS[release], ...paths], { maxBuffer: 2 ** 28 })
  execFileSync('tar', ['-x', '-C', folder], { input })
  return folder
}

for (const [release, folder] of [
  ['0.1', 'src/demo'],
  ['0.2', 'src/apps/demo'],
]) {
  test(`the demo of release ${release} builds and runs unchanged`, async ({ page, scratch, world }) => {
    const root = unpackRelease(release, 'index.html', 'vite.config.ts', folder, 'public', 'zones', 'modes')
    const site = await serveViteBuild(root, scratch())
    expect((await world.open(site, 'quality=low')).occupied).toContain('harbour')
    await expect(page.getByText('Shells 0 of 8')).toBeVisible()
    await world.travel([372, 20, 0])
    expect(await world.walkTo([383, 0, 0], 8)).toBe('arrived')
    await page.getByRole('button', { name: 'Skip' }).dispatchEvent('click')
    await page.evaluate(() => window.seamwalk.startMode('race'))
    expect((await world.settled()).match.mode).toBe('race')
    site.close()
  })
}

test('the example of release 0.1 builds and runs unchanged', async ({ scratch, world }) => {
  const root = join(unpackRelease('0.1', 'examples/minimal'), 'examples/minimal')
  await writeFiles(root, { 'zones/a.glb': slab(), 'zones/b.glb': slab(80) })
  const site = await serveViteBuild(root, scratch())
  await world.open(site)
  expect(await world.walkTo([80, 0, 0])).toBe('arrived')
  expect(statesOf(await world.settled())).toEqual({ attached: ['b'], ready: ['a'] })
  site.close()
})

test('the oldest three draws the same picture, and links and uploads nothing at a border', async ({
  app,
  page,
  publish,
  scratch,
  world,
}) => {
  const oldest = await serveTestApp(scratch(), [{ find: /^three(?=$|\/)/, replacement: 'three-oldest' }])
  const site = await publish(() => row(2))
  const pictures = []
  for (const { url } of [app, oldest]) {
    await page.goto(url)
    await page.evaluate((props) => window.show(props), {
      source: `${site.url}world`,
      player: true,
      autoplay: false,
      shadows: true,
    })
    await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
    pictures.push(await world.picture([-20, 6, 0], [40, 0, 0]))
  }
  expect(await page.evaluate(() => window.__THREE__)).toBe('184')
  expect(await difference(...pictures)).toBeLessThan(0.005)
  const frames = await recordFrames(page, () => world.walkTo([35, 0, 0]))
  expect(frames.at(-1).zones.z01.state).toBe('attached')
  expect(frames.filter(({ links }) => links > 0)).toEqual([])
  const attaching = frames.find(({ zones }) => zones.z01.state === 'attached')
  expect(attaching).toMatchObject({ textureUploads: 0, bufferUploads: 0 })
  oldest.close()
})
