import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bakeImage } from '../../../fixtures/baked-images.ts'
import { imageOf, texelsOf } from '../../../fixtures/images.ts'
import { coverageOf } from '../../format/mipmaps.ts'
import { decodeKtx2 } from '../read/basis.ts'

const settings = { textures: 'ktx2', navigation: false }
const LEAF = [115, 205, 65]

/** Leaves as a scan or a renderer leaves them: between them lies a black that is nearly clear, and not quite. */
const leaves = (side) =>
  imageOf(side, (u, v) => (Math.sin(u * 90) * Math.sin(v * 77 + u * u * 9) > 0.4 ? [...LEAF, 255] : [0, 0, 0, 2]))

async function mipmapsIn(bytes) {
  const mipmaps = [await decodeKtx2(bytes, 4096)]
  while (mipmaps.at(-1).width > 1) mipmaps.push(await decodeKtx2(bytes, mipmaps.at(-1).width >> 1))
  return mipmaps
}

/** The mean green of all texels. The clear ones count, since a GPU's filter mixes them in. */
function greenOf({ data }) {
  const greens = data.filter((_, i) => i % 4 === 1)
  return greens.reduce((sum, green) => sum + green, 0) / greens.length
}

// An image of 258 pixels is first resized to whole blocks.
test.each([
  ['MASK', 256],
  ['MASK', 258],
  ['BLEND', 256],
])('%s leaves of %i pixels have no dark fringe in any mipmap of any size', async (alphaMode, side) => {
  const source = await leaves(side)
  const coverage = coverageOf(await texelsOf(source), 0.5)
  const { world, image } = await bakeImage(source, { alphaMode, settings })
  const files = image.streamed.levels.map(({ file }) => file)
  expect(new Set(files.map((file) => file.split('.')[1]))).toEqual(new Set(['ktx2']))
  for (const file of files) {
    const mipmaps = await mipmapsIn(readFileSync(join(world.store, file)))
    for (const mipmap of mipmaps.filter(({ width }) => alphaMode === 'BLEND' || width >= 4)) {
      expect(Math.abs(greenOf(mipmap) - LEAF[1])).toBeLessThan(10)
      if (alphaMode === 'MASK') expect(Math.abs(coverageOf(mipmap, 0.5) - coverage)).toBeLessThan(0.07)
    }
  }
})

test('colours are averaged as light, as in any other image', async () => {
  const stripes = await imageOf(256, (u) => new Array(3).fill(Math.floor(u * 64) % 2 ? 255 : 0))
  const { full } = await bakeImage(stripes, { settings })
  expect(Math.abs(greenOf(await decodeKtx2(full, 8)) - 188)).toBeLessThan(8)
})
