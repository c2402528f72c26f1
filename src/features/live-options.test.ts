import { expect, test } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { ambience } from './ambience/ambience.ts'
import { LiveOptions } from './live-options.ts'

test('options are the same object until one changes, and a listener hears of each change', () => {
  const options = new LiveOptions({ size: 2 }, ({ size = 1, label = 'Skip' }) => ({ size, label }))
  const heard = []
  const cancel = options.follow((current) => heard.push(current))
  expect(options.current).toBe(heard[0])
  options.set({ label: null })
  options.set({ size: undefined })
  cancel()
  options.set({ size: 3 })
  expect(heard.map(Object.values)).toEqual([
    [2, 'Skip'],
    [2, null],
    [1, null],
  ])
})

test("ambience's options change while it runs", async () => {
  const plugin = ambience({ sky: false })
  const { scene } = await openWorld(await bake({ 'a.glb': ground() }), { plugins: [plugin] })
  const root = scene.getObjectByName('seamwalk ambience')
  const shown = () => [root.children[0].shadow.camera.right, root.getObjectsByProperty('isMesh', true).length]
  expect(shown()).toEqual([45, 0])
  plugin.setOptions({ shadowReach: 10, sky: true })
  expect(shown()).toEqual([10, 1])
})
