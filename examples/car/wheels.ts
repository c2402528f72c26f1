import { type RapierContext, type RapierRigidBody, useBeforePhysicsStep, useRapier } from '@react-three/rapier'
import { type RefObject, useEffect, useRef } from 'react'

type Vehicle = ReturnType<RapierContext['world']['createVehicleController']>

/** The car faces -Z, so the first two are in front. */
export const WHEELS = [-1.4, 1.4].flatMap((z) => [-0.9, 0.9].map((x) => ({ x, y: 0, z })))

/** Rapier's ray-cast vehicle. `read` gives the controls, from -1 to 1, or null while the car is held. */
export function useWheels(
  chassis: RefObject<RapierRigidBody | null>,
  read: () => { throttle: number; steering: number } | null,
): void {
  const { world } = useRapier()
  const vehicle = useRef<Vehicle>(null)

  useEffect(() => {
    const made = world.createVehicleController(chassis.current as RapierRigidBody)
    for (const [i, place] of WHEELS.entries()) {
      made.addWheel(place, { x: 0, y: -1, z: 0 }, { x: 1, y: 0, z: 0 }, 0.45, 0.4)
      made.setWheelSuspensionStiffness(i, 30)
      made.setWheelSuspensionCompression(i, 3)
      made.setWheelSuspensionRelaxation(i, 4)
      made.setWheelFrictionSlip(i, 2)
    }
    vehicle.current = made
    return () => world.removeVehicleController(made)
  }, [world, chassis])

  useBeforePhysicsStep(() => {
    const controls = read()
    if (!controls || !vehicle.current) return
    for (const i of WHEELS.keys()) {
      vehicle.current.setWheelEngineForce(i, controls.throttle * 1600)
      if (i < 2) vehicle.current.setWheelSteering(i, controls.steering * 0.25)
    }
    vehicle.current.updateVehicle(world.timestep)
  })
}
