import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { serve } from '../fixtures/static-site.ts'
import { slab } from '../fixtures/worlds.ts'
import { start, stopServers } from './support/child-servers.ts'
import { joinHeadless } from './support/clients.ts'
import { siege, siegeProject, siegeScene } from './support/modes.ts'
import { recordFrames } from './support/probe.ts'
import { filesSentBy, holdBack, keepNoFiles, manifestOf } from './support/sites.ts'
import { BIN, expect, seamwalk, test, watch, writeFiles } from './support/test.ts'

test.afterEach(stopServers)

const snapshotOf = (page) => page.evaluate(() => window.seamwalk.snapshot())
const matchOf = (page) => page.evaluate(() => window.seamwalk?.snapshot().match)
const statuses = async (page) => (await matchOf(page))?.players.map(({ status }) => status)
const reach = (page, phase) =>
  page.waitForFunction((wanted) => window.seamwalk.snapshot().match?.phase === wanted, phase)
const walk = (page, to, speed = 10) => page.evaluate((way) => window.seamwalk.walkTo(way.to, way), { to, speed })
const sceneOf = (site, mode) => manifestOf(site).game.scenes.find(({ name }) => name === mode).asset
const sceneFileOf = (site, mode) => sceneOf(site, mode).file
const startServer = (site, ...args) => start([BIN, 'serve', 'site', '--port', '0', ...args], site.folder)

test('two browsers, one on a slow line, go from the lobby through a match and back', async ({
  page,
  browser,
  publish,
}) => {
  const site = await publish(siegeProject, 'siege')
  const slowSite = await serve(join(site.folder, 'site'))
  const server = await startServer(site)
  const slow = await browser.newPage()
  const problems = await watch(slow)
  const pages = [page, slow]
  await Promise.all(pages.map(keepNoFiles))
  const query = (name) => `?${new URLSearchParams({ quality: 'low', server: server.url, room: 'a b', name })}`
  await page.goto(site.url + query('Ann'))
  await expect.poll(() => statuses(page)).toEqual(['synced'])
  await slow.goto(slowSite.url + query('<img src=x>'))
  await expect.poll(() => statuses(page)).toEqual(['synced', 'synced'])
  slowSite.line = { mbps: 1, latencyMs: 150 }
  const resourcesOf = (each) => each.evaluate(() => window.seamwalk.settled().then(window.seamwalk.resources))
  // Both look at each other, so that all which the lobby draws has been uploaded.
  for (const each of pages) await each.evaluate(() => window.seamwalk.look([0, 30, 60], [0, 0, 0]))
  await resourcesOf(page)
  const before = await Promise.all(pages.map(resourcesOf))

  const release = holdBack(slowSite, sceneFileOf(site, 'siege'))
  await walk(page, [10, 0, 0])
  await expect(page.getByText('Waiting for <img src=x>')).toBeVisible()
  await page.waitForTimeout(1500)
  expect(await matchOf(page)).toMatchObject({
    phase: 'loading',
    players: [{ status: 'synced' }, { status: 'loading' }],
  })
  expect((await snapshotOf(slow)).player.position[0]).toBeCloseTo(0)
  const frames = await recordFrames(slow, () => {
    release()
    return reach(slow, 'playing')
  })
  for (const { match, player, zones } of frames) {
    if (match.phase !== 'loading') expect(match.players.map(({ status }) => status)).toEqual(['synced', 'synced'])
    if (match.players[1].status === 'synced')
      expect([player.grounded, Math.round(player.position[1]), zones.z3.shown]).toEqual([true, 3, 'closeup'])
  }

  const match = await matchOf(page)
  expect(await matchOf(slow)).toEqual(match)
  expect(match.players.map(({ team }) => team).sort()).toEqual(['Attack', 'Defend'])
  const [attacker, defender] = match.players[0].team === 'Attack' ? pages : pages.toReversed()
  await defender.evaluate(() => window.seamwalk.travel([300, 0, 30]))
  await expect.poll(async () => Math.round((await snapshotOf(defender)).player.position[0])).toBe(246)
  const results = [
    expect(attacker.getByText('You win the match!')).toBeVisible(),
    expect(defender.getByText('Attack wins the match')).toBeVisible(),
  ]
  await Promise.all([...results, walk(attacker, [240, 0, 0], 6)])

  for (const each of pages)
    await expect
      .poll(() => matchOf(each))
      .toMatchObject({ phase: 'lobby', players: [{ status: 'synced' }, { status: 'synced' }] })
  await walk(page, [0, 0, 0])
  for (const [i, each] of pages.entries()) {
    const { programs: _, ...counts } = before[i]
    await expect.poll(() => resourcesOf(each)).toMatchObject(counts)
  }
  const { startPack } = manifestOf(site)
  for (const { requests } of [site, slowSite]) {
    // Each zone's turn may bring a pack again, since nothing is kept. A zone that is loaded again shows by its close-up.
    const others = requests.filter(({ file }) => !file.endsWith('.pack') || file.endsWith(startPack.file))
    const files = filesSentBy({ ...site, requests: others }).filter((file) => /^world\/files/.test(file))
    const { file: model, colliders } = sceneOf(site, 'lobby')
    const fetchedAgain = files.filter((file, i) => files.indexOf(file) < i).map((file) => basename(file))
    expect(fetchedAgain.sort()).toEqual([model, colliders].sort())
  }
  expect(problems).toEqual([])
  await slow.close()
  slowSite.close()
})

test('a page whose load fails joins late, keeps its seat over a reload, and is refused with another build', async ({
  page,
  publish,
  world,
}) => {
  const site = await publish(siegeProject, 'siege')
  const server = await startServer(site)
  const query = `quality=low&server=${server.url}`
  await world.open(site, query)
  await expect.poll(() => statuses(page)).toEqual(['synced'])
  const { buildOf } = await import('../dist/format/manifest-file.js')
  const { checksum: _, ...manifest } = manifestOf(site)
  const other = await joinHeadless(server.url, { build: buildOf(manifest) })
  site.intercept = (file, response) =>
    file.endsWith(sceneFileOf(site, 'siege')) && Boolean(response.writeHead(500).end())
  other.send({ type: 'start', mode: 'siege' })
  await reach(page, 'playing')
  expect(await statuses(page)).toEqual(['loading', 'synced'])
  expect((await snapshotOf(page)).player.position[0]).toBeCloseTo(0)
  await expect(page.getByRole('button', { name: 'Retry' })).toBeVisible()
  site.intercept = null
  // It has missed the intro.
  await expect(page.getByText(/Reach the flag|Keep them out/)).toBeVisible()
  await expect.poll(() => statuses(page)).toEqual(['synced', 'synced'])

  const [x] = (await snapshotOf(page)).player.position
  await walk(page, [x, 0, 8], 6)
  const [seat] = (await matchOf(page)).players
  await expect.poll(() => other.poses.get(seat.id)?.position[2]).toBeCloseTo(8, 0)
  await page.reload()
  await expect.poll(async () => (await matchOf(page))?.players[0]).toEqual(seat)
  expect((await snapshotOf(page)).player.position.map(Math.round)).toEqual([Math.round(x), 3, 8])

  await world.open(await publish({ 'a.glb': slab() }), query)
  await expect(page.getByRole('alert')).toContainText('another build of the world')
  expect(await world.walkTo([5, 0, 0])).toBe('arrived')
  await other.room.leave()
})

test('`seamwalk new mode` writes a mode that the viewer plays against a bot, and follows edits to', async ({
  page,
  scratch,
  world,
}) => {
  const ground = slab(100)
  ground.add('Spawn', null, { at: [100, 0, 0] })
  const folder = await writeFiles(scratch(), { 'zones/a.glb': ground })
  expect((await seamwalk(['new', 'mode', 'Zoë dash'], folder)).status).toBe(0)
  expect(['ts', 'glb'].filter((extension) => existsSync(join(folder, `modes/Zoë dash.${extension}`)))).toHaveLength(2)
  expect(await seamwalk(['new', 'mode', 'ZOË DASH'], folder)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already there'),
  })
  for (const name of ['../out', "it's"]) expect((await seamwalk(['new', 'mode', name], folder)).status).toBe(2)

  await world.open(await start([BIN, 'dev', '--port', '0'], folder), 'quality=low')
  await expect(page.evaluate(() => window.seamwalk.startMode('dosh'))).rejects.toThrow(/no mode "dosh"/)
  await page.getByRole('button', { name: 'Zoë dash' }).click()
  await expect(page.getByRole('heading', { name: 'Zoë dash' })).toBeVisible()
  await expect(page.getByText('Bot 1 wins the match')).toBeVisible()
  await expect(page.getByRole('listitem').filter({ hasText: 'Bot 1' })).toHaveText('Bot 1 1')

  await writeFiles(folder, { 'modes/siege.ts': siege(), 'modes/siege.glb': siegeScene(100) })
  await page.getByRole('button', { name: 'Siege' }).click()
  await reach(page, 'playing')
  expect((await snapshotOf(page)).player.position.map(Math.round)).toEqual([94, 3, 0])
})

test('an app’s avatar follows a bot, and the HUD plugin starts a mode and ends it', async ({
  page,
  openApp,
  publish,
}) => {
  const project = { 'a.glb': slab(), '../modes/siege.ts': siege('bots: 2,'), '../modes/siege.glb': siegeScene() }
  const site = await publish(() => project)
  await openApp(site, { player: true, game: true })
  const botFromMiddle = () =>
    page.evaluate(() => {
      const avatar = window.app.three.scene.getObjectByName('avatar of Bot 1')
      return avatar && Math.abs(Math.round(avatar.matrixWorld.elements[12]))
    })
  await page.getByRole('button', { name: 'Siege' }).click()
  await expect(page.getByRole('list', { name: 'Scores' }).getByRole('listitem')).toHaveText([/Attack 0/, /Defend 0/])
  await expect.poll(botFromMiddle).toBe(6)
  await page.getByRole('button', { name: 'End the match' }).click()
  await expect.poll(botFromMiddle).toBeUndefined()
  await expect(page.getByRole('list', { name: 'Scores' })).toHaveCount(0)
})

test('a mode in another world takes the player there, and the lobby takes them back', async ({
  page,
  publish,
  world,
}) => {
  const site = await publish({
    'home.glb': slab(),
    '../modes/siege.ts': siege("world: 'arena'"),
    '../modes/siege.glb': siegeScene(500),
  })
  await writeFiles(site.folder, { 'arena/pit.glb': slab(500) })
  await seamwalk(['bake', 'arena', '--modes', 'modes', '--out', 'site/arena'], site.folder)
  // The first two requests for the modes' code fail.
  let refusals = 2
  site.intercept = (file, response) =>
    /files\/.*\.js$/.test(file) && refusals-- > 0 && Boolean(response.writeHead(503).end())
  await world.open(site)
  await reach(page, 'lobby')
  await world.walkTo([7, 0, 7])
  await page.evaluate(() => window.seamwalk.startMode('siege'))
  expect(await world.settled()).toMatchObject({ occupied: ['pit'], player: { position: [494, expect.closeTo(3), 0] } })
  await page.evaluate(() => window.seamwalk.startMode('lobby'))
  const { occupied, player } = await world.settled()
  expect([occupied, player.position.map(Math.round).map(Math.abs)]).toEqual([['home'], [7, 0, 7]])
})
