import { MOST_LIGHTS } from '../../bake/world/write-index.ts'
import type { LightCounts } from '../../format/manifest.ts'
import { centreOf } from '../../format/space.ts'
import type { Finding, Subject } from './finding.ts'

/** Each costs the main thread about 10 µs a pass, and four zones are attached where corners meet. */
const MOST_DRAWS = 150

/** Zones with more lights than the pool, or many draws. */
export const heavyZones = ({ world }: Subject): Finding[] =>
  world.zones.flatMap(({ id, bounds, lights, draws }) => {
    const about = { severity: 'warning', zone: id, position: centreOf(bounds) } as const
    const findings = (Object.keys(lights) as (keyof LightCounts)[])
      .filter((type) => lights[type] > MOST_LIGHTS[type])
      .map(
        (type): Finding => ({
          ...about,
          code: 'many-lights',
          message: `"${id}" has ${lights[type]} ${type} lights, and only the nearest ${MOST_LIGHTS[type]} shine at once. Remove some, or make them emissive materials.`,
        }),
      )
    const message = `"${id}" takes ${draws} draws, and over ${MOST_DRAWS} slow each frame. Share materials, and keep fewer objects apart with custom properties, animation or "-keep".`
    return draws > MOST_DRAWS ? [...findings, { ...about, code: 'many-draws', message }] : findings
  })
