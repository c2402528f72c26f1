import type { ObserverPlace, Plugin, PluginContext } from '../../world/api/index.ts'
import { musicOf, sharesAt } from './ambience-blend.ts'

function announceMusic({ world }: PluginContext): Plugin {
  let playing: string | null | undefined
  let lastPlace: ObserverPlace | null = null
  return {
    lateUpdate() {
      const place = world.zones.here()
      if (!place || place === lastPlace) return
      lastPlace = place
      const before = playing ?? null
      playing = musicOf(sharesAt(place.position, place.zones), playing)
      if (playing !== undefined && playing !== before) world.emit('audio', { kind: 'music', src: playing })
    },
  }
}

/** Says on the `audio` channel which music belongs where the primary observer is. */
export const music = (): Plugin => ({ setup: announceMusic })
