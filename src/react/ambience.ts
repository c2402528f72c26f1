import { useFrame } from '@react-three/fiber'
import { useEffect, useLayoutEffect, useRef } from 'react'
import { createAtmosphere } from '../features/ambience/atmosphere.ts'
import { createSpeaker, type Speaker } from '../features/ambience/speaker.ts'
import { failureOf } from '../streaming/store.ts'
import { useAnyWorld, useMounted } from './context.ts'

export interface AmbienceProps {
  /** Metres around the camera that have the sun's shadows, on a canvas with shadows. Default 45. */
  shadowReach?: number
  /** False leaves the background to the app. */
  sky?: boolean
}

/** A sun, a sky, fog and ambient light that follow the `ambience` of the zones where the player is. */
export function Ambience({ shadowReach = 45, sky = true }: AmbienceProps): null {
  const { world } = useMounted('<Ambience>')
  const atmosphere = useRef<ReturnType<typeof createAtmosphere>>(null)
  useLayoutEffect(() => {
    atmosphere.current = createAtmosphere(world, { shadowReach, sky })
    return atmosphere.current.dispose
  }, [world, shadowReach, sky])
  useFrame((_, seconds) => atmosphere.current?.update(seconds))
  return null
}

export interface SoundProps {
  muted?: boolean
  /** From 0 to 1. Default 1. */
  volume?: number
}

/** Plays the `audio` channel: the zones' music, cross-faded, and the app's own cues. It may stand anywhere. */
export function Sound({ muted = false, volume = 1 }: SoundProps): null {
  const world = useAnyWorld()
  const speaker = useRef<Speaker>(null)
  useEffect(() => {
    if (!world) return
    const own = createSpeaker((error) => world.events.emit('error', failureOf(null, error, 1)))
    const cancel = world.events.on('audio', own.play)
    speaker.current = own
    return () => {
      cancel()
      own.dispose()
    }
  }, [world])
  useEffect(() => void (world && speaker.current?.setVolume(muted ? 0 : volume)), [world, muted, volume])
  return null
}
