import { join } from 'node:path'
import { glob } from 'tinyglobby'
import { printable } from '../../bake/printable.ts'
import { type OutputFile, outputOf, publish } from '../../bake/publish.ts'
import { summarise } from '../../bake/summary.ts'
import { bakeFor, type WriteOptions } from './bake.ts'
import { VIEWER, WORLD_FOLDER } from './viewer.ts'

export async function build(source: string, options: WriteOptions): Promise<void> {
  const world = await bakeFor(source, options)
  const viewer = (await glob('**', { cwd: VIEWER })).sort().map(
    (name): OutputFile => ({
      name,
      from: join(VIEWER, name),
      kind: name.startsWith('assets/') ? 'asset' : 'editable',
    }),
  )
  const notes = await publish([...outputOf(world, WORLD_FOLDER), ...viewer], options.out)
  console.log([...summarise(world), ...notes.map(printable), `Wrote the site to ${options.out}.`].join('\n'))
}
