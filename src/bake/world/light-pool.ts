import type { LightCounts } from '../../format/manifest.ts'
import type { LinkedZone } from './neighbours.ts'

/** Every pooled light costs every lit pixel, lit by it or not. */
export const MOST_LIGHTS: LightCounts = { point: 8, spot: 4, directional: 2 }

/** As many lights as any zone has with its neighbours, plus as many as any mode's scene has, up to `MOST_LIGHTS`. */
export function lightPoolFor(zones: readonly LinkedZone[], modeScenes: readonly LightCounts[]): LightCounts {
  const byId = new Map(zones.map((zone) => [zone.id, zone]))
  function sizeFor(type: keyof LightCounts): number {
    const withNeighbours = (zone: LinkedZone): number =>
      zone.neighbours.reduce((sum, id) => sum + (byId.get(id)?.lights[type] ?? 0), zone.lights[type])
    const ofZones = zones.reduce((most, zone) => Math.max(most, withNeighbours(zone)), 0)
    const ofModes = Math.max(0, ...modeScenes.map((lights) => lights[type]))
    return Math.min(MOST_LIGHTS[type], ofZones + ofModes)
  }
  return { point: sizeFor('point'), spot: sizeFor('spot'), directional: sizeFor('directional') }
}
