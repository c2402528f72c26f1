import { expect, test } from 'vitest'
import { summarise } from './summary.ts'

test('a repeated name is listed once, and the rest counts objects', () => {
  const baked = { tags: { nocol: [...'aabcdeef'] }, notes: [], warnings: [] }
  const sources = [{ source: { label: 'a.glb' }, baked, pathFaults: [] }]
  expect(summarise({ sources, modeScenes: [], zones: [], warnings: [] })[0]).toBe(
    'a.glb: nocol on "a" × 2, "b", "c", "d" and 3 more',
  )
})

test('a name cannot clear the terminal, or begin a line of its own', () => {
  const baked = { tags: { nocol: ['\x9b2J'] }, notes: [], warnings: ['"Tür\nerror: \u202e" is odd'] }
  const sources = [{ source: { label: '\x1b[31m.glb' }, baked, pathFaults: [] }]
  expect(summarise({ sources, modeScenes: [], zones: [], warnings: [] }).slice(0, 2)).toEqual([
    String.raw`\u001b[31m.glb: nocol on "\u009b2J"`,
    String.raw`warning: \u001b[31m.glb: "Tür\u000aerror: \u202e" is odd`,
  ])
})
