import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from '../../fixtures/bake.ts'
import { CacheTable } from './table.ts'

async function filled(size) {
  const folder = join((await project()).root, 'table')
  const table = new CacheTable(folder)
  for (let i = 0; i < size; i++) table.set(i, `value ${i}`)
  table.flush()
  return { folder, table }
}

test('one change writes one small file, and many changes leave few files', async () => {
  const { folder, table } = await filled(2000)
  const before = readdirSync(folder)
  table.delete(7)
  table.flush()
  const added = readdirSync(folder).filter((file) => !before.includes(file))
  expect(added.map((file) => readFileSync(join(folder, file)).length < 50)).toEqual([true])
  for (let i = 0; i < 200; i++) {
    table.set(3, i).flush()
    table.compact()
  }
  expect(readdirSync(folder).length).toBeLessThan(50)
  expect([...new CacheTable(folder)]).toEqual([...table])
})

test('a damaged file loses its own entries, and no others', async () => {
  const { folder, table } = await filled(2000)
  const path = join(folder, readdirSync(folder).sort()[2])
  writeFileSync(path, readFileSync(path, 'latin1').replace('value', 'VALUE'), 'latin1')
  const left = [...new CacheTable(folder)]
  expect(left.length).toBeGreaterThanOrEqual(2000 - 256)
  expect(left.length).toBeLessThan(2000)
  expect(left.filter(([key, value]) => table.get(key) !== value)).toEqual([])
})

test('a table that is compacted keeps what another process has written meanwhile', async () => {
  const { folder, table } = await filled(1)
  new CacheTable(folder).set('other', true).flush()
  for (const value of [1, 2]) table.set(0, value).flush()
  table.compact()
  expect([readdirSync(folder).length, Object.fromEntries(new CacheTable(folder))]).toEqual([2, { 0: 2, other: true }])
})
