import type { ObserverPlace, Plugin, PluginContext } from '../../world/api/index.ts'
import { type HasLiveOptions, LiveOptions } from '../live-options.ts'
import { type Share, sharesAt } from './ambience-blend.ts'
import { createAtmosphere } from './atmosphere.ts'

export interface AmbienceOptions {
  /** Metres around the camera that have the sun's shadows, on a canvas with shadows. Default 45. */
  shadowReach?: number
  /** False leaves the background to the app. */
  sky?: boolean
}

/** The light follows a walk at this rate, which smooths what the blend by place cannot: a way in from above or below. */
const FOLLOW_RATE = 5

function startAmbience(context: PluginContext, options: LiveOptions<Required<AmbienceOptions>>): Plugin {
  const { world, host } = context
  const atmosphere = createAtmosphere(host.scene, context)
  const stopFollowing = options.follow((current) => {
    atmosphere.setOptions(current)
    host.invalidate()
  })
  let shares: Share[] = []
  let lastPlace: ObserverPlace | null = null
  /** At the start and after a spawn, the light changes at once. */
  let shouldCut = true
  const stopListening = world.on('spawn', () => {
    shouldCut = true
  })
  return {
    lateUpdate(seconds) {
      const place = world.zones.here()
      if (place && place !== lastPlace) shares = sharesAt(place.position, place.zones)
      lastPlace = place
      const isChanging = atmosphere.update(shares, shouldCut ? 1 : 1 - Math.exp(-FOLLOW_RATE * seconds), host.camera())
      if (isChanging) host.invalidate()
      if (shares.length > 0) shouldCut = false
    },
    dispose() {
      stopListening()
      stopFollowing()
      atmosphere.dispose()
    },
  }
}

/** A sun, a sky, fog and ambient light that follow the `ambience` of the zones where the player is. */
export function ambience(given: AmbienceOptions = {}): Plugin & HasLiveOptions<AmbienceOptions> {
  const options = new LiveOptions<Required<AmbienceOptions>>(given, ({ shadowReach = 45, sky = true }) => ({
    shadowReach,
    sky,
  }))
  return { setup: (context) => startAmbience(context, options), setOptions: options.set }
}
