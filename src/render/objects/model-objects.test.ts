import { Box3, BoxGeometry, Mesh, MeshBasicMaterial, Raycaster, SphereGeometry, Vector3 } from 'three'
import { describe, expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'

const placeOf = (i) => [(i % 20) * 3 - 30, 1, Math.floor(i / 20) * 3 - 30]

/** Boxes on a grid: all of one mesh, which is instanced, or each of its own size, which is merged. */
function boxes({ count = 200, isShared, hasProperties = true }) {
  const model = ground()
  const material = model.material('#48c').setName('Paint')
  const shared = model.mesh(new BoxGeometry(1, 2, 1), material)
  for (let i = 0; i < count; i++) {
    const mesh = isShared ? shared : model.mesh(new BoxGeometry(1 + i / 1000, 2, 1), material)
    model.add(`Box ${i}`, mesh, { at: placeOf(i), turn: 0.5, extras: hasProperties ? { number: i } : {} })
  }
  return model
}

async function open(model, options = {}) {
  const page = await openWorld(await bake({ 'a.glb': model, 'far.glb': ground(400) }), { at: [0, 10, 0], ...options })
  // It looks down on everything.
  page.camera.fov = 170
  page.camera.updateProjectionMatrix()
  page.camera.rotateX(-Math.PI / 2)
  await page.settled()
  const hitsAt = ([x, , z]) =>
    new Raycaster(new Vector3(x + 0.013, 50, z + 0.029), new Vector3(0, -1, 0)).intersectObject(page.scene)
  async function drawn() {
    await page.wait(0.1)
    const { calls, triangles } = page.renderer.info.render
    return { calls, triangles }
  }
  return Object.assign(page, { hitsAt, drawn, nameAt: (place) => page.world.objectAt(hitsAt(place)[0])?.name })
}

describe.each([{ isShared: true }, { isShared: false }])('boxes with %o', (kind) => {
  test('custom properties cost no draws, and a hit is on the object that has them', async () => {
    const plain = await open(boxes({ ...kind, hasProperties: false }))
    const page = await open(boxes(kind))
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
    const page = await open(boxes(kind))
    const before = await page.drawn()
    const links = page.gpu.programs.length
    const box = (i) => page.scene.getObjectByName(`Box_${i}`)
    box(1).position.z = 35
    box(2).visible = false
    expect((await page.drawn()).calls).toBe(before.calls + 1)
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
    expect((await page.drawn()).calls).toBe(before.calls + 5)
    expect([2, 3].map((i) => page.hitsAt(placeOf(i)).length)).toEqual([2, 2])

    box(5).material.color.set('#f00')
    const merged = page.scene
      .getObjectsByProperty('isMesh', true)
      .find((mesh) => !mesh.name.startsWith('Box') && mesh.material.name === 'Paint')
    expect(merged.material.color.getHexString()).toBe('ff0000')
  })

  test.each([true, false])(
    'an override hides or tints one, over a reload too (properties: %s)',
    async (hasProperties) => {
      const page = await open(boxes({ ...kind, hasProperties }))
      const links = page.gpu.programs.length
      const before = { ...(await page.drawn()), geometries: page.handle.resources().geometries }
      const colourAt = (i) => page.hitsAt(placeOf(i))[0].object.material.color.getHexString()
      const cancels = [
        page.world.overrideObject({ zone: 'a', name: 'Box 7' }, { visible: false }),
        page.world.overrideObject(page.world.objectAt(page.hitsAt(placeOf(8))[0]), { tint: '#f00' }),
      ]
      async function expectOverrides() {
        expect((await page.drawn()).calls).toBe(before.calls + 1)
        expect([7, 8, 9].map(placeOf).map(page.nameAt)).toEqual(['Ground', 'Box 8', 'Box 9'])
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

test('in a building whose every part has properties, a change wakes only what it touches', async () => {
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
  expect(await page.drawn()).toEqual({ calls: before.calls + 2, triangles: before.triangles })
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
  expect([1, 2, 3].map(placeOf).map(page.nameAt)).toEqual(['Dome 1', 'Ground', 'Dome 3'])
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
