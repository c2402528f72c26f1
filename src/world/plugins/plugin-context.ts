import { modeSceneId } from '../../format/manifest.ts'
import { failureOf } from '../../streaming/state/store.ts'
import { keyOf } from '../../streaming/zones/plan.ts'
import { asError, hasLasted } from '../../tasks/retry.ts'
import type { ModeSceneState, RunningGame } from '../api/game.ts'
import type { StreamedGround } from '../api/ground.ts'
import type { PluginContext, WorldApi } from '../api/world-api.ts'
import type { ZoneId } from '../api/zones.ts'
import type { BuiltZone } from '../load/built-zone.ts'
import { removeObject } from '../objects/remove-object.ts'
import { addPlayerObserver } from '../observers/player-observer.ts'
import type { WorldParts } from '../parts.ts'
import { ZoneData } from '../zones/zone-data.ts'
import { createDiagnostics } from './diagnostics.ts'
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

function setGame({ game, store }: Pick<WorldParts, 'game' | 'store'>, next: RunningGame): () => void {
  game.current = next
  store.setState({ hasGame: true })
  return () => {
    if (game.current !== next) return
    game.current = null
    store.setState({ hasGame: false })
  }
}

function setModeScene(
  { manifest, streamer, isSolid }: WorldParts['travel']['current'],
  mode: string | null,
): ModeSceneState {
  const scene = manifest?.game?.scenes.find(({ name }) => name === mode)
  streamer?.setModeScene(scene ? { id: modeSceneId(scene.name), asset: scene.asset } : null)
  if (mode === null || isSolid(modeSceneId(mode))) return 'ready'
  return !scene || hasLasted(streamer?.assets.get(keyOf('modeScene', modeSceneId(mode)))) ? 'failed' : 'loading'
}

export function createPluginContext(world: WorldApi, parts: WorldParts): PluginContext {
  const { host, physics, settings, store, events, travel, backend } = parts
  return {
    world,
    host,
    physics,
    ground: groundOf(parts),
    diagnostics: createDiagnostics(parts),
    savedValues: parts.values,
    setPlayer: (controller) => addPlayerObserver(parts, controller),
    setStart(start) {
      settings.start ??= goalOf(start)
    },
    setGame: (game) => setGame(parts, game),
    setNavigation: parts.navigation.set,
    readFile: (name, pack) => travel.current.readFile(name, pack),
    setModeScene: (mode) => setModeScene(travel.current, mode),
    removeObject: (zone, object) => removeObject(world, physics, zone as BuiltZone, object),
    setStatus: (status) => store.setState(status),
    reportFailure: (error) => events.emit('error', failureOf(null, asError(error), 1)),
    addZoneData: (loader) => parts.plugins.add(new ZoneData(parts, loader)),
    addTransitionCover: travel.screenFade.addOverlay,
    environment: backend.environment,
    loadMap: (...args) => travel.current.loadMap(...args),
    createSkyMaterial: backend.loadSkyMaterial,
    supportsXr: backend.supportsXr,
  }
}
