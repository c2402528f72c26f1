// The custom properties by which the island's files describe their rides.

/** Where a vehicle's origin is, and its turn about Y in radians. */
export type RideWaypoint = [x: number, y: number, z: number, turn: number]

export interface RideProperties {
  /** Its name. */
  ride: string
  /** From stop 0 to stop 1. A route that ends where it began is a round, and has only stop 0. */
  route: RideWaypoint[]
  seconds: number
  /** Half the size of its floor, along its own X and Z. */
  floor: [x: number, z: number]
  /** What a passenger is told on leaving each stop, and on reaching it. */
  departures: string[]
  arrivals: string[]
}

export interface GateProperties {
  /** The name of its ride. */
  gate: string
  /** It is open while the ride waits at one of these. */
  stops: number[]
  /** Metres along X by which it opens. */
  slide: number
}
