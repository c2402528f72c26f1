import { useEffect, useLayoutEffect, useMemo } from 'react'
import { type AmbienceOptions, ambience } from '../features/ambience/ambience.ts'
import { sound } from '../features/ambience/sound.ts'
import { useChosenWorld, useEnclosingWorld, usePlugin, type WorldChoice } from './context.ts'

export interface AmbienceProps extends AmbienceOptions {}

/** A sun, a sky, fog and ambient light that follow the `ambience` of the zones where the player is. */
export function Ambience({ shadowReach, sky }: AmbienceProps): null {
  const { world } = useEnclosingWorld('<Ambience>')
  // Before the next frame, since whatever is warmed without these lights would be compiled again.
  useLayoutEffect(() => world.addPlugin(ambience({ shadowReach, sky })), [world, shadowReach, sky])
  return null
}

export interface SoundProps extends WorldChoice {
  muted?: boolean
  /** From 0 to 1. Default 1. */
  volume?: number
}

/** Plays the `audio` channel: the zones' music, cross-faded, and the app's own cues. It may stand anywhere. */
export function Sound({ world, muted = false, volume = 1 }: SoundProps): null {
  const plugin = useMemo(() => sound(), [])
  useEffect(() => plugin.setVolume(muted ? 0 : volume), [plugin, muted, volume])
  usePlugin(useChosenWorld(world), plugin)
  return null
}
