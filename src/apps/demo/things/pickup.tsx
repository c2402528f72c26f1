import { useEffect, useLayoutEffect } from 'react'
import { type Thing, useWorld, useZoneState } from 'seamwalk/react'
import chime from '../assets/chime.wav'
import { takenValueOf } from '../progress.ts'
import { useNear } from './near.ts'

export function Pickup({ id, zone, object, position, properties }: Thing): null {
  const world = useWorld()
  const [fate, setFate] = useZoneState(zone, id, '')
  const near = useNear(position, 1.5)
  useLayoutEffect(() => {
    object.visible = !fate
  }, [object, fate])
  useEffect(() => {
    if (!near || fate) return
    setFate(takenValueOf(String(properties.pickup)))
    world.emit('audio', { kind: 'sound', src: chime })
    world.emit('notice', { text: `You found a ${properties.pickup}.` })
  }, [world, near, fate, setFate, properties])
  return null
}
