import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { project } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { recastRoutes } from '../../../fixtures/recast-routes.ts'
import { distance } from '../../format/space.ts'

const { SEAMWALK_CORPUS: CORPUS, SEAMWALK_THOROUGH: THOROUGH } = process.env
const LEVELS = ['levels/nav-test', 'levels/tower', 'levels/zdm2', ...(THOROUGH ? ['worlds/bistro'] : [])]

test.skipIf(!CORPUS).each(LEVELS)(
  'in %s, split at 16 m, the player walks 95 of 100 routes that Recast finds',
  async (level) => {
    const { bake, write, source } = await project()
    cpSync(join(CORPUS, level), source, { recursive: true })
    const files = globSync('*.{glb,gltf}', { cwd: source })
    const zones = Object.fromEntries(files.map((file) => [file.replace(/\.\w+$/, ''), { split: 16 }]))
    await write({ 'world.json': { zones } })
    const routes = await recastRoutes(
      files.map((file) => join(source, file)),
      100,
    )
    const page = await openWorld(await bake(), { with: 'player', step: 1 / 10 })
    await page.settled()
    const failed = []
    for (const [from, to] of routes) {
      await page.until(page.world.travel(from, { transition: false }))
      const result = await page.until(page.handle.goTo(to, { speed: 8 }))
      if (result !== 'arrived' || distance(page.world.position(), to) > 1) failed.push({ from, to, result })
    }
    expect(failed.length, JSON.stringify(failed)).toBeLessThanOrEqual(5)
  },
  1_800_000,
)
