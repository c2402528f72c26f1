import { useFrame } from '@react-three/fiber'
import { type RapierContext, useRapier } from '@react-three/rapier'
import { useEffect, useRef } from 'react'
import { useGame } from 'seamwalk/game/react'
import { useWorld, type Vec3 } from 'seamwalk/react'
import { writeLastPosition } from './stored-position.ts'
import { distanceBetween } from './things/near.ts'

const METRES_BETWEEN_WRITES = 1
/** Ground is looked for this far above and below the feet. The player's capsule begins higher. */
const GROUND_REACH = 0.2

/** What moves will be somewhere else after a reload, so only a fixed body counts. */
function isOnFixedGround({ rapier, world }: RapierContext, [x, y, z]: Vec3): boolean {
  const ray = new rapier.Ray({ x, y: y + GROUND_REACH, z }, { x: 0, y: -1, z: 0 })
  const hit = world.castRay(ray, 2 * GROUND_REACH, true, rapier.QueryFilterFlags.EXCLUDE_SENSORS)
  return hit?.collider.parent()?.isFixed() ?? false
}

/** Keeps where the player stands, for the next visit. */
export function LastPosition(): null {
  const world = useWorld()
  const physics = useRapier()
  const { match, self } = useGame()
  const isInMatch = match !== null && match.phase !== 'lobby'
  const isSpawning = self !== null && self.status !== 'synced'
  const written = useRef<Vec3 | null>(null)
  /** A vehicle's body is fixed too, until it first moves. */
  const isAtVehicle = useRef(false)
  useEffect(
    () =>
      world.on('atVehicle', ({ isAt }) => {
        isAtVehicle.current = isAt
      }),
    [world],
  )
  useEffect(() => {
    if (!isInMatch) return
    // The last place may be the pad that began the match, and a reload there would begin another.
    written.current = null
    writeLastPosition(null)
  }, [isInMatch])
  useFrame(() => {
    const feet = world.position()
    if (!feet || isInMatch || isSpawning || world.store.getState().held) return
    if (written.current && distanceBetween(feet, written.current) < METRES_BETWEEN_WRITES) return
    if (isAtVehicle.current || !isOnFixedGround(physics, feet)) return
    written.current = feet
    writeLastPosition(feet)
  })
  return null
}
