import { expect, test } from 'vitest'
import { createZoneValues } from '../../streaming/zone-values.ts'
import { openSaveFile } from './save-file.ts'

function open(disk, { world = '', ...options } = {}) {
  const storage = { getItem: (key) => disk[key] ?? null, setItem: (key, text) => Object.assign(disk, { [key]: text }) }
  const status = { error: null }
  const values = createZoneValues(() => world)
  const onError = (error) => Object.assign(status, { error: error?.message ?? null })
  values.setStorage(openSaveFile({ key: 'game', version: 2, storage, ...options }, onError))
  return Object.assign(values, { status })
}
const saved = (version, value = true, seamwalk = 1) =>
  JSON.stringify({ seamwalk, version, entries: [{ world: '', zone: 'a', key: 'open', value }] })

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
  ['newer', saved(2, true, 2)],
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
