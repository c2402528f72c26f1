import type { BakedWorld } from '../../bake/bake-world.ts'
import { checkTarget, type Target, textOf, writeOutput } from '../../bake/write-file.ts'

/** Marks the file as Seamwalk's. Every release writes the same line. */
const HEADER = "// Written by Seamwalk's Vite plugin from the files in the zones folder. Commit it, and do not edit it."

/** More ids than this would slow an editor down, so then any string is one. */
const MOST_IDS = 10_000

const interfaceOf = (name: string, keys: readonly string[]): string[] => [
  `interface ${name} {`,
  ...keys.map((key) => `  ${JSON.stringify(key)}: true`),
  '}',
  '',
]

/** The declarations that type `virtual:seamwalk`, the zone ids and the layers' names. */
export function zoneTypes({ zones }: Pick<BakedWorld, 'zones'>): string {
  const ids = [...new Set(zones.flatMap(({ id, source }) => [source, id]))].sort()
  const layers = [...new Set(zones.flatMap(({ layer }) => layer ?? []))].sort()
  return [
    HEADER,
    "declare module 'virtual:seamwalk' {",
    '  const source: string',
    '  export default source',
    '}',
    '',
    ...interfaceOf('SeamwalkZones', ids.length <= MOST_IDS ? ids : []),
    ...(layers.length > 0 ? interfaceOf('SeamwalkLayers', layers) : []),
  ].join('\n')
}

/** A file that differs only in its line ends is left alone, so that Git sees no change. */
export function writeZoneTypes(path: string, world: Pick<BakedWorld, 'zones'>): void {
  const target: Target = {
    path,
    mayReplace: (present) => textOf(present).startsWith(HEADER),
    advice: 'Give the plugin\'s "types" option a file of its own.',
  }
  const text = zoneTypes(world)
  const present = checkTarget(target)
  if (!present || textOf(present) !== text) writeOutput(target, text)
}
