import { execFileSync, spawn } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { serve } from './support/server.ts'
import { BIN, expect, seamwalk, statesOf, test, writeFiles } from './support/test.ts'
import { slab } from './support/worlds.ts'

const VITE = resolve('node_modules/vite/bin/vite.js')
const servers = []
test.afterEach(() => {
  for (const server of servers.splice(0)) server.kill()
})

/** Starts a dev server, and resolves with the URL that it prints. */
function start(args, cwd) {
  const server = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] })
  servers.push(server)
  return new Promise((found, failed) => {
    server.on('exit', (status) => failed(new Error(`The server exited with ${status}.`)))
    server.stdout.on('data', (text) => {
      const [url] = /http:\/\/\S+/.exec(stripVTControlCharacters(String(text))) ?? []
      if (url) found({ url })
    })
  })
}

/** The README's example in a folder of its own, with the package copied in as an install would. */
async function exampleApp(folder) {
  cpSync('examples/minimal', folder, { recursive: true })
  mkdirSync(join(folder, 'node_modules'))
  for (const name of readdirSync('node_modules').filter((each) => !each.startsWith('.')))
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name))
  for (const name of ['dist', 'package.json'])
    cpSync(name, join(folder, 'node_modules/seamwalk', name), { recursive: true })
  return writeFiles(folder, {
    'package.json': { type: 'module' },
    'zones/a.glb': slab(),
    "zones/it's `b`.glb": slab(80),
  })
}

async function followsChanges({ page, world }, folder) {
  const zones = () => world.snapshot().then(statesOf)
  await page.evaluate(() => Object.assign(window, { samePage: true }) && 0)
  await world.walkTo([10, 0, 5])
  await writeFiles(folder, { 'zones/new/c.glb': slab(0, 80) })
  await expect.poll(async () => (await zones()).ready).toContain('new/c')

  const walled = slab()
  walled.box('Wall', [1, 4, 80], [15, 2, 0])
  const uploads = await page.evaluate(() => window.probe.total.bufferUploads)
  await writeFiles(folder, { 'zones/a.glb': walled })
  await page.waitForFunction((before) => window.probe.total.bufferUploads > before, uploads)
  expect((await world.settled()).player.position.map(Math.round).map(Math.abs)).toEqual([10, 0, 5])
  expect(await world.walkTo([20, 0, 5])).toBe('blocked')

  await writeFiles(folder, { 'zones/<img src=x>.glb': 'version https://git-lfs.github.com/spec/v1' })
  await expect(page.getByRole('alert')).toContainText('<img src=x>.glb is a Git LFS pointer')
  expect(await world.walkTo([0, 0, 80], 30)).toBe('arrived')
  await world.walkTo([0, 0, 0], 30)
  rmSync(join(folder, 'zones/<img src=x>.glb'))
  rmSync(join(folder, 'zones/new'), { recursive: true })
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expect.poll(async () => (await world.snapshot()).zones['new/c']).toBeUndefined()
  expect((await world.settled()).player.falls).toBe(0)
  expect(await page.evaluate(() => window.samePage)).toBe(true)
}

test('`seamwalk dev` follows added, changed, broken and deleted files without a reload', async ({
  page,
  world,
  scratch,
}) => {
  const folder = await writeFiles(scratch(), { 'zones/a.glb': slab() })
  await world.open(await start([BIN, 'dev', '--port', '0'], folder))
  await followsChanges({ page, world }, folder)
})

test('`seamwalk dev` opens on an empty folder, and starts the player once there is ground', async ({
  page,
  scratch,
}) => {
  const folder = await writeFiles(scratch(), { 'zones/notes.txt': '' })
  await page.goto(`${(await start([BIN, 'dev', '--port', '0'], folder)).url}?quality=low`)
  await expect(page.getByRole('alert')).toContainText('holds no .glb or .gltf file')
  await writeFiles(folder, { 'zones/a.glb': slab() })
  await page.waitForFunction(() => window.seamwalk.snapshot().ready && window.seamwalk.snapshot().player.grounded)
})

test("the README's example runs under a cold `vite dev`, with typed ids and live changes", async ({
  page,
  world,
  scratch,
}) => {
  expect(readFileSync('README.md', 'utf8')).toContain(readFileSync('examples/minimal/src/app.tsx', 'utf8'))
  const folder = await exampleApp(scratch())
  await world.open(await start([VITE, '--port', '0', '--host', '127.0.0.1'], folder))
  await followsChanges({ page, world }, folder)

  const compilerOptions = {
    strict: true,
    noEmit: true,
    jsx: 'react-jsx',
    module: 'preserve',
    skipLibCheck: true,
    allowImportingTsExtensions: true,
  }
  const ids =
    'import type { ZoneId } from "seamwalk/react"\nexport const good: ZoneId = "it\'s `b`"\n// @ts-expect-error\nexport const bad: ZoneId = "new/c"'
  await writeFiles(folder, { 'tsconfig.json': { compilerOptions, include: ['src'] }, 'src/ids.ts': ids })
  execFileSync(process.execPath, [resolve('node_modules/typescript/bin/tsc')], { cwd: folder, stdio: 'inherit' })
})

test("the README's example runs from `vite build` under a sub-path", async ({ world, scratch }) => {
  const folder = await exampleApp(scratch())
  execFileSync(process.execPath, [VITE, 'build', '--base', './', '--logLevel', 'error'], {
    cwd: folder,
    stdio: 'inherit',
  })
  const site = await serve(join(folder, 'dist'))
  expect(statesOf(await world.open(site))).toEqual({ attached: ['a'], ready: ["it's `b`"] })
  site.close()
})

test('the demo can be walked from end to end', async ({ world }) => {
  await world.open(await start([VITE, '--port', '0', '--host', '127.0.0.1'], '.'))
  for (let z = 0; z >= -560; z -= 16) expect(await world.walkTo([9 * Math.sin(z / 38), 0, z], 40)).toBe('arrived')
  expect(await world.settled()).toMatchObject({ occupied: ['foothills'], player: { falls: 0 } })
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
