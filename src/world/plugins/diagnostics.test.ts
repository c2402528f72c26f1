import { PlaneGeometry, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { noisyImage, slab } from '../../../fixtures/worlds.ts'
import { memoryOfImage } from '../../format/detail.ts'
import { formatBytes } from '../../format/labels.ts'
import { reportOf } from '../../tools/check/report.ts'

test('a zone costs what its textures and finest meshes take, in the page as in the report', async () => {
  const model = slab()
  model.add('Dome', model.mesh(new SphereGeometry(3, 96, 48), model.material('#888')), { at: [10, 3, 0] })
  const poster = model.material('#fff', await noisyImage(512, 1))
  model.add('Poster', model.mesh(new PlaneGeometry(4, 4), poster), { at: [0, 2, -1] })
  const baked = await bake({ 'a.glb': model })
  const costIn = async (page) => page.settled().then(() => page.context.diagnostics.loads()[0].cost)

  const whole = await openWorld(baked, { with: 'physics', stream: false })
  const { memory, fullMemory, fullDownload } = await costIn(whole)
  expect(fullMemory).toBeGreaterThan(memoryOfImage(512, 512, 4))
  expect(memory).toBe(fullMemory)
  expect(whole.gpu.bytes() / fullMemory).toBeCloseTo(1, 1)
  expect(fullDownload).toBeGreaterThan(baked.zones[0].closeup.bytes * 2)
  const cells = [fullDownload, fullMemory].map((bytes) => `<td>${formatBytes(bytes)}</td>`)
  expect(await reportOf(baked, [], { mbps: 20, speed: 6 })).toContain(`<td>a</td>${cells.join('')}`)

  const tight = await costIn(await openWorld(baked, { with: 'physics', memoryMB: 0.8 }))
  expect(tight).toMatchObject({ fullMemory, fullDownload })
  expect(tight.memory).toBeLessThan(0.8 * 2 ** 20)
})
