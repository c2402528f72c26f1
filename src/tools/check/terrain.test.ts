import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { readManifest } from '../../format/manifest-file.ts'
import { readPage } from '../../format/read-page.ts'
import { createTerrainReader } from './terrain.ts'

test('terrain is read from the file of the colliders alone', async () => {
  const model = ground()
  model.box('Roof-nocol', [4, 1, 4], [0, 5, 0])
  const world = await bake({ 'a.glb': model })
  const files = []
  const terrain = await createTerrainReader((file) => {
    files.push(file)
    return readFile(join(world.store, file))
  })(world.zones)
  expect(terrain.floorsAt(1, 0.5)).toEqual([0])
  expect(files).toEqual([world.zones[0].closeup.colliders])
})

test('terrain is read from a world of format 1', async () => {
  const folder = 'fixtures/release-0.1/baked'
  const read = (file) => readFile(join(folder, 'files', file))
  const manifest = readManifest(await readFile(join(folder, 'seamwalk.json'), 'utf8'), folder)
  expect(manifest.seamwalk).toBe(1)
  const pages = await Promise.all(manifest.pages.map(({ file }) => read(file)))
  const zones = pages.flatMap((page) => readPage(JSON.parse(page), manifest).zones)
  const terrain = await createTerrainReader(read)(zones)
  const [x, y, z] = manifest.start.position
  expect(terrain.floorsAt(x, z)).toContainEqual(expect.closeTo(y, 1))
})
