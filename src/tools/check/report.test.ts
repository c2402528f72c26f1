import sharp from 'sharp'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { audit } from './audit.ts'
import { reportOf } from './report.ts'

const PLAYER = { mbps: 20, speed: 6 }
async function report(files) {
  const world = await bake(files)
  return reportOf(world, await audit(world, PLAYER), PLAYER)
}
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first)

test('a distant zone gets a map of its own, with its findings', async () => {
  const page = await report({
    'a.glb': ground(),
    'b.glb': ground(80),
    'far.glb': ground(20_120),
    'world.json': { start: 'a' },
  })
  const maps = matches(page, /(<svg.*?<\/svg>)/gs)
  expect(maps.map((map) => matches(map, /<rect.*?<title>(.*?)</g))).toEqual([['a', 'b'], ['far']])
  expect(maps.map((map) => map.includes('#finding-0'))).toEqual([false, true])
  expect(Number(matches(maps[0], /viewBox="\S+ \S+ (\S+)/g)[0])).toBeLessThan(200)
  expect(page).toContain('far: 19,960 m from the first map')
})

test('the map tells reached ground from the rest, and draws routes, even with no navmesh to ship', async () => {
  const page = await report({
    'a.glb': ground(),
    'b.glb': ground(80),
    'c.glb': ground(170),
    'world.json': { start: 'a', navigation: false },
  })
  const picture = sharp(Buffer.from(matches(page, /base64,(.*?)"/g)[0], 'base64'))
  const { data, info } = await picture.raw().toBuffer({ resolveWithObject: true })
  const colourAt = (x) => data.readUInt32BE((info.width * 100 + Math.round(((x + 40) / 250) * info.width)) * 4)
  const [a, b, gap, c] = [0, 80, 125, 170].map(colourAt)
  expect([info.width, b, gap & 0xff, new Set([a, gap, c]).size]).toEqual([1200, a, 0, 3])
  expect(matches(page, /<polyline points="(.*?)"/g)).toHaveLength(1)
})

test('a cell is labelled by its place in the grid, and small sizes are in KB', async () => {
  const page = await report({ 'town.glb': ground(0, 0, 100), 'world.json': { zones: { town: { split: 64 } } } })
  expect(matches(page, /<text[^>]*>(.*?)</g).sort()).toEqual(['@-1_-1', '@-1_0', '@0_-1', '@0_0'])
  expect(page).toMatch(/<td>town@0_0<\/td><td>\d+(\.\d)? KB<\/td><td>\d+(\.\d)? KB</)
})
