import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { guardRequests } from './http-guard.ts'
import { readProxies } from './proxies.ts'

// The limit does not refill.
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] })
  vi.spyOn(console, 'warn').mockImplementation(() => {})
})
afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/matchmake/joinOrCreate/seamwalk`
}

/** A guarded server on loopback, to which every connection seems to come from `peer`. */
async function guarded(peer, trustedProxies) {
  const server = createServer((_, response) => response.end())
  server.on('connection', (socket) => Object.defineProperty(socket, 'remoteAddress', { value: peer }))
  guardRequests(server, readProxies(trustedProxies))
  const url = await listen(server)
  const join = (forwardedFor) =>
    fetch(url, { method: 'POST', body: '{}', headers: { origin: 'http://page', 'x-forwarded-for': forwardedFor } })
  async function countAccepted(forwardedFor) {
    let accepted = 0
    for (let i = 0; i < 45; i++) accepted += Number((await join(forwardedFor(i))).ok)
    return accepted
  }
  return { url, join, countAccepted }
}

const append = (list, entry) => (list ? `${list}, ${entry}` : entry)
/** The headers that each kind of proxy writes for a client. It passes on all others. */
const PROXIES = {
  'appends to X-Forwarded-For': (ip, sent) => ({ 'x-forwarded-for': append(sent['x-forwarded-for'], ip) }),
  'sets X-Real-IP': (ip) => ({ 'x-real-ip': ip }),
  'appends to Forwarded': (ip, sent) => ({ forwarded: append(sent.forwarded, `proto=https;For="${ip}:4711"`) }),
}
const forged = (i) => {
  const ip = `203.0.${i >> 8}.${i & 255}`
  return { 'x-forwarded-for': ip, 'x-real-ip': ip, forwarded: `for=${ip}` }
}

/** A proxy on loopback before a guarded server. Returns a function that counts the joins that get through it. */
async function behindProxy(headersFor, trustedProxies = []) {
  const { url } = await guarded('127.0.0.1', trustedProxies)
  const proxy = createServer((incoming, response) => {
    const { 'client-ip': ip, ...sent } = incoming.headers
    const options = { method: 'POST', headers: { ...sent, ...headersFor(ip, sent) } }
    incoming.pipe(request(url, options, (answer) => answer.pipe(response.writeHead(answer.statusCode))))
  })
  const proxyUrl = await listen(proxy)
  return async (tries, ipOf, headersOf = () => ({})) => {
    let accepted = 0
    for (let i = 0; i < tries; i++) {
      const headers = { 'client-ip': ipOf(i), ...headersOf(i) }
      accepted += Number((await fetch(proxyUrl, { method: 'POST', body: '{}', headers })).ok)
    }
    return accepted
  }
}

test.each(Object.keys(PROXIES))(
  'by default, each client of a loopback proxy that %s has its own limit',
  async (kind) => {
    const countAccepted = await behindProxy(PROXIES[kind])
    expect(await countAccepted(45, () => '198.51.100.1', forged)).toBe(40)
    expect(await countAccepted(45, () => '127.0.0.1', forged)).toBe(40)
    // Nor can one client use up another's limit by naming them.
    expect(
      await countAccepted(
        45,
        () => '198.51.100.2',
        () => forged(99),
      ),
    ).toBe(40)
    expect(await countAccepted(50, (i) => `203.0.0.${99 + i}`)).toBe(50)
  },
)

test('the clients of a loopback proxy that names nobody have a limit, with headers of their own too', async () => {
  const countAccepted = await behindProxy(() => ({}))
  expect(await countAccepted(45, (i) => `192.0.2.${i}`)).toBe(40)
  expect(await countAccepted(205, () => '192.0.2.1', forged)).toBe(200)
  expect(console.warn.mock.calls).toEqual([[expect.stringContaining('have it set X-Forwarded-For')]])
})

test('the clients of listed proxies share no limit, though a header names the outer proxy', async () => {
  const twoProxies = (ip) => ({ 'x-forwarded-for': `${ip}, 10.0.0.5`, 'x-real-ip': '10.0.0.5' })
  const countAccepted = await behindProxy(twoProxies, ['127.0.0.1', '10.0.0.5'])
  expect(await countAccepted(205, (i) => `192.0.2.${i}`)).toBe(205)
})

test('behind trusted proxies each player has a limit of their own, whatever they add to the header', async () => {
  const { countAccepted } = await guarded('::ffff:10.0.0.5', ['10.0.0.0/8', 'fd00::1'])
  expect(await countAccepted((i) => `192.0.2.${i}`)).toBe(45)
  expect(await countAccepted((i) => `192.0.2.${i}, 198.51.100.1, fd00::1`)).toBe(40)
  expect(await countAccepted((i) => `198.51.100.2:${5000 + i}`)).toBe(40)
})

test('the header of any other sender is ignored, and the log names the option once', async () => {
  const { countAccepted } = await guarded('10.0.0.5', [])
  expect(await countAccepted((i) => `192.0.2.${i}`)).toBe(40)
  expect(console.warn.mock.calls).toEqual([[expect.stringContaining('--trust-proxy 10.0.0.5')]])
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
