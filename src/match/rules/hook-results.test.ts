import { expect, test } from 'vitest'
import { game } from '../../../fixtures/match.ts'

const spawns = [0, 5].map((x) => ({ position: [x, 0, 0] }))
const playWith = (hooks) => game({ spawns, bots: 2, round: () => hooks }, { people: 1 }).play()

test.each([
  ['hint', { text: 'Go' }],
  ['hint', Promise.resolve('Go')],
  ['marker', { x: 1, y: 2, z: 3 }],
  ['marker', [1, Number.NaN, 3]],
  ['camera', { position: [1, 2, 3] }],
  ['steer', { to: [1, 2, 3] }],
  ['steer', [1, 2, 3]],
])('a `%s` that returns %o ends in the lobby, and is named', (hook, result) => {
  const { manager, view, errors } = playWith({ [hook]: () => result })
  manager.tick(0.05)
  expect(view()).toMatchObject({ phase: 'lobby', hint: null, marker: null, camera: null })
  expect(errors).toEqual([expect.stringContaining(`Mode "m" has failed: its \`${hook}\` must return`)])
})

test('a hook may return false for nothing, and a hint may be a number', () => {
  const { manager, view } = playWith({ hint: () => 0, marker: () => false, camera: () => false, steer: () => false })
  manager.tick(0.05)
  expect(view()).toMatchObject({ phase: 'playing', hint: '0', marker: null, camera: null })
})

test.each([
  [{ title: { en: 'Race' } }, 'title'],
  [{ goal: { en: 'Run' } }, 'goal'],
  [{ teams: [{ name: 'A', goal: {}, sizes: { 1: 1 } }] }, 'goal'],
])('a mode with %o is refused', (mode, key) => {
  expect(() => game(mode)).toThrow(`Mode "m" has a \`${key}\` that is not text.`)
})
