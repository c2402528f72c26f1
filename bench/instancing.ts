import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions'
import { PlaneGeometry, SphereGeometry } from 'three'
import { createModel, type ModelBuilder } from '../scripts/art/model.ts'
import { bake, OUT, type Row } from './harness.ts'

/** The `i`th of a sequence of points that covers a square of `side` metres evenly. */
const placeOf = (i: number, side: number): [number, number, number] => [
  (((i * 0.7548777) % 1) - 0.5) * side,
  0,
  (((i * 0.5698403) % 1) - 0.5) * side,
]

/** A field with 25 upright quads to the square metre, as one instanced node. */
export function meadow(quads: number): ModelBuilder {
  const model = createModel()
  const side = Math.sqrt(quads / 25)
  model.box('Ground', [side, 1, side], [0, -0.5, 0], '#585')
  const { document } = model
  const attribute = (type: 'VEC3' | 'VEC4', valuesOf: (i: number) => number[]) =>
    document
      .createAccessor()
      .setBuffer(document.getRoot().listBuffers()[0])
      .setType(type)
      .setArray(Float32Array.from(Array.from({ length: quads }, (_, i) => valuesOf(i)).flat()))
  const instances = document
    .createExtension(EXTMeshGPUInstancing)
    .createInstancedMesh()
    .setAttribute(
      'TRANSLATION',
      attribute('VEC3', (i) => placeOf(i, side)),
    )
    .setAttribute(
      'ROTATION',
      attribute('VEC4', (i) => [0, Math.sin(i), 0, Math.cos(i)]),
    )
  const blade = model.mesh(
    new PlaneGeometry(0.3, 0.5).translate(0, 0.25, 0),
    model.material('#6a4').setDoubleSided(true),
  )
  model.add('Grass', blade).setExtension('EXT_mesh_gpu_instancing', instances)
  return model
}

/** Nodes that share one mesh of 20,000 triangles, one to each 40 square metres. */
export function boulders(copies: number): ModelBuilder {
  const model = createModel()
  const side = Math.sqrt(copies * 40)
  model.box('Ground', [side, 1, side], [0, -0.5, 0], '#585')
  const boulder = model.mesh(new SphereGeometry(1.5, 100, 101), model.material('#888'))
  for (let i = 0; i < copies; i++) model.add(`Boulder ${i}`, boulder, { at: placeOf(i, side), turn: i })
  return model
}

async function timeOf(model: ModelBuilder): Promise<ReturnType<typeof bake>> {
  const folder = join(OUT, 'instancing')
  rmSync(folder, { recursive: true, force: true })
  await model.save(join(folder, 'zones/a.glb'))
  return bake(join(folder, 'zones'), join(folder, 'world'), join(folder, 'cache'))
}

export async function instancing(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [what, make, count] of [
    ['grass quads', meadow, 1_000_000],
    ['copies of a mesh of 20,000 triangles', boulders, 1000],
  ] as const) {
    const tenth = await timeOf(make(count / 10))
    const { seconds, peakMB } = await timeOf(make(count))
    const ratio = seconds / tenth.seconds
    rows.push({
      what: `${count.toLocaleString('en')} ${what}`,
      figure: `${seconds.toFixed(0)} s and ${peakMB.toFixed(0)} MB; ${ratio.toFixed(1)} times the time of a tenth as many`,
      target: '10 times or less',
      holds: ratio <= 10,
    })
  }
  return rows
}
