import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { Matrix4, Triangle } from 'three'
import { onTestFinished } from 'vitest'
import { createModel } from '../../scripts/art/model.ts'
import { bakeWorld } from '../bake/bake-world.ts'
import { geometryOf, transformed } from '../bake/mesh/geometry.ts'
import { io } from '../bake/read/io.ts'
import { instancesOf } from '../bake/zone/parts.ts'

/** A project folder that is removed after the test. Files are model builders, bytes, text, or else JSON. */
export async function project(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'seamwalk-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const source = join(root, 'zones')
  async function write(more) {
    mkdirSync(source, { recursive: true })
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(dirname(join(source, name)), { recursive: true })
      const isRaw = typeof content === 'string' || content instanceof Uint8Array
      writeFileSync(join(source, name), isRaw ? content : ((await content.toBytes?.()) ?? JSON.stringify(content)))
    }
  }
  await write(files)
  return {
    root,
    source,
    write,
    bake: (options) => bakeWorld({ source, cache: join(root, 'cache'), threads: 1, ...options }),
  }
}

export const bake = async (files) => (await project(files)).bake()

export function ground(x = 0, z = 0, size = 80) {
  const model = createModel()
  model.box('Ground', [size, 1, size], [x, -0.5, z])
  return model
}

export const readBaked = (world, asset) => io.read(join(world.store, asset.file))
export const readJson = (world, file) => JSON.parse(readFileSync(join(world.store, file), 'utf8'))

/** What one scene of a baked model draws, in world coordinates: one entry a draw, with pieces and instances filled in. */
export async function drawsOf(world, asset, scene = 0) {
  const nodes = []
  ;(await readBaked(world, asset))
    .getRoot()
    .listScenes()
    [scene]?.traverse((node) => nodes.push(node))
  const draws = []
  for (const node of nodes) {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const file = primitive.getExtras().seamwalkBaked?.piece
      const shape = file ? (await readBaked(world, { file })).getRoot().listMeshes()[0].listPrimitives()[0] : primitive
      const frame = new Matrix4().fromArray(node.getWorldMatrix())
      draws.push(instancesOf(node).map((each) => transformed(geometryOf(shape), frame.clone().multiply(each))))
    }
  }
  return draws
}

export function areaOf(geometries) {
  const face = new Triangle()
  let area = 0
  for (const { indices, attributes } of geometries) {
    for (let i = 0; i < indices.length; i += 3) {
      for (const [k, corner] of [face.a, face.b, face.c].entries())
        corner.fromArray(attributes.POSITION.values, indices[i + k] * 3)
      area += face.getArea()
    }
  }
  return area
}

/** The surface of all close-ups, or with `scene` 1 of all colliders. */
export async function surfaceOf(world, scene = 0) {
  let area = 0
  for (const zone of world.zones) area += areaOf((await drawsOf(world, zone.closeup, scene)).flat())
  return area
}
