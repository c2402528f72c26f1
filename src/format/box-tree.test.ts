import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createBoxTree } from './box-tree.ts'
import { distanceXZ, grow, pointBox } from './space.ts'

const square = (x, z, half) => grow(pointBox([x, 0, z]), half)

test('it finds what a search of every box finds', () => {
  const box = fc.tuple(fc.integer(), fc.integer(), fc.nat(2 ** 28)).map((numbers) => square(...numbers))
  const agrees = fc.property(fc.array(box, { minLength: 1, maxLength: 60 }), box, (boxes, area) => {
    const tree = createBoxTree(boxes, (each) => each)
    const distances = boxes.map((each) => distanceXZ(area, each))
    expect(new Set(tree.near(area, 2 ** 29))).toEqual(new Set(boxes.filter((_, i) => distances[i] <= 2 ** 29)))
    expect(distanceXZ(area, tree.nearest(area))).toBe(Math.min(...distances))
  })
  fc.assert(agrees, { seed: 1 })
})

test('a search among 10,000 boxes reads only a few of them', () => {
  const read = new Set()
  const watched = (box) => new Proxy(box, { get: (target, key) => read.add(target) && target[key] })
  const boxes = Array.from({ length: 10_000 }, (_, i) => watched(square((i % 100) * 10, Math.floor(i / 100) * 10, 4)))
  const tree = createBoxTree(boxes, (each) => each)
  read.clear()
  expect(tree.near(pointBox([500, 0, 500]))).toHaveLength(1)
  expect(read.size).toBeLessThan(8)
})
