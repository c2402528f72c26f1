import { readFileSync } from 'node:fs'
import { PlaneGeometry } from 'three'
import { noisyImage, slab } from '../../fixtures/worlds.ts'
import { filesSentBy } from '../support/sites.ts'
import { expect, test } from '../support/test.ts'

const [POLICY] = readFileSync('docs/deploying.md', 'utf8').match(/(?<=^Content-Security-Policy: ).+/m)

async function mat() {
  const model = slab()
  const material = model.material('#fff', await noisyImage(512, 1))
  model.add('Mat', model.mesh(new PlaneGeometry(16, 16).rotateX(-Math.PI / 2), material), { at: [0, 0.05, 0] })
  return { 'a.glb': model }
}

test('the first step waits for no decoder; only the one that is needed comes, also past a cached 404', async ({
  page,
  publish,
  world,
}) => {
  const site = await publish(mat, 'mat')
  let release = null
  const released = new Promise((resolve) => (release = resolve))
  site.intercept = async (file, response) => {
    response.setHeader('Content-Security-Policy', POLICY)
    if (!file.includes('-decoder-') || response.req.url.includes('retry=')) return false
    await released
    return Boolean(response.writeHead(404, { 'Cache-Control': 'max-age=31536000, immutable' }).end())
  }
  await page.goto(`${site.url}?quality=low&ui=0`)
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
  expect(await world.walkTo([3, 0, 0])).toBe('arrived')
  release()
  await world.settled()
  const files = filesSentBy(site)
  expect(files.some((file) => file.endsWith('.jpg'))).toBe(true)
  expect([...new Set(files.flatMap((file) => file.match(/\w+-decoder/) ?? []))]).toEqual(['jpeg-decoder'])
})
