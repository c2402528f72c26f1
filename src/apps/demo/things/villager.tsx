import { useFrame } from '@react-three/fiber'
import { useEffect, useMemo } from 'react'
import { type Thing, useWorld, type Vec3 } from 'seamwalk/react'
import { Object3D, Quaternion } from 'three'
import talk from '../assets/talk.wav'
import { useProgress } from '../use-progress.ts'
import { wordsOf } from './lines.ts'
import { useNear } from './near.ts'

/** Says some lines to a player who comes near a place. Returns whether they are. */
export function useSpeech(place: Vec3, speaker: string, words: string): boolean {
  const world = useWorld()
  const near = useNear(place, 3.6)
  useEffect(() => {
    if (!near) return
    world.emit('speech', { speaker, lines: words.split('\n') })
    world.emit('audio', { kind: 'sound', src: talk })
    return () => world.emit('speech', { speaker, lines: [] })
  }, [world, near, speaker, words])
  return near
}

/** Turns to a player who comes near, and says the lines of its `says` property, for as long as they hold. */
export function Villager({ object, position, properties }: Thing): null {
  const world = useWorld()
  const [rest, facing] = useMemo(() => [object.quaternion.clone(), new Quaternion()], [object])
  const speaker = String(properties.villager)
  const near = useSpeech(position, speaker, wordsOf(speaker, String(properties.says), useProgress(world)))
  useFrame((_, seconds) => {
    const [x, , z] = world.position() ?? position
    facing.setFromAxisAngle(Object3D.DEFAULT_UP, Math.atan2(x - position[0], z - position[2]))
    object.quaternion.rotateTowards(near ? facing : rest, 5 * seconds)
  })
  return null
}
