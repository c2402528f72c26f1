import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { connect } from 'node:net'
import { join } from 'node:path'
import { Client, CloseCode } from '@colyseus/sdk'
import { start, stopServers } from './support/child-servers.ts'
import { attachHeadlessClient, joinHeadless } from './support/clients.ts'
import { siege, siegeScene } from './support/modes.ts'
import { BIN, expect, seamwalk, test, writeFiles } from './support/test.ts'

const redisServers = []
test.afterEach(() => {
  stopServers()
  for (const redis of redisServers.splice(0)) redis.kill()
})

/** Starts an empty Redis on a socket in `folder`. */
async function startRedis(folder) {
  test.skip(spawnSync('redis-server', ['--version']).status !== 0, 'needs redis-server')
  const socket = join(folder, 'redis.sock')
  const child = spawn('redis-server', ['--port', '0', '--unixsocket', socket, '--save', ''], { cwd: folder })
  redisServers.push(child)
  await new Promise((ready) => child.stdout.on('data', (text) => /ready to accept/i.test(text) && ready()))
  return { socket, stop: () => child.kill() && once(child, 'exit') }
}

const project = (scratch) => writeFiles(scratch(), { 'modes/siege.ts': siege(), 'modes/siege.glb': siegeScene() })
const serve = (folder, ...args) => start([BIN, 'serve', '--port', '0', '--trust-proxy', '127.0.0.1', ...args], folder)
const until = (read) => expect.poll(read, { intervals: [50] })
const namesSeenBy = ({ view }) => view.players?.map(({ name }) => name)

/** Starts the siege, and resolves with its attacker and its defender once they play. */
async function play(clients) {
  await until(() => clients[0].view.players?.length).toBe(clients.length)
  clients[0].send({ type: 'start', mode: 'siege' })
  for (const { view } of clients) await until(() => view.phase).toBe('playing')
  return ['Attack', 'Defend'].map((name) =>
    clients.find(({ view }) => view.players.find(({ id }) => id === view.you).team === name),
  )
}

async function win(attacker) {
  for (const x of [-5, -4, -3, -2, -1, 0]) {
    attacker.send({ type: 'move', sequence: attacker.view.spawnCommand.sequence, time: 10 + x, position: [x, 3, 0] })
    await new Promise((resolve) => setTimeout(resolve, 150))
  }
  await until(() => attacker.view.result).toEqual({ winners: ['Attack'], isFinal: true })
}

test('a client that sends what no page would is kicked, and the others play on', async ({ scratch }) => {
  const { url } = await serve(await project(scratch))
  const pair = [await joinHeadless(url, { name: 'Ann' }), await joinHeadless(url, { name: ' Ann\u202e\n' })]
  await until(() => namesSeenBy(pair[0])).toEqual(['Ann', 'Ann 2'])
  const move = { type: 'move', sequence: 1, time: 0, position: [0, 0, 0] }
  const offences = [
    (client) => client.send({ type: 'score', points: 9 }),
    (client) => client.send({ type: 'synced', sequence: 1, id: pair[0].view.you }),
    (client) => client.send({ ...move, position: [0, Number.NaN, 0] }),
    (client) => client.send({ type: 'start', mode: 'x'.repeat(5000) }),
    ({ room }) => room.sendBytes(0, Uint8Array.of(255, 0, 123)),
    ({ room }) => room.send('constructor', {}),
    ({ room }) => room.connection.send(Uint8Array.of(13, 219)),
    (client) => Array.from({ length: 2000 }, () => client.send(move)),
  ]
  for (const offend of offences) {
    const client = await joinHeadless(url, { room: offend === offences[3] ? 'apart' : 'main' })
    offend(client)
    await until(() => client.closed).not.toBeNull()
    await until(() => namesSeenBy(pair[0])).toEqual(['Ann', 'Ann 2'])
  }

  const post = async (path, body) => (await fetch(`${url}/matchmake/${path}`, { method: 'POST', body })).ok
  const answers = [
    await post('joinOrCreate/seamwalk', '{'),
    await post('joinOrCreate/seamwalk', 'null'),
    await post('reconnect/constructor', '{}'),
    await post('create/seamwalk', '{}'),
  ]
  expect(answers).toEqual([false, false, false, false])
  expect(
    (await fetch(`${url}/matchmake/joinOrCreate/seamwalk`, { method: 'POST', body: ' '.repeat(2000) })).status,
  ).toBe(413)
  const socket = connect(new URL(url).port, '127.0.0.1')
  socket.write('POST /matchmake/joinOrCreate/seamwalk HTTP/1.1\r\nHost: a b[\r\nContent-Length: 2\r\n\r\n{}')
  await once(socket, 'data')
  socket.destroy()

  const [attacker] = await play(pair)
  const { sequence } = attacker.view.spawnCommand
  attacker.send({ ...move, sequence, position: [900, 3, 0] })
  await until(() => attacker.view.spawnCommand).toMatchObject({ sequence: sequence + 1, position: [-6, 3, 0] })
  await win(attacker)
})

test('the deadline lets a match begin, a dropped slot is kept, and a room refuses the wrong build and too many', async ({
  scratch,
}) => {
  const folder = await project(scratch)
  const { url } = await serve(folder, '--deadline', '1', '--players', '2')
  const [quick, slow] = [await joinHeadless(url, {}), await joinHeadless(url, {})]
  await expect(joinHeadless(url, {})).rejects.toThrow('This room is full')
  await expect(joinHeadless(url, { build: 'older' })).rejects.toThrow('another build')
  const asRelease02 = { protocol: 1, browserId: undefined }
  await expect(joinHeadless(url, asRelease02)).rejects.toThrow('This page runs an older release')
  await expect(joinHeadless(url, { protocol: 99, room: 7 })).rejects.toThrow('The server runs an older release')
  await expect(joinHeadless(url, { room: '  ' })).rejects.toThrow('A room’s name needs')
  const stale = slow.view.spawnCommand.sequence
  slow.reportsSynced = false
  quick.send({ type: 'start', mode: 'siege' })
  await until(() => quick.view.phase).toBe('loading')
  slow.send({ type: 'synced', sequence: stale })
  await until(() => quick.view.phase).toBe('playing')
  const { id, team } = quick.view.players[1]
  expect(quick.view.players[1]).toMatchObject({ status: 'loading', inPlay: false })

  await slow.room.leave(false)
  await until(() => quick.view.players[1].connected).toBe(false)
  attachHeadlessClient(await new Client(url).reconnect(slow.room.reconnectionToken))
  await until(() => quick.view.players[1]).toMatchObject({ id, team, connected: true, inPlay: true })

  const taken = await seamwalk(['serve', '--port', new URL(url).port], folder)
  expect(taken).toMatchObject({ status: 1, stderr: expect.stringContaining('Choose another with --port') })
  stopServers()
  await until(() => quick.closed).toBe(CloseCode.SERVER_SHUTDOWN)
})

test('clients of two processes meet through Redis, and killing one leaves the other’s rooms playing', async ({
  scratch,
}) => {
  const folder = await project(scratch)
  const { socket } = await startRedis(folder)
  const servers = [await serve(folder, '--redis', socket), await serve(folder, '--redis', socket)]
  const meet = async (room) => [
    await joinHeadless(servers[0].url, { room }),
    await joinHeadless(servers[1].url, { room }),
  ]
  const homeOf = ([{ room }]) => servers.find(({ url }) => room.connection.url.includes(new URL(url).host))
  // A new room goes to the process with the fewest, by a count that is shared once a second.
  const rooms = [await meet('0')]
  while (homeOf(rooms.at(-1)) === homeOf(rooms[0])) rooms.push(await meet(String(rooms.length)))
  const [doomed, safe] = [rooms[0], rooms.at(-1)]
  await play(doomed)
  const [attacker] = await play(safe)

  homeOf(doomed).child.kill('SIGKILL')
  await until(() => doomed[1].closed).not.toBeNull()
  await win(attacker)
  const again = await joinHeadless(homeOf(safe).url, { room: '0' })
  await until(() => again.view.phase).toBe('lobby')
  homeOf(safe).child.kill('SIGKILL')
})

test('matches play on while Redis is down, and their rooms are found again when it is back, empty', async ({
  scratch,
}) => {
  const folder = await project(scratch)
  const redis = await startRedis(folder)
  const home = await serve(folder, '--redis', redis.socket)
  const clients = [await joinHeadless(home.url, {}), await joinHeadless(home.url, {}), await joinHeadless(home.url, {})]
  // Nothing is written about this room during the outage, which would list it again by the way.
  const idle = await joinHeadless(home.url, { room: 'idle' })
  const other = await serve(folder, '--redis', redis.socket)
  const [attacker, defender] = await play(clients)
  const third = clients.find((client) => client !== attacker && client !== defender)

  await redis.stop()
  // A leave makes the server write to Redis.
  third.room.leave()
  await until(() => attacker.view.players).toHaveLength(2)
  // It is only a wait: by default, Redis's client fails its commands after 20 tries, which take 10.5 s.
  await new Promise((resolve) => setTimeout(resolve, 12_000))
  expect([home.child.exitCode, attacker.closed]).toEqual([null, null])
  await expect(joinHeadless(other.url, {})).rejects.toThrow('cannot take new players just now')
  await defender.room.leave(false)
  const back = attachHeadlessClient(await new Client(home.url).reconnect(defender.room.reconnectionToken))
  await until(() => back.view.you).toBe(defender.view.you)
  await win(attacker)

  const restarted = await startRedis(folder)
  const joinLate = () => joinHeadless(other.url, { room: 'idle' }).catch(() => null)
  await expect.poll(joinLate, { intervals: [200] }).not.toBeNull()
  await until(() => idle.view.players).toHaveLength(2)

  await restarted.stop()
  stopServers()
  await until(() => attacker.closed).toBe(CloseCode.SERVER_SHUTDOWN)
  await until(() => [home, other].map(({ child }) => child.exitCode)).not.toContain(null)
})
