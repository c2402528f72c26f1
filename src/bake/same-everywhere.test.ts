import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { edited, ground, project } from '../../fixtures/bake.ts'
import { noisyImage } from '../../fixtures/worlds.ts'

/** One project as a system saves it: how accents are spelt, how lines end, and which slash its paths have. */
async function bakeAsSaved({ form, newline, slash }) {
  const model = ground()
  model.material('#fff', await noisyImage(256, 1))
  const json = await edited(model, ({ images, materials }) => {
    images[0].uri = `maps${slash}pavé.jpg`
    materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 }
  })
  const asText = (value) => JSON.stringify(value, null, 2).replaceAll('\n', newline)
  const files = {
    'café/entrée.gltf': asText(json),
    'café/maps/pavé.jpg': await noisyImage(256, 1),
    'cafe.glb': ground(80),
    'world.json': asText({ start: 'café/entrée' }),
  }
  const spelt = Object.entries(files).map(([name, content]) => [name.normalize(form), content])
  return (await project(Object.fromEntries(spelt))).bake()
}

test('a project gives the same files as Linux, macOS and Windows save it, and none begins as gzip', async () => {
  const linux = await bakeAsSaved({ form: 'NFC', newline: '\n', slash: '/' })
  const macOs = await bakeAsSaved({ form: 'NFD', newline: '\n', slash: '/' })
  const windows = await bakeAsSaved({ form: 'NFC', newline: '\r\n', slash: '\\' })
  expect([macOs.manifest, windows.manifest]).toEqual([linux.manifest, linux.manifest])

  // gzip's header names the operating system, and some hosts unpack whatever begins with it.
  const headerOf = (file) => readFileSync(join(linux.store, file)).toString('hex', 0, 2)
  expect(linux.files.map(headerOf)).not.toContain('1f8b')
  expect(new Set(linux.files.filter((file) => file.endsWith('.glbz')).map(headerOf))).toEqual(new Set(['789c']))
})
