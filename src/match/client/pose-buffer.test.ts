import { expect, test } from 'vitest'
import { seeded } from '../../../scripts/art/nature.ts'
import { createPoseBuffer } from './pose-buffer.ts'

const pose = (time, x, sequence = 1) => ({ id: 'a', sequence, time, position: [x, 0, 0], yaw: 0 })

test('a steady run that arrives unevenly is drawn at a nearly even speed', () => {
  const [buffer, random] = [createPoseBuffer(), seeded(1)]
  // Sent 20 times a second, and relayed up to 60 ms later.
  const queue = Array.from({ length: 200 }, (_, i) => ({
    due: i / 20 + 0.06 * random(),
    pose: pose(500 + i / 20, (8 * i) / 20),
  }))
  const xs = []
  for (let frame = 0; frame < 540; frame++) {
    while (queue[0].due <= frame / 60) buffer.add(queue.shift().pose)
    xs.push(buffer.advance(1 / 60)?.position[0])
  }
  const speeds = xs.slice(60).map((x, i) => (x - xs[i + 59]) * 60)
  expect(Math.min(...speeds)).toBeGreaterThan(6.7)
  expect(Math.max(...speeds)).toBeLessThan(9.3)
  expect(8 * 9 - xs.at(-1)).toBeLessThan(2.5)
})

test('a respawn is a cut, and so is a clock that has begun again', () => {
  const buffer = createPoseBuffer()
  for (const next of [pose(9, 0), pose(9.05, 5, 2), pose(1, 7, 2)]) {
    buffer.add(next)
    expect(buffer.advance(1 / 60).position).toEqual(next.position)
  }
})
