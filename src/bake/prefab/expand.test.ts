import { SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { areaOf, bake, detailOf, drawsOf, ground, project, readBaked, surfaceOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'

const GROUND = 2 * 80 * 80 + 4 * 80
function placing(model, ...names) {
  for (const [i, name] of names.entries()) model.add(name, null, { at: [i * 10, 0, 0] })
  return model
}
function crate(side = 1) {
  const model = createModel()
  model.box('Crate', [side, side, side], [0, 2, 0])
  return model
}
const warningsOf = (world) => world.sources.flatMap(({ baked }) => baked.warnings)

test('prefabs nest, in any letter case, and an edit changes the zones that place them and no other', async () => {
  const { bake, write } = await project({
    'a.glb': placing(ground(), 'Pile-prefab', 'pile-PREFAB.001'),
    'b.glb': ground(80),
    'Prefabs/pile.glb': placing(createModel(), 'kit/crate-prefab', 'kit/crate-prefab.001', 'kit/crate-prefab.002'),
    'Prefabs/kit/Crate.GLB': crate(),
  })
  const first = await bake()
  expect(first.zones.map(({ id }) => id)).toEqual(['a', 'b'])
  expect(await surfaceOf(first)).toBeCloseTo(2 * GROUND + 6 * 6)
  await write({ 'Prefabs/kit/Crate.GLB': crate(2) })
  const second = await bake()
  expect(second.sources.map(({ cached }) => cached)).toEqual([false, true])
  expect(await surfaceOf(second)).toBeCloseTo(2 * GROUND + 6 * 24)
})

test('a prefab that is missing is a warning, and is picked up when it is added', async () => {
  const { bake, write } = await project({ 'a.glb': placing(ground(), 'crate-prefab') })
  expect(warningsOf(await bake())).toEqual([expect.stringMatching(/"crate-prefab" has no .*crate\.glb, so it stays/)])
  await write({ 'prefabs/crate.glb': crate() })
  const world = await bake()
  expect([warningsOf(world), world.sources[0].baked.tags]).toEqual([[], { prefab: ['crate-prefab'] }])
})

test('a cycle, a faulty prefab and an explosion of copies are refused by name', async () => {
  const a = placing(ground(), 'egg-prefab')
  const cycle = { 'prefabs/egg.glb': placing(crate(), 'hen-prefab'), 'prefabs/hen.glb': placing(crate(), 'egg-prefab') }
  await expect(bake({ 'a.glb': a, ...cycle })).rejects.toThrow(
    /egg\.glb places .*hen\.glb places .*egg\.glb: .* not in a cycle/,
  )
  await expect(bake({ 'a.glb': a, 'prefabs/egg.glb': '' })).rejects.toThrow(/egg\.glb is empty/)
  const many = (name) => placing(createModel(), ...Array(800).fill(`${name}-prefab`))
  await expect(
    bake({ 'a.glb': many('egg'), 'prefabs/egg.glb': many('crate'), 'prefabs/crate.glb': crate() }),
  ).rejects.toThrow(/a\.glb has over 500000 nodes/)
})

test('a prefab of many parts is one download for all zones, whether it is merged or an app addresses it', async () => {
  const statue = createModel()
  const stone = statue.material('#999')
  for (let i = 0; i < 30; i++)
    statue.add(`Part${i}`, statue.mesh(new SphereGeometry(1, 8 + i, 8), stone), { at: [0, i, 0] })
  const kept = ground(80)
  kept.add('statue-prefab', null, { at: [80, 0, 0], extras: { prize: 1 } })
  const world = await bake({ 'a.glb': placing(ground(), 'statue-prefab'), 'b.glb': kept, 'prefabs/statue.glb': statue })
  const [a, b] = world.zones.map(({ closeup }) => closeup)
  // The static one begins with a coarser level, and its finest level is the other's geometry file.
  const [whole] = Object.keys(b.shared).filter((file) => !b.shared[file].physicsOnly)
  expect(detailOf(await readBaked(world, a)).clusters.map(({ levels }) => levels.at(-1).file)).toEqual([whole])
  const solidGeometryFilesOf = ({ shared, colliders }) =>
    Object.keys(shared).filter((file) => shared[file].physicsOnly && file !== colliders)
  expect(solidGeometryFilesOf(b)).toEqual(solidGeometryFilesOf(a))
  const sharedBytesOf = ({ shared, colliders }) =>
    Object.entries(shared).reduce((sum, [file, { bytes }]) => sum + (file === colliders ? 0 : bytes), 0)
  for (const asset of [a, b]) expect(asset.bytes).toBeLessThan(sharedBytesOf(asset) + 12_000)
  expect(areaOf((await drawsOf(world, b)).flat())).toBeCloseTo(areaOf((await drawsOf(world, a)).flat()), 0)
})

test('each copy has its own animation', async () => {
  const fan = createModel()
  fan.spin(fan.box('Blade', [2, 0.2, 0.2], [0, 3, 0]), 1)
  const world = await bake({ 'a.glb': placing(ground(), 'fan-prefab', 'fan-prefab.001'), 'prefabs/fan.glb': fan })
  const clips = (await readBaked(world, world.zones[0].closeup)).getRoot().listAnimations()
  expect(clips.map((clip) => clip.listChannels()[0].getTargetNode().getWorldTranslation())).toEqual([
    [0, 3, 0],
    [10, 3, 0],
  ])
})
