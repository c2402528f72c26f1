import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { bake, ground, readJson } from '../../../fixtures/bake.ts'
import { stripTags } from './strip-tags.ts'

// That the same samples come out of each is tested in a browser, by e2e/music.spec.ts.
const NAMES = globSync('*', { cwd: 'fixtures/music', ignore: ['make.sh'] })
const read = (name) => readFileSync(join('fixtures/music', name))
const strip = (...parts) => stripTags(bytesOf(...parts), 'music')
const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')))
const littleEndian = (...values) => Buffer.from(Uint32Array.from(values).buffer)
const bigEndian = (...values) => littleEndian(...values).swap32()

test('no tag of any music is published', async () => {
  const zones = NAMES.map((music, i) => [`zone${i}`, { ambience: { music } }])
  const world = await bake({
    ...Object.fromEntries(NAMES.map((name) => [name, read(name)])),
    ...Object.fromEntries(zones.map(([id], i) => [`${id}.glb`, ground(i * 10, 0, 10)])),
    'world.json': { zones: Object.fromEntries(zones) },
  })
  const entries = world.manifest.pages.flatMap(({ file }) => readJson(world, file).zones)
  const tagged = NAMES.filter((name, i) => {
    expect(read(name).includes('PRIVATE')).toBe(true)
    const { music } = entries.find(({ id }) => id === `zone${i}`).ambience
    return /PRIVATE|PNG|2021/.test(readFileSync(join(world.store, music), 'latin1'))
  })
  expect([NAMES.length, tagged]).toEqual([14, []])
})

test.each(NAMES)('%s has nothing more to lose once it is stripped, and damage to it gets a message', (name) => {
  const stripped = strip(read(name))
  expect(strip(stripped).equals(stripped)).toBe(true)
  const place = fc.nat(stripped.length - 1)
  const property = fc.property(fc.array(fc.tuple(place, fc.nat(255))), place, (changes, cut) => {
    const damaged = Buffer.from(stripped)
    for (const [at, byte] of changes) damaged[at] = byte
    try {
      expect(strip(damaged.subarray(0, damaged.length - cut)).length).toBeLessThan(2 * stripped.length)
    } catch ({ message }) {
      expect(message).toMatch(/^music cannot be used as music: it/)
    }
  })
  fc.assert(property, { seed: 19, numRuns: 30 })
})

function id3(content, { footer = false } = {}) {
  const header = bytesOf([4, 0, footer ? 16 : 0, 0, 0, content.length >> 7, content.length & 127])
  return bytesOf('ID3', header, content, footer ? bytesOf('3DI', header) : '')
}
const APE_ITEM = bytesOf(littleEndian(7, 0), 'Title\0PRIVATE')
const apeHeader = (flags) => bytesOf('APETAGEX', littleEndian(2000, APE_ITEM.length + 32, 1, flags, 0, 0))
const TRAILING = {
  ID3v1: 'TAGPRIVATE'.padEnd(128, '\0'),
  APE: bytesOf(apeHeader(0xa000_0000), APE_ITEM, apeHeader(0x8000_0000)),
  Lyrics3: 'LYRICSBEGINLYR00007PRIVATE000026LYRICS200',
  ID3v2: id3('PRIVATE', { footer: true }),
}

test.each(['cover.mp3', 'id3-ape.aac', 'cover.flac', 'bext.wav', 'cover.opus', 'cover.m4a', 'vorbis.webm'])(
  '%s loses the tags that any tagger may put around it',
  (name) => {
    const clean = strip(read(name))
    for (const after of [...Object.values(TRAILING), bytesOf(TRAILING.APE, TRAILING.Lyrics3, TRAILING.ID3v1)]) {
      expect(strip(id3('PRIVATE'), id3('PRIVATE', { footer: true }), clean, after).equals(clean)).toBe(true)
    }
  },
)

test('MP3 keeps every frame and its gapless header, past tags and junk between them', () => {
  const file = read('cover.mp3')
  const frames = file.subarray(file.indexOf('Xing') - 13, -128)
  // Its last frame has 36 bytes, which Firefox would lose at the very end of a file.
  const emptyTag = bytesOf('TAG', Buffer.alloc(124), [255])
  expect(strip(file).equals(bytesOf(frames, emptyTag))).toBe(true)
  const lookAlike = bytesOf(frames.subarray(0, 4), 'PRIVATE'.repeat(100))
  const joined = strip('\0\0', lookAlike, frames, id3(frames), frames, 'PRIVATE')
  expect(joined.equals(bytesOf(frames, frames))).toBe(true)
})

test('WAV keeps its samples, whatever chunks lie around them, padded or not', () => {
  const chunk = (id, content) => bytesOf(id, littleEndian(content.length), content)
  const riff = (...chunks) => chunk('RIFF', bytesOf('WAVE', ...chunks))
  const [format, data] = [chunk('fmt ', littleEndian(0x1_0001, 8000, 8000, 0x8_0001)), chunk('data', 'odd')]
  const [padded, unpadded] = [bytesOf(chunk('iXML', 'PRIVATE'), '\0'), chunk('_PMX', 'PRIVATE')]
  const clean = riff(format, data, '\0')
  expect(strip(riff(padded, format, unpadded, data, '\0', chunk('id3 ', id3('PRIVATE'))))).toEqual(clean)
  expect(strip(riff(format, 'data', littleEndian(0xffff_ffff), 'odd'))).toEqual(clean)
})

test("Apple's figures for gapless playing are kept, alone", () => {
  const figures = ` 00000000 00000840 000001CA 00000000003F31F6${' 00000000'.repeat(8)}`
  const comment = Buffer.from(`\ufeffiTunSMPB\0\ufeff${figures}\0PRIVATE`, 'utf16le')
  const mp3 = strip(id3(bytesOf('COMM', comment)), read('cover.mp3'))
  const box = (type, ...parts) => bytesOf(bigEndian(bytesOf(...parts).length + 8), type, ...parts)
  const item = bytesOf(box('name', bigEndian(0), 'iTunSMPB'), box('data', bigEndian(1, 0), figures))
  const file = read('cover.m4a')
  const movie = file.lastIndexOf('moov') - 4
  const userData = box('udta', box('meta', bigEndian(0), box('ilst', box('----', item), box('\xa9nam', 'PRIVATE'))))
  const m4a = strip(file.subarray(0, movie), box('moov', userData, file.subarray(movie + 8)))
  expect([mp3.includes(`iTunSMPB\0${figures}`), m4a.includes(item)]).toEqual([true, true])
  for (const each of [mp3, m4a]) expect([each.includes('PRIVATE'), strip(each).equals(each)]).toEqual([false, true])
})

test('a file that is no music is refused by name, and one with the wrong extension is stripped', async () => {
  const withMusic = (bytes) =>
    bake({ 'a.glb': ground(), 'a.mp3': bytes, 'world.json': { ambience: { music: 'a.mp3' } } })
  await expect(withMusic('<html>')).rejects.toThrow(/"a\.mp3" cannot be used as music: it is not AAC, FLAC, MP3/)
  const { files, store } = await withMusic(read('cover.m4a'))
  const published = readFileSync(
    join(
      store,
      files.find((file) => file.endsWith('.mp3')),
    ),
  )
  expect(published.equals(strip(read('cover.m4a')))).toBe(true)
})
