import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { project } from '../../../fixtures/bake.ts'
import { filesInPack } from '../../format/pack.ts'
import { pointBox } from '../../format/space.ts'
import { digest, openFileStore } from '../file-store.ts'
import { groupFiles, mergeUses } from './group-files.ts'
import { MOST_FILE_BYTES, writePacks } from './write-packs.ts'

const at = (x, z, more = {}) => ({
  file: `${digest(JSON.stringify([x, z, more]))}.glbz`,
  bytes: 5000,
  kind: 'colliders',
  box: pointBox([x, 0, z]),
  ...more,
})
const grid = (side) => Array.from({ length: side ** 2 }, (_, i) => at((i % side) * 50, Math.floor(i / side) * 50))
const packsOf = (uses) => groupFiles(mergeUses(uses)).map(String)

test('a grid needs few packs, and a file that is added, removed or changed touches only those beside it', () => {
  const uses = grid(30)
  const before = packsOf(uses)
  expect(before.length).toBeLessThan(uses.length / 6)
  expect(before.join().split(',').length).toBeGreaterThan(uses.length * 0.98)
  expect(packsOf(uses.toReversed()).sort()).toEqual(before.toSorted())
  for (const after of [
    [...uses, at(-50, 0)],
    [...uses, at(725, 725)],
    [...uses, at(90_000, 0)],
    uses.slice(1),
    uses.toSpliced(465, 1),
    uses.with(465, { ...uses[465], file: at(1, 1).file, bytes: 30_000 }),
  ].map(packsOf)) {
    expect(before.filter((pack) => !after.includes(pack)).length).toBeLessThanOrEqual(2)
    expect(after.filter((pack) => !before.includes(pack)).length).toBeLessThanOrEqual(3)
  }
})

test.for([
  ['of another kind', {}, { kind: 'blockout' }],
  ['of another layer', {}, { layer: 'war' }],
  ['far away', {}, { box: pointBox([2000, 0, 0]) }],
  ['far above', {}, { box: pointBox([0, 2000, 0]) }],
  ['large', {}, { bytes: 60_000 }],
  ['a finer level, unless both are tiny', { kind: 'level', step: 1 }, { step: 2, bytes: 70_000 }],
])('a file shares no pack with one that is %s', ([, both, other]) => {
  expect(packsOf([at(0, 0, both), at(5, 0, both)])).toHaveLength(1)
  expect(packsOf([at(0, 0, both), at(5, 0, { ...both, ...other })])).toEqual([])
})

test('a file that several use is in one pack, or in none if one of them needs it alone', () => {
  const [a, b] = [at(0, 0), at(5, 0)]
  expect(packsOf([a, b, { ...a, box: b.box }])).toEqual([[a.file, b.file].sort().join()])
  expect(packsOf([a, b, { ...a, kind: undefined }])).toEqual([])
})

async function storeWith(...contents) {
  const store = openFileStore(join((await project()).root, 'store'))
  const uses = contents.map((bytes, x) => at(x, 0, { file: store.put(bytes, 'glbz'), bytes: bytes.length }))
  return { store, uses }
}

test('a pack holds its files, and is not made again while they are the same', async () => {
  const { store, uses } = await storeWith('one\n', 'two')
  const { published } = writePacks(uses, store)
  expect(published).toEqual([expect.stringMatching(/\.pack$/)])
  const files = await filesInPack(new Uint8Array(store.get(published[0])))
  expect(uses.map(({ file }) => Buffer.from(files.get(file)).toString())).toEqual(['one\n', 'two'])
  const get = vi.spyOn(store, 'get')
  expect(writePacks(uses, store).published).toEqual(published)
  expect(get).not.toHaveBeenCalled()
})

test('a file that is damaged in the cache is never packed', async () => {
  const { store, uses } = await storeWith('one', 'two')
  writeFileSync(join(store.folder, uses[0].file), 'owe')
  expect(() => writePacks(uses, store)).toThrow(`${uses[0].file} is damaged`)
})

test('a file that is too large for a host is published in parts, of which none begins as gzip', async () => {
  const content = randomBytes(MOST_FILE_BYTES + 1)
  content.set([0x1f, 0x8b], 16 * 2 ** 20)
  const { store, uses } = await storeWith(content)
  const [list, ...parts] = writePacks(uses, store).published
  expect(JSON.parse(store.get(list))).toEqual(parts)
  const buffers = parts.map(store.get)
  expect(buffers.map(({ length }) => length <= MOST_FILE_BYTES)).toEqual([true, true])
  expect(buffers[1].toString('hex', 0, 2)).not.toBe('1f8b')
  expect(Buffer.concat(buffers).equals(content)).toBe(true)
})
