import { BoxGeometry, IcosahedronGeometry, PlaneGeometry, Vector3 } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { crownOf } from '../../../bench/park.ts'
import { areaOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { seeded } from '../../../scripts/art/nature.ts'
import { OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import { geometryOf, triangleCount, withAttribute } from '../mesh/geometry.ts'
import { batchesOf } from '../write/batches.ts'
import { boundsOf } from '../zone/mesh-instance.ts'
import { thinClumps } from './foliage.ts'
import { levelsOf, withLocks } from './levels.ts'

const many = (count, make) =>
  geometryOf(
    createModel()
      .mesh(mergeGeometries(Array.from({ length: count }, (_, i) => make(i))))
      .listPrimitives()[0],
  )
const trees = (crown, count) => many(count, (i) => crownOf(crown, new Vector3(i * 9, 6, (i % 2) * 9), seeded(i)))

/** The coarsest level within an error. At 540 pixels, 0.2 m is allowed from about 70 m. */
function levelAt(geometry, error, unit = 1) {
  const bounds = boundsOf(geometry)
  const levels = levelsOf(withLocks([{ geometry, material: null }], bounds), bounds, 0.25 / unit, unit)
  return levels.findLast((level) => level.error <= error / unit).geometries[0]
}

test.each(['leaves', 'cards', 'tufts'])(
  'far trees of %s keep their cover with few triangles, and near ones all',
  (crown) => {
    const geometry = trees(crown, 3)
    const far = levelAt(geometry, 0.2)
    expect(triangleCount(far)).toBeLessThan(0.3 * triangleCount(geometry))
    expect(areaOf([far]) / areaOf([geometry])).toBeCloseTo(1, 0.7)
    expect(triangleCount(levelAt(geometry, 0.1))).toBe(triangleCount(geometry))
  },
)

test('a tree that is modelled in centimetres is thinned at the same distance', () => {
  const geometry = many(1, () => crownOf('cards', new Vector3(), seeded(1)).scale(100, 100, 100))
  expect(triangleCount(levelAt(geometry, 0.2, 0.01))).toBeLessThan(150)
  expect(triangleCount(levelAt(geometry, 0.1, 0.01))).toBe(500)
})

test('far rocks, which lie too far apart to be thinned, lose faces and keep their size', () => {
  const geometry = many(9, (i) => new IcosahedronGeometry(1.2, 1).translate((i % 3) * 40, 0, Math.floor(i / 3) * 40))
  const inner = many(1, () => new PlaneGeometry(200, 200).rotateX(Math.PI / 2).translate(40, -2, 40))
  const bounds = boundsOf(inner)
  const levels = levelsOf(withLocks([{ geometry, material: null }], bounds), bounds, 0.2)
  const [far] = levels.at(-1).geometries
  expect(triangleCount(far)).toBeLessThan(0.3 * triangleCount(geometry))
  expect(areaOf([far]) / areaOf([geometry])).toBeGreaterThan(0.85)
})

const random = seeded(9)
test.each([
  ['panes', (i) => new PlaneGeometry(0.8, 1).translate((i % 20) * 1.2, Math.floor(i / 20) * 1.5, 0)],
  ['crates', (i) => new BoxGeometry(0.9, 0.9, 0.9).translate(i % 6, Math.floor(i / 36), Math.floor(i / 6) % 6)],
  [
    'cobbles',
    (i) =>
      new BoxGeometry(0.3, 0.1, 0.3)
        .rotateY(random())
        .translate((i % 15) * 0.4 + random() * 0.05, random() * 0.02, Math.floor(i / 15) * 0.4 + random() * 0.05),
  ],
])('%s are not taken for foliage', (_, make) => {
  const geometry = many(216, make)
  expect(thinClumps(geometry, 2)).toBe(geometry)
})

test('leaves that are each an object are not thinned', () => {
  const geometry = trees('cards', 1)
  const ids = Float32Array.from({ length: 1000 }, (_, vertex) => vertex >> 2)
  expect(triangleCount(thinClumps(withAttribute(geometry, OBJECT_ID_ATTRIBUTE, ids), 2))).toBe(500)
})

test('a mesh of 18,000 triangles stays one draw, unless it is foliage', () => {
  expect(batchesOf(many(1, () => new PlaneGeometry(90, 90, 95, 95)))).toHaveLength(1)
  expect(batchesOf(trees('leaves', 15))).toHaveLength(2)
})
