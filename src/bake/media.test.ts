import { expect, test } from 'vitest'
import { bake, ground, readJson } from '../../fixtures/bake.ts'

const entriesOf = (world) => world.manifest.pages.flatMap(({ file }) => readJson(world, file).zones)

test("a zone's ambience lies over the world's, and its music ships", async () => {
  const world = await bake({
    'a.glb': ground(),
    'b.glb': ground(80),
    'Müsik/Theme #1.OGG': 'OggS',
    'world.json': {
      ambience: { music: 'müsik\\theme #1.ogg', time: 9, fog: { distance: 500 } },
      zones: { b: { ambience: { music: null, fog: { color: '#123' } } } },
    },
  })
  const [a, b] = entriesOf(world).map(({ ambience: { probe: _, ...rest } }) => rest)
  expect(b).toEqual({ time: 9, fog: { distance: 500, color: '#123' } })
  expect(world.files).toContain(a.music)
})

test('the probe of a room is dark, though its roof is in the open, and that of a field is lit from above', async () => {
  const room = ground(80, 0, 10)
  room.box('Roof', [10, 1, 10], [80, 4, 0])
  for (const side of [-5, 5]) {
    room.box('Wall', [1, 4, 10], [80 + side, 2, 0])
    room.box('Wall', [10, 4, 1], [80, 2, side])
  }
  room.add('Spawn', null, { at: [80, 0, 0] })
  const world = await bake({ 'field.glb': ground(), 'room.glb': room, 'world.json': { ambience: {} } })
  const [field, inside] = entriesOf(world).map(({ ambience }) => ambience.probe)
  expect(field).toMatchObject({ sun: 1, sky: [1.772, 1.535, 0, 0].map((value) => expect.closeTo(value, 1)) })
  expect(inside).toEqual({ sun: 0, sky: [0, 0, 0, 0], bounce: Array(12).fill(0) })
})

test.each([
  [{ ambience: { music: 'gone.ogg' } }, /world\.json refers to "gone\.ogg", which is missing/],
  [{ ambience: { music: 'https://example.invalid/a.ogg' } }, /which is remote/],
  [{ ambience: { music: 'a.glb' } }, /"a\.glb" cannot be used there. Save it as one of \.aac/],
  [{ ambience: { music: 'pointer.mp3' } }, /is a Git LFS pointer/],
  [
    { zones: { a: { ambience: { fog: { colour: '#fff' } } } } },
    /unknown key "colour" in "zones.a.ambience.fog". Did you mean "color"/,
  ],
  [{ grounds: { Land: { textures: ['a.png'], tiles: 3 } } }, /Did you mean "tile"/],
])('%j is refused with its cause', async (settings, message) => {
  const files = {
    'a.glb': ground(),
    'pointer.mp3': 'version https://git-lfs.github.com/spec/v1',
    'world.json': settings,
  }
  await expect(bake(files)).rejects.toThrow(message)
})
