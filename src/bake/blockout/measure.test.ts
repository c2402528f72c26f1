import sharp from 'sharp'
import { BoxGeometry, PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { joined, transformed } from '../mesh/geometry.ts'
import { io } from '../read/io.ts'
import { takeInventory } from '../zone/inventory.ts'
import { meshInstancesOf } from '../zone/source-node.ts'
import { paintAndMerge } from './generate.ts'
import { measureBlockout } from './measure.ts'
import { createPainter } from './paint.ts'

const paint = createPainter(new Map())

async function instancesOf(model) {
  const { nodes } = takeInventory(await io.readBinary(await model.toBytes()), { collide: 'all' }, 'a.glb', [])
  return [...nodes.values()].flatMap(meshInstancesOf)
}
const errorOf = (closeup, blockout) => measureBlockout(closeup, blockout, { paint, featureAt: () => 0 }).shapeError

test('the error is 0 for a true copy, metres for one that has lost a tunnel’s walls, and the swelling of a swollen one', async () => {
  const model = ground()
  for (const z of [-3, 3]) model.add('Wall', model.mesh(new BoxGeometry(30, 6, 0.2, 30, 30)), { at: [0, 3, z] })
  const all = await instancesOf(model)
  const [floor, ...walls] = all
  expect(errorOf(all, paintAndMerge(all, paint))).toBe(0)
  expect(errorOf(all, paintAndMerge([floor], paint))).toBeGreaterThan(2)
  const hedge = paintAndMerge(walls, paint)
  const swollen = joined([hedge, transformed(hedge, floor.matrix.clone().makeTranslation(0, 0, 0.5))])
  expect(errorOf(walls, swollen)).toBeCloseTo(0.5, 1)
})

test('a wall’s blockout is off by the size of its bricks, and not at all if its texture is plain', async () => {
  async function errorWith(texelAt) {
    const texels = Buffer.from(
      Array.from({ length: 256 * 256 * 3 }, (_, i) => texelAt(Math.floor(i / 3) % 256, Math.floor(i / 768))),
    )
    const image = await sharp(texels, { raw: { width: 256, height: 256, channels: 3 } })
      .png()
      .toBuffer()
    const model = createModel()
    model.add('Wall', model.mesh(new PlaneGeometry(8, 8), model.material('#fff', image)))
    return (await bake({ 'a.glb': model })).zones[0].inexact?.chunks[0].error ?? 0
  }
  expect(await errorWith(() => 150)).toBe(0)
  const bricks = await errorWith((x, y) => (((x >> 3) + (y >> 3)) % 2 ? 200 : 100))
  expect(bricks).toBeGreaterThan(0.15)
  expect(bricks).toBeLessThan(0.5)
})
