import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { collidersOf, project, surfaceOf } from '../../../fixtures/bake.ts'

const CORPUS = process.env.SEAMWALK_CORPUS
test.skipIf(!CORPUS).each([
  ['racing-track', 'track-draco', 100],
  ['proto-level', 'proto-level', 32],
  ['truck-town', 'town_model', 64],
])('%s keeps its surface when it is split', async (level, id, size) => {
  const { bake, write, source } = await project()
  cpSync(join(CORPUS, 'levels', level), source, { recursive: true })
  const surfaces = []
  for (const each of [false, size]) {
    await write({ 'world.json': { horizon: 5000, start: id, zones: { [id]: { split: each } } } })
    const world = await bake()
    expect(world.zones.length > 4 && world.zones.length < 150).toBe(Boolean(each))
    surfaces.push([await surfaceOf(world), await surfaceOf(world, collidersOf)])
  }
  for (const i of [0, 1]) expect(surfaces[1][i] / surfaces[0][i]).toBeCloseTo(1, 3)
})
