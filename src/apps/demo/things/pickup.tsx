import { useEffect, useLayoutEffect } from 'react'
import { type StateEntry, type Thing, useWorld, useZoneState } from 'seamwalk/react'
import chime from '../assets/chime.wav'
import { useNear } from './near.ts'

/** How many of a kind have been picked up, in all zones, loaded or not. */
export const countOf = (kind: string, entries: readonly StateEntry[]): number =>
  entries.filter(({ value }) => value === `took a ${kind}`).length

export function Pickup({ id, zone, object, position, properties }: Thing): null {
  const world = useWorld()
  const [fate, setFate] = useZoneState(zone, id, '')
  const near = useNear(position, 1.5)
  useLayoutEffect(() => {
    object.visible = !fate
  }, [object, fate])
  useEffect(() => {
    if (!near || fate) return
    setFate(`took a ${properties.pickup}`)
    world.emit('audio', { kind: 'sound', src: chime })
    world.emit('notice', { text: `You found a ${properties.pickup}.` })
  }, [world, near, fate, setFate, properties])
  return null
}
