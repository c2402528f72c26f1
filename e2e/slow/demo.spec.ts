import { writeFileSync } from 'node:fs'
import sharp from 'sharp'
import { test } from '../support/demo.ts'
import { difference } from '../support/pictures.ts'
import { expect, seamwalk } from '../support/test.ts'

test('the demo passes `seamwalk check`', async ({ demo: _baked }) => {
  const { status, stdout } = await seamwalk(['check', '--json'])
  expect({ status, ...JSON.parse(stdout) }).toEqual({ status: 0, findings: [] })
})

test('the inn’s door leads both ways, people talk, and a shell stays taken', async ({ page, play, world }) => {
  await play()
  await world.travel([-88, 2, 177])
  await world.walkTo([-88, 0, 171], 4)
  expect((await world.settled()).occupied).toEqual(['inn'])
  await world.walkTo([-95, 0, 155], 4)
  expect((await world.settled()).occupied).toEqual(['harbour'])

  await world.travel([-98, 2, 207])
  await expect(page.locator('.speech')).toBeVisible()

  const atThePier = async () => {
    await world.travel([-95, 2, 238])
    await world.walkTo([-95, 0, 243], 4)
    await world.settled()
  }
  await atThePier()
  await expect(page.getByText('You found a shell.')).toBeVisible()
  expect((await world.travel('pines')).zones.harbour?.state ?? 'unloaded').toBe('unloaded')
  await expect(page.getByText('You found a shell.')).toHaveCount(0)
  for (const leave of [() => {}, play]) {
    await leave()
    await atThePier()
    expect(await page.getByText('You found a shell.').count()).toBe(0)
    await expect(page.getByText('Shells 1 of 8')).toBeVisible()
  }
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
  expect((await world.travel('ruins')).occupied).toEqual(['ruins'])
  await expect.poll(pieces).toBe(2)

  const skip = page.getByRole('button', { name: 'Skip' })
  await world.travel([372, 20, 0])
  expect(await world.walkTo([383, 0, 0], 8)).toBe('arrived')
  await expect(skip).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(skip).toHaveCount(0)
  await world.travel([372, 20, 0])
  await world.walkTo([383, 0, 0], 8)
  expect((await world.settled()).player.falls).toBe(0)
  expect(await skip.count()).toBe(0)
})

test('a travel into a cutscene’s volume plays it', async ({ page, play }) => {
  await play('zone=ruins')
  await page.evaluate(() => window.seamwalk.travel([383, 20, 0]))
  await expect(page.getByRole('button', { name: 'Skip' })).toBeVisible()
})

test('the crab pinches, and the pot asks for mushrooms', async ({ page, play, world }) => {
  await play('zone=beach')
  await world.travel([-286, 3, 206])
  await expect(page.getByText('Ouch!')).toBeVisible()
  await world.travel('forest')
  await world.walkTo([205, 0, 17.2], 8)
  await expect(page.getByText(/The pot needs \d more mushrooms/)).toBeVisible()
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

test('a tour of every link of the demo has no fall, hold or leak', async ({ play, world }) => {
  await play('ui=0')
  const { links, problems } = await world.tour({ speed: 100 })
  expect(problems).toEqual([])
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
