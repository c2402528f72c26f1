// What the benchmark times, these tests count.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { mergeDocuments, unpartition } from '@gltf-transform/functions'
import { heavyZone } from '../bench/worlds.ts'
import { io } from '../src/bake/read/io.ts'
import { recordFrames } from './support/probe.ts'
import { CORPUS, expect, test } from './support/test.ts'
import { slab } from './support/worlds.ts'

const MB = 2 ** 20

test('a heavy zone is warmed a little in each frame, and drawn in at most 40 calls', async ({
  page,
  publish,
  world,
}) => {
  const settings = { start: 'far', horizon: 100 }
  await world.open(
    await publish({
      'far.glb': slab(-160),
      'near.glb': slab(-80),
      'heavy.glb': await heavyZone(0),
      'world.json': settings,
    }),
  )
  const frames = await recordFrames(page, async () => {
    await world.walkTo([-100, 0, 0])
    expect((await world.settled()).zones.heavy.state).toBe('ready')
  })
  const total = (key) => frames.reduce((sum, frame) => sum + frame[key], 0)
  const most = (key) => Math.max(...frames.map((frame) => frame[key]))
  expect(total('textureBytes') / MB).toBeCloseTo(4 * 16, 0)
  expect(total('links')).toBeGreaterThanOrEqual(4)
  expect(most('textureBytes')).toBeLessThanOrEqual(9 * MB)
  expect(most('bufferBytes')).toBeLessThanOrEqual(MB)
  expect(most('links')).toBe(1)

  await world.travel('heavy')
  await world.picture([0, 90, 60], [0, 0, 0])
  const { draws, triangles } = await page.evaluate(() => window.probe.last)
  expect(triangles).toBeGreaterThan(199_000)
  expect(draws).toBeLessThanOrEqual(40)
})

test('a town built from a kit downloads and uploads each piece and texture once', async ({ page, publish, world }) => {
  test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')
  const kit = join(CORPUS, 'kits/kaykit-dungeon')
  const pieces = await Promise.all(
    readdirSync(kit)
      .filter((name) => name.endsWith('.glb'))
      .map((name) => io.read(join(kit, name))),
  )

  /** As an export would be: with its own copy of every piece that it uses, and of that piece's texture. */
  async function street(x) {
    const model = slab(x, 0, 40)
    pieces.forEach((piece, i) => {
      const copies = mergeDocuments(model.document, piece)
      const place = model.add('Lot', null, {
        at: [x - 18 + (i % 10) * 4, 0, -18 + Math.floor(i / 10) * 3],
        turn: x + i,
      })
      const scene = copies.get(piece.getRoot().listScenes()[0])
      for (const node of scene.listChildren()) place.addChild(node)
      scene.dispose()
    })
    model.add('Spawn', null, { at: [x, 0, 12] })
    await model.document.transform(unpartition())
    return model
  }
  const site = await publish({
    'a.glb': await street(0),
    'b.glb': await street(40),
    'c.glb': await street(80),
    'd.glb': await street(120),
  })
  await world.open(site)
  const uploaded = () => page.evaluate(() => window.probe.total)
  const [atStart, fetchedAtStart] = [await uploaded(), site.requests.length]
  expect(fetchedAtStart).toBeGreaterThan(pieces.length)
  expect(await world.walkTo([120, 0, 12], 40)).toBe('arrived')
  await world.settled()

  const files = site.requests.map(({ file }) => file)
  expect(files.filter((file) => file.endsWith('.png'))).toHaveLength(1)
  expect(files.filter((file, i) => files.indexOf(file) < i)).toEqual([])
  // The two further streets bring their own layout, and nothing else.
  expect(files.slice(fetchedAtStart)).toHaveLength(2)
  const atEnd = await uploaded()
  expect(atEnd.textureBytes).toBe(atStart.textureBytes)
  expect(atEnd.bufferBytes - atStart.bufferBytes).toBeLessThan(atStart.bufferBytes / 50)
})
