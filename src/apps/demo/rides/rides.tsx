import { useFrame } from '@react-three/fiber'
import { useEffect, useRef, useState } from 'react'
import { useWorld } from 'seamwalk/react'
import type { Object3D } from 'three'
import { type RunningRides, startRides } from './start-rides.ts'

/** Before `<World>`'s own frame, so that the hero's `useFrame` finds the player where their vehicle is. */
const PRIORITY = -2
/** After a longer pause, a vehicle would leap from under its passenger. */
const LONGEST_FRAME = 0.1

/** The ferry, the lift, the balloon and the lighthouse's door. */
export function Rides(): null {
  const world = useWorld()
  const rides = useRef<RunningRides>(null)
  useEffect(() => {
    rides.current = startRides(world)
    return rides.current.dispose
  }, [world])
  useFrame((_, seconds) => rides.current?.update(Math.min(seconds, LONGEST_FRAME)), PRIORITY)
  return null
}

/** The vehicle that is carrying the player, if any. */
export function useVehicle(): Object3D | null {
  const world = useWorld()
  const [vehicle, setVehicle] = useState<Object3D | null>(null)
  useEffect(() => world.on('ride', (event) => setVehicle(event.vehicle)), [world])
  return vehicle
}
