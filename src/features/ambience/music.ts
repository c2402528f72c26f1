import { musicOf, sharesAt } from './ambience-blend.ts'
import { type FeatureContext, type ObserverPlace, primaryPlaceOf } from '../../world/feature.ts'
import type { Plugin } from '../../world/api/hooks.ts'

function announceMusic(parts: Pick<FeatureContext, 'events' | 'observers' | 'travel'>): Plugin {
  let playing: string | null | undefined
  let lastPlace: ObserverPlace | null = null
  return {
    lateUpdate() {
      const place = primaryPlaceOf(parts)
      if (!place || place === lastPlace) return
      lastPlace = place
      const before = playing ?? null
      playing = musicOf(sharesAt(place.position, place.zones), playing)
      if (playing === undefined || playing === before) return
      parts.events.emitSticky('audio', { kind: 'music', src: playing && parts.travel.current.urlOf(playing) })
    },
  }
}

/** Says on the `audio` channel which music belongs where the primary observer is. */
export const music = (): Plugin => ({ setup: (context: FeatureContext) => announceMusic(context) })
