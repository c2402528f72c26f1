import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { StoredZoneValues } from '../../streaming/state/zone-values.ts'
import { openSaveFile } from './save-file.ts'

/** A browser's storage: it counts the characters of names and texts, and takes any write that does not add to them. */
function browserStorage(quota, items = {}) {
  const disk = new Map()
  let names = null
  const sizeOf = (name) => (disk.has(name) ? name.length + disk.get(name).length : 0)
  const storage = {
    disk,
    quota: Infinity,
    used: 0,
    getItem: (name) => disk.get(name) ?? null,
    setItem(name, text) {
      const growth = name.length + text.length - sizeOf(name)
      if (growth > 0 && storage.used + growth > storage.quota) throw new DOMException('Full.', 'QuotaExceededError')
      storage.used += growth
      disk.set(name, text)
      names = null
    },
    removeItem(name) {
      storage.used -= sizeOf(name)
      disk.delete(name)
      names = null
    },
    key(index) {
      names ??= [...disk.keys()].reverse()
      return names[index]
    },
    get length() {
      return disk.size
    },
  }
  for (const [name, text] of Object.entries(items)) storage.setItem(name, text)
  return Object.assign(storage, { quota })
}
const asIs = (storage) => storage
const withoutListing = ({ getItem, setItem }) => ({ getItem, setItem })

function open(storage, options) {
  const status = { error: null }
  const values = new StoredZoneValues(() => 'w')
  const onError = (error) => Object.assign(status, { error: error?.message ?? null })
  const file = openSaveFile({ key: 'game', version: 1, storage, ...options }, { ...values, onError })
  values.setStorage(file)
  file.setClosing(true)
  return Object.assign(values, { status, file })
}
const contentOf = (values) => Object.fromEntries(values.entries().map(({ key, value }) => [key, value]))
const textOf = (content, header) => {
  const entries = Object.entries(content).map(([key, value]) => ({ world: 'w', zone: 'a', key, value }))
  return JSON.stringify({ seamwalk: 1, version: 1, ...header, entries })
}
/** Each way in which a release has stored `content`. */
const STORED = {
  'one text': (content) => ({ game: textOf(content) }),
  'a header': (content) => ({ game: textOf(content, { seamwalk: 2, generation: 1 }) }),
  items: (content) => ({
    game: textOf({}, { seamwalk: 2, generation: 1 }),
    ...Object.fromEntries(
      Object.entries(content).map(([key, value], i) => [`game.value-1 ["w","a","${key}"]`, JSON.stringify([i, value])]),
    ),
  }),
}
const CASES = [
  ['one text', withoutListing],
  ['one text', asIs],
  ['a header', asIs],
  ['items', asIs],
]
const filled = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, value]))
const migrate = (entries) => entries

describe.each(CASES)('a save that is stored as %s, in a storage %o,', (layout, kind) => {
  function stored(content, room) {
    const browser = browserStorage(Infinity, STORED[layout](content))
    browser.quota = browser.used + room
    return { browser, storage: kind(browser) }
  }

  test('goes on after a value that is over the quota, and names it', () => {
    const { storage } = stored({ gone: 1, kept: 1 }, 1000)
    const values = open(storage)
    values.set('a', 'photo', 'x'.repeat(2000))
    values.set('a', 'coins', 3)
    values.set('a', 'gone', undefined)
    expect(contentOf(open(storage))).toEqual({ kept: 1, coins: 3 })
    expect(values.get('a', 'photo')).toHaveLength(2000)
    expect(values.status.error).toBe('The save "game" has no room for "photo" of zone "a": Full.')
    values.set('a', 'photo', undefined)
    expect(values.status.error).toBe(null)
  })

  test('takes a deletion with no room at all, and then the value that was waiting for room', () => {
    const { storage } = stored({ old: 'x'.repeat(1000), kept: 1 }, 0)
    const values = open(storage)
    values.set('a', 'new', 'y'.repeat(800))
    values.set('a', 'old', undefined)
    expect([contentOf(open(storage)), values.status.error]).toEqual([{ kept: 1, new: 'y'.repeat(800) }, null])
  })

  test('replaces a value that fills the storage', () => {
    const { storage } = stored({ photo: 'x'.repeat(1000), kept: 1 }, 20)
    open(storage).set('a', 'photo', 'y'.repeat(1000))
    expect(contentOf(open(storage))).toEqual({ photo: 'y'.repeat(1000), kept: 1 })
  })

  test.each([
    ['2.8 MB, in a browser’s 5 MB', filled(28, 'x'.repeat(100_000)), 2_400_000],
    ['many small values, with little room', filled(300, 1), 100],
  ])('is migrated with %s', (_, content, room) => {
    const { storage } = stored(content, room)
    const values = open(storage, { version: 2, migrate })
    values.set('a', 'more', 1)
    expect(values.status.error).toBe(null)
    expect(Object.entries(contentOf(open(storage, { version: 2 })))).toEqual(Object.entries({ ...content, more: 1 }))
  })

  test.each([100, 0, -100])('is left as it was by a migration that does not fit in %i more characters', (room) => {
    const { browser, storage } = stored(filled(20, 'x'.repeat(100)), room)
    const before = new Map(browser.disk)
    const doubled = (entries) => entries.map((entry) => ({ ...entry, value: entry.value.repeat(2) }))
    const values = open(storage, { version: 2, migrate: doubled })
    values.set('a', 'more', 1)
    expect([browser.disk, values.entries().length]).toEqual([before, 21])
    expect(values.status.error).toContain('Full.')
    // Nothing is removed until the storage has shown that it takes one more character.
    browser.quota = Math.max(browser.quota, browser.used + 1)
    for (let i = 0; i < 15; i++) values.set('a', `k${i}`, undefined)
    expect(open(storage, { version: 2 }).entries()).toHaveLength(6)
  })

  test('is put aside whole by clear() if it cannot be read, with no room for a copy', () => {
    const { browser, storage } = stored(filled(28, 'x'.repeat(1000)), 2000)
    const kept = [...browser.disk].map(([name, text]) => [name.replace('game', 'game.kept-1'), text])
    const values = open(storage, { version: 2 })
    values.clear()
    values.clear()
    expect(new Map([...browser.disk].filter(([name]) => name !== 'game'))).toEqual(new Map(kept))
    values.set('a', 'fresh', 1)
    expect([contentOf(open(storage, { version: 2 })), values.status.error]).toEqual([{ fresh: 1 }, null])
  })

  test.each([10, 0, -100])('is left as it was by clear(), with %i characters of room, until there is more', (room) => {
    vi.useFakeTimers()
    onTestFinished(vi.useRealTimers)
    const { browser, storage } = stored(filled(28, 'x'.repeat(1000)), room)
    const before = new Map(browser.disk)
    const values = open(storage, { version: 2 })
    values.clear()
    values.set('a', 'fresh', 1)
    expect([browser.disk, values.status.error]).toEqual([before, expect.stringContaining('no room to put it aside')])
    browser.quota += 2000
    values.file.flush()
    expect(contentOf(open(storage, { version: 2 }))).toEqual({ fresh: 1 })
  })

  test('holds, of each value, the latest or what it held before, and all of the latest once they fit', () => {
    const value = fc.option(
      fc.nat(400).map((length) => 'x'.repeat(length)),
      { nil: undefined, freq: 3 },
    )
    const sets = fc.array(
      fc.tuple(
        fc.nat(7).map((i) => `k${i}`),
        value,
      ),
      { minLength: 1, maxLength: 30 },
    )
    const property = fc.property(fc.nat(300), sets, (room, changes) => {
      const { browser, storage } = stored(filled(5, 'y'.repeat(200)), room)
      const values = open(storage)
      let before = contentOf(values)
      for (const [key, next] of changes) {
        values.set('a', key, next)
        const [latest, saved] = [contentOf(values), contentOf(open(storage))]
        for (const each of Object.keys({ ...before, ...saved }))
          expect([before[each], latest[each]]).toContain(saved[each])
        if (next === undefined) expect(saved[key]).toBe(undefined)
        if (values.status.error === null) expect(saved).toEqual(latest)
        // Eight values have less than 500 characters around them.
        if (Object.values(latest).join('').length + 500 < browser.quota) expect(values.status.error).toBe(null)
        before = saved
      }
    })
    fc.assert(property, { seed: 19, numRuns: 60 })
  })
})

test('a value that has no room does not make later ones cost the size of the save', () => {
  const storage = browserStorage(30_000, STORED['a header'](filled(20, 'x'.repeat(1000))))
  const values = open(storage)
  values.set('a', 'k0', 'y'.repeat(20_000))
  const setItem = vi.spyOn(storage, 'setItem')
  values.set('a', 'coins', 1)
  expect(setItem.mock.calls.map(([name]) => name)).not.toContain('game')
})
