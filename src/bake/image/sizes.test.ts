import sharp from 'sharp'
import { PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, detailOf, readBaked } from '../../../fixtures/bake.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { seeded } from '../../../scripts/art/nature.ts'

async function imageIn(model, settings = {}) {
  const world = await bake({ 'a.glb': model, 'world.json': settings })
  return { world, image: detailOf(await readBaked(world, world.zones[0].closeup)).images[0] }
}

function poster(bytes, size = 4) {
  const model = createModel()
  const material = model.material('#fff', bytes)
  model.add('Poster', model.mesh(new PlaneGeometry(size, size), material))
  return { model, material }
}

test('a large image has a size for each power of two, and the metres that it covers at each place', async () => {
  const { model, material } = poster(await noisyImage(1024, 1))
  model.add('Stamp', model.mesh(new PlaneGeometry(0.5, 0.5), material), { at: [60, 0, 0] })
  const { world, image } = await imageIn(model)
  const { levels, patches } = image.streamed
  expect(levels.map(({ error }) => 1 / error)).toEqual([128, 256, 512, 1024])
  expect(world.files).toEqual(expect.arrayContaining(levels.map(({ file }) => file)))
  expect(patches.map(({ box, scale }) => [Math.round(box.max[0]), scale]).sort((a, b) => a[0] - b[0])).toEqual([
    [2, 4],
    [60, 0.5],
  ])
})

for (const textures of ['keep', 'ktx2']) {
  test(`with "${textures}", a cut-out keeps its coverage at each smaller size, and its colour where it is clear`, async () => {
    const random = seeded(3)
    const texels = Buffer.from(Array.from({ length: 512 * 512 }, () => [0, 200, 0, random() < 0.25 ? 255 : 0]).flat())
    const { model, material } = poster(
      await sharp(texels, { raw: { width: 512, height: 512, channels: 4 } })
        .png()
        .toBuffer(),
    )
    material.setAlphaMode('MASK')
    const { world, image } = await imageIn(model, { textures })
    expect(image).toMatchObject({ stacked: true, cutoff: 0.5 })
    const plain = image.streamed.levels.filter(({ file }) => !file.endsWith('.ktx2'))
    expect(plain[0].error).toBe(1 / 128)
    for (const { file } of plain) {
      const rgb = await sharp(`${world.store}/${file}`).raw().toBuffer()
      const greens = (half) =>
        rgb.subarray((half * rgb.length) / 2, ((half + 1) * rgb.length) / 2).filter((_, i) => i % 3 === 1)
      expect(greens(0).reduce((least, green) => Math.min(least, green))).toBeGreaterThan(170)
      expect(Math.abs(greens(1).filter((alpha) => alpha >= 128).length / greens(1).length - 0.25)).toBeLessThan(0.07)
    }
  })
}

test('a small image is not streamed', async () => {
  const { world, image } = await imageIn(poster(await noisyImage(128, 1)).model)
  expect(image.streamed).toBeUndefined()
  expect(world.zones[0].closeup.shared).toHaveProperty([image.file])
})
