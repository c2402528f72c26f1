import { once } from 'node:events'
import { createServer } from 'node:http'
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

/** Ann plays a match over the faulty connection, against Bob, who is connected directly. */
async function play(timing, browser) {
  const ann = openTab(line.url, { room, browser, timing: { ...TIMING, ...timing } })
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

test('a page notices a silent connection, and is back in its slot when that returns', async () => {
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

test('a new name reaches the others, also after a drop, and changes nothing else', async () => {
  const { ann, bob, players } = await play()
  const { spawnCommand } = ann.view
  ann.rename('Anna')
  await until(() => bob.view.players).toEqual([{ ...players[0], name: 'Anna' }, players[1]])
  expect(ann.view.spawnCommand).toBe(spawnCommand)
  line.set('down')
  await until(() => ann.states.at(-1)).toBe('reconnecting')
  ann.rename('Bob')
  line.set('up')
  await until(() => bob.view.players).toEqual([{ ...players[0], name: 'Bob 2' }, players[1]])
})

/** Ends a tab as a crash does, with no event in the page and no goodbye to the server. */
function kill(tab) {
  line.set('down')
  tab.close()
  line.set('up')
}

test('a player who opens the link again gets their slot, and another player does not', async () => {
  const { ann, bob, players } = await play()
  kill(ann)
  await until(() => bob.view.players[0].connected).toBe(false)
  const others = [ann.openAnother({ name: 'Cy' }), ann.openAnother({ browser: new Map() })]
  for (const other of others) await until(() => other.view.you).toBeDefined()
  expect(bob.view.players[0]).toMatchObject({ name: 'Ann', connected: false })
  for (const other of others) other.close()
  await until(() => bob.view.players).toHaveLength(2)

  // An invitation has no name in it.
  const again = ann.openAnother({ name: '' })
  await until(() => again.view.you).toBe(ann.view.you)
  await until(() => bob.view.players).toEqual(players)
})

test('a tab that was closed while its line was silent leaves its slot to the next', async () => {
  // The next tab goes round the faulty connection, where Node would reuse a dead connection, so both addresses get one id.
  const browser = { get: () => 'one id', set() {} }
  const { ann, bob, players } = await play({}, browser)
  line.set('silent')
  ann.close()
  const again = openTab(server.url, { room, browser, timing: TIMING })
  await until(() => again.view.you).toBe(ann.view.you)
  await until(() => bob.view.players).toEqual(players)
})

test('two open tabs are two players, also when a closed one is restored after its slot was taken', async () => {
  const { ann, bob, players } = await play()
  line.set('down')
  ann.unload()
  line.set('up')
  await until(() => bob.view.players[0].connected).toBe(false)
  const second = ann.openAnother()
  await until(() => second.view.you).toBe(ann.view.you)
  const restored = ann.reopen()
  await until(() => restored.view.players?.map(({ name }) => name)).toEqual(['Ann', 'Bob', 'Ann 2'])
  await until(() => bob.view.players[0]).toEqual(players[0])
  expect(second.states).toEqual(['connected'])
})

test('a room’s name that cannot be seen is refused', async () => {
  const tab = openTab(line.url, { room: ' \u200b ', timing: TIMING })
  await until(() => tab.states).toEqual(['closed'])
  expect(tab.error).toContain('A room’s name needs')
})

test('a page says that a server of protocol 1 is the older', async () => {
  const refusal = { code: 525, error: 'This page and the server are of releases that cannot play together.' }
  const old = createServer((_, response) => {
    response.writeHead(525, { 'Content-Type': 'application/json' }).end(JSON.stringify(refusal))
  })
  await once(old.listen(0, '127.0.0.1'), 'listening')
  const tab = openTab(`http://127.0.0.1:${old.address().port}`, { timing: TIMING })
  await until(() => tab.error).toContain('The server runs an older release')
  old.close().closeAllConnections()
})
