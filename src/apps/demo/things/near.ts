import { useFrame } from '@react-three/fiber'
import { useState } from 'react'
import { useWorld, type Vec3 } from 'seamwalk/react'

export const distanceBetween = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])

/** Whether the player is within `metres` of a place. Leaving takes a little more, so that it does not flicker. */
export function useNear(place: Vec3, metres: number): boolean {
  const world = useWorld()
  const [near, setNear] = useState(false)
  useFrame(() => {
    const at = world.position()
    const now = at !== null && distanceBetween(at, place) < metres * (near ? 1.3 : 1)
    if (now !== near) setNear(now)
  })
  return near
}
