import { buildOf } from '../src/format/manifest-file.ts'
import { start, stopServers } from './support/child-servers.ts'
import { joinHeadless } from './support/clients.ts'
import { openLine } from './support/line.ts'
import { siege, siegeScene } from './support/modes.ts'
import { closeTabs, openTab } from './support/tabs.ts'
import { BIN, expect, test, writeFiles } from './support/test.ts'

const until = (read) => expect.poll(read, { intervals: [20] })
/** Nothing runs out, unless a test shortens it. */
const TIMING = { pingMs: 60_000, joinMs: 60_000, retryMs: 50, attemptMs: 60_000, reconnectMs: 60_000 }

let server = null
let line = null
let room = null
test.beforeAll(async ({ scratch }) => {
  const folder = await writeFiles(scratch(), { 'modes/siege.ts': siege(), 'modes/siege.glb': siegeScene() })
  server = await start([BIN, 'serve', '--port', '0'], folder)
})
test.beforeEach(async () => {
  line = await openLine(server.url)
  room = test.info().testId
})
test.afterEach(() => {
  closeTabs()
  line.close()
})
test.afterAll(stopServers)

/** Ann plays a match over the line, against Bob, who is connected directly. */
async function play(timing) {
  const ann = openTab(line.url, { room, timing: { ...TIMING, ...timing } })
  await until(() => ann.view.phase).toBe('lobby')
  const bob = await joinHeadless(server.url, { room, name: 'Bob', build: buildOf({}) })
  bob.send({ type: 'start', mode: 'siege' })
  await until(() => ann.view.phase).toBe('playing')
  await until(() => bob.view.players.map(({ inPlay }) => inPlay)).toEqual([true, true])
  return { ann, bob, players: bob.view.players }
}

function reload(tab) {
  line.set('down')
  tab.unload()
  return tab.reopen()
}

test('a page notices a silent line, and is back in its slot when the line returns', async () => {
  const { ann, bob, players } = await play({ pingMs: 200, attemptMs: 1000 })
  const { sequence } = ann.view.spawnCommand
  line.set('silent')
  await until(() => ann.states.at(-1)).toBe('reconnecting')
  line.abandon()
  await until(() => ann.view.spawnCommand.sequence).toBeGreaterThan(sequence)
  await until(() => bob.view.players).toEqual(players)
  await until(() => ann.states.at(-1)).toBe('connected')
})

test('a short silence ends without a new spawn', async () => {
  const { ann } = await play({ pingMs: 500 })
  const { spawnCommand } = ann.view
  line.set('silent')
  await until(() => ann.states.at(-1)).toBe('reconnecting')
  line.set('up')
  await until(() => ann.states.at(-1)).toBe('connected')
  expect(ann.view.spawnCommand).toBe(spawnCommand)
})

test('a page gives up on a line that stays silent, and says so', async () => {
  const { ann } = await play({ pingMs: 500, reconnectMs: 300 })
  line.set('silent')
  await until(() => ann.states.slice(-2)).toEqual(['reconnecting', 'closed'])
  expect(ann.error).toBe('The connection to the server was lost.')
})

for (const state of ['silent', 'down']) {
  test(`joining a server that is ${state} fails in plain words`, async () => {
    line.set(state)
    const tab = openTab(line.url, { room, timing: { ...TIMING, joinMs: 300 } })
    await until(() => tab.states).toEqual(['closed'])
    expect(tab.error).toBe(
      `Could not join ${line.url}. The server does not answer. Check its address, and that it is running.`,
    )
  })
}

test('a slot is kept through reloads whose tries to reconnect fail', async () => {
  const { ann, bob, players } = await play()
  const second = reload(ann)
  await until(() => line.resets).toBeGreaterThan(0)
  const third = reload(second)
  const { resets } = line
  await until(() => line.resets).toBeGreaterThan(resets)
  line.set('up')
  await until(() => third.view.you).toBe(ann.view.you)
  await until(() => bob.view.players).toEqual(players)
})

test('a slot is kept through a reload that comes before the server’s answer to the last', async () => {
  const { ann, bob, players } = await play()
  const second = reload(ann)
  line.set('up')
  await new Promise((resolve) => {
    line.onAnswer = (text) => {
      if (!text.startsWith('HTTP/1.1 101')) return
      line.set('silent')
      resolve()
    }
  })
  line.onAnswer = null
  await until(() => bob.view.players[0]).toMatchObject({ connected: true, status: 'loading' })
  const third = reload(second)
  await until(() => bob.view.players[0]).not.toMatchObject({ name: 'Ann', connected: true })
  line.set('up')
  await until(() => third.view.you).toBe(ann.view.you)
  await until(() => bob.view.players).toEqual(players)
})

test('a reloaded page whose slot has gone joins as a newcomer', async () => {
  const { ann, bob } = await play()
  ann.unload()
  await until(() => bob.view.players).toHaveLength(1)
  const again = ann.reopen()
  await until(() => again.view.players?.map(({ name }) => name)).toEqual(['Bob', 'Ann'])
})
