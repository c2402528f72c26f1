import { expect, test } from 'vitest'
import { createRecentMotion, speedOf, updateMotion } from './velocity.ts'

function speedsOf(xs) {
  const motion = createRecentMotion([0, 0, 0])
  return xs.map((x, i) => {
    const hasStopped = updateMotion(motion, [x, 0, 0], i / 4)
    return hasStopped ? 'stopped' : speedOf(motion)
  })
}

test('steady movement has a velocity until it stops', () => {
  expect(speedsOf([0, 2, 4, 6, 6, 6])).toEqual([0, 0, 8, 8, 'stopped', 0])
})

test('neither a short jump nor a teleport has one', () => {
  expect(speedsOf([0, 0, 20, 20, 900, 1800, 1800])).toEqual([0, 0, 0, 0, 0, 0, 0])
})
