import { expect, test } from 'vitest'
import { seeded } from '../../../scripts/art/nature.ts'
import { createTrack } from './track.ts'

const pose = (time, x, ticket = 1) => ({ id: 'a', ticket, time, position: [x, 0, 0], yaw: 0 })

test('a steady run that arrives unevenly is drawn at a nearly even speed', () => {
  const [track, random] = [createTrack(), seeded(1)]
  // Sent 20 times a second, and relayed up to 60 ms later.
  const queue = Array.from({ length: 200 }, (_, i) => ({
    due: i / 20 + 0.06 * random(),
    pose: pose(500 + i / 20, (8 * i) / 20),
  }))
  const xs = []
  for (let frame = 0; frame < 540; frame++) {
    while (queue[0].due <= frame / 60) track.add(queue.shift().pose)
    xs.push(track.advance(1 / 60)?.position[0])
  }
  const speeds = xs.slice(60).map((x, i) => (x - xs[i + 59]) * 60)
  expect(Math.min(...speeds)).toBeGreaterThan(6.7)
  expect(Math.max(...speeds)).toBeLessThan(9.3)
  expect(8 * 9 - xs.at(-1)).toBeLessThan(2.5)
})

test('a respawn is a cut, and so is a clock that has begun again', () => {
  const track = createTrack()
  for (const next of [pose(9, 0), pose(9.05, 5, 2), pose(1, 7, 2)]) {
    track.add(next)
    expect(track.advance(1 / 60).position).toEqual(next.position)
  }
})
