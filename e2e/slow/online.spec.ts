import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildOf } from '../../src/format/manifest-file.ts'
import { start, stopServers } from '../support/child-servers.ts'
import { joinHeadless } from '../support/clients.ts'
import { openLine } from '../support/line.ts'
import { siege, siegeProject } from '../support/modes.ts'
import { BIN, expect, test, watch } from '../support/test.ts'

test.afterEach(stopServers)

const matchOf = (page) => page.evaluate(() => window.seamwalk?.snapshot().match)

/** Bob opens a room, Ann's page joins it over a line, and both wait in a countdown that does not end. */
async function countDown({ page, publish, world }) {
  const files = () => ({ ...siegeProject(), '../modes/siege.ts': siege('seconds: { intro: 0, countdown: 900 }') })
  const site = await publish(files, 'long countdown')
  const server = await start([BIN, 'serve', 'site', '--port', '0'], site.folder)
  const line = await openLine(server.url)
  const { checksum: _, ...manifest } = JSON.parse(readFileSync(join(site.folder, 'site/world/seamwalk.json'), 'utf8'))
  const bob = await joinHeadless(server.url, { name: 'Bob', build: buildOf(manifest) })
  await world.open(site, `quality=low&name=Ann&server=${line.url}`)
  await page.getByRole('button', { name: 'Siege' }).click()
  await expect.poll(() => bob.view.phase).toBe('countdown')
  await expect(page.getByRole('heading', { name: /^\d+$/ })).toBeVisible()
  return { line, bob }
}

test('only the player who may end a match is offered to', async ({ page, publish, world }) => {
  const { line, bob } = await countDown({ page, publish, world })
  const button = page.getByRole('button', { name: 'End the match' })
  expect(await button.count()).toBe(0)
  await bob.room.leave(false)
  await expect(button).toBeVisible()
  line.close()
})

test('a page walks while its line is silent, and keeps its slot over a reload while it is down', async ({
  page,
  publish,
  world,
}) => {
  const { line, bob } = await countDown({ page, publish, world })
  const { players } = await matchOf(page)
  const placeOf = async () => (await world.snapshot()).player.position[2]
  line.set('silent')
  await expect(page.getByRole('alert')).toHaveText('Reconnecting…')
  expect(await page.getByRole('heading', { name: /^\d+$/ }).count()).toBe(0)
  await expect(page.evaluate(() => window.seamwalk.startMode('lobby'))).rejects.toThrow('does not answer')
  await page.keyboard.down('w')
  await expect.poll(async () => Math.abs(await placeOf())).toBeGreaterThan(3)
  await page.keyboard.up('w')
  line.abandon()
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expect.poll(placeOf).toBeCloseTo(0)

  line.set('down')
  await page.reload()
  await expect(page.getByRole('alert')).toHaveText('Connecting…')
  const { resets } = line
  await expect.poll(() => line.resets).toBeGreaterThan(resets)
  line.set('up')
  await expect.poll(async () => (await matchOf(page))?.players).toEqual(players)
  expect(bob.view.players.map(({ name }) => name)).toEqual(['Bob', 'Ann'])
  line.close()
})

test('a closed tab’s seat goes to the next, two open tabs are two players, and each sees which team is theirs', async ({
  page,
  context,
  publish,
  world,
}) => {
  const { line, bob } = await countDown({ page, publish, world })
  const { players } = bob.view
  const link = page.url()
  await page.close()
  const problems = []
  async function openLink() {
    const tab = await context.newPage()
    problems.push(await watch(tab))
    await tab.goto(link)
    await expect(tab.getByLabel('Scores')).toBeVisible()
    return tab
  }
  const again = await openLink()
  await expect.poll(() => bob.view.players).toEqual(players)
  await expect(again.getByRole('listitem').filter({ hasText: '(you)' })).toHaveText(`${players[1].team} 0 (you)`)

  await openLink()
  await expect.poll(() => bob.view.players.map(({ name }) => name)).toEqual(['Bob', 'Ann', 'Ann 2'])
  expect([bob.view.players[1].connected, problems.flat()]).toEqual([true, []])
  line.close()
})
