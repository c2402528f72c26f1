import { useThree } from '@react-three/fiber'
import { useEffect, useLayoutEffect, useMemo } from 'react'
import { ACESFilmicToneMapping } from 'three'
import { type AmbienceOptions, ambience } from '../features/ambience/ambience.ts'
import { sound } from '../features/ambience/sound.ts'
import { useChosenWorld, useEnclosingWorld, usePlugin, type WorldChoice } from './context.ts'

export interface AmbienceProps extends AmbienceOptions {}

/** A sun, a sky, fog, ambient light and reflections that follow the `ambience` of the zones where the player is. */
export function Ambience({ shadowReach, sky, toneMapping }: AmbienceProps): null {
  const { world } = useEnclosingWorld('<Ambience>')
  const renderer = useThree(({ gl }) => gl)
  // Before the next frame, since whatever is warmed without these lights would be compiled again.
  useLayoutEffect(() => {
    // ACES is what a canvas has unless the app chooses, and it darkens and dulls what was painted for a glTF viewer.
    const inPlaceOfDefault = renderer.toneMapping === ACESFilmicToneMapping ? 'neutral' : undefined
    return world.addPlugin(ambience({ shadowReach, sky, toneMapping: toneMapping ?? inPlaceOfDefault }))
  }, [world, renderer, shadowReach, sky, toneMapping])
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
