import { spawn } from 'node:child_process'
import { once, setMaxListeners } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type HeadlessClient, joinHeadless } from '../e2e/support/clients.ts'
import { UPDATE_RATE } from '../src/match/rules/protocol.ts'
import { OUT, type Row } from './harness.ts'

const [ROOM_SIZE, SECONDS, TARGET_MS] = [4, 15, 100]
/** The target's number of rooms, and then more, to find where one process gives out. */
const ROOMS = [50, 100, 200]
const MODE = `export default {
  spawns: [0, 2, 4, 6].map((x) => ({ position: [x, 0, 0] })),
  seconds: { intro: 0, countdown: 0 },
  round: (round) => ({ update: (seconds) => round.players.forEach((player) => round.score(player, seconds)) }),
}`
const REPORT =
  'data:text/javascript,process.on("message",()=>process.send([process.cpuUsage(),process.memoryUsage().rss]))'

async function until(test: () => boolean): Promise<void> {
  for (let tries = 0; !test(); tries++)
    await (tries < 600 ? sleep(50) : Promise.reject(new Error('The rooms did not start.')))
}

/** Runs in a circle at 6 m/s, out of step with the others, and stamps each move with this process's clock. */
function run(client: HeadlessClient, signal: AbortSignal): void {
  const [[x, y, z], began] = [client.view.spawnCommand?.position ?? [0, 0, 0], performance.now()]
  function move(): void {
    const [time, angle] = [performance.now() / 1000, (performance.now() - began) / 1000]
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

async function load(folder: string, rooms: number): Promise<Row> {
  const args = ['--import', REPORT, resolve('bin/seamwalk.js'), 'serve', '--port', '0']
  const server = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] })
  async function usage(): Promise<[NodeJS.CpuUsage, number]> {
    server.send('')
    return (await once(server, 'message'))[0]
  }
  const life = new AbortController()
  setMaxListeners(0, life.signal)
  try {
    const url = /http:\S+/.exec(String(await once(server.stdout as NodeJS.ReadableStream, 'data')))?.[0] ?? ''
    const clients: HeadlessClient[] = []
    for (let i = 0; i < rooms * ROOM_SIZE; i++) clients.push(await joinHeadless(url, { room: `room ${i % rooms}` }))
    for (const client of clients.slice(0, rooms)) client.send({ type: 'start', mode: 'run' })
    await until(() => clients.every(({ view }) => view.phase === 'playing'))
    for (const client of clients) run(client, life.signal)
    await sleep(2000)

    const delays: number[] = []
    const [before] = await usage()
    for (const client of clients) client.onPose = ({ time }) => delays.push(performance.now() - time * 1000)
    await sleep(SECONDS * 1000)
    const [after, memory] = await usage()
    delays.sort((a, b) => a - b)
    const [median, p99] = [0.5, 0.99].map((share) => delays[Math.floor(delays.length * share)])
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
    life.abort()
    server.kill('SIGKILL')
  }
}

/** How long a move takes from one client, through one server process, to the others in its room. */
export async function relay(): Promise<Row[]> {
  const folder = join(OUT, 'relay')
  mkdirSync(join(folder, 'modes'), { recursive: true })
  writeFileSync(join(folder, 'modes/run.js'), MODE)
  const rows: Row[] = []
  for (const rooms of ROOMS) rows.push(await load(folder, rooms))
  return rows
}
