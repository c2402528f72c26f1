import { BoxGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, collidersOf, drawsOf, edited, ground, project, surfaceOf } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { flatImage } from '../../../fixtures/images.ts'
import { boxOfPoints } from '../../format/space.ts'
import { audit } from '../../tools/check/audit.ts'
import { summarise } from '../summary.ts'

const GROUND = 2 * 80 * 80 + 4 * 80

function withCrate() {
  const model = ground()
  model.box('Crate', [2, 2, 2], [0, 1, 0], 'red')
  return model
}

const meshesOf = (page, name) =>
  page.scene.getObjectsByProperty('isMesh', true).filter(({ material }) => material.name === name)

/** The bounds of what is solid above the ground. */
async function solidAboveGround(world) {
  const points = (await collidersOf(world, world.zones[0].closeup))
    .flat()
    .flatMap((each) => [...each.attributes.POSITION.values])
  const { min, max } = boxOfPoints(points.filter((_, i) => points[i - (i % 3) + 1] > 0.01))
  return [...min, ...max].map((value) => Math.round(value * 10) / 10 + 0)
}

const box = { type: 'box', box: { size: [4, 1, 6] } }
test.each([
  [
    'OMI_collider, with extents',
    { OMI_collider: { colliders: [{ type: 'box', extents: [2, 0.5, 3] }] } },
    { OMI_collider: { collider: 0 } },
  ],
  ['OMI_physics_body', { OMI_physics_shape: { shapes: [box] } }, { OMI_physics_body: { collider: { shape: 0 } } }],
  [
    'KHR_physics_rigid_bodies',
    { KHR_implicit_shapes: { shapes: [box] } },
    { KHR_physics_rigid_bodies: { collider: { geometry: { shape: 0 } } } },
  ],
])('%s gives a collider in place of the mesh, which is not drawn', async (_, ofRoot, ofNode) => {
  const gltf = await edited(withCrate(), (json, named) => {
    json.extensions = ofRoot
    json.extensionsRequired = Object.keys(ofRoot)
    named('Crate').extensions = ofNode
  })
  const world = await bake({ 'a.gltf': gltf })
  expect(await solidAboveGround(world)).toEqual([-2, 0.5, -3, 2, 1.5, 3])
  expect(await surfaceOf(world)).toBeCloseTo(GROUND + 24, 0)
  expect(world.warnings).toEqual([])
})

test.each([
  [{ type: 'sphere', sphere: { radius: 0.5 } }, [-0.5, 0.5, -0.5, 0.5, 1.5, 0.5]],
  [{ type: 'capsule', capsule: { radius: 0.2, height: 1.6 } }, [-0.2, 0.2, -0.2, 0.2, 1.8, 0.2]],
  [{ type: 'capsule', capsule: { radiusTop: 0.2, radiusBottom: 0.2, height: 1 } }, [-0.2, 0.3, -0.2, 0.2, 1.7, 0.2]],
  [{ type: 'cylinder', cylinder: { radius: 3, height: 1 } }, [-3, 0.5, -3, 3, 1.5, 3]],
])("a body's shape %j takes the place of all its meshes", async (shape, bounds) => {
  const model = withCrate()
  const body = model.add('Body', null).addChild(model.document.getRoot().listNodes()[1])
  model.add('Shape', null, { parent: body, at: [0, 1, 0] })
  const gltf = await edited(model, (json, named) => {
    json.extensions = { OMI_physics_shape: { shapes: [shape] } }
    named('Body').extensions = { OMI_physics_body: { motion: { type: 'static' } } }
    named('Shape').extensions = { OMI_physics_body: { collider: { shape: 0 } } }
  })
  expect(await solidAboveGround(await bake({ 'a.gltf': gltf }))).toEqual(bounds)
})

test('a trigger shape is not solid, and one with no size is named and leaves the mesh solid', async () => {
  for (const [collider, warnings] of [
    [{ type: 'box', size: [9, 1, 9], isTrigger: true }, 0],
    [{ type: 'capsule', radius: 5, height: null }, 1],
  ]) {
    const gltf = await edited(withCrate(), (json, named) => {
      json.extensions = { OMI_collider: { colliders: [collider] } }
      named('Crate').extensions = { OMI_collider: { collider: 0 } }
    })
    const world = await bake({ 'a.gltf': gltf })
    expect(await solidAboveGround(world)).toEqual([-1, 2, -1, 1, 2, 1])
    expect(world.warnings).toHaveLength(warnings)
  }
})

test.each(['OMI_spawn_point', 'MX_spawn_point'])('%s is a spawn', async (name) => {
  const model = ground()
  model.add('Here', null, { at: [7, 0, -9], turn: 1 })
  const gltf = await edited(model, (_, named) => Object.assign(named('Here'), { extensions: { [name]: {} } }))
  expect((await bake({ 'a.gltf': gltf })).manifest.start).toEqual({
    zone: 'a',
    position: [7, 0, -9],
    yaw: expect.closeTo(1),
  })
})

const INVISIBLE = { KHR_node_visibility: { visible: false } }

test('an invisible object and its children are neither drawn nor solid, unless a tag makes them solid', async () => {
  const model = ground()
  const parent = model.add('Parent', null)
  parent.addChild(model.box('Crate', [2, 2, 2], [0, 1, 0])).addChild(model.box('Fence-col', [1, 1, 1], [9, 1, 0]))
  const world = await bake({
    'a.gltf': await edited(model, (_, named) => Object.assign(named('Parent'), { extensions: INVISIBLE })),
  })
  expect(await surfaceOf(world)).toBeCloseTo(GROUND, 0)
  expect(await solidAboveGround(world)).toEqual([8.5, 0.5, -0.5, 9.5, 1.5, 0.5])
})

test('an invisible object that an app can address waits to be shown, and is in no blockout', async () => {
  const model = ground()
  model.box('Door-keep', [2, 2, 2], [0, 1, 0])
  const world = await bake({
    'a.gltf': await edited(model, (_, named) => Object.assign(named('Door-keep'), { extensions: INVISIBLE })),
  })
  const heights = (await drawsOf(world, world.zones[0].blockout))
    .flat()
    .map((each) => boxOfPoints(each.attributes.POSITION.values).max[1])
  expect(Math.max(...heights)).toBeCloseTo(0)
  const page = await openWorld(world, { with: 'physics' })
  await page.settled()
  const door = page.scene.getObjectByName('Door-keep')
  expect([door.visible, page.world.groundAt([0, 5, 0]).height]).toEqual([false, expect.closeTo(0)])
  door.visible = true
  await page.wait(0.2)
  expect(page.world.groundAt([0, 5, 0]).height).toBeCloseTo(2)
})

/** Adds a clip of 2 s, in which each pointer goes from its first value to its second. */
function withPointers(model, pointers) {
  const [buffer] = model.document.getRoot().listBuffers()
  const accessorOf = (values, type) =>
    model.document.createAccessor().setBuffer(buffer).setType(type).setArray(Float32Array.from(values))
  const clip = model.document.createAnimation()
  for (const [from, to, interpolation = 'LINEAR'] of Object.values(pointers)) {
    const output = accessorOf([...from, ...to], from.length === 1 ? 'SCALAR' : `VEC${from.length}`)
    const sampler = model.document
      .createAnimationSampler()
      .setInput(accessorOf([0, 2], 'SCALAR'))
      .setOutput(output)
    clip
      .addSampler(sampler.setInterpolation(interpolation))
      .addChannel(model.document.createAnimationChannel().setSampler(sampler))
  }
  return edited(model, ({ animations }) => {
    for (const [i, pointer] of Object.keys(pointers).entries()) {
      animations[0].channels[i].target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } }
    }
  })
}

test('animation pointers move nodes, and change materials, texture transforms, lights and visibility', async () => {
  const model = withCrate()
  const water = model.material('white', await flatImage([0, 0, 255])).setName('Water')
  model.add('Pond', model.mesh(new BoxGeometry(), water))
  model.add('Sign', model.mesh(new BoxGeometry(), water.clone().setName('Sign')), { at: [4, 0, 0] })
  model.light('Lamp', [0, 3, 0], 'white', 1)
  const gltf = await withPointers(model, {
    '/nodes/1/translation': [
      [0, 1, 0],
      [8, 1, 0],
    ],
    '/nodes/3/extensions/KHR_node_visibility/visible': [[0], [1], 'STEP'],
    '/materials/2/pbrMetallicRoughness/baseColorFactor': [
      [1, 1, 1, 1],
      [0, 1, 1, 1],
    ],
    '/materials/2/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset': [
      [0, 0],
      [1, 0],
    ],
    '/extensions/KHR_lights_punctual/lights/0/intensity': [[0], [100]],
    '/materials/2/normalTexture/scale': [[0], [1]],
  })
  const world = await bake({ 'a.gltf': gltf })
  expect(world.warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/KHR_animation_pointer.*animation of scale/),
  ])

  const page = await openWorld(world)
  await page.settled()
  const crate = page.scene.getObjectByName('Crate')
  await page.until(() => crate.position.x > 3 && crate.position.x < 5)
  const share = crate.position.x / 8
  const [[pond], [sign]] = [meshesOf(page, 'Water'), meshesOf(page, 'Sign')]
  expect(pond.material.color.r).toBeCloseTo(1 - share)
  expect(pond.material.map.matrix.elements[6]).toBeCloseTo(share)
  expect(page.scene.getObjectByName('Lamp').intensity).toBeCloseTo(100 * share)
  expect([sign.visible, sign.material.map.offset.x]).toEqual([false, 0])
})

test('bump and diffuse roughness reach the material, with their textures and transforms', async () => {
  const model = ground()
  model.add('Wall', model.mesh(new BoxGeometry(), model.material('white', await flatImage([9, 9, 9])).setName('Wall')))
  const gltf = await edited(model, ({ materials }) => {
    const moved = { index: 0, extensions: { KHR_texture_transform: { offset: [0.5, 0] } } }
    materials[1].extensions = {
      EXT_materials_bump: { bumpFactor: 3, bumpTexture: moved },
      KHR_materials_diffuse_roughness: { diffuseRoughnessFactor: 0.7, diffuseRoughnessTexture: { index: 0 } },
    }
  })
  const page = await openWorld(await bake({ 'a.gltf': gltf }))
  await page.settled()
  const [{ material }] = meshesOf(page, 'Wall')
  expect([
    material.bumpScale,
    material.bumpMap.offset.x,
    material.diffuseRoughness,
    material.diffuseRoughnessMap.isTexture,
  ]).toEqual([3, 0.5, 0.7, true])
})

test('an extension that is left out is named once for the whole world, by the bake and by check', async () => {
  const gltf = await edited(ground(), (json) =>
    Object.assign(json, { extensionsUsed: ['OMI_audio_emitter', 'constructor'] }),
  )
  const { bake: run } = await project({ 'a.gltf': gltf, 'b.gltf': gltf })
  await run()
  // The second bake is all from the cache.
  const world = await run()
  const expected = [
    /a\.gltf and 1 more use OMI_audio_emitter\. The world lacks its sounds/,
    /use constructor\. The world lacks whatever/,
  ].map((each) => expect.stringMatching(each))
  expect(summarise(world).filter((line) => line.startsWith('warning'))).toEqual(expected)
  const findings = await audit(world, { mbps: 20, speed: 6 })
  expect(findings.filter(({ code }) => code === 'left-out-extension').map(({ message }) => message)).toEqual(expected)
})
