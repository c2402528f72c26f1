import { readFileSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { openNavigation } from 'seamwalk/navigation'
import sharp from 'sharp'
import releasedSave from '../../fixtures/island-save.json' with { type: 'json' }
import { CAST, placeAt, STOPS } from '../../src/apps/demo/walkers/cast.ts'
import { buildOf } from '../../src/format/manifest-file.ts'
import { start, stopServers } from '../support/child-servers.ts'
import { joinHeadless } from '../support/clients.ts'
import { savedPositionOf, test } from '../support/demo.ts'
import { openLine } from '../support/line.ts'
import { expectFitsPhones, PHONES, pauseAtPhase } from '../support/phone.ts'
import { difference, shareOf } from '../support/pictures.ts'
import { programsDrawn } from '../support/probe.ts'
import { entriesOf, keepNoFiles } from '../support/sites.ts'
import { BIN, expect, seamwalk } from '../support/test.ts'

const buttonOf = (page, name) => page.getByRole('button', { name, exact: true })
const feetOf = async (world) => (await world.snapshot()).player.position
const near = (position) => position.map((value) => expect.closeTo(value, -0.5))

const waitFrames = (page, count) =>
  page.evaluate(async (frames) => {
    for (let i = 0; i < frames; i++) await new Promise(requestAnimationFrame)
  }, count)

test.afterEach(stopServers)

test('the demo passes `seamwalk check`', async ({ demo: _baked }) => {
  const { status, stdout } = await seamwalk(['check', '--json'])
  expect({ status, ...JSON.parse(stdout) }).toEqual({ status: 0, findings: [] })
})

test('the inn’s door leads both ways, people talk, and a reload keeps a shell and the place', async ({
  page,
  play,
  world,
  demo,
}) => {
  await play()
  await world.travel([-88, 2, 177])
  await world.walkTo([-88, 0, 171], 4)
  expect((await world.settled()).occupied).toEqual(['inn'])
  await world.walkTo([-95, 0, 155], 4)
  expect((await world.settled()).occupied).toEqual(['harbour'])

  await world.travel([-98, 2, 207])
  await expect(page.locator('.speech')).toContainText('Welcome ashore')

  await test.step('after a click on More, Space jumps', async () => {
    await buttonOf(page, 'More E').click()
    const [, ground] = await feetOf(world)
    const jumped = page.waitForFunction((y) => window.seamwalk.snapshot().player.position[1] > y + 0.2, ground, {
      timeout: 30_000,
    })
    await waitFrames(page, 1)
    await page.keyboard.press('Space')
    await jumped
    await expect(page.locator('.speech')).toContainText('Eight pink shells')
  })

  await test.step('the player stands still behind the map', async () => {
    await page.keyboard.press('KeyM')
    await expect(page.getByRole('dialog')).toBeVisible()
    await waitFrames(page, 3)
    const [x, , z] = await feetOf(world)
    await page.keyboard.down('KeyS')
    await waitFrames(page, 10)
    await page.keyboard.up('KeyS')
    expect(await feetOf(world)).toEqual([expect.closeTo(x), expect.any(Number), expect.closeTo(z)])
    await page.keyboard.press('KeyM')
  })

  const atThePier = async () => {
    await world.travel([-95, 2, 238])
    await world.walkTo([-95, 0, 243], 4)
    await world.settled()
  }
  await atThePier()
  await expect(page.getByText('You found a shell.')).toBeVisible()
  expect((await world.travel('pines')).zones.harbour?.state ?? 'unloaded').toBe('unloaded')
  await expect(page.getByText('You found a shell.')).toHaveCount(0)
  async function expectShellGone() {
    await atThePier()
    expect(await page.getByText('You found a shell.').count()).toBe(0)
    await expect(page.getByText('Shells 1 of 8')).toBeVisible()
  }
  await expectShellGone()

  const [x, y, z] = (await world.travel('pines')).player.position
  await page.evaluate(() => window.seamwalk.travel('pines', { yaw: 2, pitch: -0.5 }))
  await world.walkTo([x, y, z + 8])
  const { player } = await world.settled()
  expect(player.position[2]).toBeGreaterThan(z + 4)
  await keepNoFiles(page)
  demo.requests.length = 0
  expect((await play()).player.position).toEqual(near(player.position))
  expect(await page.evaluate(() => window.seamwalk.pose())).toMatchObject({ yaw: 2, pitch: -0.5 })
  const wasFetched = (zone) =>
    demo.requests.some(({ file }) => file.endsWith(entriesOf(demo, 'world')[zone].closeup.file))
  expect({ pines: wasFetched('pines'), harbour: wasFetched('harbour') }).toEqual({ pines: true, harbour: false })
  await expectShellGone()
})

test('each villager has a way from each of their stops to the next', async ({ demo }) => {
  const nav = await openNavigation((path) => readFile(join(demo.folder, 'world', path)))
  for (const part of CAST) {
    for (const [i, stop] of part.stops.entries()) {
      const [from, to] = [placeAt(part, i), placeAt(part, (i + 1) % part.stops.length)]
      expect((await nav.findRoute(from, to))?.at(-1), `${part.name}, from the ${stop}`).toEqual(near(to))
    }
  }
  nav.dispose()
})

test('villagers walk far from the player, and a reload keeps them, the beacon and Mute', async ({ page, demo }) => {
  await page.addInitScript((save) => {
    if (!localStorage.getItem('seamwalk island')) localStorage.setItem('seamwalk island', JSON.stringify(save))
    window.layersAtFirstStep = new Promise(function look(resolve) {
      const { ready, layers } = window.seamwalk?.snapshot() ?? {}
      if (ready) resolve(layers)
      else requestAnimationFrame(() => look(resolve))
    })
  }, releasedSave)
  const metresOfCarter = () =>
    page.evaluate(([x, , z]) => {
      const item = Object.keys(localStorage).find((name) => name.includes('seamwalk agent Carter'))
      const place = item && JSON.parse(localStorage.getItem(item))[1]
      return place ? Math.hypot(place[0] - x, place[2] - z) : 0
    }, STOPS.harbour)
  // Nothing here needs the world to settle, which would take most of the time.
  await page.goto(`${demo.url}?quality=low&zone=inn`)
  expect(await page.evaluate('layersAtFirstStep')).toEqual(['beacon'])
  await buttonOf(page, 'Play on').click()
  await buttonOf(page, 'Mute').click()
  await expect.poll(metresOfCarter).toBeGreaterThan(3)
  expect(await page.evaluate(() => window.seamwalk.snapshot().zones.harbour?.state)).not.toBe('attached')
  const metres = await metresOfCarter()
  await page.reload()
  await expect(buttonOf(page, 'Unmute')).toBeVisible()
  const first = await metresOfCarter()
  expect(first).toBeGreaterThanOrEqual(metres)
  await expect.poll(metresOfCarter).not.toBe(first)
  expect(await metresOfCarter()).toBeGreaterThan(first)
})

test('the ruins have their own music and a cutscene, and of two travels the later wins', async ({
  page,
  play,
  world,
}) => {
  await page.addInitScript(() => {
    window.pieces = []
    const { play } = HTMLMediaElement.prototype
    HTMLMediaElement.prototype.play = function () {
      window.pieces.push(this.src)
      return play.call(this)
    }
  })
  const pieces = () => page.evaluate(() => new Set(window.pieces).size)
  await play('zone=fields')
  await page.keyboard.press('KeyM')
  await expect.poll(pieces).toBe(1)
  await page.getByRole('button', { name: 'Wreck Beach' }).dispatchEvent('click')
  await buttonOf(page, 'Travel to Wreck Beach').dispatchEvent('click')
  expect((await world.travel('ruins')).occupied).toEqual(['ruins'])
  await expect.poll(pieces).toBe(2)

  const skip = page.getByRole('button', { name: 'Skip' })
  await world.travel([372, 20, 0])
  expect(await world.walkTo([383, 0, 0], 8)).toBe('arrived')
  await expect(skip).toBeVisible()
  await page.keyboard.press('KeyM')
  expect(await page.locator('dialog').count()).toBe(0)
  await page.keyboard.press('Escape')
  await expect(skip).toHaveCount(0)
  await world.travel([372, 20, 0])
  await world.walkTo([383, 0, 0], 8)
  expect((await world.settled()).player.falls).toBe(0)
  expect(await skip.count()).toBe(0)
})

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: PHONES[1] })

  test('an invited friend gives a name, and every state of the HUD fits', async ({ page, play, world, demo }) => {
    const sheet = page.getByRole('dialog')
    const server = await start([BIN, 'serve', demo.folder, '--port', '0'], '.')
    const line = await openLine(server.url)
    line.set('down')
    await play(`server=${line.url}&room=pier`)

    await test.step('the invitation outlasts a failure and a new name', async () => {
      await expect(sheet.locator('.trouble')).toContainText(new URL(line.url).host)
      await expectFitsPhones(page, 'a failed join')
      line.set('up')
      await buttonOf(page, 'Join').tap()
      await expect(sheet).toContainText('Here: Player')
      await page.getByLabel('Your name').fill('Ann <b>')
      await buttonOf(page, 'Set name').tap()
      await expect(sheet.getByText('Here:')).toHaveText('Here: Ann <b>')
      const invitation = new URL(await page.getByLabel('Invite').inputValue()).searchParams
      expect(Object.fromEntries(invitation)).toEqual({ quality: 'low', server: line.url, room: 'pier' })
      await expectFitsPhones(page, 'a room')
      await buttonOf(page, 'Play alone').tap()
      line.close()
      await expect(buttonOf(page, 'Race')).toBeVisible()
      await expectFitsPhones(page, 'the form')
      await page.touchscreen.tap(3, 170)
      await expect(sheet).toHaveCount(0)
    })

    await test.step('hint and speech', async () => {
      await expect(page.getByText('tap to jump')).toBeVisible()
      await world.travel([-98, 2, 207])
      await expect(page.locator('.speech')).toBeVisible()
      await expectFitsPhones(page, 'speech')
    })

    await test.step('help and map', async () => {
      await buttonOf(page, 'Help').tap()
      await expectFitsPhones(page, 'the help')
      await buttonOf(page, 'Close').tap()
      await buttonOf(page, 'Map').tap()
      await page.locator('.chart img').tap({ position: { x: 20, y: 100 } })
      await expect(buttonOf(page, 'Travel to Standing Stones')).toBeVisible()
      await buttonOf(page, 'Harbour').tap()
      await expectFitsPhones(page, 'the map')
      expect(await feetOf(world)).toEqual(near([-98, 2, 207]))
      await buttonOf(page, 'Travel to Harbour').tap()
      await expect.poll(() => feetOf(world)).toEqual(near([-95, 2, 211]))
    })

    await test.step('a race, in which no place is kept', async () => {
      await buttonOf(page, 'Play').tap()
      await buttonOf(page, 'Race').tap()
      for (const phase of ['intro', 'countdown', 'playing']) {
        const resume = await pauseAtPhase(page, phase)
        await expectFitsPhones(page, `a race’s ${phase}`)
        await resume()
      }
      await world.walkTo([-95, 0, 195])
      expect(await savedPositionOf(page)).toBeNull()
    })
  })

  test('a save of the first release is played to the end of the hunt, and begun again', async ({
    page,
    play,
    world,
  }) => {
    const isKept = ({ zone, key }) =>
      zone !== 'beach' && (zone !== 'forest' || key === 'mushroom-prefab') && key !== 'mushroom-prefab.001'
    await page.addInitScript(
      (save) => {
        localStorage.setItem('seamwalk island', JSON.stringify(save))
        localStorage.setItem('seamwalk island position', '[350, 20, 0]')
      },
      { ...releasedSave, entries: releasedSave.entries.filter(isKept) },
    )
    // A notice's timer never ends, so that it is still there to be measured on a slow machine.
    await page.addInitScript(() => {
      const { setTimeout } = window
      window.setTimeout = (act, ms, ...rest) => (ms === 4000 ? 0 : setTimeout(act, ms, ...rest))
    })
    const sheet = page.getByRole('dialog')
    expect((await play('zone=beach&memoryMB=1024')).occupied).toContain('beach')
    await expect(page.getByText('Shells 7 of 8 · Mushrooms 2')).toBeVisible()

    await test.step('the inspector shows the budget that was asked for, and leaves its button free', async () => {
      await buttonOf(page, 'Inspector').tap()
      await expect(page.getByLabel('Memory budget')).toHaveValue(String(Math.log2(1024)))
      await buttonOf(page, 'Inspector').tap()
    })

    await test.step('the crab pinches, and the eighth shell ends the hunt', async () => {
      await world.travel([-286, 3, 206])
      await expect(page.getByText('Ouch!')).toBeVisible()
      expect(await sheet.count()).toBe(0)
      await world.travel([-297, 1.2, 213])
      await expect(sheet.getByRole('heading')).toHaveText('All eight shells!')
      await expect(sheet.getByRole('listitem')).toHaveCount(8)
      await expectFitsPhones(page, 'the ending')
      await buttonOf(page, 'Play on').tap()
      await expect.poll(async () => (await world.snapshot()).layers).toEqual(['beacon'])
    })

    await test.step('the cave has one name, and its shell stays taken', async () => {
      expect((await world.travel([124.4, 24, -93])).occupied.length).toBeGreaterThan(1)
      await expect(page.locator('.place')).toHaveText('Crystal Cave')
      await expect(page.getByText('Shells 8 of 8')).toBeVisible()
    })

    await test.step('the cook follows the stew', async () => {
      await world.travel([186, 17, 20])
      await world.travel([205.6, 17.6, 17])
      await expect(page.getByText('The pot needs 1 more mushroom.')).toBeVisible()
      await expect(page.locator('.speech')).toContainText('needs 1 more')
      await world.travel([199, 17.6, 2])
      await world.travel([205.6, 17.6, 17])
      await expect(page.locator('.speech')).toContainText('stew, thanks to you')
      await expectFitsPhones(page, 'speech with a notice')
      await expect(page.getByText('It smells wonderful.')).toBeVisible()
      expect(await sheet.count()).toBe(0)
    })

    await test.step('a travel into a cutscene’s volume plays it', async () => {
      await page.evaluate(() => window.seamwalk.travel([383, 20, 0]))
      await expect(buttonOf(page, 'Skip')).toBeVisible()
      await page.evaluate('probe.frozen = true')
      await expectFitsPhones(page, 'a cutscene')
      await buttonOf(page, 'Skip').tap()
      await page.evaluate('probe.frozen = false')
    })

    await test.step('beginning again asks first', async () => {
      for (const answer of ['Cancel', 'Erase and begin again']) {
        await buttonOf(page, 'Help').tap()
        await buttonOf(page, 'Begin again…').tap()
        await expect(page.getByText('Shells 8 of 8')).toBeVisible()
        await expectFitsPhones(page, 'the question')
        await buttonOf(page, answer).tap()
      }
      await expect(page.getByText('Shells 0 of 8')).toBeVisible()
      await expect.poll(async () => (await world.snapshot()).layers).toEqual([])
      await world.walkTo([-95, 0, 210.5], 4)
      expect(await savedPositionOf(page)).toEqual(near([-95, 2, 211]))
    })
  })
})

test('a pad starts king of the hill, and a race against bots is run over several zones', async ({
  page,
  play,
  world,
}) => {
  const match = async () => (await world.snapshot()).match
  const phase = (name) => expect.poll(async () => (await match()).phase).toBe(name)
  expect((await play()).match).toMatchObject({ mode: 'lobby', players: [{ team: null, status: 'synced' }] })
  await world.walkTo([-102, 0, 195])
  await expect(page.getByText('Stand on the hill')).toBeVisible()
  expect((await match()).players.map(({ team }) => team).sort()).toEqual(['Blue', 'Blue', 'Red', 'Red'])
  await phase('playing')
  await expect(page.getByLabel('Scores')).toContainText(/(Red|Blue) [1-9]/)

  await page.evaluate(() => window.seamwalk.startMode('race'))
  await phase('playing')
  const { game } = await page.evaluate(() => fetch(window.seamwalk.source).then((response) => response.json()))
  const zones = new Set()
  for (const { properties } of game.scenes.find(({ name }) => name === 'race').volumes) {
    for (const bend of properties.way) expect(await world.walkTo(bend, 60)).toBe('arrived')
    for (const zone of (await world.snapshot()).occupied) zones.add(zone)
  }
  await expect(page.getByText('You win the match!')).toBeVisible()
  expect(zones.size).toBeGreaterThan(2)
  await phase('lobby')
  expect(await world.settled()).toMatchObject({ occupied: ['harbour'], match: { players: [{ status: 'synced' }] } })
})

test('with a friend, their name reads against the sea, their match closes a sheet, and a new name costs nothing', async ({
  page,
  play,
  world,
  demo,
}) => {
  const sheet = page.getByRole('dialog')
  const server = await start([BIN, 'serve', demo.folder, '--port', '0'], '.')
  const { checksum: _, ...manifest } = JSON.parse(readFileSync(join(demo.folder, 'world/seamwalk.json'), 'utf8'))
  const bob = await joinHeadless(server.url, { name: 'Bob', build: buildOf(manifest) })
  const namesOf = ({ view }) => view.players.map(({ name }) => name)
  await play('name=Ann')

  await test.step('a room of spaces is refused', async () => {
    await buttonOf(page, 'Play').click()
    await page.getByLabel('Server').fill(server.url)
    await page.getByLabel('Room').fill('   ')
    await buttonOf(page, 'Join').click()
    await expect(sheet.locator('.trouble')).toContainText('A room’s name needs')
    await page.getByLabel('Room').fill('main')
    await buttonOf(page, 'Join').click()
    await expect(sheet).toContainText('Here: Bob, Ann')
    await page.keyboard.press('Escape')
  })

  await test.step('the name tag', async () => {
    bob.send({ type: 'move', sequence: bob.view.spawnCommand.sequence, time: 1, position: [-95, 2, 300] })
    async function darkShareOfTag() {
      const png = await world.picture([-95, 6, 297], [-95, 4.15, 300])
      return shareOf(await sharp(png).extract({ left: 150, top: 84, width: 20, height: 12 }).toBuffer(), isDark)
    }
    const isDark = (r, g, b) => Math.max(r, g, b) < 70
    await expect.poll(darkShareOfTag).toBeGreaterThan(0.2)
  })

  await test.step('a match closes the open sheet', async () => {
    for (const name of ['Map', 'Play']) {
      bob.send({ type: 'start', mode: 'lobby' })
      await expect(page.locator('[data-phase=lobby]')).toHaveCount(1)
      await buttonOf(page, name).click()
      await expect(sheet).toBeVisible()
      bob.send({ type: 'start', mode: 'race' })
      await expect(page.getByLabel('Scores')).toBeVisible()
      await expect(sheet).toHaveCount(0)
    }
  })

  await test.step('Set name', async () => {
    const ids = bob.view.players.map(({ id }) => id)
    await buttonOf(page, 'Play').click()
    await page.getByLabel('Your name').fill('Anna')
    await buttonOf(page, 'Set name').click()
    await expect.poll(() => namesOf(bob)).toEqual(['Bob', 'Anna', 'Bot 1', 'Bot 2'])
    expect(bob.view.players.map(({ id }) => id)).toEqual(ids)
    await expect(page.getByLabel('Scores')).toContainText('Anna 0 (you)')
  })
})

test('a tour of every link of the demo has no fall, hold, leak or new program', async ({ page, play, world }) => {
  // It loads the whole island several times over, and is the longest of all tests.
  test.slow()
  await play('ui=0')
  const programs = await programsDrawn(page)
  const { links, problems } = await world.tour({ speed: 100 })
  expect(problems).toEqual([])
  expect(await programsDrawn(page)).toBe(programs)
  const reached = links.filter(({ outcome }) => outcome === 'arrived').flatMap(({ from, to }) => [from, to])
  expect(new Set(reached).size).toBeGreaterThanOrEqual(15)
})

test('the cave’s mouth shows no sky through the mountain, from any distance', async ({ page, play, world }) => {
  await page.setViewportSize({ width: 640, height: 360 })
  const mouth = [122, 26, -42]
  const places = [
    [122, 21, -22],
    [122, 12, 3],
    [122, 12, 48],
    [122, 10, 118],
  ]
  const takes = []
  for (const query of ['ui=0', 'ui=0&stream=off']) {
    await play(query)
    const mouths = []
    for (const place of places) {
      await world.travel(place)
      // From above the trees, and close on the mouth alone.
      const distance = place[2] - mouth[2]
      const png = await world.picture([place[0], 27, place[2]], mouth)
      const { width, height } = page.viewportSize()
      const side = Math.ceil((height * 6) / distance)
      const area = { left: (width - side) >> 1, top: (height - side) >> 1, width: side, height: side }
      writeFileSync(test.info().outputPath(`${distance}-${takes.length}.png`), png)
      mouths.push(await sharp(png).extract(area).toBuffer())
    }
    takes.push(mouths)
  }
  for (const [i, png] of takes[0].entries())
    expect(await difference(png, takes[1][i]), `${places[i]}`).toBeLessThan(0.1)
})
