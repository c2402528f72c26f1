import { type BakedWorld, bakeWorld } from '../../bake/bake-world.ts'
import { printable } from '../../bake/printable.ts'
import { type OutputFile, outputOf, publish } from '../../bake/publish.ts'
import { summarise } from '../../bake/summary.ts'
import { describeOutput } from '../host-limits.ts'
import { createProgress } from '../progress-bar.ts'

export interface WriteOptions {
  out: string
  cache?: string
  modes?: string
}

export const bakeFor = (source: string, { cache, modes }: WriteOptions): Promise<BakedWorld> =>
  bakeWorld({ source, cache, modes, onProgress: createProgress() })

export const publishFor = ({ records }: BakedWorld, output: OutputFile[], { out }: WriteOptions): Promise<string[]> =>
  publish(output, out, { records, onProgress: createProgress() })

export async function bake(source: string, options: WriteOptions & { json?: boolean }): Promise<void> {
  const world = await bakeFor(source, options)
  const output = outputOf(world)
  const notes = await publishFor(world, output, options)
  const summary = [...summarise(world), ...notes.map(printable), describeOutput(output, options.out)].join('\n')
  if (!options.json) {
    console.log(summary)
    return
  }
  // With --json, standard output holds the JSON and nothing else.
  console.error(summary)
  const zones = world.zones.map(
    ({ id, source: file, bounds, neighbours, triangles, bytes, blockout, blockoutTriangles }) => ({
      id,
      source: file,
      bounds,
      neighbours,
      triangles,
      bytes,
      blockout: blockout && { triangles: blockoutTriangles, bytes: blockout.bytes },
    }),
  )
  console.log(printable(JSON.stringify({ zones })))
}
