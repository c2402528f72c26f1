import { expect, test } from 'vitest'
import { timeLeft } from './progress-bar.ts'

test('the time left follows the pace so far', () => {
  expect([0, 1, 100, 900].map((done) => timeLeft(9000, done, 1000))).toEqual([
    '',
    ', 2 h 30 min left',
    ', 81 s left',
    ', 1 s left',
  ])
  expect(timeLeft(9000, 10, 1000)).toBe(', 15 min left')
})
