import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'node:zlib'
import { validateBytes } from 'gltf-validator'
import { Color, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, collidersOf, ground, readBaked } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { terrain } from '../../../scripts/art/nature.ts'
import { createTerrainReader } from '../../tools/check/terrain.ts'

/** Ground, a hull, a shared geometry that is its own collider, and a shared geometry that is too large to be one. */
function park(x) {
  const model = ground(x)
  model.box('Rock-convcol', [2, 2, 2], [x, 1, 10])
  const bush = model.mesh(new SphereGeometry(1, 12, 8))
  for (const z of [0, 5]) model.add('Bush', bush, { at: [x, 1, z] })
  model.add('Dome', model.mesh(new SphereGeometry(5, 48, 32)), { at: [x, 0, -20] })
  return model
}
const bakeParks = () => bake({ 'a.glb': park(0), 'b.glb': park(80) })

async function sharedGeometriesIn(world, file) {
  const meshes = (await readBaked(world, { file })).getRoot().listMeshes()
  return meshes.flatMap((mesh) => mesh.listPrimitives()[0].getExtras().seamwalkBaked?.piece ?? [])
}

test('colliders are a valid model of their own, and the close-up has none', async () => {
  const world = await bakeParks()
  const { closeup } = world.zones[0]
  expect((await readBaked(world, closeup)).getRoot().listScenes()).toHaveLength(1)
  const scenes = (await readBaked(world, { file: closeup.colliders })).getRoot().listScenes()
  expect(scenes).toHaveLength(1)
  expect(scenes[0].listChildren().filter((node) => node.getExtras().seamwalkBaked?.hull)).toHaveLength(1)
  const { issues } = await validateBytes(new Uint8Array(unzipSync(readFileSync(join(world.store, closeup.colliders)))))
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([])
  expect(world.files).toContain(closeup.colliders)
})

test('what only the colliders need is marked, and each file is counted once', async () => {
  const world = await bakeParks()
  const { file, colliders, shared, bytes } = world.zones[0].closeup
  const drawn = await sharedGeometriesIn(world, file)
  const solid = await sharedGeometriesIn(world, colliders)
  const onlySolid = solid.filter((sharedGeometry) => !drawn.includes(sharedGeometry))
  expect([drawn.length, solid.length - onlySolid.length]).toEqual([2, 1])
  expect(onlySolid.length).toBeGreaterThan(1)
  const listed = (physicsOnly) => Object.keys(shared).filter((name) => shared[name].physicsOnly === physicsOnly)
  expect(listed(undefined).sort()).toEqual(drawn.sort())
  expect(listed(true).sort()).toEqual([colliders, ...onlySolid].sort())

  const sizeOf = (name) => statSync(join(world.store, name)).size
  expect(shared[colliders].bytes).toBe(sizeOf(colliders))
  expect(bytes).toBe([file, ...Object.keys(shared)].reduce((sum, name) => sum + sizeOf(name), 0))
})

test('a mode’s scene has a file of colliders too, and a zone with nothing solid has none', async () => {
  const mist = createModel()
  mist.box('Mist-nocol', [9, 9, 9], [0, 0, 0])
  const world = await bake({ 'a.glb': mist, '../modes/m.js': 'export default {}', '../modes/m.glb': ground() })
  const { asset } = world.manifest.game.scenes[0]
  expect(asset.shared[asset.colliders]).toMatchObject({ physicsOnly: true })
  expect(world.files).toContain(asset.colliders)
  expect(world.zones[0].closeup.colliders).toBeUndefined()
  expect(world.zones[0].closeup.shared).toEqual({})
})

test('a heavy collider is simplified, stays within 3 cm of the ground, and keeps its border', async () => {
  const height = (x, z) => Math.sin(x / 5) * Math.cos(z / 7)
  const model = createModel()
  model.add('Land', model.mesh(terrain({ height, colour: () => new Color('#7a5') }, 0, 0, 40, 160)))
  const world = await bake({ 'a.glb': model })
  const parts = (await collidersOf(world, world.zones[0].closeup)).flat()
  expect(parts.reduce((sum, { indices }) => sum + indices.length / 3, 0)).toBeLessThan(160 * 160 * 2 * 0.2)
  const ground = await createTerrainReader(async (file) => readFileSync(join(world.store, file)))(world.zones)
  for (let i = 0; i < 400; i++) {
    const [x, z] = [(i % 20) * 2.1 - 19.95, Math.floor(i / 20) * 2.1 - 19.95]
    expect(Math.abs(ground.floorsAt(x, z)[0] - height(x, z))).toBeLessThan(0.03)
  }
})
