import { expect, test } from 'vitest'
import { summarise } from './summary.ts'

test('a repeated name is listed once, and the rest counts objects', () => {
  const baked = { tags: { nocol: [...'aabcdeef'] }, notes: [], warnings: [] }
  const sources = [{ source: { label: 'a.glb' }, baked, pathFaults: [] }]
  expect(summarise({ sources, modeScenes: [], zones: [], warnings: [] })[0]).toBe(
    'a.glb: nocol on "a" × 2, "b", "c", "d" and 3 more',
  )
})
