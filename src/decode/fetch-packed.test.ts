import { setImmediate as nextTask } from 'node:timers/promises'
import { deflateSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createBakedFileFetcher } from './fetch-packed.ts'
import { FileCache } from './file-cache.ts'

const PACK = new Uint8Array(deflateSync('[["a.png",2],["b.png",1]]\naab'))

/** A host that answers when the test says so. */
function host() {
  const requests = []
  const fetchFile = (url, signal, onBytes) =>
    new Promise((answer, fail) => {
      requests.push({ url, signal, onBytes, answer, fail })
      signal.addEventListener('abort', () => fail(signal.reason))
    })
  const fetchBaked = createBakedFileFetcher(fetchFile, new FileCache())
  function want(file, from = 'p.pack') {
    const abort = new AbortController()
    const counts = []
    const text = fetchBaked(`http://host/${from}?key=1#${file}`, abort.signal, (count) => counts.push(count)).then(
      (bytes) => Buffer.from(bytes.buffer).toString(),
      (error) => error.name,
    )
    return { text, counts, abort: () => abort.abort() }
  }
  return { requests, want }
}

test('a pack is fetched once for all who want its files, and is let go soon after', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => vi.useRealTimers())
  const { requests, want } = host()
  const [a, b] = [want('a.png'), want('b.png')]
  await nextTask()
  requests[0].onBytes(7)
  requests[0].answer(PACK)
  expect([await a.text, await b.text, await want('a.png').text]).toEqual(['aa', 'b', 'aa'])
  expect([a.counts, b.counts]).toEqual([[7], [7]])
  expect(requests.map(({ url }) => url)).toEqual(['http://host/p.pack?key=1'])
  vi.runAllTimers()
  want('a.png')
  await nextTask()
  expect(requests).toHaveLength(2)
})

test('its download is aborted only when nobody waits, and after that or a failure it is fetched afresh', async () => {
  const { requests, want } = host()
  const [a, b] = [want('a.png'), want('b.png')]
  await nextTask()
  a.abort()
  expect([await a.text, requests[0].signal.aborted]).toEqual(['AbortError', false])
  b.abort()
  expect([await b.text, requests[0].signal.aborted]).toEqual(['AbortError', true])

  const failing = want('a.png')
  await nextTask()
  requests[1].fail(new TypeError())
  expect(await failing.text).toBe('TypeError')
  const last = want('b.png')
  await nextTask()
  requests[2].answer(PACK)
  expect(await last.text).toBe('b')
})

test('a file in parts is joined, and its progress counts them all', async () => {
  const { requests, want } = host()
  const large = want('large.jpg', 'l.parts')
  for (const [i, text] of ['["1.part","2.part"]', 'abc', 'de'].entries()) {
    await nextTask()
    requests[i].onBytes?.(text.length)
    requests[i].answer(new TextEncoder().encode(text))
  }
  expect([await large.text, large.counts]).toEqual(['abcde', [3, 5]])
  expect(requests[2].url).toBe('http://host/2.part?key=1')
})
