import { resolve } from 'node:path'
import { start, stopServers } from './support/servers.ts'
import { expect, seamwalk, test } from './support/test.ts'

test.afterEach(stopServers)

test('the demo passes `seamwalk check`', async () => {
  const { status, stdout } = await seamwalk(['check', '--json'])
  expect({ status, ...JSON.parse(stdout) }).toEqual({ status: 0, findings: [] })
})

test('a tour of every link of the demo has no fall, hold or leak', async ({ world }) => {
  await world.open(await start([resolve('node_modules/vite/bin/vite.js'), '--port', '0', '--host', '127.0.0.1'], '.'))
  // Looking away, since the software renderer would take most of the time.
  await world.look([0, 900, 0], [1, 999, 0])
  const { links, problems } = await world.tour({ speed: 40 })
  expect(problems).toEqual([])
  expect(links.filter(({ outcome }) => outcome === 'arrived').length).toBeGreaterThan(6)
})
