import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { crc32, deflateSync } from 'node:zlib'
import { read, write } from 'ktx-parse'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { bake, project } from '../../../fixtures/bake.ts'
import { bakeImage } from '../../../fixtures/baked-images.ts'
import { photoOf, poster, texelsOf, withPngChunk } from '../../../fixtures/images.ts'
import { decodeKtx2 } from '../read/basis.ts'

const EXIF = { IFD0: { Artist: 'SECRET artist' }, IFD2: { BodySerialNumber: 'SECRET serial' } }
const XMP = '<x:xmpmeta xmlns:x="adobe:ns:meta/">SECRET place</x:xmpmeta>'
const CORPUS = process.env.SEAMWALK_CORPUS ?? ''

const tagged = (image) => image.withExif(EXIF).withXmp(XMP).withIccProfile('p3')
const withTrailer = (bytes) => Buffer.concat([bytes, Buffer.from('SECRET trailer')])

function segment(marker, text) {
  const body = Buffer.from(text, 'latin1')
  return Buffer.concat([Buffer.of(0xff, marker, (body.length + 2) >> 8, (body.length + 2) & 255), body])
}

/** With a JFIF thumbnail, IPTC, a maker's segment, and a comment that comes after the last scan. */
const withSegments = (jpeg) =>
  Buffer.concat([
    jpeg.subarray(0, 2),
    segment(0xe0, 'JFIF\0\x01\x01\0\0\x01\0\x01\x02\x01SECRET'),
    segment(0xed, 'Photoshop 3.0\x008BIM SECRET caption'),
    segment(0xe5, 'SECRET \xff\xd9 maker'),
    jpeg.subarray(2, -2),
    segment(0xfe, 'SECRET comment'),
    jpeg.subarray(-2),
  ])

function withTextChunks(png) {
  const zipped = Buffer.concat([Buffer.from('SECRET\0\0'), deflateSync('zipped')])
  return withPngChunk(withPngChunk(withPngChunk(png, 'tEXt', 'Author\0SECRET'), 'zTXt', zipped), 'prVw', 'SECRET')
}

const FILES = {
  'a JPEG': async () => withSegments(await tagged(photoOf(200, 150)).jpeg().toBuffer()),
  'a progressive JPEG': async () => withSegments(await tagged(photoOf(64, 48)).jpeg({ progressive: true }).toBuffer()),
  'a PNG': async () => withTextChunks(await tagged(photoOf(200, 150)).png().toBuffer()),
  'a PNG with a palette and alpha': () =>
    tagged(photoOf(64, 48, 4))
      .png({ palette: true })
      .toBuffer(),
  'a WebP': () => tagged(photoOf(200, 150)).webp().toBuffer(),
  'a WebP with alpha': () =>
    tagged(photoOf(65, 47, 4))
      .webp()
      .toBuffer(),
  'a lossless WebP': () =>
    tagged(photoOf(64, 48, 4))
      .webp({ lossless: true })
      .toBuffer(),
  'an AVIF': () => tagged(photoOf(200, 150)).avif({ effort: 0 }).toBuffer(),
}

const publishedOf = (world) => Buffer.concat(world.files.map((file) => readFileSync(join(world.store, file))))

for (const [kind, make] of Object.entries(FILES)) {
  test(`${kind} is published with no metadata, and with no loss`, async () => {
    const source = await make()
    expect(source.includes('SECRET')).toBe(true)
    const { world, full } = await bakeImage(withTrailer(source))
    expect(publishedOf(world).includes('SECRET')).toBe(false)
    const { format, exif, xmp, iptc, icc, comments } = await sharp(full).metadata()
    expect([exif, xmp, iptc, icc, comments].filter(Boolean)).toEqual([])
    expect(format).toBe((await sharp(source).metadata()).format)
    expect(Buffer.compare((await texelsOf(full)).data, (await texelsOf(source)).data)).toBe(0)
  })
}

test('a file that is converted loses its metadata too', async () => {
  const sources = [
    tagged(photoOf(64, 48, 4)).avif({ effort: 0 }),
    photoOf(200, 150).withExif(EXIF).toColourspace('cmyk').jpeg(),
    sharp([await photoOf(8, 8).png().toBuffer(), await photoOf(8, 8).negate().png().toBuffer()], {
      join: { animated: true },
    })
      .withXmp(XMP)
      .webp(),
  ]
  for (const source of sources) {
    const bytes = await source.toBuffer()
    expect(bytes.includes('SECRET')).toBe(true)
    expect(publishedOf((await bakeImage(bytes)).world).includes('SECRET')).toBe(false)
  }
})

test('bytes after the end of the zlib stream of a PNG are not published', async () => {
  const png = await photoOf(16, 16).png().toBuffer()
  const chunk = Buffer.from('IDATSECRET')
  const checksum = Buffer.alloc(4)
  checksum.writeUInt32BE(crc32(chunk))
  const padded = Buffer.concat([png.subarray(0, -12), Buffer.of(0, 0, 0, 6), chunk, checksum, png.subarray(-12)])
  expect(publishedOf((await bakeImage(padded)).world).includes('SECRET')).toBe(false)
})

test('a KTX2 file is published with no keys and values, at any size, and with its mipmaps as they came', async () => {
  const made = await bakeImage(await photoOf(256, 256).png().toBuffer(), { settings: { textures: 'ktx2' } })
  const container = read(made.full)
  expect(container.keyValue).toEqual({})
  const source = write({ ...container, keyValue: { KTXwriter: 'SECRET', author: 'SECRET' } }, { keepWriter: true })
  const { world, image, full } = await bakeImage(withTrailer(source))
  expect(publishedOf(world).includes('SECRET')).toBe(false)
  expect(read(full).levels).toEqual(container.levels)
  const sizes = image.streamed.levels.map(({ file }) => decodeKtx2(readFileSync(join(world.store, file)), 256))
  expect((await Promise.all(sizes)).map(({ width }) => width)).toEqual([128, 256])
})

test('a ground and a lightmap that world.json names are published with no metadata', async () => {
  const { model, geometry } = poster()
  geometry.setAttribute('uv1', geometry.attributes.uv)
  model.add('Room', model.mesh(geometry, model.material('#eee').setName('Room')))
  const world = await bake({
    'a.glb': model,
    'grass.jpg': await FILES['a JPEG'](),
    'light.png': await FILES['a PNG'](),
    'world.json': {
      grounds: { Poster: { textures: ['grass.jpg'], tile: 4 } },
      lightmaps: { Room: { texture: 'light.png' } },
    },
  })
  expect(world.files.filter((file) => /\.(jpg|png)$/.test(file)).length).toBeGreaterThanOrEqual(2)
  expect(publishedOf(world).includes('SECRET')).toBe(false)
})

const report = join(CORPUS, 'reports/photo-metadata')
test.skipIf(!existsSync(report))("a photo's position, owner and serial number are not published", async () => {
  const world = await (await project()).bake({ source: report })
  expect(publishedOf(world).toString('latin1')).not.toMatch(/Exif|made-up-owner|SERIAL/)
})
