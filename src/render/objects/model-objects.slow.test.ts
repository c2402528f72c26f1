import {
  Box3,
  BoxGeometry,
  Color,
  Group,
  Mesh,
  MeshBasicMaterial,
  Raycaster,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from 'three'
import { describe, expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { manyObjects, placeOf } from '../../../fixtures/many-objects.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { TINT_ATTRIBUTE } from '../tint-attribute.ts'
import { LazyMesh } from './lazy-mesh.ts'

async function open(model, options = {}) {
  const page = await openWorld(await bake({ 'a.glb': model, 'far.glb': ground(400) }), { at: [0, 10, 0], ...options })
  // It looks down on everything.
  page.camera.fov = 170
  page.camera.updateProjectionMatrix()
  page.camera.rotateX(-Math.PI / 2)
  await page.settled()
  const rayAt = ([x, , z]) => new Raycaster(new Vector3(x + 0.013, 50, z + 0.029), new Vector3(0, -1, 0))
  const hitsAt = (place) => rayAt(place).intersectObject(page.scene)
  /** The base colour that is drawn there, as three's own test of the meshes finds it. */
  function colourAt(place) {
    const hits = []
    page.scene.traverseVisible(
      (each) => each.isMesh && Object.getPrototypeOf(each).raycast.call(each, rayAt(place), hits),
    )
    const [{ object, face, instanceId }] = hits.sort((a, b) => a.distance - b.distance)
    const tints = object.geometry.attributes[TINT_ATTRIBUTE]
    const [r, g, b, a] = [0, 1, 2, 3].map((c) => tints?.getComponent(instanceId ?? face.a, c) ?? 1)
    return (a === 1 ? object.material.color : new Color(r * r, g * g, b * b)).getHexString()
  }
  const box = (i) => page.scene.getObjectByName(`Box_${i}`)
  const override = (i, change) => page.world.overrideObject({ zone: 'a', name: `Box ${i}` }, change)
  async function drawn() {
    await page.wait(0.1)
    const { calls, triangles } = page.renderer.info.render
    return { calls, triangles }
  }
  return Object.assign(page, {
    hitsAt,
    colourAt,
    drawn,
    box,
    override,
    nameAt: (place) => page.world.objectAt(hitsAt(place)[0])?.name,
  })
}

describe.each([{ isShared: true }, { isShared: false }])('boxes with %o', (kind) => {
  test('custom properties cost no draws, and a hit is on the object that has them', async () => {
    const plain = await open(manyObjects({ ...kind, hasProperties: false }))
    const page = await open(manyObjects(kind))
    expect(await page.drawn()).toEqual(await plain.drawn())
    const hits = page.hitsAt(placeOf(57))
    expect(hits.map(({ point }) => Math.round(point.y) + 0)).toEqual([2, 0])
    expect(page.world.objectAt(hits[0])).toEqual({ zone: 'a', name: 'Box 57', properties: { number: 57 } })
    const box = page.scene.getObjectByName('Box_57')
    expect(hits[0].object).toBe(box)
    expect(box.userData).toEqual({ name: 'Box 57', number: 57 })
    // Its own geometry is there for whoever asks.
    const { min, max } = new Box3().setFromBufferAttribute(box.geometry.attributes.position)
    expect([min.y, max.y, max.z]).toEqual([-1, 1, 0.5].map((value) => expect.closeTo(value, 2)))
    expect(
      new Raycaster(new Vector3(0.1, 8, 0).add(box.position), new Vector3(0, -1, 0)).intersectObject(box),
    ).toHaveLength(1)
  })

  test('one that an app moves, hides, repaints or adds to shows it, and links no program', async () => {
    const page = await open(manyObjects(kind))
    const before = await page.drawn()
    const links = page.gpu.programs.length
    const { box } = page
    box(1).position.z = 35
    box(2).visible = false
    expect((await page.drawn()).calls).toBe(before.calls)
    expect(page.gpu.programs.length).toBe(links)
    expect([placeOf(1), placeOf(1).with(2, 35), placeOf(2), placeOf(3)].map(page.nameAt)).toEqual([
      'Ground',
      'Box 1',
      'Ground',
      'Box 3',
    ])

    box(2).visible = true
    box(3).material = new MeshBasicMaterial()
    box(4).add(new Mesh(new SphereGeometry(), new MeshBasicMaterial()))
    expect((await page.drawn()).calls).toBe(before.calls + 2)
    expect([2, 3].map((i) => page.hitsAt(placeOf(i)).length)).toEqual([2, 2])

    box(5).material.color.set('#f00')
    const merged = page.scene
      .getObjectsByProperty('isMesh', true)
      .find((mesh) => !mesh.name.startsWith('Box') && mesh.material.name === 'Paint')
    expect(merged.material.color.getHexString()).toBe('ff0000')
  })

  test('all can be moved, tinted and hidden in the same draws, and all that is taken is given back', async () => {
    const page = await open(manyObjects(kind))
    const before = { ...(await page.drawn()), bytes: page.gpu.bytes(), links: page.gpu.programs.length }
    const all = Array.from({ length: 200 }, (_, i) => i)
    const beside = (i) => placeOf(i).with(0, placeOf(i)[0] + 1.5)
    const cancels = all.map((i) => page.override(i, { tint: i % 2 ? '#f00' : '#102030' }))
    for (const i of all) page.box(i).rotateX(Math.PI / 2).position.x += 1.5
    cancels.push(page.override(9, { visible: false }))
    async function expectChanges() {
      expect((await page.drawn()).calls).toBe(before.calls)
      expect([placeOf(7), beside(7), beside(9)].map(page.nameAt)).toEqual(['Ground', 'Box 7', 'Ground'])
      expect([7, 8].map(beside).map(page.colourAt)).toEqual(['ff0000', '102030'])
      const [{ point, normal, object }] = page.hitsAt(beside(7))
      expect([point.y, normal.transformDirection(object.matrixWorld).y]).toEqual(
        [1.5, 1].map((y) => expect.closeTo(y, 1)),
      )
    }
    await expectChanges()
    expect(page.gpu.programs.length).toBe(before.links)
    // Four bytes for each vertex, or for each instance.
    expect(page.gpu.bytes() - before.bytes).toBe(200 * (kind.isShared ? 4 : 4 * 24))
    page.gpu.lose()
    await page.frame()
    page.gpu.restore()
    await page.settled()
    await expectChanges()
    for (const cancel of cancels) cancel()
    await page.drawn()
    expect([page.nameAt(beside(9)), page.colourAt(beside(8))]).toEqual(['Box 9', '4488cc'])
    page.world.dispose()
    expect(page.gpu.live('Buffer')).toEqual([])
  })

  test('one has a draw of its own only while merged meshes cannot show it', async () => {
    const page = await open(manyObjects(kind))
    const before = { ...(await page.drawn()), bytes: page.gpu.bytes() }
    const [box, hand] = [page.box(1), new Group()]
    const { material, parent, geometry } = box
    page.scene.add(hand)
    page.override(1, { visible: true })
    const changes = [
      [() => (box.material = material.clone()), () => (box.material = material)],
      [() => (box.scale.x = -1), () => (box.scale.x = 1)],
      [() => box.layers.enable(3), () => box.layers.set(0)],
      [() => hand.add(box), () => parent.add(box)],
    ]
    for (const [change, undo] of changes) {
      change()
      expect((await page.drawn()).calls).toBe(before.calls + 1)
      expect(page.hitsAt(placeOf(1))).toHaveLength(2)
      undo()
      expect({ ...(await page.drawn()), bytes: page.gpu.bytes() }).toEqual(before)
    }
    const cancel = page.override(1, { tint: '#f00' })
    box.geometry = geometry.clone()
    expect((await page.drawn()).calls).toBe(before.calls + 1)
    expect(box.material.color.getHexString()).toBe('ff0000')
    cancel()
    expect(box.material).toBe(material)
  })

  test('a frame reads only the objects that have changed, and draws a change that comes after the update', async () => {
    const page = await open(manyObjects(kind))
    const { position } = page.box(3)
    page.box(4).removeFromParent()
    page.box(5).matrixAutoUpdate = false
    await page.drawn()
    const reads = vi.spyOn(LazyMesh.prototype, 'visible', 'get')
    await page.drawn()
    expect(reads).not.toHaveBeenCalled()
    page.world.update(0.01)
    position.y += 1
    page.box(5).matrix.setPosition(...placeOf(5).with(1, 3))
    page.renderer.render(page.scene, page.camera)
    expect(new Set(reads.mock.contexts).size).toBe(2)
    reads.mockRestore()
    expect([3, 4, 5].map((i) => Math.round(page.hitsAt(placeOf(i))[0].point.y) + 0)).toEqual([3, 0, 4])
    expect(JSON.stringify(position)).toBe(JSON.stringify(position.clone()))
  })

  test.each([true, false])(
    'an override hides or tints one, over a reload too (properties: %s)',
    async (hasProperties) => {
      const page = await open(manyObjects({ ...kind, hasProperties }))
      const links = page.gpu.programs.length
      const before = { ...(await page.drawn()), geometries: page.handle.resources().geometries }
      const colourAt = (i) => page.colourAt(placeOf(i))
      const cancels = [
        page.world.overrideObject({ zone: 'a', name: 'Box 7' }, { visible: false }),
        page.world.overrideObject(page.world.objectAt(page.hitsAt(placeOf(8))[0]), { tint: '#f00' }),
      ]
      async function expectOverrides() {
        expect((await page.drawn()).calls).toBe(before.calls)
        expect([7, 8, 9].map((i) => page.nameAt(placeOf(i)))).toEqual(['Ground', 'Box 8', 'Box 9'])
        expect([8, 9].map(colourAt)).toEqual(['ff0000', '4488cc'])
        expect(page.hitsAt(placeOf(8))).toHaveLength(2)
      }
      await expectOverrides()
      expect(page.gpu.programs.length).toBe(links)
      expect((await page.moveCamera([400, 10, 0])).zones.a?.state ?? 'unloaded').toBe('unloaded')
      await page.moveCamera([0, 10, 0])
      await expectOverrides()
      for (const cancel of cancels) cancel()
      await page.drawn()
      expect([page.nameAt(placeOf(7)), colourAt(8)]).toEqual(['Box 7', '4488cc'])
      await page.moveCamera([400, 10, 0])
      await page.moveCamera([0, 10, 0])
      expect(page.handle.resources().geometries).toBe(before.geometries)
    },
  )
})

test('in a building whose every part has properties, a change reaches all below it, and costs no draw', async () => {
  const model = ground()
  const building = model.add('Building', null, { extras: { type: 'building' } })
  building.addChild(model.light('Lamp', [0, 5, 0], '#fff', 1))
  const twoColours = model.mesh(new BoxGeometry(1, 2, 1), model.material('#f00'))
  twoColours.addPrimitive(model.mesh(new BoxGeometry(0.5, 3, 0.5), model.material('#0f0')).listPrimitives()[0])
  for (const storey of [0, 1]) {
    const parent = model.add(`Storey ${storey}`, null, { parent: building, extras: { storey } })
    for (let i = storey * 20; i < storey * 20 + 20; i++)
      model.add(`Part ${i}`, twoColours, { at: placeOf(i), parent, scale: [i % 2 ? -1 : 1, 1, 1], extras: { i } })
  }
  const page = await open(model)
  const before = await page.drawn()
  expect(before.calls).toBeLessThan(6)
  page.scene.getObjectByName('Part_3').position.y += 1
  expect(await page.drawn()).toEqual(before)
  expect(page.hitsAt(placeOf(3))[0].point.y).toBeCloseTo(3.5, 2)
  expect(page.nameAt(placeOf(3))).toBe('Part 3')
  page.scene.getObjectByName('Storey_0').visible = false
  expect(await page.drawn()).toEqual({ calls: before.calls, triangles: before.triangles - 20 * 24 })
  page.scene.getObjectByName('Building').position.y = 1
  await page.drawn()
  expect([3, 25].map((i) => Math.round(page.hitsAt(placeOf(i))[0].point.y * 2) / 2 + 0)).toEqual([0, 3.5])
})

test('a hidden object stays hidden while its mesh changes level, and rays find what three would', async () => {
  const model = ground()
  for (let i = 0; i < 6; i++) model.add(`Dome ${i}`, model.mesh(new SphereGeometry(1, 48 + i, 32)), { at: placeOf(i) })
  const page = await open(model)
  page.world.overrideObject({ zone: 'a', name: 'Dome 2' }, { visible: false })
  page.world.overrideObject({ zone: 'a', name: 'Dome 3' }, { tint: '#f00' })
  const far = await page.drawn()
  await page.moveCamera([-24, 3, -30])
  expect((await page.drawn()).triangles).toBeGreaterThan(far.triangles)
  expect([1, 2, 3].map((i) => page.nameAt(placeOf(i)))).toEqual(['Dome 1', 'Ground', 'Dome 3'])
  for (let i = 0; i < 40; i++) {
    const place = [-30.9 + i * 0.047, 0, -30.3 + i * 0.01]
    const [hit] = page.hitsAt(place)
    const plain = []
    Mesh.prototype.raycast.call(
      hit.object,
      new Raycaster(new Vector3(place[0] + 0.013, 50, place[2] + 0.029), new Vector3(0, -1, 0)),
      plain,
    )
    expect(hit.distance).toBe(Math.min(...plain.map(({ distance }) => distance)))
  }
})

test('changes take their memory from finer levels, and an object that is moved keeps its detail', async () => {
  const memoryMB = 0.9
  const page = await open(manyObjects({ count: 40, row: 7, gap: 1.5, segments: 48 }), { memoryMB, at: [0, 2.5, 0] })
  page.camera.fov = 20
  page.camera.updateProjectionMatrix()
  await page.settled()
  const [lone, ...others] = Array.from({ length: 40 }, (_, i) => page.box(i))
  const before = await page.drawn()
  expect(page.gpu.bytes()).toBeGreaterThan(0.6 * memoryMB * 2 ** 20)
  for (const [i, each] of others.entries()) {
    each.rotation.z = 1
    page.override(i + 1, { tint: '#f00' })
  }
  await page.settled()
  expect(page.gpu.mostBytes()).toBeLessThan(memoryMB * 2 ** 20)
  expect((await page.drawn()).calls).toBeLessThanOrEqual(before.calls)
  expect(page.colourAt(placeOf(24, 7, 1.5))).toBe('ff0000')
  const sizeOfFace = () => {
    const [{ face, object }] = page.hitsAt([28, 0, 28])
    return object === lone ? 1 - face.normal.y : Number.NaN
  }
  await page.moveCamera([28, 2.5, 28])
  lone.position.set(28, 1, 28)
  await page.drawn()
  const coarse = sizeOfFace()
  await page.settled()
  expect(sizeOfFace()).toBeLessThan(coarse)
})

test('a pane of glass can be changed, and objects go along with a parent that the app carries off', async () => {
  const model = ground()
  const cart = model.add('Cart', null)
  const glass = model.material('#48c').setAlphaMode('BLEND').setAlpha(0.5)
  for (let i = 0; i < 20; i++) {
    const mesh = model.mesh(new BoxGeometry(1 + i / 100, 2, 1), i === 0 ? glass : undefined)
    model.add(`Box ${i}`, mesh, { at: placeOf(i), parent: cart, extras: { i } })
  }
  const page = await open(model)
  const before = await page.drawn()
  page.override(0, { tint: '#f00' })
  page.box(0).position.z = 10
  expect(await page.drawn()).toEqual(before)
  expect([page.nameAt(placeOf(0)), page.colourAt(placeOf(0).with(2, 10))]).toEqual(['Ground', 'ff0000'])
  const carried = page.scene.getObjectByName('Cart')
  const { parent } = carried
  const hand = new Group().add(carried)
  page.scene.add(hand)
  await page.drawn()
  hand.position.z = 5
  expect((await page.drawn()).triangles).toBe(before.triangles)
  expect([page.nameAt(placeOf(4)), page.hitsAt(placeOf(4).with(2, -25))[0].object.name]).toEqual(['Ground', 'Box_4'])
  parent.add(carried)
  expect(await page.drawn()).toEqual(before)
  expect(page.nameAt(placeOf(4))).toBe('Box 4')
})

test('a tint on two-sided glass with a draw of its own needs no program', async () => {
  const model = ground()
  const glass = model.material('#48c').setAlphaMode('BLEND').setAlpha(0.5).setDoubleSided(true)
  model.add('Box 0', model.mesh(new BoxGeometry(), glass), { at: [0, 1, 0], extras: { i: 0 } })
  const page = await open(model)
  const before = [await page.drawn(), page.gpu.programs.length]
  page.override(0, { tint: '#f00' })
  expect([await page.drawn(), page.gpu.programs.length]).toEqual(before)
  expect(page.colourAt([0, 0, 0])).toBe('ff0000')
})

test('an override that cannot take effect throws, or is reported once its zone has come', async () => {
  const model = manyObjects({ count: 3, hasProperties: false })
  model.add('Shelf', null)
  model.add('Spot-keep', null)
  model.add('Screen', model.mesh(new BoxGeometry(), model.material('#fff').setName('Screen')))
  const plugins = [{ material: ({ name }) => (name === 'Screen' ? new ShaderMaterial() : undefined) }]
  const { world, errors, moveCamera } = await open(model, { plugins })
  for (const [zone, name, override, fault] of [
    ['a', 'Box_1', { visible: false }, /"Box_1" in zone "a": the zone has no object .* exported with/],
    ['b', 'Box 1', { visible: false }, /"Box 1" in zone "b": this world has no such zone/],
    ['a', 'Box 1', { solid: false }, /collider is merged.* -keep/],
    ['a', 'Box 1', { color: 'red' }, /no key "color"/],
    ['a', 'Box 1', { visible: 0 }, /Pass true or false/],
    ['a', 'Box 1', { tint: 'golden' }, /"golden" is no colour/],
    ['a', 'Box 1', { tint: null }, /null is no colour/],
    ['a', 'Shelf', { visible: false }, /no mesh that is drawn.* -keep/],
    ['a', 'Spot-keep', { tint: 'red' }, /no mesh to tint/],
    ['a', 'Spot-keep', { solid: true }, /no collider.* -col/],
    ['a', 'Screen', { tint: 'red' }, /no base colour/],
  ]) {
    expect(() => world.overrideObject({ zone, name }, override)).toThrow(fault)
  }
  world.overrideObject({ zone: 'far', name: 'Ground' }, { tint: 'red' })
  world.overrideObject({ zone: 'far', name: 'Roof' }, { visible: false })
  await moveCamera([400, 10, 0])
  expect(errors.splice(0).map(String)).toEqual([expect.stringMatching(/"Roof" in zone "far": the zone has no object/)])
})

test('an instance has the same normal map as the object that it came from', async () => {
  const model = ground()
  const material = model.material('#fff', await noisyImage(8, 1)).setName('Bumpy')
  material.setNormalTexture(material.getBaseColorTexture())
  const ball = model.mesh(new SphereGeometry(1, 12, 8), material)
  for (let i = 0; i < 30; i++) model.add(i === 0 ? 'Ball-keep' : 'Ball', ball, { at: placeOf(i) })
  const { scene } = await open(model)
  const meshes = scene.getObjectsByProperty('isMesh', true).filter((mesh) => mesh.material.name === 'Bumpy')
  expect(meshes.map((mesh) => [Boolean(mesh.isInstancedMesh), mesh.material.normalScale.y])).toEqual([
    [false, -1],
    [true, -1],
  ])
})
