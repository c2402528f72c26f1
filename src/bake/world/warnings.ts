import type { BakedSource } from '../bake-files.ts'
import { groupBy } from '../group-by.ts'
import type { WorldSettings } from '../settings.ts'
import type { SourceFinding } from '../zone/source-findings.ts'

/** What is said once of a whole world, by the bake and by `check`. `zone` is the first file that it is about. */
export type WorldWarning = SourceFinding & { zone: string }

function leftOutExtensions(sources: readonly BakedSource[]): WorldWarning[] {
  const uses = sources.flatMap(({ source, baked }) => baked.leftOut.map((each) => ({ ...each, source })))
  return [...groupBy(uses, ({ extension }) => extension)].map(([extension, all]) => {
    const [first, ...others] = new Set(all.map(({ source }) => source))
    const where = others.length > 0 ? `${first.label} and ${others.length} more use` : `${first.label} uses`
    const missing = [...new Set(all.map((each) => each.missing))].join(', and ')
    return { code: 'left-out-extension', zone: first.id, message: `${where} ${extension}. The world lacks ${missing}.` }
  })
}

/** The rules and lightmaps of the world, or of one file, that match nothing in `sources`. Its rules are numbered from `firstRule`. */
function unusedIn(
  { rules = [], lightmaps = {} }: Partial<Pick<WorldSettings, 'rules' | 'lightmaps'>>,
  sources: readonly BakedSource[],
  firstRule: number,
): string[] {
  const matchedRules = new Set(sources.flatMap(({ baked }) => baked.matchedRules))
  const matchedLightmaps = new Set(sources.flatMap(({ baked }) => baked.matchedLightmaps))
  return [
    ...rules.filter((_, i) => !matchedRules.has(firstRule + i)).map((rule) => `The rule ${JSON.stringify(rule)}`),
    ...Object.keys(lightmaps)
      .filter((material) => !matchedLightmaps.has(material))
      .map((material) => `The lightmap for the material "${material}"`),
  ]
}

function unusedSettings(sources: readonly BakedSource[], settings: WorldSettings): WorldWarning[] {
  const warn =
    (zone: string, where: string) =>
    (what: string): WorldWarning => ({
      code: 'unused-setting',
      zone,
      message: `${what} in world.json matches nothing in ${where}. Correct its spelling, or remove it.`,
    })
  const ofFiles = sources.flatMap((each) => {
    const { id, label } = each.source
    return unusedIn(settings.zones.get(id) ?? {}, [each], settings.rules.length).map(warn(id, label))
  })
  const ofWorld = sources.length > 0 ? unusedIn(settings, sources, 0).map(warn(sources[0].source.id, 'any file')) : []
  return [...ofWorld, ...ofFiles]
}

const lightmapsWithoutUvs = ({ source, baked }: BakedSource): WorldWarning[] =>
  baked.withoutSecondUvs.map((material) => ({
    code: 'unused-setting',
    zone: source.id,
    message: `${source.label}: "${material}" gets no lightmap, since a mesh that uses it has no second UV map. Add one, and export again.`,
  }))

export const worldWarningsOf = (sources: readonly BakedSource[], settings: WorldSettings): WorldWarning[] => [
  ...leftOutExtensions(sources),
  ...unusedSettings(sources, settings),
  ...sources.flatMap(lightmapsWithoutUvs),
]
