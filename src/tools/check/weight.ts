import { MOST_LIGHTS } from '../../bake/world/light-pool.ts'
import type { LightCounts } from '../../format/manifest.ts'
import { centreOf } from '../../format/space.ts'
import type { CheckContext, Finding } from './finding.ts'

/** Each costs the main thread about 10 µs a pass, and four zones are attached where corners meet. */
const MOST_DRAWS = 150

/** Zones with more lights than the pool, or many draws. */
export function heavyZones({ world }: CheckContext): Finding[] {
  const findings: Finding[] = []
  for (const { id, bounds, lights, draws } of world.zones) {
    const about = { severity: 'warning', zone: id, position: centreOf(bounds) } as const
    for (const type of Object.keys(lights) as (keyof LightCounts)[]) {
      if (lights[type] <= MOST_LIGHTS[type]) continue
      const message = `"${id}" has ${lights[type]} ${type} lights, and only the nearest ${MOST_LIGHTS[type]} shine at once. Remove some, or make them emissive materials.`
      findings.push({ ...about, code: 'many-lights', message })
    }
    if (draws > MOST_DRAWS) {
      const message = `"${id}" takes ${draws} draws, and over ${MOST_DRAWS} slow each frame. Share materials, and keep fewer objects apart with custom properties, animation or "-keep".`
      findings.push({ ...about, code: 'many-draws', message })
    }
  }
  return findings
}
