import { EXTMeshGPUInstancing } from '@gltf-transform/extensions'
import fc from 'fast-check'
import { Box3, BoxGeometry, Matrix4, PlaneGeometry, SphereGeometry, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { bake, readBaked, shapeOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { seeded } from '../../../scripts/art/nature.ts'
import { objectRunsOf } from '../../format/extras.ts'
import { geometryOf, transformed } from '../mesh/geometry.ts'
import { instanceMatricesOf } from '../zone/instances.ts'

const baked = (property) => property.getExtras().seamwalkBaked ?? {}
const split = (size) => ({ 'world.json': { horizon: 5000, zones: { a: { split: size } } } })

/** A close-up's markers, its meshes' runs, and each static triangle with the object that its run names. */
async function readCloseup(world, { closeup }) {
  const nodes = (await readBaked(world, closeup)).getRoot().listNodes()
  const group = nodes.find((node) => baked(node).markers)
  const markers = group.listChildren()
  function objectAt(runs, index) {
    const marker = runs[runs.findLastIndex((first, i) => i % 2 === 0 && first <= index) + 1]
    if (marker === -1) return null
    const node = markers[marker - baked(group).firstMarker]
    return baked(node).cutFrom ?? { name: node.getName(), properties: node.getExtras() }
  }
  const meshes = nodes.filter((node) => node.getMesh() && !node.getName())
  const triangles = []
  const allRuns = []
  for (const node of meshes) {
    const primitive = await shapeOf(world, node, node.getMesh().listPrimitives()[0])
    const runs = baked(node).objectRuns ?? objectRunsOf(primitive.getAttribute('_MARKER').getArray())
    allRuns.push(runs)
    const isInstanced = node.getExtension('EXT_mesh_gpu_instancing') !== null
    for (const [instance, local] of instanceMatricesOf(node).entries()) {
      const matrix = new Matrix4().fromArray(node.getWorldMatrix()).multiply(local)
      const { indices, attributes } = transformed(geometryOf(primitive), matrix)
      for (let i = 0; i < indices.length; i += 3) {
        const vertices = [...indices.subarray(i, i + 3)]
        triangles.push({
          corners: vertices.map((vertex) => new Vector3().fromArray(attributes.POSITION.values, vertex * 3)),
          objects: vertices.map((vertex) => objectAt(runs, isInstanced ? instance : vertex)),
        })
      }
    }
  }
  return { markers, triangles, runs: allRuns }
}

const readAll = (world) => Promise.all(world.zones.map((zone) => readCloseup(world, zone)))

/** Each object that is drawn in a close-up, with the least x that it is drawn at. */
function namesAlongX({ triangles }) {
  const least = new Map()
  for (const { corners, objects } of triangles) {
    const name = objects[0]?.name ?? null
    least.set(name, Math.min(least.get(name) ?? Infinity, ...corners.map(({ x }) => Math.round(x))))
  }
  return [...least].sort((a, b) => a[1] - b[1])
}

/** A floor, and above it one object of a random kind in each 10 m square. `boxes` says where each object is. */
function town(kinds, mirrored) {
  const model = createModel()
  const stone = model.material('#999')
  const glass = model.material('#9cf').setAlphaMode('BLEND').setAlpha(0.5)
  const tree = model.mesh(new SphereGeometry(2, 32, 24), stone)
  model.add('Floor', model.mesh(new PlaneGeometry(60, 60, 9, 9).rotateX(-Math.PI / 2), stone), { at: [25, 0, 25] })
  const boxes = [{ name: 'Floor', box: new Box3(new Vector3(-6, -1, -6), new Vector3(56, 1, 56)) }]
  let previous = null
  for (const [i, kind] of kinds.entries()) {
    const at = [(i % 6) * 10, 5, Math.floor(i / 6) * 10]
    const own = (material) => model.mesh(new SphereGeometry(2, 5 + i, 4), material)
    const name = { unnamed: '', prefab: `lamp-prefab.${100 + i}` }[kind] ?? `${kind}${i}`
    const mesh = { instanced: () => tree, glass: () => own(glass), prefab: () => null }[kind] ?? (() => own(stone))
    const node = model.add(name, mesh(), { at, scale: [mirrored[i] ? -1 : 1, 1, 1] })
    if (kind === 'child' && previous) {
      const local = new Matrix4().fromArray(previous.getWorldMatrix()).invert()
      previous.addChild(node.setMatrix(local.multiply(new Matrix4().fromArray(node.getMatrix())).toArray()))
    }
    previous = node
    boxes.push({ name: name || null, box: new Box3().setFromCenterAndSize(new Vector3(...at), new Vector3(6, 6, 6)) })
  }
  return { model, boxes }
}

/** Two meshes that the bake joins into one. */
function lamp() {
  const model = createModel()
  const iron = model.material('#222')
  model.add('Post', model.mesh(new BoxGeometry(1, 3, 1), iron))
  model.add('Globe', model.mesh(new SphereGeometry(1, 16, 12), iron), { at: [0, 1.5, 0] })
  return model
}

test('at random points of the baked triangles, the run names the source object that is there', async () => {
  const kind = fc.constantFrom('merged', 'instanced', 'glass', 'child', 'prefab', 'unnamed')
  const towns = fc.record({
    kinds: fc.array(kind, { minLength: 10, maxLength: 36, size: 'max' }),
    mirrored: fc.array(fc.boolean(), { minLength: 36, maxLength: 36 }),
    cell: fc.constantFrom(false, 16, 32),
    seed: fc.nat(1000),
  })
  const holds = fc.asyncProperty(towns, async ({ kinds, mirrored, cell, seed }) => {
    const { model, boxes } = town(kinds, mirrored)
    const closeups = await readAll(await bake({ 'a.glb': model, 'prefabs/lamp.glb': lamp(), ...split(cell) }))
    const random = seeded(seed)
    const wrong = []
    const found = new Set()
    for (const { corners, objects } of closeups.flatMap(({ triangles }) => triangles)) {
      const point = corners[0].clone().lerp(corners[1], random()).lerp(corners[2], random())
      const { name } = boxes.find(({ box }) => box.containsPoint(point))
      found.add(name)
      if (objects.some((object) => (object?.name ?? null) !== name)) wrong.push({ point, name, objects })
    }
    expect(wrong.slice(0, 1)).toEqual([])
    expect(found).toEqual(new Set(boxes.map(({ name }) => name)))
    const named = closeups.flatMap(({ markers }) => markers.map((marker) => marker.getName()))
    for (const { name } of boxes.filter((each) => each.name)) {
      expect(named.filter((each) => each === name)).toHaveLength(1)
    }
  })
  await fc.assert(holds, { seed: 1, numRuns: 12, endOnFailure: true })
})

test('each object of a merged mesh is found, even if it is cut into batches or touches the next', async () => {
  const model = createModel()
  const stone = model.material('#999')
  for (let i = 0; i < 40; i++) {
    model.add(`Slab${i}`, model.mesh(new PlaneGeometry(2, 2, 40, 40 + i), stone), { at: [i * 2 + 1, 0, 0] })
  }
  const [closeup] = await readAll(await bake({ 'a.glb': model }))
  expect(namesAlongX(closeup)).toEqual(Array.from({ length: 40 }, (_, i) => [`Slab${i}`, i * 2]))
  expect(closeup.runs.length).toBeGreaterThan(1)
})

test('an object that is cut along the grid has one named marker, and its name and properties in every cell', async () => {
  const model = createModel()
  const road = model.mesh(new PlaneGeometry(90, 4).rotateX(-Math.PI / 2))
  model.add('Road', road, { at: [45, 0, 5], extras: { toll: 2, seamwalk: 'nocol' } })
  const closeups = await readAll(await bake({ 'a.glb': model, ...split(30) }))
  expect(closeups.flatMap(({ markers }) => markers.map((marker) => marker.getName())).sort()).toEqual(['', '', 'Road'])
  for (const { triangles, markers } of closeups) {
    expect(triangles[0].objects[0]).toMatchObject({ name: 'Road', properties: { toll: 2 } })
    expect(markers[0].getTranslation()).toEqual([45, 0, 5])
  }
})

test('the copies of an instanced node are that node in every cell', async () => {
  const model = createModel()
  const places = model.document
    .createAccessor()
    .setType('VEC3')
    .setArray(Float32Array.of(5, 0, 5, 45, 0, 5))
  const copies = model.document.createExtension(EXTMeshGPUInstancing).createInstancedMesh()
  copies.setAttribute('TRANSLATION', places.setBuffer(model.document.getRoot().listBuffers()[0]))
  model.box('Posts', [2, 2, 2], [0, 0, 0]).setExtension('EXT_mesh_gpu_instancing', copies)
  const closeups = await readAll(await bake({ 'a.glb': model, ...split(30) }))
  expect(closeups.map(namesAlongX)).toEqual([[['Posts', 4]], [['Posts', 44]]])
})

test('a static object with a kept child is found, and its name is still on one node only', async () => {
  const model = createModel()
  const house = model.box('House', [4, 4, 4], [2, 0, 0])
  model.add('Door-keep', model.mesh(new BoxGeometry()), { parent: house })
  const world = await bake({ 'a.glb': model })
  expect(namesAlongX(await readCloseup(world, world.zones[0]))).toEqual([['House', 0]])
  const nodes = (await readBaked(world, world.zones[0].closeup)).getRoot().listNodes()
  expect(nodes.filter((node) => node.getName() === 'House')).toHaveLength(1)
  expect(nodes.find((node) => node.getName() === 'Door-keep').getExtras()).toEqual({
    seamwalkBaked: { marker: { index: 0, parts: 0 } },
  })
})

test('a prefab’s mesh is its own object, unless it was joined with others: then it is the one that placed it', async () => {
  const crate = createModel()
  crate.box('Crate', [2, 2, 2], [0, 0, 0])
  const model = createModel()
  model.add('crate-prefab', null, { at: [1, 0, 0] })
  model.add('lamp-prefab', null, { at: [11, 0, 0] })
  model.add('lamp-prefab.001', null, { at: [21, 0, 0] })
  const [closeup] = await readAll(
    await bake({ 'a.glb': model, 'prefabs/crate.glb': crate, 'prefabs/lamp.glb': lamp() }),
  )
  expect(namesAlongX(closeup)).toEqual([
    ['Crate', 0],
    ['lamp-prefab', 10],
    ['lamp-prefab.001', 20],
  ])
})
