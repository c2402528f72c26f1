import { join } from 'node:path'
import { glob } from 'tinyglobby'
import { outputOf, publish } from '../../bake/publish.ts'
import { summarise } from '../../bake/summary.ts'
import { bakeFor, type WriteOptions } from './bake.ts'
import { VIEWER, WORLD_FOLDER } from './viewer.ts'

export async function build(source: string, options: WriteOptions): Promise<void> {
  const world = await bakeFor(source, options)
  const viewer = (await glob('**', { cwd: VIEWER }))
    .sort()
    .map((name) => ({ name, from: join(VIEWER, name), hashed: name.startsWith('assets/') }))
  publish([...outputOf(world, WORLD_FOLDER), ...viewer], options.out)
  console.log([...summarise(world), `Wrote the site to ${options.out}.`].join('\n'))
}
