import type { ObserverPlace, Plugin } from '../../world/api/index.ts'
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

/** A sun, a sky, fog and ambient light that follow the `ambience` of the zones where the player is. */
export const ambience = ({ shadowReach = 45, sky = true }: AmbienceOptions = {}): Plugin => ({
  setup(context) {
    const { world, host } = context
    const atmosphere = createAtmosphere(host.scene, context, { shadowReach, sky })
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
        const isChanging = atmosphere.update(
          shares,
          shouldCut ? 1 : 1 - Math.exp(-FOLLOW_RATE * seconds),
          host.camera(),
        )
        if (isChanging) host.invalidate()
        if (shares.length > 0) shouldCut = false
      },
      dispose() {
        stopListening()
        atmosphere.dispose()
      },
    }
  },
})
