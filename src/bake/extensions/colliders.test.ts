import { BoxGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, collidersOf, edited, surfaceOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { boxOfPoints } from '../../format/space.ts'

async function solidBounds(world) {
  const solids = (await collidersOf(world, world.zones[0].closeup)).flat()
  const { min, max } = boxOfPoints(solids.flatMap((each) => [...each.attributes.POSITION.values]))
  return [...min, ...max].map((value) => Math.round(value * 100) / 100 + 0)
}

const khrCollider = (geometry) => ({ KHR_physics_rigid_bodies: { collider: { geometry } } })

/** A box at x 8 to 12, with a child at x 15 to 17. */
function crate({ hasChild }) {
  const model = createModel()
  const parent = model.add('Crate', model.mesh(new BoxGeometry(2, 1, 1)), { at: [10, 0, 0], scale: 2 })
  if (hasChild) model.add('Lid', model.mesh(new BoxGeometry()), { at: [3, 0, 0], parent })
  return model
}

test.each([
  [false, [8, -1, -1, 12, 1, 1], 40],
  [true, [8, -1, -1, 17, 1, 1], 64],
])(
  'a collider that names its own node is solid once, where it is drawn (a child: %s)',
  async (hasChild, bounds, area) => {
    const gltf = await edited(crate({ hasChild }), (_, named) => (named('Crate').extensions = khrCollider({ node: 0 })))
    const world = await bake({ 'a.gltf': gltf })
    expect([await solidBounds(world), await surfaceOf(world, collidersOf)]).toEqual([bounds, expect.closeTo(area, 1)])
  },
)

test("a collider that names another node has its and its children's hull, in the collider's own space", async () => {
  const model = crate({ hasChild: true })
  model.box('Body', [1, 1, 1], [0, 5, 0])
  const gltf = await edited(model, (json, named) => {
    json.scenes[0].nodes = [2]
    named('Body').extensions = khrCollider({ node: 0, convexHull: true })
  })
  const world = await bake({ 'a.gltf': gltf })
  expect(await solidBounds(world)).toEqual([-1, 4.5, -0.5, 3.5, 5.5, 0.5])
  expect(await collidersOf(world, world.zones[0].closeup)).toHaveLength(1)
})

const FORMS = {
  KHR: (shape) => [{ KHR_implicit_shapes: { shapes: [shape] } }, khrCollider({ shape: 0 })],
  OMI: (shape) => [{ OMI_physics_shape: { shapes: [shape] } }, { OMI_physics_body: { collider: { shape: 0 } } }],
  OMI_collider: (shape) => [{ OMI_collider: { colliders: [shape] } }, { OMI_collider: { collider: 0 } }],
  'OMI_collider on the node': (shape) => [{}, { OMI_collider: shape }],
}

function bakeShape(form, shape, placement) {
  const model = createModel()
  model.add('Body', model.mesh(new BoxGeometry(9, 9, 9)), placement)
  const [ofRoot, ofNode] = FORMS[form](shape)
  const gltf = edited(model, (json, named) => {
    json.extensions = ofRoot
    named('Body').extensions = ofNode
  })
  return gltf.then((json) => bake({ 'a.gltf': json }))
}

test.each([
  ['KHR', { type: 'sphere' }, 0.5, 1],
  ['KHR', { type: 'box' }, 0.5, 1],
  ['KHR', { type: 'capsule' }, 0.25, 1],
  ['KHR', { type: 'cylinder' }, 0.25, 0.5],
  ['OMI', { type: 'sphere' }, 0.5, 1],
  ['OMI', { type: 'capsule' }, 0.5, 2],
  ['OMI', { type: 'capsule', capsule: { height: 3 } }, 0.5, 4],
  ['OMI', { type: 'capsule', capsule: { radius: 0.2 } }, 0.2, 2],
  ['OMI', { type: 'cylinder' }, 0.5, 2],
  ['OMI_collider', { type: 'capsule', height: 3 }, 0.5, 3],
  ['OMI_collider on the node', { type: 'sphere', radius: 2 }, 2, 4],
])('in %s, %j has a radius of %d and a height of %d', async (form, shape, radius, height) => {
  const bounds = [-radius, -height / 2, -radius, radius, height / 2, radius]
  expect(await solidBounds(await bakeShape(form, shape))).toEqual(bounds)
})

test("a shape takes its node's scale, mirrored or not", async () => {
  const world = await bakeShape('KHR', { type: 'box' }, { at: [5, 0, 0], scale: [1, -2, 3] })
  expect(await solidBounds(world)).toEqual([4.5, -1, -1.5, 5.5, 1, 1.5])
})

test('a mesh shape of the earlier draft is a hull if it says so', async () => {
  const shape = { type: 'mesh', mesh: { mesh: 0 }, extensions: { KHR_physics_rigid_bodies: { convexHull: true } } }
  expect(Object.keys((await bakeShape('KHR', shape)).sources[0].baked.tags)).toEqual(['convcolonly'])
})
