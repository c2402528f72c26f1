import type { LoadedZone, WorldApi } from 'seamwalk/three'
import { type Object3D, Vector3 } from 'three'
import { createDoor, createGate, createSign, type Fitting } from './fittings.ts'
import { createLifeguard } from './lifeguard.ts'
import { createVehicle, type Vehicle } from './vehicle.ts'

declare global {
  interface SeamwalkChannels {
    /** A vehicle has left with the player; or, with null, carries them no more. */
    ride: { vehicle: Object3D | null }
    /** The player has come onto or right beside a vehicle, or has left it. */
    atVehicle: { isAt: boolean }
  }
}

export interface RunningRides {
  update(seconds: number): void
  dispose(): void
}

interface ZoneRides {
  vehicles: Vehicle[]
  fittings: Fitting[]
  /** The player has been put down, or the zone has loaded, since the last frame. */
  needsReset: boolean
}

/**
 * Runs every object that has a `ride`, `gate`, `door` or `sign` property. It does so for as long as the object's zone is
 * loaded, and not only while that is attached: the ferry is seen from the next zone too.
 */
export function startRides(world: WorldApi): RunningRides {
  const zones = new Map<LoadedZone, ZoneRides>()
  const lifeguard = createLifeguard(world)
  const feet = new Vector3()
  let ridden: Object3D | null = null
  let wasAtVehicle = false
  const tell = (text: string): void => world.emit('notice', { text })

  const allVehicles = (): Vehicle[] => [...zones.values()].flatMap((zone) => zone.vehicles)
  function stopOf(ride: string): number | null {
    const vehicle = allVehicles().find(({ name }) => name === ride)
    return vehicle?.stop() ?? null
  }

  function announceRide(): void {
    const vehicle = allVehicles().find((each) => each.isCarrying())?.object ?? null
    if (vehicle === ridden) return
    ridden = vehicle
    world.emit('ride', { vehicle })
  }

  function announceNearness(): void {
    const isAt = allVehicles().some((each) => each.isAt(feet))
    if (isAt === wasAtVehicle) return
    wasAtVehicle = isAt
    world.emit('atVehicle', { isAt })
  }

  function add(zone: LoadedZone): void {
    if (zones.has(zone)) return
    const rides: ZoneRides = { vehicles: [], fittings: [], needsReset: true }
    zone.object.traverse((object) => {
      const { ride, gate, door, sign } = object.userData
      if (ride && object.userData.route) rides.vehicles.push(createVehicle(object, tell))
      if (gate && object.userData.stops) rides.fittings.push(createGate(object, stopOf))
      if (typeof door === 'number') rides.fittings.push(createDoor(object))
      if (typeof sign === 'string') rides.fittings.push(createSign(object, tell))
    })
    zones.set(zone, rides)
  }

  const removePlugin = world.addPlugin({
    prepare: add,
    // For the zones that were prepared before this began.
    attach: add,
    release: (zone) => void zones.delete(zone),
  })
  const stopListening = world.on('spawn', () => {
    for (const rides of zones.values()) rides.needsReset = true
  })

  return {
    update(seconds) {
      const position = world.position()
      if (!position) return
      feet.fromArray(position)
      lifeguard(feet)
      for (const rides of zones.values()) {
        if (rides.needsReset) for (const vehicle of rides.vehicles) vehicle.reset(feet)
        rides.needsReset = false
        for (const vehicle of rides.vehicles) vehicle.update(feet, seconds)
        for (const fitting of rides.fittings) fitting(feet, seconds)
      }
      announceRide()
      announceNearness()
    },
    dispose() {
      removePlugin()
      stopListening()
    },
  }
}
