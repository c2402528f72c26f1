import { SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, readBaked, shapeOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { geometryOf } from '../mesh/geometry.ts'

test('a mirrored mesh has tangents of the other sign, however often it is placed', async () => {
  const geometry = new SphereGeometry(1, 16, 16, 0, 3, 0.5, 2)
  geometry.computeTangents()
  const model = createModel()
  const mesh = model.mesh(geometry, model.material('white'))
  for (let i = 0; i < 8; i++) model.add('Dome', mesh, { at: [i * 3, 0, 0], scale: [-1, 1, 1] })
  const world = await bake({ 'a.glb': model })
  const signs = new Set()
  for (const node of (await readBaked(world, world.zones[0].closeup)).getRoot().listNodes()) {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const { values } = geometryOf(await shapeOf(world, node, primitive)).attributes.TANGENT
      for (let i = 3; i < values.length; i += 4) signs.add(Math.round(values[i]))
    }
  }
  expect([...signs]).toEqual([-geometry.attributes.tangent.getW(0)])
})
