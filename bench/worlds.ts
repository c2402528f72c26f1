import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { dedup, flatten, join as joinMeshes, meshopt, prune, weld } from '@gltf-transform/functions'
import { MeshoptEncoder } from 'meshoptimizer'
import sharp from 'sharp'
import { BoxGeometry, Color, PlaneGeometry, SphereGeometry } from 'three'
import { createModel, type ModelBuilder } from '../scripts/art/model.ts'
import { noise, oak, pine, seeded, terrain } from '../scripts/art/nature.ts'
import { io } from '../src/bake/read/io.ts'
import { ZONE_SIZE, ZONES } from './app/layout.ts'

const TEXTURE_SIZE = 2048
const SMALL_ZONE = 50

/** Noise with about the detail, and so the file size, of a photograph. */
export function photo(seed: number, tint: number[], contrast: number, pixelsWide = TEXTURE_SIZE): Promise<Buffer> {
  const [random, size] = [seeded(seed), pixelsWide / 3]
  const side = Math.round(size)
  const pixels = Buffer.alloc(side * side * 3).map((_, i) => tint[i % 3] + (random() - 0.5) * contrast)
  return sharp(pixels, { raw: { width: side, height: side, channels: 3 } })
    .resize(pixelsWide)
    .jpeg({ quality: 85 })
    .toBuffer()
}

/** Three colour maps and a normal map. */
export function heavyImages(index: number, side = TEXTURE_SIZE): Promise<Buffer[]> {
  const tints = [
    [110, 140, 80],
    [150, 130, 110],
    [120, 120, 130],
    [128, 128, 235],
  ]
  return Promise.all(tints.map((tint, i) => photo(index * 4 + i, tint, i === 3 ? 40 : 110, side)))
}

/** 200,000 triangles in 300 distinct meshes, 20 materials that need 5 programs, and four 2048 px JPEGs, all its own. */
export async function heavyZone(index: number): Promise<ModelBuilder> {
  const [model, random, centre] = [createModel(), seeded(index), index * ZONE_SIZE]
  const images = await heavyImages(index)
  const textures = images.map((image) => model.document.createTexture().setImage(image).setMimeType('image/jpeg'))
  const materials = Array.from({ length: 20 }, (_, i) => {
    const material = model.material(new Color().setHSL(random(), 0.2, 0.8))
    if (i % 5 !== 4) material.setBaseColorTexture(textures[i % 3])
    if (i % 5 === 1) material.setNormalTexture(textures[3])
    if (i % 5 === 2) material.setAlphaMode('MASK')
    if (i % 5 === 3) material.setEmissiveTexture(textures[i % 3]).setEmissiveFactor([0.1, 0.1, 0.1])
    return material
  })
  for (let i = 0; i < 100; i++) {
    const [x, z] = [centre - 36 + (i % 10) * 8, -36 + Math.floor(i / 10) * 8]
    const tile = new PlaneGeometry(8, 8, 18, 18).rotateX(-Math.PI / 2)
    const { position } = tile.attributes
    for (let v = 0; v < position.count; v++)
      position.setY(v, 0.6 * noise((x + position.getX(v)) / 7, (z + position.getZ(v)) / 7))
    tile.computeVertexNormals()
    model.add(`Ground.${100 + i}`, model.mesh(tile, materials[i % 20]), { at: [x, 0, z] })
  }
  for (let i = 0; i < 200; i++) {
    const boulder = new SphereGeometry(0.6 + random(), 26, 14)
    const { position } = boulder.attributes
    for (let v = 0; v < position.count; v++)
      position.setY(v, position.getY(v) * (1 + noise(position.getX(v) + i, position.getZ(v) + index)))
    boulder.computeVertexNormals()
    const at: [number, number, number] = [centre + (random() - 0.5) * 76, 0.5, (5 + random() * 33) * (i % 2 ? 1 : -1)]
    model.add(`Boulder.${100 + i}`, model.mesh(boulder, materials[i % 20]), { at })
  }
  model.add('Spawn', null, { at: [centre, 0.7, 0], turn: -Math.PI / 2 })
  return model
}

/** The row of heavy zones, with a tileset of the same files for 3d-tiles-renderer. */
export async function writeHeavyRow(folder: string): Promise<void> {
  if (existsSync(join(folder, 'tileset.json'))) return
  for (let i = 0; i < ZONES; i++) await (await heavyZone(i)).save(join(folder, `${i}.glb`))
  // 3D Tiles are Z up.
  const box = (x: number, half: number): object => ({ box: [x, 0, 0, half, 0, 0, 0, ZONE_SIZE / 2, 0, 0, 0, 5] })
  const children = Array.from({ length: ZONES }, (_, i) => ({
    boundingVolume: box(i * ZONE_SIZE, ZONE_SIZE / 2),
    // An empty parent for each, whose error makes it load at about the distance at which the others prefetch.
    geometricError: 9,
    children: [{ boundingVolume: box(i * ZONE_SIZE, ZONE_SIZE / 2), geometricError: 0, content: { uri: `${i}.glb` } }],
  }))
  const root = {
    boundingVolume: box(((ZONES - 1) * ZONE_SIZE) / 2, (ZONES * ZONE_SIZE) / 2),
    geometricError: 1e4,
    refine: 'ADD',
    children,
  }
  writeFileSync(join(folder, 'tileset.json'), JSON.stringify({ asset: { version: '1.1' }, geometricError: 1e4, root }))
}

/** The row's files as glTF-Transform would optimise them: merged by material, and compressed with meshopt. */
export async function writeOptimisedRow(source: string, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true })
  for (let i = 0; i < ZONES; i++) {
    const document = await io.read(join(source, `${i}.glb`))
    await document.transform(dedup(), flatten(), joinMeshes(), weld(), prune(), meshopt({ encoder: MeshoptEncoder }))
    await io.write(join(folder, `${i}.glb`), document)
  }
}

/** 50 m of rolling ground with a few houses, at a place on the grid. `variant` changes the houses. */
export function smallZone(column: number, row: number, variant = 0): ModelBuilder {
  const [model, random] = [createModel(), seeded(column * 1000 + row + variant * 1e6)]
  const [x, z] = [column * SMALL_ZONE, row * SMALL_ZONE]
  const land = { height: (u: number, v: number) => 2 * noise(u / 30, v / 30), colour: () => new Color('#7a5') }
  model.add('Ground', model.mesh(terrain(land, x, z, SMALL_ZONE, 16), model.material('#fff')))
  const plaster = model.material(new Color().setHSL(random(), 0.3, 0.6))
  for (let i = 0; i < 4; i++) {
    const house = new BoxGeometry(4 + random() * 3, 6 + random() * 10, 4 + random() * 3)
    model.add(`House.00${i}`, model.mesh(house, plaster), {
      at: [x + (random() - 0.5) * 30, 3, z + (7 + random() * 9) * (i % 2 ? 1 : -1)],
    })
  }
  return model
}

/** Plants a dozen trees in a small zone. */
function addProps(model: ModelBuilder, column: number, row: number): void {
  const random = seeded(column * 1000 + row + 7)
  const tree = model.mesh((column + row) % 2 ? oak() : pine(), model.material('#fff'))
  for (let i = 0; i < 12; i++) {
    const [x, z] = [column, row].map((index) => (index + (random() - 0.5) * 0.9) * SMALL_ZONE)
    model.add(`Tree.${100 + i}`, tree, { at: [x, 0.5, z], turn: random() * 6, scale: 0.8 + random() * 0.5 })
  }
}

/** A square grid of small zones around the origin, where it starts. */
export async function writeGrid(folder: string, side: number, { withProps = false } = {}): Promise<void> {
  if (existsSync(join(folder, 'world.json'))) return
  for (let i = 0; i < side * side; i++) {
    const [column, row] = [(i % side) - (side >> 1), Math.floor(i / side) - (side >> 1)]
    const model = smallZone(column, row)
    if (withProps) addProps(model, column, row)
    await model.save(join(folder, `${column}_${row}.glb`))
  }
  writeFileSync(join(folder, 'world.json'), JSON.stringify({ start: '0_0' }))
}
