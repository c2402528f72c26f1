// What carries the player, and the places where it stops. src/apps/demo/rides moves it, by its custom properties.
import type { Site } from '../site.ts'
import { buildBalloon } from './balloon.ts'
import { buildFerry } from './ferry.ts'
import { buildLift } from './lift.ts'
import { buildLighthouse } from './lighthouse.ts'

export function buildRides(site: Site): void {
  for (const build of [buildFerry, buildLighthouse, buildLift, buildBalloon]) build(site)
}
