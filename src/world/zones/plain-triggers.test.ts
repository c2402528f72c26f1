import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cornersOf } from '../../format/space.ts'
import { enteredAfter } from './plain-triggers.ts'

const door = (x, isHull) => {
  const box = { min: [x - 0.005, 0, -1], max: [x + 0.005, 2, 1] }
  return { x, volume: isHull ? { hull: cornersOf(box) } : { box } }
}
function entered(doors, from, to) {
  const shares = doors.map(({ x, volume }) => ({ x, share: enteredAfter(volume, from, to) }))
  return shares.filter(({ share }) => share !== null).sort((a, b) => a.share - b.share)[0]?.x
}

test('of two volumes a centimetre thick, a move of any length enters the nearer', () => {
  const centimetres = (min, max) => fc.integer({ min, max }).map((value) => value / 100)
  const [reach, middle] = [centimetres(22, 1400), centimetres(-200_000, 200_000)]
  const property = fc.property(middle, reach, reach, fc.boolean(), (x, before, after, isHull) => {
    const doors = [door(x + 0.1, isHull), door(x - 0.1, isHull)]
    expect(entered(doors, [x - before, 0, 0], [x + after, 0, 0.5])).toBe(x - 0.1)
    expect(entered(doors, [x + after, 0, 0], [x - before, 0, 0.5])).toBe(x + 0.1)
    expect(entered(doors, [x - before, 0, 0], [x - 0.12, 0, 0])).toBeUndefined()
    expect(entered(doors, [x - before, 0, 1.1], [x + after, 0, 1.1])).toBeUndefined()
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('a volume is not entered by leaving it, or by a teleport across it', () => {
  expect(entered([door(0)], [0, 0, 0], [1, 0, 0])).toBeUndefined()
  expect(entered([door(0)], [0.0051, 0, 0], [1, 0, 0])).toBeUndefined()
  expect(entered([door(0)], [-50, 0, 0], [50, 0, 0])).toBeUndefined()
  expect(entered([door(0)], [-50, 0, 0], [0, 0, 0])).toBe(0)
})
