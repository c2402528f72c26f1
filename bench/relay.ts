import { spawn } from 'node:child_process'
import { once, setMaxListeners } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type HeadlessClient, joinHeadless } from '../e2e/support/clients.ts'
import { UPDATE_RATE } from '../src/match/rules/protocol.ts'
import { OUT, type Row } from './harness.ts'

const ROOM_SIZE = 4
const SECONDS = 15
const TARGET_MS = 100
/** The target's number of rooms, and then more, to find where one process gives out. */
const ROOMS = [50, 100, 200]
const MODE = `export default {
  spawns: [0, 2, 4, 6].map((x) => ({ position: [x, 0, 0] })),
  seconds: { intro: 0, countdown: 0 },
  round: (round) => ({ update: (seconds) => round.players.forEach((player) => round.score(player, seconds)) }),
}`
/** Preloaded into the server, so that it answers any IPC message with its CPU time and memory. */
const USAGE_REPORTER =
  'data:text/javascript,process.on("message",()=>process.send([process.cpuUsage(),process.memoryUsage().rss]))'

async function until(test: () => boolean): Promise<void> {
  for (let tries = 0; !test(); tries++) {
    if (tries >= 600) throw new Error('The rooms did not start.')
    await sleep(50)
  }
}

/** Runs in a circle at 6 m/s, out of step with the others, and stamps each move with this process's clock. */
function runInCircle(client: HeadlessClient, signal: AbortSignal): void {
  const [x, y, z] = client.view.spawnCommand?.position ?? [0, 0, 0]
  const beganMs = performance.now()
  function move(): void {
    const time = performance.now() / 1000
    const angle = time - beganMs / 1000
    const sequence = client.view.spawnCommand?.sequence ?? 0
    client.send({ type: 'move', sequence, time, position: [x + 6 * Math.sin(angle), y, z + 6 - 6 * Math.cos(angle)] })
  }
  setTimeout(
    () => {
      const timer = setInterval(move, 1000 / UPDATE_RATE)
      signal.addEventListener('abort', () => clearInterval(timer))
    },
    (Math.random() * 1000) / UPDATE_RATE,
  )
}

async function measure(folder: string, rooms: number): Promise<Row> {
  const args = [
    '--import',
    USAGE_REPORTER,
    resolve('bin/seamwalk.js'),
    'serve',
    '--port',
    '0',
    '--trust-proxy',
    '127.0.0.1',
  ]
  const server = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] })
  async function usage(): Promise<[NodeJS.CpuUsage, number]> {
    server.send('')
    return (await once(server, 'message'))[0]
  }
  const lifetime = new AbortController()
  setMaxListeners(0, lifetime.signal)
  try {
    const url = /http:\S+/.exec(String(await once(server.stdout as NodeJS.ReadableStream, 'data')))?.[0] ?? ''
    const clients: HeadlessClient[] = []
    for (let i = 0; i < rooms * ROOM_SIZE; i++) clients.push(await joinHeadless(url, { room: `room ${i % rooms}` }))
    for (const client of clients.slice(0, rooms)) client.send({ type: 'start', mode: 'run' })
    await until(() => clients.every(({ view }) => view.phase === 'playing'))
    for (const client of clients) runInCircle(client, lifetime.signal)
    await sleep(2000)

    const delays: number[] = []
    const [before] = await usage()
    for (const client of clients) client.onPose = ({ time }) => delays.push(performance.now() - time * 1000)
    await sleep(SECONDS * 1000)
    const [after, memory] = await usage()
    delays.sort((a, b) => a - b)
    const median = delays[Math.floor(delays.length * 0.5)]
    const p99 = delays[Math.floor(delays.length * 0.99)]
    const rate = delays.length / SECONDS / clients.length / (ROOM_SIZE - 1)
    const cpu = (after.user + after.system - before.user - before.system) / SECONDS / 1e4
    const lost = clients.filter(({ closed }) => closed !== null).length
    return {
      what: `${clients.length} clients in ${rooms} rooms`,
      figure:
        `${median.toFixed(0)} ms median, ${p99.toFixed(0)} ms at the 99th percentile; ${rate.toFixed(1)} updates a second; ` +
        `${cpu.toFixed(0)}% of a core, ${(memory / 2 ** 20).toFixed(0)} MB; ${lost} dropped`,
      ...(rooms === ROOMS[0] && { target: `under ${TARGET_MS} ms`, holds: p99 < TARGET_MS && lost === 0 }),
    }
  } finally {
    lifetime.abort()
    server.kill('SIGKILL')
  }
}

/** How long a move takes from one client, through one server process, to the others in its room. */
export async function relay(): Promise<Row[]> {
  const folder = join(OUT, 'relay')
  mkdirSync(join(folder, 'modes'), { recursive: true })
  writeFileSync(join(folder, 'modes/run.js'), MODE)
  const rows: Row[] = []
  for (const rooms of ROOMS) rows.push(await measure(folder, rooms))
  return rows
}
