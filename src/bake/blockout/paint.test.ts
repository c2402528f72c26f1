import { KHRTextureTransform } from '@gltf-transform/extensions'
import { PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, drawsOf } from '../../../fixtures/bake.ts'
import { flatImage, imageOf } from '../../../fixtures/images.ts'
import { createModel } from '../../../scripts/art/model.ts'

async function blockoutColourOf(model) {
  const world = await bake({ 'a.glb': model })
  const [[{ attributes }]] = await drawsOf(world, world.zones[0].blockout)
  return [...attributes.COLOR_0.values.subarray(0, 3)].map((value) => Math.round(value * 10) / 10)
}

test("an opaque material's blockout has its colour, whatever the alpha of its image", async () => {
  const model = createModel()
  model.add('Wall', model.mesh(new PlaneGeometry(9, 9), model.material('white', await flatImage([255, 0, 0, 0]))))
  expect(await blockoutColourOf(model)).toEqual([1, 0, 0])
})

test('a texture transform scales before it turns', async () => {
  const model = createModel()
  // (0.4, 0.2) is scaled to (0.8, 0.1), and turned to (0.1, -0.8). The other way round it would end at (0.4, -0.2).
  const material = model.material(
    'white',
    await imageOf(64, (u, v) => (u < 0.25 && v < 0.5 ? [0, 255, 0] : [255, 0, 0])),
  )
  const transform = model.document.createExtension(KHRTextureTransform).createTransform()
  material
    .getBaseColorTextureInfo()
    .setExtension('KHR_texture_transform', transform.setScale([2, 0.5]).setRotation(Math.PI / 2))
  const geometry = new PlaneGeometry(9, 9)
  geometry.attributes.uv.array.set(Array(4).fill([0.4, 0.2]).flat())
  model.add('Wall', model.mesh(geometry, material))
  expect(await blockoutColourOf(model)).toEqual([0, 1, 0])
})
