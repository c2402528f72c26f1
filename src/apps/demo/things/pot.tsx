import { useEffect, useLayoutEffect } from 'react'
import { type Thing, useWorld, useZoneState } from 'seamwalk/react'
import bubbles from '../assets/bubbles.wav'
import { progressOf } from '../progress.ts'
import { useNear } from './near.ts'

/** Makes stew once it is brought as many mushrooms as its `pot` property says. */
export function Pot({ id, zone, object, position, properties }: Thing): null {
  const world = useWorld()
  const [cooked, setCooked] = useZoneState(zone, id, false)
  const near = useNear(position, 2.2)
  useLayoutEffect(() => {
    const steam = object.getObjectByName('Steam-nocol')
    if (steam) steam.visible = cooked
  }, [object, cooked])
  useEffect(() => {
    if (!near || cooked) return
    const missing = Number(properties.pot) - progressOf(world.state.entries()).mushrooms
    const text =
      missing > 0
        ? `The pot needs ${missing} more mushroom${missing > 1 ? 's' : ''}.`
        : 'Mushroom stew! It smells wonderful.'
    world.emit('notice', { text })
    if (missing > 0) return
    setCooked(true)
    world.emit('audio', { kind: 'sound', src: bubbles })
  }, [world, near, cooked, setCooked, properties])
  return null
}
