import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import type { BakedWorld } from '../../bake/bake-world.ts'

/** The declarations that type `virtual:seamwalk` and the zone ids. */
export function zoneTypes({ zones }: Pick<BakedWorld, 'zones'>): string {
  const ids = [...new Set(zones.flatMap(({ id, source }) => [source, id]))].sort()
  return [
    "// Written by Seamwalk's Vite plugin from the files in the zones folder. Commit it, and do not edit it.",
    "declare module 'virtual:seamwalk' {",
    '  const source: string',
    '  export default source',
    '}',
    '',
    'interface SeamwalkZones {',
    ...ids.map((id) => `  ${JSON.stringify(id)}: true`),
    '}',
    '',
  ].join('\n')
}

/** An unchanged file is left alone, so that editors and watchers stay quiet. */
export function writeZoneTypes(path: string, world: Pick<BakedWorld, 'zones'>): void {
  const text = zoneTypes(world)
  if (!existsSync(path) || readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== text) writeFileSync(path, text)
}
