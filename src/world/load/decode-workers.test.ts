import { expose } from 'comlink'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DecodeWorkers } from './decode-workers.ts'

test('a worker that dies without a word fails its calls, and another takes the next', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  vi.stubGlobal('navigator', { hardwareConcurrency: 2 })
  let hired = 0
  function createWorker() {
    const { port1, port2 } = new MessageChannel()
    if (++hired > 1) expose({ model: (_, url) => url, ping() {} }, port2)
    return Object.assign(port1, { terminate: () => port1.close() })
  }
  const preloaded = { startFiles: { take: async () => undefined }, workers: new Set() }
  const decoders = new DecodeWorkers({ urlOf: (file) => `/${file}`, createWorker, preloaded, cacheLimitMB: () => 0 })
  onTestFinished(() => {
    decoders.dispose()
    vi.useRealTimers().unstubAllGlobals()
  })
  const { signal } = new AbortController()
  const lost = decoders.model('a', signal)
  await new Promise(setImmediate)
  vi.advanceTimersByTime(21_000)
  await expect(lost).rejects.toThrow('stopped answering')
  expect(await decoders.model('b', signal)).toBe('/b')
})

test('the large buffers of a discarded image leave the page', () => {
  vi.stubGlobal('navigator', { hardwareConcurrency: 2 })
  function createWorker() {
    const { port1, port2 } = new MessageChannel()
    expose({ discard() {} }, port2)
    return Object.assign(port1, { terminate: () => port1.close() })
  }
  const decoders = new DecodeWorkers({ createWorker, preloaded: { workers: new Set() } })
  onTestFinished(() => {
    decoders.dispose()
    vi.unstubAllGlobals()
  })
  const mipmaps = [2 ** 22, 2 ** 20, 16].map((bytes) => ({ data: new Uint8Array(bytes) }))
  decoders.discard({ mipmaps })
  expect(mipmaps.map(({ data }) => data.length)).toEqual([0, 0, 16])
})

test('the files of one pack go to one worker, and other files to the least busy', async () => {
  vi.stubGlobal('navigator', { hardwareConcurrency: 4 })
  let hired = 0
  function createWorker() {
    const { port1, port2 } = new MessageChannel()
    const number = hired++
    expose({ model: () => number }, port2)
    return Object.assign(port1, { terminate: () => port1.close() })
  }
  const preloaded = { startFiles: { take: async () => undefined }, workers: new Set() }
  const decoders = new DecodeWorkers({ urlOf: (file) => `/${file}`, createWorker, preloaded, cacheLimitMB: () => 0 })
  onTestFinished(() => {
    decoders.dispose()
    vi.unstubAllGlobals()
  })
  const { signal } = new AbortController()
  const workersFor = async (files) => new Set(await Promise.all(files.map((file) => decoders.model(file, signal)))).size
  expect(await workersFor(['a', 'b'])).toBe(2)
  expect(await workersFor(['p.pack#a', 'p.pack#b', 'p.pack#c'])).toBe(1)
})
