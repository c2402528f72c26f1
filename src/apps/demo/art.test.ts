// What the generator has written for the island, read without baking it.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import sharp from 'sharp'
import { Box3, Matrix4, Vector3 } from 'three'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { traceLightmap } from '../../../scripts/art/lightmap.ts'
import { CAVE_FLOOR, groundAt } from '../../../scripts/island/land.ts'
import { CAVE_MOUTH } from '../../../scripts/island/plan.ts'
import { box, join as joinShapes, panel } from '../../../scripts/island/shapes.ts'
import { io } from '../../bake/read/io.ts'
import { sharesAt } from '../../features/ambience/ambience-blend.ts'
import { memoryOfImage } from '../../format/detail.ts'
import { DEFAULT_MEMORY_MB } from '../../streaming/detail/device-budget.ts'
import { MB } from '../../streaming/zones/plan.ts'

function gltfOf(path) {
  const bytes = readFileSync(path)
  return JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)).toString())
}

test("the island's maps alone, at full size, are over a phone's budget", async () => {
  const imagesOf = (path) => (gltfOf(path).images ?? []).map(({ uri }) => join(dirname(path), uri))
  const images = [...new Set(globSync('zones/**/*.glb').flatMap(imagesOf))]
  const sizes = await Promise.all(images.map((image) => sharp(image).metadata()))
  const bytes = sizes.reduce((sum, { width, height }) => sum + memoryOfImage(width, height, 4), 0)
  expect(bytes).toBeGreaterThan(DEFAULT_MEMORY_MB.phone * MB)
})

test('all that is lit in the inn has the lightmap, and UVs for it', () => {
  const { lightmaps } = JSON.parse(readFileSync('zones/world.json', 'utf8')).zones.inn
  const { materials, meshes, nodes } = gltfOf('zones/inn.glb')
  const nameOf = ({ material }) => materials[material].name
  const room = meshes[nodes.find(({ name }) => name === 'Room-nocol').mesh]
  expect(room.primitives.map(nameOf).sort()).toEqual(Object.keys(lightmaps).sort())
  // One mesh without them, even a collider, costs its whole material the lightmap.
  const without = meshes.flatMap(({ primitives }) => primitives).filter(({ attributes }) => !attributes.TEXCOORD_1)
  expect(without.map(nameOf).filter((name) => name in lightmaps)).toEqual([])
})

test('a traced lightmap has shadows, which a red wall tints', async () => {
  const floor = panel(6, 6, '#fff', [0, 0, 3], [-Math.PI / 2, 0, 0])
  const room = joinShapes(floor, panel(6, 3, '#f00', [0, 0, -3]), box([2, 0.1, 2], '#000', [-1.5, 1.5, 0]))
  const lamp = { at: [0, 4, 0], colour: '#fff', candela: 40, radius: 0.1 }
  const image = traceLightmap(room, [lamp], { texelsPerMetre: 3, width: 64, white: 1 })
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true })
  // The floor's first three vertices are its corners at the north-west, south-west and north-east.
  function lightAt(east, south) {
    const [u, v] = [0, 1].map((axis) => {
      const [origin, southward, eastward] = [0, 1, 2].map((i) => room.attributes.uv1.getComponent(i, axis))
      return origin + (eastward - origin) * east + (southward - origin) * south
    })
    const first = 3 * (Math.floor(v * info.height) * info.width + Math.floor(u * info.width))
    return data.subarray(first, first + 3)
  }
  const [shaded, lit] = [lightAt(0.2, 0.5), lightAt(0.8, 0.5)]
  expect(lit[1]).toBeGreaterThan(150)
  expect(shaded[1]).toBeLessThan(10)
  expect(shaded[0]).toBeGreaterThan(25)
})

test('trees and crops have the materials that the wind looks for', () => {
  const materialsOf = (prefab) => gltfOf(`zones/prefabs/${prefab}.glb`).materials.map(({ name }) => name)
  for (const tree of ['oak', 'beech', 'pine', 'palm']) expect(materialsOf(tree)).toContain('Leaves')
  expect(materialsOf('wheat')).toEqual(['Foliage'])
})

test('no lamp stands by the camera of a player who leaves the inn', () => {
  const { nodes } = gltfOf('zones/harbour.glb')
  const placeOf = ({ translation }) => new Vector3(...translation)
  const entrance = placeOf(nodes.find(({ name }) => name === 'inn-entrance'))
  const behind = new Box3(new Vector3(-3, -1, -7), new Vector3(3, 1, 2)).translate(entrance)
  const lamps = nodes.filter(({ name }) => name.startsWith('lamp-prefab')).map(placeOf)
  expect(lamps.length).toBeGreaterThan(0)
  expect(lamps.filter((lamp) => behind.containsPoint(lamp))).toEqual([])
})

test('the cave has its own light up to every wall, and the hillside over it has none of that', async () => {
  const nodes = (await io.read('zones/cave.glb')).getRoot().listNodes()
  const boxOf = (node) =>
    new Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1)).applyMatrix4(new Matrix4().fromArray(node.getMatrix()))
  const triggers = nodes.filter((node) => node.getName().endsWith('-trigger')).map(boxOf)
  const cave = { triggerBounds: triggers.reduce((all, box) => all.union(box), new Box3()), ambience: {} }
  const mountain = { triggerBounds: cave.triggerBounds.clone().expandByScalar(100), ambience: {} }
  const shareAt = (point) =>
    triggers.some((box) => box.containsPoint(new Vector3(...point))) ? sharesAt(point, [cave, mountain])[0].share : 0

  const [tunnel] = nodes
    .find((node) => node.getName() === 'Tunnel')
    .getMesh()
    .listPrimitives()
  const positions = tunnel.getAttribute('POSITION')
  const corners = Array.from({ length: positions.getCount() }, (_, i) => positions.getElement(i, []))
  const floor = corners.filter(([, y]) => Math.abs(y - CAVE_FLOOR) < 0.05)
  const [mouthX, mouthZ] = CAVE_MOUTH
  expect(floor.filter((point) => shareAt(point) === 0)).toEqual([])
  expect(Math.min(...floor.filter(([, , z]) => z < mouthZ - 15).map(shareAt))).toBeGreaterThan(0.999)

  const { min, max } = cave.triggerBounds
  const dark = []
  for (let x = min.x; x < max.x; x++) {
    for (let z = min.z; z < max.z; z++) if (shareAt([x, groundAt(x, z), z]) > 0) dark.push([x, z])
  }
  // The slope beside the mouth must be in a trigger, or the cave would not be solid in time.
  expect(dark.filter(([x, z]) => Math.abs(x - mouthX) > 22 || z < mouthZ - 7)).toEqual([])
})

test('the sea is deep all along the edge of what is modelled', async () => {
  const shoreline = sharp('src/apps/demo/assets/shoreline.webp').extractChannel(0)
  const { data, info } = await shoreline.raw().toBuffer({ resolveWithObject: true })
  const isOnEdge = (i) => i < info.width || i >= data.length - info.width || (i + 1) % info.width < 2
  expect(data.filter((level, i) => level > 0 && isOnEdge(i)).length).toBe(0)
})

test('no Ogg is shipped, and each piece of music ends where it begins', () => {
  expect(globSync('{zones,modes,public,src/apps}/**/*.{ogg,oga,opus}')).toEqual([])
  const pieces = globSync('zones/music/*.wav')
  expect(pieces.length).toBeGreaterThan(0)
  for (const path of pieces) {
    const samples = new Int16Array(Uint8Array.from(readFileSync(path).subarray(44)).buffer)
    const steps = samples.subarray(-2000).map((sample, i, last) => Math.abs(sample - (last[i - 1] ?? sample)))
    expect(Math.abs(samples[0] - samples.at(-1))).toBeLessThanOrEqual(Math.max(...steps))
  }
})
