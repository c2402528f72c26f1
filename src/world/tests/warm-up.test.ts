// What the benchmark times, this counts.
import { expect, test } from 'vitest'
import { heavyZone } from '../../../bench/worlds.ts'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'

const MB = 2 ** 20

test('a heavy zone is warmed and refined a little in each frame, and drawn in at most 40 calls', async () => {
  const files = {
    'far.glb': slab(-160),
    'near.glb': slab(-80),
    'heavy.glb': await heavyZone(0),
    'world.json': { horizon: 60 },
  }
  const page = await openWorld(await bake(files), { at: [-190, 2, 0], step: 1 / 60 })
  page.renderer.setSize(3840, 2160, false)
  await page.settled()
  const frames = []
  page.gpu.calls.length = 0
  page.onFrame = () => {
    const calls = page.gpu.calls.splice(0)
    const sum = (name, of) => calls.reduce((total, call) => total + (call.name === name ? of(call.args) : 0), 0)
    frames.push({
      textureBytes: sum('texSubImage2D', (args) => args[8]),
      bufferBytes: sum('bufferData', (args) => args[1]),
      links: sum('linkProgram', () => 1),
      draws: sum('drawElements', (args) => Math.sign(args[1])),
      triangles: sum('drawElements', (args) => args[1] / 3),
    })
  }
  expect((await page.moveCamera([-80, 2, 0])).zones.heavy.state).toBe('ready')
  await page.moveCamera([0, 2, 0])
  const total = (key) => frames.reduce((sum, frame) => sum + frame[key], 0)
  const most = (key) => Math.max(...frames.map((frame) => frame[key]))
  expect(total('textureBytes')).toBeGreaterThan(4 * 21 * MB)
  expect(total('bufferBytes')).toBeGreaterThan(3 * MB)
  expect(total('links')).toBe(0)
  expect(most('textureBytes')).toBeLessThanOrEqual(1.5 * MB)
  expect(most('bufferBytes')).toBeLessThanOrEqual(MB)
  expect(frames.at(-1).triangles).toBeGreaterThan(150_000)
  expect(frames.at(-1).draws).toBeLessThanOrEqual(40)
})
