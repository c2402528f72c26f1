import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { guardRequests } from './http-guard.ts'
import { readProxies } from './proxies.ts'

// The limit does not refill.
beforeEach(() => vi.useFakeTimers({ toFake: ['performance'] }))
afterEach(() => vi.useRealTimers())

/** A guarded server on loopback, to which every connection seems to come from `peer`. */
async function guarded(peer, trustedProxies) {
  const server = createServer((_, response) => response.end())
  server.on('connection', (socket) => Object.defineProperty(socket, 'remoteAddress', { value: peer }))
  guardRequests(server, readProxies(trustedProxies))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}/matchmake/joinOrCreate/seamwalk`
  const join = (forwardedFor) =>
    fetch(url, { method: 'POST', body: '{}', headers: { origin: 'http://page', 'x-forwarded-for': forwardedFor } })
  async function countAccepted(forwardedFor) {
    let accepted = 0
    for (let i = 0; i < 45; i++) accepted += Number((await join(forwardedFor(i))).ok)
    return accepted
  }
  return { join, countAccepted }
}

test('behind trusted proxies each player has a limit of their own, whatever they add to the header', async () => {
  const { countAccepted } = await guarded('::ffff:10.0.0.5', ['10.0.0.0/8', 'fd00::1'])
  expect(await countAccepted((i) => `192.0.2.${i}`)).toBe(45)
  expect(await countAccepted((i) => `192.0.2.${i}, 198.51.100.1, fd00::1`)).toBe(40)
  expect(await countAccepted((i) => `198.51.100.2:${5000 + i}`)).toBe(40)
})

test('the header of any other sender is ignored, and the log names the option once', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  const { countAccepted } = await guarded('10.0.0.5', [])
  expect(await countAccepted((i) => `192.0.2.${i}`)).toBe(40)
  expect(warn.mock.calls).toEqual([[expect.stringContaining('--trust-proxy 10.0.0.5')]])
})

test('a page on another origin can read why it was refused', async () => {
  const { join, countAccepted } = await guarded('10.0.0.5', ['10.0.0.5'])
  await countAccepted(() => '192.0.2.1')
  const response = await join('192.0.2.1')
  expect([response.status, Object.fromEntries(response.headers)]).toMatchObject([
    429,
    { 'access-control-allow-origin': 'http://page', 'access-control-allow-credentials': 'true' },
  ])
  expect((await response.json()).error).toMatch(/too many/)
})

test.each(['proxy.example', '10.0.0.0/33', '10.0.0.0/', ''])('"%s" is refused as a proxy', (proxy) => {
  expect(() => readProxies([proxy])).toThrow('--trust-proxy takes IP addresses or subnets')
})
