import { expect, test } from 'vitest'
import { seeded } from '../../scripts/art/nature.ts'
import { memoryOfImage } from './detail.ts'
import { coverageOf, mipmapsOf } from './mipmaps.ts'

const imageOf = (width, height, texelAt) => ({
  width,
  height,
  data: Uint8Array.from(
    Array.from({ length: width * height }, (_, i) => texelAt(i % width, Math.floor(i / width))).flat(),
  ),
})

test('thin leaves keep their coverage in every mipmap, and lose it without a cutoff', () => {
  const random = seeded(1)
  const leaves = imageOf(256, 256, () => [0, 200, 0, random() < 0.2 ? 255 : 0])
  const coverages = (cutoff) =>
    mipmapsOf(leaves, { isColour: true, cutoff })
      .slice(0, 6)
      .map((each) => coverageOf(each, 0.5))
  for (const coverage of coverages(0.5)) expect(Math.abs(coverage - 0.2)).toBeLessThan(0.01)
  expect(coverages(undefined).at(-1)).toBe(0)
})

test('colour is averaged as light, data as numbers, and neither is weighed by alpha', () => {
  const checks = imageOf(2, 2, (x, y) => ((x + y) % 2 ? [255, 255, 255, 0] : [0, 0, 0, 255]))
  expect([...mipmapsOf(checks, { isColour: true })[1].data]).toEqual([188, 188, 188, 128])
  expect([...mipmapsOf(checks, { isColour: false })[1].data]).toEqual([128, 128, 128, 128])
})

test('in a see-through image, each colour counts by its alpha', () => {
  const row = imageOf(2, 1, (x) => (x ? [200, 0, 0, 150] : [0, 0, 200, 50]))
  expect([...mipmapsOf(row, { isColour: false, isSeeThrough: true })[1].data]).toEqual([150, 0, 50, 100])
})

test('every flat colour stays as it is', () => {
  for (const isColour of [true, false]) {
    const stripes = imageOf(512, 2, (x) => [x >> 1, x >> 1, x >> 1, 255])
    expect(mipmapsOf(stripes, { isColour })[1].data.filter((_, i) => i % 4 === 0)).toEqual(
      Uint8Array.from({ length: 256 }, (_, i) => i),
    )
  }
})

test('odd sizes halve as WebGL has them, in the bytes that are counted for them', () => {
  const mipmaps = mipmapsOf(
    imageOf(13, 3, () => [9, 9, 9, 255]),
    { isColour: true },
  )
  expect(mipmaps.map(({ width, height }) => `${width}x${height}`)).toEqual(['13x3', '6x1', '3x1', '1x1'])
  expect(mipmaps.reduce((sum, { data }) => sum + data.length, 0)).toBe(memoryOfImage(13, 3, 4))
})
