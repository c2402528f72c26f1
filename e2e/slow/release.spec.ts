// What was written or stored with a release works with the package as it is built now.
import { execFile } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { drive } from '../../fixtures/release-0.1/program/drive.ts'
import { start, stopServers } from '../support/child-servers.ts'
import { isRed, shareOf } from '../support/pictures.ts'
import { BIN, test as base, expect, seamwalk, serveViteBuild } from '../support/test.ts'

const RELEASE_0_1 = resolve('fixtures/release-0.1')
const RELEASE_0_2 = resolve('fixtures/release-0.2')
const RELEASE_0_3 = resolve('fixtures/release-0.3')
/** The settings with which the program is compiled and built. */
const CONFIG = resolve('e2e/slow/release')
const read = (name, release = RELEASE_0_1) => readFileSync(join(release, name), 'utf8')
const run = (script, ...args) =>
  promisify(execFile)(process.execPath, [resolve(script), ...args], { cwd: join(RELEASE_0_1, 'program') })

const test = base.extend({
  /** The program, with its world baked anew in `rebaked/`, and as each release baked it in a `baked…/`. */
  program: [
    async ({ scratch }, use) => {
      const folder = scratch()
      const site = await serveViteBuild(
        join(RELEASE_0_1, 'program'),
        folder,
        '--config',
        join(CONFIG, 'vite.config.ts'),
      )
      cpSync(join(RELEASE_0_1, 'baked'), join(folder, 'baked'), { recursive: true })
      cpSync(join(RELEASE_0_2, 'baked'), join(folder, 'baked-0.2'), { recursive: true })
      cpSync(join(RELEASE_0_3, 'baked'), join(folder, 'baked-0.3'), { recursive: true })
      await use(site)
      site.close()
    },
    { scope: 'worker', timeout: 200_000 },
  ],
})
test.afterEach(stopServers)

const reportOf = (page, name) => page.evaluate((key) => JSON.parse(JSON.stringify(window.seen.reports[key])), name)
const eventsOf = (page) => page.evaluate(() => window.seen.events)
const rounded = ({ player }) => player.position.map((value) => Math.round(value) + 0)

test('the program compiles, and every command still has its flags', async () => {
  await run('node_modules/typescript/bin/tsc', '--project', CONFIG).catch(({ stdout }) => expect(stdout).toBe(''))
  const commands = [RELEASE_0_1, RELEASE_0_2, RELEASE_0_3].flatMap((release) =>
    Object.entries(JSON.parse(read('commands.json', release))),
  )
  for (const [command, flags] of commands) {
    const { stdout } = await seamwalk([...command.split(' '), '--help'])
    expect(stdout).toContain(`Usage: seamwalk ${command}`)
    expect(stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags))
  }
})

for (const source of ['baked', 'baked-0.2', 'baked-0.3', 'rebaked']) {
  test(`the ${source} world has its skybox, large texture, colliders, path and mode`, async ({
    page,
    program,
    world,
  }) => {
    const opened = await world.open(program, `source=${source}`)
    expect(opened).toMatchObject({ occupied: ['yard'], zones: { field: { state: 'ready', shown: 'blockout' } } })
    expect(opened.zones.peak).toBeUndefined()
    expect(await shareOf(await world.picture([0, 2, 0], [0, 80, -600]), isRed)).toBeGreaterThan(0.005)
    expect(await page.evaluate(() => window.probe.total.textureBytes)).toBeGreaterThan(1024 * 1024 * 4)
    expect(await world.walkTo([-15, 0, 0])).toBe('blocked')

    await world.travel([0, 0, 20])
    await world.walkTo([0, 0, 28], 8)
    expect(rounded(await world.settled())).toEqual([0, -60, 0])
    expect((await eventsOf(page)).spawn).toEqual(['cellar', [expect.anything(), -60, expect.anything()], 'stairs'])

    await page.evaluate(() => window.seen.reports.game.start('siege'))
    await expect.poll(async () => (await reportOf(page, 'game')).match.phase).toBe('playing')
    expect(rounded(await world.snapshot())).toEqual([57, 3, 0])
    expect(await reportOf(page, 'game')).toMatchObject({
      self: 'Ann',
      connection: 'local',
      match: {
        title: 'Siege',
        hint: 'Ann (local) has 0 in round 1; 2 play, of 2 modes, for Flag; early',
        teams: [['Attack', 'Reach the flag.', '#e8603c', 0, 0], expect.anything()],
        players: [['string', 'Ann', false, 'Attack', 'string', 'synced', true, true], expect.anything()],
      },
    })
    await Promise.all([expect(page.getByText('You win the match!')).toBeVisible(), world.walkTo([60, 0, 0], 6)])
  })
}

test('the save opens whole, and every hook, member and event does as it did', async ({ page, program, world }) => {
  await page.addInitScript((text) => localStorage.setItem('pinned', text), read('save.json'))
  await world.open(program, 'source=baked&version=2')
  const entries = await page.evaluate(() => window.seen.world.state.entries())
  expect(entries).toEqual([
    ...JSON.parse(read('save.json')).entries,
    { world: 'pinned', zone: 'yard', key: 'migrated from', value: 1 },
  ])
  expect(await page.evaluate(() => window.seen.reports.chestIsInZone)).toBe(true)
  expect(await reportOf(page, 'chest')).toEqual({
    id: 'Chest.001',
    name: 'Chest.001',
    properties: { gold: 5 },
    position: [3, 0.5, 8],
    zone: 'yard',
    gold: 7,
  })
  const { ref: _, ...ball } = await page.evaluate(() => ({ ...window.seen.reports.ball, ref: null }))
  expect(ball).toEqual({ id: 'Ball', name: 'Ball', properties: { bouncy: 1 }, zone: 'yard', position: [12, 0, 12] })
  expect(await reportOf(page, 'yard')).toEqual({
    state: 'attached',
    occupied: true,
    vane: 'Vane',
    clips: ['Vane spin', 'intro'],
    mixesItsObject: true,
  })
  // The save says that the cutscene here has been seen.
  await world.travel([-14, 0, 20])
  await world.walkTo([-19, 0, 20])
  expect(await page.evaluate(() => window.seen.world.store.getState().cutscene)).toBeNull()

  expect(await page.evaluate(() => window.seen.useEverything())).toEqual({
    results: ['arrived', 'arrived'],
    pinned: 'ready',
    note: { list: [1, null] },
    changes: 2,
    entries: [],
    walk: 'arrived',
    ready: true,
    occupied: ['yard'],
    position: [2, expect.closeTo(0), expect.closeTo(0)],
    player: [true, false, 0],
    match: ['lobby', 'lobby', 0, 'synced'],
    resources: ['geometries', 'textures', 'programs', 'colliders', 'bodies'],
    wasReady: false,
    store: [true, false, null, 1, { loaded: 0, total: 0 }, 'attached'],
    more: [['yard'], null, null, true],
    errors: [null, null, null],
  })
  const events = await eventsOf(page)
  expect(Object.keys(events).sort().join(' ')).toBe(
    'attach audio enter exit free ready shake spawn speech state travel',
  )
  expect(events).toMatchObject({ enter: ['yard'], exit: ['field'], free: ['cellar'], speech: ['Good day.'] })

  await world.travel([-14, 0, 20])
  await world.walkTo([-19, 0, 20])
  await page.getByRole('button', { name: 'Enough' }).click()
  await page.keyboard.press('o')
  await expect(page.getByRole('region', { name: 'Seamwalk inspector' })).toBeVisible()
  await expect(page.locator('.seamwalk-overlay.cover, .seamwalk-match.scores')).toHaveCount(2)
})

test('a save of layout 2 opens whole, with the values that changed after its header', async ({
  page,
  program,
  world,
}) => {
  const items = JSON.parse(read('save.json', RELEASE_0_2))
  await page.addInitScript((saved) => Object.assign(localStorage, saved), items)
  await world.open(program, 'source=baked-0.2')
  const [ball, chest, ...others] = JSON.parse(items.pinned).entries
  expect(await page.evaluate(() => window.seen.world.state.entries())).toEqual([
    ball,
    { ...chest, value: 9 },
    ...others,
    { world: 'pinned', zone: 'field', key: '門 "gate"', value: { open: true } },
  ])
})

test('the match server hosts the baked world, and a second observer occupies its zone', async ({
  page,
  program,
  world,
}) => {
  const server = await start([BIN, 'serve', 'baked', '--port', '0'], RELEASE_0_1)
  expect((await world.open(program, `source=baked&drone&server=${server.url}`)).occupied).toEqual(['field', 'yard'])
  expect(await page.evaluate(() => window.seen.reports.isDroneHeld())).toBe(false)
  await page.evaluate(() => window.seamwalk.startMode('siege'))
  expect(await reportOf(page, 'game')).toMatchObject({ connection: 'connected', match: { mode: 'siege' } })
})

test('the Playwright fixture drives the baked world', async ({ page, program, network }) => {
  const { createDriver } = await import('../../dist/testing/driver.js')
  await page.addInitScript((text) => localStorage.setItem('pinned', text), read('save.json'))
  expect(await drive(createDriver(page), network, `${program.url}?source=baked`)).toEqual([])
})
