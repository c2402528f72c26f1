import sharp from 'sharp'
import { Color, CylinderGeometry, PlaneGeometry } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { areaOf, bake, drawsOf } from '../../../fixtures/bake.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { noise, seeded, terrain } from '../../../scripts/art/nature.ts'
import { boxOfPoints } from '../../format/space.ts'

const hills = { height: (x, z) => 6 * noise(x / 15, z / 15), colour: () => new Color('#693') }

async function blockoutOf(model) {
  const world = await bake({ 'a.glb': model })
  const [zone] = world.zones
  return { zone, draws: (await drawsOf(world, zone.blockout)).flat() }
}

test('a blockout is one draw of a few percent, and keeps every point of its border', async () => {
  const model = createModel()
  model.add('Land', model.mesh(terrain(hills, 0, 0, 80, 160), model.material('#fff')))
  const { zone, draws } = await blockoutOf(model)
  expect(draws).toHaveLength(1)
  expect(zone.blockoutTriangles / zone.triangles).toBeLessThan(0.045)
  expect(zone.blockout.shared).toEqual({})

  const { values } = draws[0].attributes.POSITION
  const edge = Array.from({ length: values.length / 3 }, (_, i) => values.subarray(i * 3, i * 3 + 3))
    .filter(([x]) => x === 40)
    .sort((a, b) => a[2] - b[2])
  for (let z = -39.5; z < 40; z += 0.5) {
    const next = edge.findIndex((point) => point[2] >= z)
    const [[, y0, z0], [, y1, z1]] = [edge[next - 1], edge[next]]
    expect(Math.abs(y0 + ((y1 - y0) * (z - z0)) / (z1 - z0) - hills.height(40, z))).toBeLessThan(0.005)
  }
})

test('a texture becomes its mean colour', async () => {
  const model = createModel()
  model.add(
    'Land',
    model.mesh(
      new PlaneGeometry(80, 80, 30, 30).rotateX(-Math.PI / 2),
      model.material('#fff', await noisyImage(256, 1, [200, 100, 50])),
    ),
  )
  const { values } = (await blockoutOf(model)).draws[0].attributes.COLOR_0
  const rgb = new Color().fromArray(values).convertLinearToSRGB().toArray()
  for (const [i, wanted] of [200, 100, 50].entries()) expect(Math.abs(rgb[i] * 255 - wanted)).toBeLessThan(10)
})

test('a thin pole survives on ground that needs a coarse error', async () => {
  const model = createModel()
  model.add(
    'Land',
    model.mesh(terrain({ ...hills, height: (x, z) => 3 * noise(x / 3, z / 3) }, 0, 0, 80, 100), model.material('#fff')),
  )
  model.add('Pole', model.mesh(new CylinderGeometry(0.15, 0.15, 14, 16), model.material('#222')), { at: [0, 7, 0] })
  expect(boxOfPoints((await blockoutOf(model)).draws[0].attributes.POSITION.values).max[1]).toBeCloseTo(14, 1)
})

test('foliage is thinned to few cards that cover about what all of them did', async () => {
  const [model, random] = [createModel(), seeded(1)]
  const half = Buffer.alloc(16 * 16 * 4).map((_, i) => (i % 4 === 3 ? (i & 4 ? 255 : 0) : [30, 160, 40][i % 4]))
  const material = model.material(
    '#fff',
    await sharp(half, { raw: { width: 16, height: 16, channels: 4 } })
      .png()
      .toBuffer(),
  )
  const leaves = Array.from({ length: 5000 }, () =>
    new PlaneGeometry(0.2, 0.2)
      .rotateX(random() * 3)
      .rotateY(random() * 6)
      .translate(random() * 6, 5 + random() * 6, random() * 6),
  )
  model.add('Crown', model.mesh(mergeGeometries(leaves), material.setAlphaMode('MASK').setDoubleSided(true)))
  const { zone, draws } = await blockoutOf(model)
  expect(zone.blockoutTriangles).toBeLessThan(600)
  expect(areaOf(draws) / (5000 * 0.04 * 0.5)).toBeCloseTo(1, 0)
})
