import { join } from 'node:path'
import { glob } from 'tinyglobby'
import { printable } from '../../bake/printable.ts'
import { type OutputFile, outputOf } from '../../bake/publish.ts'
import { summarise } from '../../bake/summary.ts'
import { describeOutput } from '../host-limits.ts'
import { HEADERS } from '../site/headers.ts'
import { SERVICE_WORKER, serviceWorkerOf } from '../site/offline.ts'
import { pageOf } from '../site/page.ts'
import { PAGE, VIEWER, WORLD_FOLDER } from '../site/viewer.ts'
import { bakeFor, publishFor, type WriteOptions } from './bake.ts'

const NO_URL = 'warning: most link previews show no picture until "site" in world.json also has the "url" of the site.'

/** Writes a site, and returns what to tell the user. */
export async function build(source: string, options: WriteOptions & { offline?: boolean }): Promise<string> {
  const world = await bakeFor(source, options)
  const viewer = (await glob('**', { cwd: VIEWER, ignore: [PAGE] })).sort().map(
    (name): OutputFile => ({
      name,
      from: join(VIEWER, name),
      kind: name.startsWith('assets/') ? 'asset' : 'editable',
    }),
  )
  const { site } = world.manifest
  const text = pageOf(site, options.offline ? { offline: `./${SERVICE_WORKER}` } : {})
  viewer.push({ name: PAGE, text, kind: 'editable' })
  const worker = options.offline ? [await serviceWorkerOf(viewer, world)] : []
  const output = [...outputOf(world, WORLD_FOLDER), ...viewer, ...worker, HEADERS]
  const notes = await publishFor(world, output, options)
  if (site?.picture && !site.url) notes.push(NO_URL)
  const size = describeOutput(output, options.out)
  return [...summarise(world), ...notes.map(printable), `Wrote the site to ${options.out}.`, size].join('\n')
}
