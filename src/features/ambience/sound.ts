import type { Plugin } from '../../world/api/index.ts'
import { createSpeaker, type Speaker } from './speaker.ts'

export interface SoundPlugin extends Plugin {
  /** From 0 to 1. */
  setVolume(volume: number): void
}

/** Plays the `audio` channel: the zones' music, cross-faded, and the app's own cues. */
export function sound({ volume = 1 }: { volume?: number } = {}): SoundPlugin {
  let speaker: Speaker | null = null
  return {
    setup({ world, reportFailure }) {
      const own = createSpeaker(reportFailure)
      const stopListening = world.on('audio', own.play)
      own.setVolume(volume)
      speaker = own
      return {
        dispose() {
          stopListening()
          own.dispose()
          if (speaker === own) speaker = null
        },
      }
    },
    setVolume(next) {
      volume = next
      speaker?.setVolume(next)
    },
  }
}
