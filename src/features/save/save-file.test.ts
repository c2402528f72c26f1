import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { StoredZoneValues } from '../../streaming/state/zone-values.ts'
import { openSaveFile } from './save-file.ts'

/** The two kinds of storage, over an object: one that can list its items, as a browser's can, and one that cannot. */
const plain = (disk) => ({
  getItem: (key) => disk[key] ?? null,
  setItem: (key, text) => Object.assign(disk, { [key]: text }),
})
const listing = (disk) => ({
  ...plain(disk),
  removeItem: (key) => delete disk[key],
  // In another order than that of writing, as browsers do.
  key: (index) => Object.keys(disk).at(-1 - index),
  get length() {
    return Object.keys(disk).length
  },
})

function openOn(storage, { world = '', ...options } = {}) {
  const status = { error: null }
  const values = new StoredZoneValues(() => world)
  const onError = (error) => Object.assign(status, { error: error?.message ?? null })
  const file = openSaveFile({ key: 'game', version: 2, storage, ...options }, { ...values, onError })
  values.setStorage(file)
  return Object.assign(values, { status, file })
}
const saved = (version, value = true, seamwalk = 1) =>
  JSON.stringify({ seamwalk, version, entries: [{ world: '', zone: 'a', key: 'open', value }] })

describe.each([plain, listing])('in a storage that is %o', (kind) => {
  const open = (disk, options) => openOn(kind(disk), options)

  test('a save of format 1 opens, and values come back by world, zone and key, whatever their names', () => {
    const disk = { game: '{"seamwalk":1,"version":2,"entries":[{"world":"","zone":"a","key":"open","value":true}]}' }
    open(disk).set('__proto__', 'constructor', { list: [1, null] })
    open(disk, { world: 'moon' }).set('a', 'open', 'elsewhere')
    const again = open(disk)
    expect([again.get('a', 'open'), again.get('__proto__', 'constructor'), again.get('a', 'toString')]).toEqual([
      true,
      { list: [1, null] },
      undefined,
    ])
    again.set('a', 'open', undefined)
    expect(open(disk).entries()).toHaveLength(1)
  })

  test.each([
    ['damaged', '{"seamwalk":1,"ver'],
    ['damaged', 'null'],
    ['damaged', ''],
    ['damaged', '{"seamwalk":1,"version":2,"entries":[null]}'],
    ['newer', saved(3)],
    ['newer', saved(2, true, 3)],
    ['could not be migrated', saved(1)],
  ])('a save that is %s is kept, and play goes on in memory: %s', (cause, text) => {
    const disk = { game: text }
    const values = open(disk)
    values.set('a', 'lit', true)
    expect([values.get('a', 'lit'), values.get('a', 'open'), disk]).toEqual([true, undefined, { game: text }])
    expect(values.status.error).toContain(cause)
    values.clear()
    values.set('a', 'lit', 1)
    expect([disk['game.kept-1'], open(disk).get('a', 'lit'), values.status.error]).toEqual([text, 1, null])
  })

  test('an older save is migrated once', () => {
    const disk = { game: saved(1, 4) }
    const migrate = (entries, from) => entries.map((entry) => ({ ...entry, value: entry.value * 10 + from }))
    open(disk, { migrate }).set('b', 'x', 0)
    expect(open(disk, { migrate }).get('a', 'open')).toBe(41)
  })

  test("two tabs keep each other's values, and neither overwrites a newer app's save", () => {
    const disk = {}
    const [first, second] = [open(disk), open(disk)]
    first.set('a', 'one', 1)
    second.set('a', 'two', 2)
    expect(open(disk).entries()).toHaveLength(2)
    disk.game = saved(3)
    first.set('a', 'three', 3)
    expect(disk.game).toBe(saved(3))
  })

  test('what a full storage refused is saved with the next value', () => {
    const disk = {}
    const values = open(new Proxy(disk, { set: (_, key, text) => !disk.full && Reflect.set(disk, key, text) }))
    disk.full = true
    values.set('a', 'one', 1)
    expect(values.status.error).not.toBe(null)
    disk.full = false
    values.set('a', 'two', 2)
    expect([open(disk).entries().length, values.status.error]).toEqual([2, null])
  })

  test('a tab sees what another has set, removed or cleared, and adds to it', () => {
    const disk = {}
    const [first, second] = [open(disk), open(disk)]
    const tell = (tab) => {
      for (const item of Object.keys(disk)) tab.file.refresh(item)
    }
    const heard = vi.fn()
    second.subscribe(heard)
    first.set('a', 'coins', 50)
    tell(second)
    expect(heard).toHaveBeenCalled()
    second.set('a', 'coins', second.get('a', 'coins') + 1)
    tell(first)
    expect([first.get('a', 'coins'), open(disk).get('a', 'coins')]).toEqual([51, 51])
    first.clear()
    tell(second)
    second.set('a', 'lit', true)
    expect([second.entries().length, open(disk).entries().length]).toEqual([1, 1])
  })

  test('values keep the order in which they were first set, and one of an earlier save can be removed', () => {
    const disk = { game: saved(2) }
    for (const key of ['c', 'a', 'b', 'a']) open(disk).set('a', key, Object.keys(disk).length + key)
    open(disk).set('a', 'open', undefined)
    expect(
      open(disk)
        .entries()
        .map(({ key }) => key),
    ).toEqual(['c', 'a', 'b'])
  })

  test.each(['NFC', 'NFD'])('a world that is named in %s has the values of both spellings', (form) => {
    const [nfc, nfd] = ['NFC', 'NFD'].map((each) => 'Île de Bréhat ガ'.normalize(each))
    const entry = (world, key, value) => ({ world, zone: world, key, value })
    const entries = [entry(nfd, 'old', 1), entry(nfd, 'both', 1), entry(nfd, 'gone', 1), entry(nfc, 'both', 2)]
    const item = (world, key) => `game.value-1 ${JSON.stringify([world, world, key])}`
    const inItems = {
      game: JSON.stringify({ seamwalk: 2, version: 2, generation: 1, entries: [entry(nfd, 'both', 1)] }),
      [item(nfd, 'old')]: '[0,1]',
      [item(nfd, 'gone')]: '[1,1]',
      [item(nfc, 'both')]: '[2,2]',
      [item(nfd, 'both')]: '[3]',
    }
    const inText = { game: JSON.stringify({ seamwalk: 1, version: 2, entries }) }
    for (const disk of kind === listing ? [inText, inItems] : [inText]) {
      const world = nfc.normalize(form)
      const values = open(disk, { world })
      expect(['old', 'both', 'gone'].map((key) => values.get(world, key))).toEqual([1, 2, 1])
      values.set(world, 'gone', undefined)
      values.set(world, 'old', 3)
      for (const spelling of [nfc, nfd]) {
        expect(open(disk, { world: spelling }).entries()).toEqual([entry(nfc, 'old', 3), entry(nfc, 'both', 2)])
      }
      expect(JSON.stringify(disk)).not.toContain(nfd)
    }
  })

  test('deleting its key deletes a save, and a migration is given every value', () => {
    const disk = {}
    open(disk).set('a', 'old', 1)
    delete disk.game
    open(disk).set('a', 'new', 2)
    const migrate = (entries) => entries.map((entry) => ({ ...entry, value: entry.value * 10 }))
    open(disk, { version: 3, migrate }).set('a', 'newer', 3)
    expect(
      open(disk, { version: 3 })
        .entries()
        .map(({ value }) => value),
    ).toEqual([20, 3])
  })
})

test('tabs that write before they have heard of each other lose no value', () => {
  const write = fc.record({ tab: fc.nat(2), key: fc.nat(5), value: fc.nat(99), hears: fc.nat(4) })
  const property = fc.property(fc.constantFrom({}, { game: saved(2) }), fc.array(write), (before, writes) => {
    // As in a browser, each tab works on a copy, which the log of all writes reaches late and in order.
    const log = []
    const apply = (disk, [item, text]) => (text === null ? delete disk[item] : Object.assign(disk, { [item]: text }))
    const tabs = [0, 1, 2].map(() => {
      const copy = { ...before }
      const record = (item, text) => log.push([item, text]) && apply(copy, [item, text])
      const storage = Object.assign(listing(copy), { setItem: record, removeItem: (item) => record(item, null) })
      return { copy, heard: 0, values: openOn(storage) }
    })
    function hear(tab, count) {
      for (const change of log.slice(tab.heard, tab.heard + count)) {
        apply(tab.copy, change)
        tab.values.file.refresh(change[0])
        tab.heard++
      }
    }
    const expected = {}
    for (const [i, { tab, key, value, hears }] of writes.entries()) {
      hear(tabs[tab], hears)
      tabs[tab].values.set('b', `${key}`, [i, value])
      expected[key] = [i, value]
    }
    const disk = { ...before }
    for (const change of log) apply(disk, change)
    for (const tab of tabs) hear(tab, Infinity)
    for (const values of [openOn(listing(disk)), ...tabs.map((tab) => tab.values)]) {
      const mine = values.entries().filter(({ zone }) => zone === 'b')
      expect(Object.fromEntries(mine.map(({ key, value }) => [key, value]))).toEqual(expected)
      expect(values.get('a', 'open')).toBe(before.game && true)
    }
  })
  fc.assert(property, { seed: 14 })
})

const largeSave = () => {
  const entries = Array.from({ length: 10_000 }, (_, i) => ({ world: '', zone: 'a', key: `${i}`, value: i }))
  return JSON.stringify({ seamwalk: 1, version: 2, entries })
}

test("in a browser's storage, a value is saved at once, and costs only its own size", () => {
  const disk = { game: largeSave() }
  const storage = listing(disk)
  const values = openOn(storage)
  values.set('a', '0', 'first')
  const [setItem, key] = [vi.spyOn(storage, 'setItem'), vi.spyOn(storage, 'key')]
  values.set('a', '1', 'second')
  expect([setItem.mock.calls.flat().join('').length < 60, key.mock.calls]).toEqual([true, []])
  const again = openOn(listing(disk))
  expect([again.entries().length, again.get('a', '1')]).toEqual([10_000, 'second'])
})

test('a large save of one text is written once for many values, and at once while the page closes', () => {
  vi.useFakeTimers()
  onTestFinished(vi.useRealTimers)
  const disk = { game: largeSave() }
  const storage = plain(disk)
  const [values, setItem] = [openOn(storage), vi.spyOn(storage, 'setItem')]
  for (let i = 0; i < 100; i++) values.set('b', 'count', i)
  vi.runAllTimers()
  expect([setItem.mock.calls.length, openOn(storage).get('b', 'count')]).toEqual([1, 99])
  values.set('b', 'waiting', 1)
  values.file.setClosing(true)
  values.set('b', 'last', 2)
  expect(openOn(storage).entries()).toHaveLength(10_003)
})

test('a save with a damaged item is kept whole', () => {
  const disk = {}
  for (const key of ['one', 'two']) openOn(listing(disk)).set('a', key, 1)
  disk[Object.keys(disk).at(-1)] = '[0,'
  const texts = Object.values(disk)
  const values = openOn(listing(disk))
  expect(values.status.error).toContain('damaged')
  values.clear()
  const kept = Object.keys(disk).filter((item) => item.startsWith('game.kept-1'))
  expect(kept.map((item) => disk[item]).sort()).toEqual(texts.sort())
})

test("a storage that writes later does not take away the page's values", () => {
  const values = openOn({ getItem: () => null, setItem() {} })
  for (const key of ['one', 'two', 'three']) values.set('a', key, 1)
  expect(values.entries()).toHaveLength(3)
})
