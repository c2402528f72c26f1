import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { boulders, meadow } from '../fixtures/instanced.ts'
import type { ModelBuilder } from '../scripts/art/model.ts'
import { bake, OUT, type Row } from './harness.ts'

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
