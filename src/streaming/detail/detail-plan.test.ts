import fc from 'fast-check'
import { expect, test } from 'vitest'
import { grow, pointBox } from '../../format/space.ts'
import { pixelSizeAt } from '../view/viewpoint.ts'
import { BASE, excessOf, magnificationOf, planDetail, planDetailInSteps } from './detail-plan.ts'
import { memoryMBFor } from './device-budget.ts'

const SIDES = [128, 256, 512, 1024, 2048]
const image = (name, magnification) => ({
  isImage: true,
  baseError: 1 / 32,
  levels: SIDES.map((side) => ({ key: `${name} ${side}`, error: 1 / side, memory: side * side })),
  magnification,
})
const eye = { kind: 'perspective', position: [0, 0, 0], pixel: 0.002, radius: 0 }
const boxAt = (x, y = 0, z = 0) => grow(pointBox([x, y, z]), 1)

test('an image gets the smallest size whose texels are no larger than pixels', () => {
  const sideAt = (metres) => {
    const magnification = magnificationOf([{ box: boxAt(metres + 1), scale: 4 }], [eye])
    return SIDES[planDetail([image('a', magnification)], Infinity).levels[0]] ?? 32
  }
  expect([0.5, 2, 5, 10, 40, 100].map(sideAt)).toEqual([2048, 1024, 512, 256, 128, 32])
})

test('any plan fits its room, and nothing in it is blurrier than the rest without need', () => {
  const images = fc
    .array(fc.integer({ min: 1, max: 5000 }), { maxLength: 40 })
    .map((all) => all.map((each, i) => image(i, each)))
  const holds = fc.property(images, fc.nat(2 ** 25), (items, room) => {
    const { levels, memory, coarseness } = planDetail(items, room)
    expect(memory).toBe(items.reduce((sum, item, i) => sum + (item.levels[levels[i]]?.memory ?? 0), 0))
    expect(memory).toBeLessThanOrEqual(room)
    for (const [i, item] of items.entries()) {
      if (levels[i] < SIDES.length - 1) expect(excessOf(item, levels[i])).toBeLessThanOrEqual(coarseness)
      if (levels[i] > BASE) expect(excessOf(item, levels[i] - 1)).toBeGreaterThan(coarseness)
    }
    if (coarseness > 1) expect(planDetail(items, Infinity).memory).toBeGreaterThan(room)
  })
  fc.assert(holds, { seed: 1, numRuns: 300 })
})

test('a level that two items share is paid for once', () => {
  expect(planDetail([image('a', 200), image('a', 200)], Infinity).memory).toBe(256 * 256)
})

test('an orbiting camera asks for the same detail all round; an orthographic one, at any depth but not far aside', () => {
  expect(pixelSizeAt([{ ...eye, radius: 5 }], boxAt(26))).toBeCloseTo(0.04)
  const flat = { kind: 'orthographic', position: [0, 500, 0], direction: [0, -1, 0], pixel: 0.05, radius: 30 }
  expect([boxAt(0, 490), boxAt(25), boxAt(0, -900)].map((box) => pixelSizeAt([flat], box))).toEqual([0.05, 0.05, 0.05])
  expect(pixelSizeAt([flat], boxAt(100))).toBeGreaterThan(0.5)
})

test('the default budget suits the device', () => {
  const devices = [
    { isTouch: false },
    { isTouch: true },
    { isTouch: true, memoryGB: 8 },
    { isTouch: false, memoryGB: 4 },
    { isTouch: true, memoryGB: 2 },
  ]
  expect(devices.map(memoryMBFor)).toEqual([512, 256, 256, 256, 128])
})

test('no step of a plan looks at more than a few hundred items', () => {
  const seen = new Set()
  const items = Array.from({ length: 2000 }, (_, i) =>
    Object.defineProperty(image(i, 500), 'baseError', { get: () => seen.add(i) && 1 / 32 }),
  )
  for (const _ of planDetailInSteps(items, 2 ** 20)) {
    expect(seen.size).toBeLessThan(300)
    seen.clear()
  }
  expect(seen.size).toBe(0)
})
