import { deflateSync } from 'node:zlib'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { bakeImage, decodeAsWorker, decodeSizes } from '../../fixtures/baked-images.ts'
import { photoOf, texelsOf, withPngChunk } from '../../fixtures/images.ts'
import { seeded } from '../../scripts/art/nature.ts'
import { mipmapsOf } from '../format/mipmaps.ts'

// Node has no canvas, so none of these passes by way of one.

function meanDifference(one, other) {
  expect([one.width, one.height]).toEqual([other.width, other.height])
  return one.data.reduce((sum, value, i) => sum + Math.abs(value - other.data[i]), 0) / one.data.length
}

const gamma = (png) => withPngChunk(png, 'gAMA', [0, 1, 0x86, 0xa0])

const KINDS = {
  'a PNG with gAMA': async (image) => gamma(await image.png().toBuffer()),
  'a PNG with a colour profile': (image) => image.withIccProfile('p3').png().toBuffer(),
  'a 16-bit PNG': (image) => image.toColourspace('rgb16').png().toBuffer(),
  'a 16-bit grey PNG': (image) => image.toColourspace('grey16').png().toBuffer(),
  'a JPEG with a colour profile': (image) => image.withIccProfile('p3').jpeg().toBuffer(),
  'a grey JPEG': (image) => image.toColourspace('b-w').jpeg().toBuffer(),
  'a CMYK JPEG': (image) => image.toColourspace('cmyk').jpeg({ quality: 100 }).toBuffer(),
  'a turned JPEG': (image) => image.withMetadata({ orientation: 6 }).jpeg().toBuffer(),
  'a turned PNG': (image) => image.withMetadata({ orientation: 8 }).png().toBuffer(),
  'a turned WebP': (image) => image.withMetadata({ orientation: 5 }).webp().toBuffer(),
  'a turned AVIF': (image) => image.withMetadata({ orientation: 7 }).avif({ effort: 0 }).toBuffer(),
  'a 10-bit AVIF': (image) => image.avif({ effort: 0, bitdepth: 10 }).toBuffer(),
}

for (const [kind, encode] of Object.entries(KINDS)) {
  test(`${kind} has the same texels at every size`, async () => {
    const source = await encode(photoOf(256, 192))
    const expected = mipmapsOf(await texelsOf(source), { isColour: true })
    const { world, image } = await bakeImage(source)
    const sizes = await decodeSizes(world, image)
    expect(sizes.length).toBeGreaterThan(1)
    expect(meanDifference(sizes.at(-1)[0], expected[0])).toBeLessThan(/CMYK|10-bit/.test(kind) ? 6 : 1e-9)
    for (const mipmaps of sizes) expect(meanDifference(mipmaps.at(-4), expected.at(-4))).toBeLessThan(2)
  })
}

test.each([
  ['jpeg', 'jpg'],
  ['png', 'png'],
  ['webp', 'webp'],
  ['avif', 'avif'],
])('a %s as earlier bakes stored it is upright in all 8 orientations', async (format, extension) => {
  for (let orientation = 1; orientation <= 8; orientation++) {
    const options = format === 'avif' ? { effort: 0 } : {}
    const bytes = await photoOf(24, 16).withMetadata({ orientation }).toFormat(format, options).toBuffer()
    const [decoded] = await decodeAsWorker(bytes, extension)
    expect(meanDifference(decoded, await texelsOf(bytes)), `orientation ${orientation}`).toBe(0)
  }
})

/** A PNG of random samples, whose rows have random filters. */
function randomPng(random, { width, height, depth, colourType, isInterlaced, hasTransparency }) {
  const bytes = (length, below = 256) => Array.from({ length }, () => Math.floor(random() * below))
  const bits = depth * [1, 0, 3, 1, 2, 0, 4][colourType]
  const adam7 = ['0088', '4088', '0448', '2044', '0224', '1022', '0112']
  const rows = (isInterlaced ? adam7 : ['0011']).flatMap((pass) => {
    const [left, top, across, down] = [...pass].map(Number)
    const [columns, count] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)]
    // Few values, so that some texels have the colour that is clear.
    const row = () => [...bytes(1, 5), ...bytes(Math.ceil((columns * bits) / 8), hasTransparency ? 2 : 256)]
    return columns > 0 ? Array.from({ length: count }, row).flat() : []
  })
  const header = [0, 0, 0, width, 0, 0, 0, height, depth, colourType, 0, 0, Number(isInterlaced)]
  const transparency = { 0: [0, 0], 2: [0, 0, 0, 0, 0, 0], 3: bytes(2) }[colourType]
  const chunks = [
    ['IHDR', header],
    colourType === 3 && ['PLTE', bytes(3 * 2 ** depth)],
    hasTransparency && transparency && ['tRNS', transparency],
    ['IDAT', deflateSync(Buffer.from(rows), { windowBits: 9 })],
    ['IEND', []],
  ]
  const empty = Buffer.alloc(0)
  const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1')
  return Buffer.concat([signature, ...chunks.filter(Boolean).map(([type, body]) => withPngChunk(empty, type, body))])
}

test('every layout of PNG is decoded as libpng decodes it', async () => {
  const random = seeded(1)
  const depths = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] }
  for (const [type, all] of Object.entries(depths)) {
    for (const depth of all) {
      for (let variant = 0; variant < 8; variant++) {
        const [width, height] = variant & 4 ? [19, 13] : [3, 2]
        const layout = {
          width,
          height,
          depth,
          colourType: Number(type),
          isInterlaced: variant & 1,
          hasTransparency: variant & 2,
        }
        const png = randomPng(random, layout)
        const [decoded] = await decodeAsWorker(png, 'png')
        expect(meanDifference(decoded, await texelsOf(png)), JSON.stringify(layout)).toBe(0)
      }
    }
  }
})

test('an opaque material keeps the colour under a low alpha, at every size', async () => {
  const source = await photoOf(256, 192, 4).png().toBuffer()
  const expected = mipmapsOf(await texelsOf(source), { isColour: true })
  const { world, image } = await bakeImage(source)
  for (const mipmaps of await decodeSizes(world, image)) {
    expect(meanDifference(mipmaps.at(-4), expected.at(-4))).toBeLessThan(2)
  }
})

test("format 2's stacked image has its alpha from its lower half", async () => {
  const halves = Buffer.of(10, 20, 30, 77, 77, 77)
  const bytes = await sharp(halves, { raw: { width: 1, height: 2, channels: 3 } })
    .webp({ lossless: true })
    .toBuffer()
  expect([...(await decodeAsWorker(bytes, 'webp', { stacked: true }))[0].data]).toEqual([10, 20, 30, 77])
})
