import type { Plugin } from '../../world/api/index.ts'
import { type HasLiveOptions, LiveOptions } from '../live-options.ts'
import { createCachingSpeaker } from './caching-speaker.ts'

export interface SoundOptions {
  /** From 0 to 1. Default 1. */
  volume?: number
}

export interface SoundPlugin extends Plugin, HasLiveOptions<SoundOptions> {
  /** Short for `setOptions({ volume })`. */
  setVolume(volume: number): void
}

/** Plays the `audio` channel: the zones' music, cross-faded, and the app's own cues. */
export function sound(given: SoundOptions = {}): SoundPlugin {
  const options = new LiveOptions<Required<SoundOptions>>(given, ({ volume = 1 }) => ({ volume }))
  return {
    setup({ world, reportFailure }) {
      const speaker = createCachingSpeaker(world.cache, reportFailure)
      const stopListening = world.on('audio', speaker.play)
      const stopFollowing = options.follow(({ volume }) => speaker.setVolume(volume))
      return {
        dispose() {
          stopListening()
          stopFollowing()
          speaker.dispose()
        },
      }
    },
    setOptions: options.set,
    setVolume: (volume) => options.set({ volume }),
  }
}
