import { IDBFactory, IDBObjectStore } from 'fake-indexeddb'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { digest } from '../bake/file-store.ts'
import { createBakedFileFetcher } from './fetch-packed.ts'
import { FileCache } from './file-cache.ts'

const { signal } = new AbortController()
const cacheOf = (limitKB) => Object.assign(new FileCache(), { limitMB: limitKB / 1024 })
const kB = (count) => new Uint8Array(count * 1024).fill(count)

beforeEach(() => {
  vi.stubGlobal('indexedDB', new IDBFactory())
  vi.stubGlobal('navigator', {})
  let now = 0
  vi.spyOn(Date, 'now').mockImplementation(() => ++now)
})
afterEach(() => vi.useRealTimers().unstubAllGlobals().restoreAllMocks())

test('tabs share one limit, and the least recently used file goes first', async () => {
  const [one, other] = [cacheOf(3), cacheOf(3)]
  for (const file of ['a', 'b', 'b', 'c']) await one.put(file, kB(1))
  expect(await other.get('a')).toEqual(kB(1))
  await other.put('d', kB(1))
  expect(await one.names()).toEqual(['a', 'c', 'd'])
  await one.put('too large', kB(4))
  await Promise.all([one.put('e', kB(2)), other.put('f', kB(2))])
  expect(await one.names()).toHaveLength(1)
})

test('half of the browser’s quota is left to the app, and a limit of 0 neither keeps nor gives', async () => {
  vi.stubGlobal('navigator', { storage: { estimate: async () => ({ quota: 4096 }) } })
  const cache = cacheOf(100)
  for (const file of ['a', 'b', 'c']) await cache.put(file, kB(1))
  await cacheOf(0).put('d', kB(1))
  expect([await cache.names(), await cacheOf(0).get('c')]).toEqual([['b', 'c'], undefined])
})

function fetcherOf(cache) {
  const download = vi.fn(async () => kB(1))
  const file = `${digest(kB(1))}.png`
  return {
    download,
    file,
    fetchAt: (query) => createBakedFileFetcher(download, cache)(`http://host/${file}?${query}`, signal),
  }
}

test('a bad copy is fetched again and replaced, and a sound one serves under any signature', async () => {
  const cache = cacheOf(9)
  const { download, file, fetchAt } = fetcherOf(cache)
  await cache.put(file, kB(2))
  expect(await fetchAt('key=1')).toEqual(kB(1))
  await expect.poll(async () => (await cache.get(file)).length).toBe(1024)
  expect(await fetchAt('key=a/2')).toEqual(kB(1))
  expect(download).toHaveBeenCalledOnce()
})

function refuse() {
  throw new DOMException('', 'QuotaExceededError')
}

test.for([
  ['missing', () => vi.stubGlobal('indexedDB', undefined)],
  ['refused', () => vi.stubGlobal('indexedDB', { open: refuse })],
  ['full', () => vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(refuse)],
])('with a store that is %s, files are fetched', async ([, spoil]) => {
  spoil()
  const cache = cacheOf(9)
  const { download, file, fetchAt } = fetcherOf(cache)
  await cache.put(file, kB(1))
  expect(await fetchAt('')).toEqual(kB(1))
  expect(download).toHaveBeenCalledOnce()
})

test('a store that never answers is waited for once', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  vi.stubGlobal('indexedDB', { open: () => ({}) })
  const { fetchAt } = fetcherOf(cacheOf(9))
  const first = fetchAt('')
  vi.advanceTimersByTime(2000)
  expect([await first, await fetchAt('')]).toEqual([kB(1), kB(1)])
})
