import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { difference, shareOf } from '../support/pictures.ts'
import { CORPUS, expect, test } from '../support/test.ts'

test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')

test("Blender's start-up lamp lights a village, and burns none of it", async ({ publish, world }) => {
  const folder = join(CORPUS, 'reports/lamps')
  const gltf = JSON.parse(readFileSync(join(folder, 'site.gltf'), 'utf8'))
  await world.open(await publish(folder))
  const lit = await world.picture([0, 3, 12], [2, 0, 3])
  expect(await shareOf(lit, (...rgb) => Math.min(...rgb) > 240)).toBeLessThan(0.01)

  gltf.extensions.KHR_lights_punctual.lights[0].intensity = 0
  await world.open(await publish({ 'site.gltf': gltf, 'site.bin': readFileSync(join(folder, 'site.bin')) }))
  expect(await difference(lit, await world.picture([0, 3, 12], [2, 0, 3]))).toBeGreaterThan(0.05)
})
