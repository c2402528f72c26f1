// What carries the player, and the places where it stops.
import type { Site } from '../site.ts'
import { buildLighthouse } from './lighthouse.ts'

export function buildRides(site: Site): void {
  buildLighthouse(site)
}
