import type { EnvironmentFeature } from '../../format/environment.ts'
import type { Ambience, ZoneEntry } from '../../format/manifest.ts'
import type { BakedFile } from '../bake-file.ts'

/** The kinds of light that a file brings. They count for all its cells, so that those are lit alike. */
export function ownLightsOf({ zones, variants }: BakedFile): Ambience['ownLights'] {
  const kinds: Ambience['ownLights'] = []
  if (zones.some(({ lights }) => lights.point + lights.spot > 0)) kinds.push('lamp')
  if (zones.some(({ lights }) => lights.directional > 0)) kinds.push('sun')
  if (variants.hasLightmap) kinds.push('lightmap')
  return kinds.length > 0 ? kinds : undefined
}

/** What a world's programs must be able to do. A zone with daylight has a `fog`, if only an empty one. */
export function environmentFeaturesOf(zones: readonly ZoneEntry[]): EnvironmentFeature[] {
  const features = new Set<EnvironmentFeature>()
  for (const { ambience: { environment, fog, toneMapping } = {} } of zones) {
    if (environment) features.add('map')
    else if (!fog) features.add('studio')
    if (toneMapping) features.add(toneMapping)
  }
  return [...features].sort()
}
