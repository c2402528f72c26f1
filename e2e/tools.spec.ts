import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PlaneGeometry } from 'three'
import { noisyImage, slab } from '../fixtures/worlds.ts'
import { followsChanges, start, stopServers } from './support/child-servers.ts'
import { BIN, expect, seamwalk, test, writeFiles } from './support/test.ts'

test.afterEach(stopServers)

test('`seamwalk dev` follows added, changed, broken and deleted files without a reload', async ({
  page,
  world,
  scratch,
}) => {
  const folder = await writeFiles(scratch(), { 'zones/a.glb': slab() })
  await world.open(await start([BIN, 'dev', '--port', '0'], folder))
  await followsChanges({ page, world }, folder)
})

test('`seamwalk dev` swaps in KTX2 images, which it encodes in other threads', async ({ page, world, scratch }) => {
  const model = slab()
  for (const seed of [1, 2]) {
    const material = model.material('#fff', await noisyImage(256, seed))
    model.add(`Sign ${seed}`, model.mesh(new PlaneGeometry(2, 2), material), { at: [seed, 1, -3] })
  }
  const folder = await writeFiles(scratch(), { 'zones/a.glb': model })
  await world.open(await start([BIN, 'dev', '--port', '0'], folder))
  // The page asks for the transcoder once it has a KTX2 file to decode.
  const transcoder = page.waitForResponse(/files\/\w+\.wasm/)
  await writeFiles(folder, { 'zones/world.json': '{ "textures": "ktx2" }' })
  await transcoder
  await page.evaluate(() => window.seamwalk.settled())
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('`seamwalk dev` opens on an empty folder or a broken world.json, flies until there is ground, and says when it has stopped', async ({
  page,
  scratch,
}) => {
  const folder = await writeFiles(scratch(), { 'zones/yard.blend': '' })
  const { url, child } = await start([BIN, 'dev', '--port', '0'], folder)
  await page.goto(`${url}?quality=low`)
  await expect(page.getByRole('alert')).toContainText(/holds no .glb or .gltf file.*yard.blend is not read/s)
  const overlay = page.locator('.seamwalk-overlay')
  const shown = { useInnerText: true }
  await expect(overlay).toHaveText(/^This world has no zones yet\. Export [^\n]* folder\.$/, shown)
  await expect(page.getByRole('alert')).toHaveCSS('border-left-color', 'rgb(242, 182, 60)')

  await writeFiles(folder, { 'zones/world.json': '{ "start": ' })
  await expect(page.getByRole('alert')).toContainText('not valid JSON')
  await expect(overlay).toHaveText(/^This world could not be baked\.[^\n]* fixed\.$/, shown)
  await writeFiles(folder, { 'zones/world.json': '{}' })

  await writeFiles(folder, { 'zones/a.glb': slab(0, 0, 0.3) })
  await expect(page.locator('.help')).toContainText('WASD to fly')
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await expect(page.getByRole('alert')).toHaveCount(0)
  await writeFiles(folder, { 'zones/b.glb': slab() })
  await page.waitForFunction(() => window.seamwalk.snapshot().ready && window.seamwalk.snapshot().player.grounded)
  await expect(page.locator('.help')).toContainText('WASD to walk')

  child.kill()
  await expect(page.getByRole('alert')).toContainText('The dev server has stopped')
  await start([BIN, 'dev', '--port', new URL(url).port], folder)
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('`seamwalk bake` prints JSON alone; a broken file exits 1 and a wrong call 2', async ({ scratch }) => {
  // Enough files that they are baked on other threads.
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`zones/z${i + 10}.glb`, slab(i * 8, 0, 8)]))
  const folder = await writeFiles(scratch(), { ...files, 'zones/z20.glb': '' })
  const broken = await seamwalk(['bake', '--out', 'out'], folder)
  expect(broken).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/zones\/z20\.glb is empty\. Export it again\.\n(?!\s+at )/),
  })
  expect(existsSync(join(folder, 'out'))).toBe(false)

  await writeFiles(folder, files)
  const { zones } = JSON.parse((await seamwalk(['bake', '--out', 'out', '--json'], folder)).stdout)
  expect(zones).toHaveLength(30)
  expect(zones[0]).toMatchObject({
    id: 'z10',
    bounds: { min: [-4, -1, -4], max: [4, 0, 4] },
    neighbours: ['z11', 'z12', 'z13', 'z14'],
    triangles: 12,
  })
  for (const call of [[], ['bake'], ['dance'], ['dev', '--port', 'x']])
    expect((await seamwalk(call, folder)).status).toBe(2)
})

test('`seamwalk check` exits 1 on an error, prints JSON, and writes a page in which names stay text', async ({
  page,
  scratch,
}) => {
  const odd = slab(80)
  odd.box('<img src=x>-nocoll', [1, 1, 1], [80, 1, 9])
  const folder = await writeFiles(scratch(), { 'zones/a.glb': slab(), 'zones/<b>&.glb': odd })
  expect(await seamwalk(['check'], folder)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('0 errors and 1 warning in 2 zones'),
  })
  await writeFiles(folder, { 'zones/far.glb': slab(400) })
  const { status, stdout } = await seamwalk(['check', '--json', '--report', 'out/report.html'], folder)
  expect(status).toBe(1)
  expect(JSON.parse(stdout).findings).toMatchObject([
    { code: 'unreachable-zone', severity: 'error', zone: 'far' },
    { code: 'near-tag', severity: 'warning', zone: '<b>&' },
  ])
  expect((await seamwalk(['check', '--mbps', '0'], folder)).status).toBe(2)

  await page.setContent(readFileSync(join(folder, 'out/report.html'), 'utf8'))
  await expect(page.locator('svg rect')).toHaveCount(3)
  await expect(page.locator('svg line')).toHaveCount(1)
  await expect(page.locator('li').last()).toContainText('in <b>&: "<img src=x>-nocoll"')
  await expect(page.locator('tr').nth(1)).toContainText('<b>&')
  await expect(page.locator('img, script')).toHaveCount(0)
})

test("`seamwalk init` keeps the user's files, zones and versions", async ({ scratch }) => {
  const own = { 'index.html': 'mine', 'vite.config.js': '', 'zones/Mine.GLB': slab() }
  const folder = await writeFiles(scratch(), {
    ...own,
    'package.json': '\uFEFF{"scripts":{"dev":"x"},"devDependencies":{"three":"1"}}',
  })
  expect((await seamwalk(['init'], folder)).stdout).toContain('Kept your own index.html')
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).toBe('mine')
  expect(readdirSync(join(folder, 'zones'))).toEqual(['Mine.GLB'])
  expect(readdirSync(folder).filter((name) => name.startsWith('vite'))).toEqual(['vite.config.js'])
  const { scripts, dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  expect([scripts.dev, dependencies.three, devDependencies.three, typeof dependencies.react]).toEqual([
    'x',
    undefined,
    '1',
    'string',
  ])
})

test('a write that fails part of the way leaves package.json whole, and no other file', async ({ scratch }) => {
  test.skip(process.platform === 'win32', 'It needs ulimit.')
  const folder = scratch()
  await seamwalk(['init'], folder)
  const own = JSON.stringify({ description: 'Long. '.repeat(1000) })
  await writeFiles(folder, { 'package.json': own })
  const files = readdirSync(folder)
  // A limit on the size of files cuts a write short, as a full disk does.
  const command = ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, BIN, 'init']
  const { status, stderr } = spawnSync('sh', command, { cwd: folder, encoding: 'utf8' })
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^package\.json cannot be written \(EFBIG/)])
  expect([readFileSync(join(folder, 'package.json'), 'utf8'), readdirSync(folder)]).toEqual([own, files])
})
