import sharp from 'sharp'
import { SphereGeometry } from 'three'
import { inwards, village, withShape } from '../../fixtures/surroundings.ts'
import { difference, shareOf } from '../support/pictures.ts'
import { expect, test } from '../support/test.ts'

const sphere = (radius) => inwards(new SphereGeometry(radius, 32, 16))
const PAINT = [
  [230, 80, 30],
  [250, 240, 60],
]
/** WebGPURenderer tone-maps the whole picture, and no light gives a bright, strong colour exactly. */
const WITHIN = { webgl: 4, webgpu: 12 }
const isColour =
  (colour, within) =>
  (...pixel) =>
    pixel.every((value, channel) => Math.abs(value - colour[channel]) <= within)

/** Sixteen stripes of two colours. */
function stripes() {
  const pixels = Buffer.alloc(1024 * 64 * 3).map((_, i) => PAINT[Math.floor(i / 3 / 64) % 2][i % 3])
  return sharp(pixels, { raw: { width: 1024, height: 64, channels: 3 } })
    .png()
    .toBuffer()
}

test('a modelled sky shows as painted, although it is lit, in the fog, and beyond the far plane', async ({
  renderer,
  publish,
  world,
}) => {
  const model = withShape(village(), sphere(30_000), 'lit', { image: await stripes() })
  const { player } = await world.open(await publish({ 'village.glb': model }))
  expect(player).toMatchObject({ grounded: true, falls: 0, position: { 1: expect.closeTo(0, 1) } })
  for (const x of [-1, 1]) {
    const picture = await world.picture([0, 8, 0], [x * 10, 14, 1])
    const shares = await Promise.all(PAINT.map((colour) => shareOf(picture, isColour(colour, WITHIN[renderer]))))
    expect(Math.min(...shares)).toBeGreaterThan(0.3)
    expect(shares[0] + shares[1]).toBeGreaterThan(0.9)
  }
})

test('a dome casts no shadow on the village in it', async ({ publish, world }) => {
  const pictures = []
  for (const model of [village(), withShape(village(), sphere(80), 'unlit')]) {
    await world.open(await publish({ 'village.glb': model }), 'quality=high&ui=0')
    pictures.push(await world.picture([10, 12, 2], [10, 0, 0]))
  }
  expect(await difference(...pictures)).toBeLessThan(0.02)
})
