import { useFrame } from '@react-three/fiber'
import { useEffect, useMemo } from 'react'
import { type Thing, useWorld } from 'seamwalk/react'
import { Object3D, Quaternion } from 'three'
import talk from '../assets/talk.wav'
import { useProgress } from '../use-progress.ts'
import { wordsOf } from './lines.ts'
import { useNear } from './near.ts'

/** Turns to a player who comes near, and says the lines of its `says` property, for as long as they hold. */
export function Villager({ object, position, properties }: Thing): null {
  const world = useWorld()
  const near = useNear(position, 3.6)
  const [rest, facing] = useMemo(() => [object.quaternion.clone(), new Quaternion()], [object])
  const speaker = String(properties.villager)
  const words = wordsOf(speaker, String(properties.says), useProgress(world))
  useEffect(() => {
    if (!near) return
    world.emit('speech', { speaker, lines: words.split('\n') })
    world.emit('audio', { kind: 'sound', src: talk })
    return () => world.emit('speech', { speaker, lines: [] })
  }, [world, near, speaker, words])
  useFrame((_, seconds) => {
    const [x, , z] = world.position() ?? position
    facing.setFromAxisAngle(Object3D.DEFAULT_UP, Math.atan2(x - position[0], z - position[2]))
    object.quaternion.rotateTowards(near ? facing : rest, 5 * seconds)
  })
  return null
}
