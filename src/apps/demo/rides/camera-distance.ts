import { useFrame } from '@react-three/fiber'
import { useState } from 'react'
import { MathUtils, type Object3D } from 'three'

const ON_FOOT = 6
/** By ride. From as near as on foot, the balloon's basket would hide much of the island. */
const RIDING: Record<string, number> = { Balloon: 17, Ferry: 11 }
const METRES_A_SECOND = 6

/** Metres from the player to the camera, which draws back during a ride. */
export function useCameraDistance(vehicle: Object3D | null): number {
  const [distance, setDistance] = useState(ON_FOOT)
  const goal = RIDING[vehicle?.userData.ride] ?? ON_FOOT
  useFrame((_, seconds) => {
    const step = METRES_A_SECOND * seconds
    if (distance !== goal) setDistance(MathUtils.clamp(goal, distance - step, distance + step))
  })
  return distance
}
