import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'node:zlib'
import draco from 'draco3dgltf'
import { Color, IcosahedronGeometry, PlaneGeometry } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { areaOf, bake, detailOf, drawsOf, readBaked } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { noise, seeded, terrain } from '../../../scripts/art/nature.ts'
import { createModelParser } from '../../decode/decode-model.ts'
import { triangleCount } from '../mesh/geometry.ts'

const land = { height: (x, z) => 3 * noise(x / 20, z / 20), colour: () => new Color('#7a5') }

const parse = createModelParser(draco.createDecoderModule())

/** For each cluster, its levels from the base to the finest, each as its meshes, as a page decodes them. */
async function levelsIn(world, { closeup }) {
  const read = async ({ file }) =>
    (await parse(new Uint8Array(unzipSync(readFileSync(join(world.store, file)))).buffer)).scene
  const meshesIn = (scene) => scene.getObjectsByProperty('isMesh', true)
  const geometryOf = ({ geometry }) => ({
    indices: geometry.index.array,
    attributes: { POSITION: { values: geometry.attributes.position.array } },
  })
  const model = await read(closeup)
  return Promise.all(
    model.userData.seamwalkBaked.detail.clusters.map(async ({ levels }, i) => {
      const base = meshesIn(model).filter(({ userData }) => userData.seamwalkBaked?.cluster?.[0] === i)
      const finer = (await Promise.all(levels.map(read))).map(meshesIn)
      return [base, ...finer].map((meshes) => meshes.map(geometryOf))
    }),
  )
}

/** The ends of the edges that have one triangle only. */
function openEdgesOf(geometries) {
  const counts = new Map()
  for (const { indices, attributes } of geometries) {
    const pointOf = (i) => attributes.POSITION.values.subarray(indices[i] * 3, indices[i] * 3 + 3).join()
    for (let i = 0; i < indices.length; i++) {
      const edge = [pointOf(i), pointOf(i % 3 === 2 ? i - 2 : i + 1)].sort().join(' ')
      counts.set(edge, (counts.get(edge) ?? 0) + 1)
    }
  }
  return [...counts].flatMap(([edge, count]) =>
    count === 1 ? edge.split(' ').map((point) => point.split(',').map(Number)) : [],
  )
}

const trianglesOf = (geometries) => geometries.reduce((sum, each) => sum + triangleCount(each), 0)

test('one large mesh becomes many clusters, and any mix of their levels has no crack', async () => {
  const model = createModel()
  model.add('Land', model.mesh(terrain(land, 0, 0, 100, 200)))
  const world = await bake({ 'a.glb': model })
  const clusters = await levelsIn(world, world.zones[0])
  expect(clusters.length).toBeGreaterThan(5)
  expect(trianglesOf(clusters.flatMap((levels) => levels.at(-1)))).toBe(80_000)
  expect(trianglesOf(clusters.flatMap((levels) => levels[0]))).toBeLessThan(8000)
  const random = seeded(1)
  for (let mix = 0; mix < 4; mix++) {
    const ends = openEdgesOf(clusters.flatMap((levels) => levels[Math.floor(random() * levels.length)]))
    expect(ends.length).toBeGreaterThan(0)
    expect(ends.filter(([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 50)).toEqual([])
  }
})

test('a hedge of tiny leaves covers as much at every level, with few of them', async () => {
  const random = seeded(2)
  const leaf = () =>
    new PlaneGeometry(0.06, 0.06).rotateY(random() * 6).translate(random() * 8, random() * 1.5, random())
  const model = createModel()
  model.add('Hedge', model.mesh(mergeGeometries(Array.from({ length: 6000 }, leaf))))
  const world = await bake({ 'a.glb': model })
  const [levels] = await levelsIn(world, world.zones[0])
  expect(trianglesOf(levels[0])).toBeLessThan(1500)
  for (const level of levels) expect(areaOf(level) / (6000 * 0.06 ** 2)).toBeCloseTo(1, 0.7)
})

test('an instanced mesh has one set of levels, and its instances are split so that far ones can be coarse', async () => {
  const model = createModel()
  const boulder = model.mesh(new IcosahedronGeometry(1, 12))
  for (let i = 0; i < 60; i++) model.add('Boulder', boulder, { at: [i * 3, 0, 0], scale: 1 + (i % 2) })
  const world = await bake({ 'a.glb': model })
  const { closeup } = world.zones[0]
  const { clusters } = detailOf(await readBaked(world, closeup))
  expect(clusters.length).toBeGreaterThan(3)
  expect(new Set(clusters.map(({ levels }) => JSON.stringify(levels))).size).toBe(1)
  expect(clusters[0].patches[0].scale).toBe(2)
  const [finest, base] = await Promise.all([true, false].map((each) => drawsOf(world, closeup, { finest: each })))
  expect(trianglesOf(finest.flat())).toBe(60 * 20 * 13 ** 2)
  expect(trianglesOf(base.flat())).toBeLessThan(trianglesOf(finest.flat()) / 10)
})
