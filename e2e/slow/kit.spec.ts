import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { mergeDocuments, unpartition } from '@gltf-transform/functions'
import { slab } from '../../fixtures/worlds.ts'
import { io } from '../../src/bake/read/io.ts'
import { entriesOf, filesSentBy, keepNoFiles } from '../support/sites.ts'
import { CORPUS, expect, test } from '../support/test.ts'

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
  await keepNoFiles(page)
  await world.open(site)
  const uploaded = () => page.evaluate(() => window.probe.total)
  const [atStart, fetchedAtStart] = [await uploaded(), filesSentBy(site).length]
  expect(fetchedAtStart).toBeGreaterThan(pieces.length)
  expect(await world.walkTo([120, 0, 12], 40)).toBe('arrived')
  await world.settled()

  const files = filesSentBy(site)
  expect(files.filter((file) => file.endsWith('.png'))).toHaveLength(1)
  // A street's own layout is no piece. It is asked for again if a change of speed has cancelled its prefetch.
  const layoutOf = ({ closeup }) => [closeup.file, closeup.colliders].map((file) => `world/files/${file}`)
  const own = Object.values(entriesOf(site)).flatMap(layoutOf)
  expect(files.filter((file, i) => files.indexOf(file) < i && !own.includes(file))).toEqual([])
  // The two further streets bring their own layout, drawn and solid, and nothing else.
  const { c, d } = entriesOf(site)
  const layouts = [c, d].flatMap(layoutOf)
  expect(files).toEqual(expect.arrayContaining(layouts))
  // The colliders of all four come in one pack.
  const colliders = Object.values(entriesOf(site)).map(({ closeup }) => `world/files/${closeup.colliders}`)
  expect(files.slice(fetchedAtStart).filter((file) => ![...layouts, ...colliders].includes(file))).toEqual([])
  const atEnd = await uploaded()
  expect(atEnd.textureBytes).toBe(atStart.textureBytes)
  expect(atEnd.bufferBytes - atStart.bufferBytes).toBeLessThan(atStart.bufferBytes / 50)
})
