import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { isSky, shareOf } from '../support/pictures.ts'
import { test as base, expect, serveViteBuild, statesOf } from '../support/test.ts'

const test = base.extend({
  example: [
    async ({ scratch }, use) => {
      const site = await serveViteBuild('examples/plain-three', scratch(), '--sourcemap')
      await use(site)
      site.close()
    },
    { scope: 'worker', timeout: 300_000 },
  ],
})
test.describe.configure({ mode: 'default' })

/** A script of virtual modules alone has no source map, so its own text is searched. */
const modulesIn = (path) =>
  existsSync(`${path}.map`) ? JSON.parse(readFileSync(`${path}.map`, 'utf8')).sources : readFileSync(path, 'utf8')

/** The scripts that the page has asked for, and the modules in them. */
function scriptsOf({ requests, folder }) {
  const paths = [...new Set(requests.splice(0).map(({ file }) => join(folder, file)))].filter((path) =>
    /\.js$/.test(path),
  )
  return {
    kB: paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0) / 1000,
    modules: paths.flatMap(modulesIn).join('\n'),
  }
}

test('the first page streams the island, in under 450 kB and with no React or Rapier', async ({ example, world }) => {
  expect(statesOf(await world.open(example)).attached.length).toBeGreaterThan(0)
  const picture = await world.picture()
  writeFileSync(test.info().outputPath('orbit.png'), picture)
  expect(await shareOf(picture, isSky)).toBeLessThan(0.5)
  expect((await world.travel('ruins')).zones.ruins).toEqual({ state: 'attached', shown: 'closeup' })
  const { kB, modules } = scriptsOf(example)
  console.log(`scripts: ${kB.toFixed(0)} kB gzipped`)
  expect(kB).toBeLessThan(450)
  expect(modules).toContain('three.core.js')
  expect(modules).toContain('decode-worker')
  expect(modules).not.toMatch(/react|rapier/i)
})

test('the second page has a character that walks, and no React', async ({ example, world }) => {
  const { player } = await world.open({ url: `${example.url}walk.html` })
  expect(player).toMatchObject({ grounded: true, held: false })
  await world.travel([372, 20, 0])
  expect(await world.walkTo([378, 0, 0], 8)).toBe('arrived')
  writeFileSync(test.info().outputPath('walk.png'), await world.picture())
  expect((await world.settled()).player).toMatchObject({ grounded: true, falls: 0 })
  const { modules } = scriptsOf(example)
  expect(modules).toMatch(/rapier3d-compat/)
  expect(modules).not.toMatch(/react/i)
})
