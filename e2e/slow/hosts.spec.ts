import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'node:zlib'
import { BoxGeometry, SphereGeometry } from 'three'
import { noisyImage, slab } from '../../fixtures/worlds.ts'
import { siege, siegeScene } from '../support/modes.ts'
import { actAsItch, contentsSentBy, filesSentBy, unpacked } from '../support/sites.ts'
import { expect, seamwalk, statesOf, test, writeFiles } from '../support/test.ts'

const [POLICY, KTX2_POLICY] = readFileSync('docs/deploying.md', 'utf8').match(/(?<=^Content-Security-Policy: ).+/gm)

/** A zone with Draco, meshopt and a texture and a cutscene; and a mode. */
async function yard(settings) {
  const model = slab()
  model.add('Ball', model.mesh(new SphereGeometry(2, 32, 16), model.material('#c33')), { at: [-4, 2, -9] })
  const material = model.material('#fff', await noisyImage(256, 1, [40, 60, 200]))
  model.add('Crate', model.mesh(new BoxGeometry(4, 4, 4), material), { at: [4, 2, -9] })
  model.add('Spawn', null)
  const camera = model.add('Camera', null, { at: [0, 3, 6] }).setCamera(model.document.createCamera().setZFar(100))
  model.animate('intro', 600, 2, [[camera, 'translation', (share) => [share, 3, 6]]])
  model.add('intro-cutscene', null, { at: [0, 1, 6], scale: 2 })
  return { 'a.glb': model, 'world.json': settings, '../modes/siege.ts': siege(), '../modes/siege.glb': siegeScene() }
}
const plainYard = (publish) => publish(() => yard({}), 'yard')
const ktx2Yard = (publish) => publish(() => yard({ textures: 'ktx2' }), 'KTX2 yard')

function sendPolicy(site, policyOf) {
  site.intercept = (file, response) => response.setHeader('Content-Security-Policy', policyOf(file)) && false
}

/** Opens the whole viewer, plays a mode, and checks that all is loaded and styled. */
async function expectViewerToWork({ page, world }, site) {
  const violations = []
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && violations.push(message.text()))
  await page.setViewportSize({ width: 640, height: 360 })
  await page.goto(`${site.url}?quality=low`)
  await expect(page.locator('.seamwalk-overlay')).toHaveCSS('position', 'fixed')
  await expect.poll(() => page.evaluate(() => window.seamwalk?.snapshot().ready)).toBe(true)
  expect(statesOf(await world.settled()).attached).toEqual(['a'])
  await page.keyboard.press('i')
  await expect(page.locator('.seamwalk-inspector')).toHaveCSS('position', 'fixed')
  await expect(page.locator('.seamwalk-match')).toHaveCSS('position', 'fixed')
  await expect(page.locator('.note.help')).toHaveCSS('position', 'fixed')
  await expect(page.locator('.note.help')).toContainText('WASD')
  await world.travel([0, 0, 6])
  await expect(page.locator('.seamwalk-cutscene')).toHaveCSS('position', 'fixed')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Siege' }).dispatchEvent('click')
  await expect(page.getByRole('list', { name: 'Scores' })).toBeVisible()
  expect(violations).toEqual([])
}

test('the viewer works under the documented policy, with Draco and meshopt', async ({ page, world, publish }) => {
  const site = await plainYard(publish)
  sendPolicy(site, () => POLICY)
  await expectViewerToWork({ page, world }, site)
  const models = [...contentsSentBy(site)].flatMap(([file, bytes]) =>
    file.endsWith('.glbz') ? [unzipSync(bytes)] : [],
  )
  for (const codec of ['KHR_draco_mesh_compression', 'EXT_meshopt_compression'])
    expect(
      models.some((model) => model.includes(codec)),
      codec,
    ).toBe(true)
})

test('a world opens on a host that, as itch.io does, sends whatever begins as gzip as an encoded body', async ({
  page,
  world,
  publish,
}) => {
  const site = await plainYard(publish)
  actAsItch(site, join(site.folder, 'site'))
  await expectViewerToWork({ page, world }, site)
})

for (const [where, policyOf] of [
  ['every file', () => KTX2_POLICY],
  ['the worker alone', (file) => (file.includes('decode-worker-') ? KTX2_POLICY : POLICY)],
]) {
  test(`KTX2 works with its documented policy on ${where}`, async ({ page, world, publish }) => {
    const site = await ktx2Yard(publish)
    sendPolicy(site, policyOf)
    await expectViewerToWork({ page, world }, site)
    expect(filesSentBy(site).some((file) => file.endsWith('.ktx2'))).toBe(true)
  })
}

for (const [what, policy] of [
  ['its worker', POLICY],
  ['its code', `${POLICY}; worker-src 'self' blob:`],
]) {
  test(`a policy that denies the KTX2 transcoder ${what} is an error that names the fix`, async ({ page, publish }) => {
    const site = await ktx2Yard(publish)
    sendPolicy(site, () => policy)
    await page.goto(`${site.url}?quality=low`)
    await expect(page.locator('body')).toContainText(/KTX2.*Content Security Policy.*'unsafe-eval'.*blob:/)
  })
}

/** Has the host refuse all of its worlds' files but to a signed URL. Returns the list of those that it refuses. */
async function requireSignature(page, site) {
  const query = '?Expires=9&Signature=a/b%2Bc~.wasm'
  const unsigned = []
  site.intercept = (file, response) => {
    if (!/^(world|arena)\//.test(file) || response.req.url.endsWith(query)) return false
    unsigned.push(file)
    return Boolean(response.writeHead(403).end())
  }
  // The viewer has no parameter for its source.
  await page.route(/(index|preload)-.*\.js/, async (route) => {
    const body = (await (await route.fetch()).text()).replace(/(["'`])world\/\1/, `"world/${query}"`)
    await route.fulfill({ body, contentType: 'text/javascript' })
  })
  return unsigned
}

test('a signed URL opens a world with KTX2 and a mode', async ({ page, publish, world }) => {
  const site = await ktx2Yard(publish)
  const unsigned = await requireSignature(page, site)
  await expectViewerToWork({ page, world }, site)
  expect(unsigned).toEqual([])
})

test("a signed URL leads on to a mode's world beside it", async ({ page, publish, world }) => {
  const site = await publish({
    'home.glb': slab(),
    '../modes/siege.ts': siege("world: 'arena'"),
    '../modes/siege.glb': siegeScene(500),
  })
  await writeFiles(site.folder, { 'arena/pit.glb': slab(500) })
  await seamwalk(['bake', 'arena', '--modes', 'modes', '--out', 'site/arena'], site.folder)
  const unsigned = await requireSignature(page, site)
  await world.open(site, 'quality=low')
  await page.getByRole('button', { name: 'Siege' }).dispatchEvent('click')
  await expect.poll(() => site.requests.some(({ file }) => file.startsWith('arena/'))).toBe(true)
  expect(unsigned).toEqual([])
  await expect.poll(async () => (await world.snapshot()).occupied).toEqual(['pit'])
})

test("a 404 that the browser has cached for ever heals, for each kind of a world's files", async ({
  page,
  publish,
  world,
}) => {
  const site = await ktx2Yard(publish)
  const files = readdirSync(join(site.folder, 'site/world/files'))
  const kinds = ['.jsonz', '.glbz', '.ktx2', '.wasm', '.js']
  const refused = new Set()
  site.intercept = (path, response) => {
    const file = files.find((each) => path.endsWith(each))
    if (!file || refused.has(file)) return false
    refused.add(file)
    return Boolean(response.writeHead(404, { 'Cache-Control': 'max-age=31536000, immutable' }).end())
  }
  await page.goto(`${site.url}?quality=low&ui=0`)
  const isOfKind = (path, kind) => unpacked(site, path).some((file) => file.endsWith(kind))
  const asked = (kind) => site.requests.filter(({ file }) => file.startsWith('world/files/') && isOfKind(file, kind))
  const isHealed = (kind) => new Set(asked(kind).map(({ file }) => file)).size < asked(kind).length
  await expect.poll(() => kinds.filter(isHealed)).toEqual(kinds)
  await page.waitForFunction(() => window.seamwalk.snapshot().ready)
  expect(statesOf(await world.settled()).attached).toEqual(['a'])
})
