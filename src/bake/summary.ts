import type { BakedWorld } from './bake-world.ts'
import { groupBy } from './group-by.ts'
import { printable } from './printable.ts'

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`

function listed(names: readonly string[]): string {
  const groups = [...groupBy(names, (name) => name)]
  const shown = groups
    .slice(0, 4)
    .map(([name, all]) => JSON.stringify(name) + (all.length > 1 ? ` × ${all.length}` : ''))
  const rest = groups.slice(4).flatMap(([, all]) => all).length
  return rest > 0 ? `${shown.join(', ')} and ${rest} more` : shown.join(', ')
}

/** What a bake has to tell: the tags that it applied, what it split, and what looks wrong. */
export function summarise(
  { sources, modeScenes, zones, warnings }: BakedWorld,
  { onlyChanged = false } = {},
): string[] {
  const lines = [...sources, ...modeScenes]
    .filter(({ cached }) => !(onlyChanged && cached))
    .flatMap(({ source: { label }, baked, pathFaults }) => [
      ...Object.entries(baked.tags).map(([tag, names]) => `${label}: ${tag} on ${listed(names)}`),
      ...baked.notes.map((note) => `${label}: ${note}`),
      ...[...baked.warnings, ...pathFaults.map(({ message }) => message)].map(
        (warning) => `warning: ${label}: ${warning}`,
      ),
    ])
  const triangles = zones.reduce((sum, zone) => sum + zone.triangles, 0)
  const cached = sources.filter((each) => each.cached).length
  return [
    ...lines,
    ...warnings.map(({ message }) => `warning: ${message}`),
    `Baked ${count(zones.length, 'zone')} with ${count(triangles, 'triangle')}, from ${count(sources.length, 'file')} (${cached} cached).`,
  ].map(printable)
}
