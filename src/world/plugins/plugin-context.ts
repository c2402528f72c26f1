import { failureOf } from '../../streaming/state/store.ts'
import { asError } from '../../tasks/retry.ts'
import type { StreamedGround } from '../api/ground.ts'
import type { PluginContext, WorldApi } from '../api/world-api.ts'
import type { ZoneId } from '../api/zones.ts'
import { addPlayerObserver } from '../observers/player-observer.ts'
import type { WorldParts } from '../parts.ts'
import { goalOf } from './travel-goal.ts'

function groundOf({ readiness, zones }: Pick<WorldParts, 'readiness' | 'zones'>): StreamedGround {
  return {
    stateAt: readiness.underObserver,
    underBody(position, zone) {
      const below = readiness.underLooseBody(position, zone)
      return { state: below.state, zones: below.zones.map(zones.describe) }
    },
    entersTrigger: readiness.entersTrigger,
    hasFallenOut: readiness.hasFallenOut,
    nearestSolidZone: (position) => readiness.nearestSolidZone(position) as ZoneId | null,
  }
}

export function createPluginContext(world: WorldApi, parts: WorldParts): PluginContext {
  const { host, physics, settings, store, events, travel, backend } = parts
  return {
    world,
    host,
    physics,
    ground: groundOf(parts),
    savedValues: parts.values,
    setPlayer: (controller) => addPlayerObserver(parts, controller),
    setStart(start) {
      settings.start ??= goalOf(start)
    },
    setStatus: (status) => store.setState(status),
    reportFailure: (error) => events.emit('error', failureOf(null, asError(error), 1)),
    addTransitionCover: travel.screenFade.addOverlay,
    createSkyMaterial: backend.createSkyMaterial,
  }
}
