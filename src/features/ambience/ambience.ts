import {
  type ObserverPlace,
  type Plugin,
  type PluginContext,
  TONE_MAPPINGS,
  type ToneMappingName,
  type WorldInfo,
} from '../../world/api/index.ts'
import { type HasLiveOptions, LiveOptions } from '../live-options.ts'
import { type Share, sharesAt } from './ambience-blend.ts'
import { createAtmosphere } from './atmosphere.ts'
import { EnvironmentImage } from './environment-image.ts'

export interface AmbienceOptions {
  /** Metres around the camera that have the sun's shadows, on a canvas with shadows. Default 45. */
  shadowReach?: number
  /** False leaves the background to the app. */
  sky?: boolean
  /** That of zones which name none. Default: the renderer's, which becomes Neutral if it has none. */
  toneMapping?: ToneMappingName
}

type ChosenOptions = AmbienceOptions & { shadowReach: number; sky: boolean }

/** The light follows a walk at this rate, which smooths what the blend by place cannot: a way in from above or below. */
const FOLLOW_RATE = 5

function startAmbience(context: PluginContext, options: LiveOptions<ChosenOptions>): Plugin {
  const { world, host } = context
  const atmosphere = createAtmosphere(context)
  const image = new EnvironmentImage(context.environment, context)
  let ofWorld: WorldInfo['environmentFeatures'] = []
  function chooseFeatures(): void {
    const { toneMapping } = options.current
    context.environment.features = toneMapping && !ofWorld.includes(toneMapping) ? [...ofWorld, toneMapping] : ofWorld
  }
  const stopFollowing = options.follow((current) => {
    atmosphere.setOptions(current)
    chooseFeatures()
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
    worldOpened({ environmentFeatures }) {
      image.release()
      ofWorld = environmentFeatures
      chooseFeatures()
      // The start may be drawn before anyone is there.
      const ambience = ofWorld.includes('studio') ? {} : { fog: {} }
      if (shares.length === 0) atmosphere.update([{ ambience, share: 1 }], 1, host.camera())
    },
    lateUpdate(seconds) {
      const place = world.zones.here()
      if (place && place !== lastPlace) shares = sharesAt(place.position, place.zones)
      lastPlace = place
      const step = shouldCut ? 1 : 1 - Math.exp(-FOLLOW_RATE * seconds)
      const isChanging = atmosphere.update(shares, step, host.camera())
      // The first step does not wait for an image, nor share the connection with one.
      if (place && world.store.getState().ready) image.update(shares, step)
      if (isChanging) host.invalidate()
      if (shares.length > 0) shouldCut = false
    },
    isSettled: () => image.isStill,
    dispose() {
      image.release()
      stopListening()
      stopFollowing()
      atmosphere.dispose()
    },
  }
}

/** A sun, a sky, fog, ambient light and reflections that follow the `ambience` of the zones where the player is. */
export function ambience(given: AmbienceOptions = {}): Plugin & HasLiveOptions<AmbienceOptions> {
  const options = new LiveOptions<ChosenOptions>(given, ({ shadowReach = 45, sky = true, toneMapping }) => {
    if (toneMapping !== undefined && !TONE_MAPPINGS.includes(toneMapping)) {
      throw new Error(`toneMapping is one of ${TONE_MAPPINGS.join(', ')}, not ${toneMapping}.`)
    }
    return { shadowReach, sky, toneMapping }
  })
  return { setup: (context) => startAmbience(context, options), setOptions: options.set }
}
