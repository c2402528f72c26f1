import { CatmullRomCurve3, MathUtils, Object3D, Vector3 } from 'three'
import type { RideWaypoint } from './properties.ts'

export interface RideRoute {
  /** One for a round, and otherwise two. */
  stops: Vector3[]
  /** Puts an object where it is after a share of the journey's time. It starts and stops gently. */
  place(object: Object3D, progress: number): void
}

export function createRoute(waypoints: RideWaypoint[]): RideRoute {
  const points = waypoints.map(([x, y, z]) => new Vector3(x, y, z))
  const path = new CatmullRomCurve3(points)
  // With the default of 200, a passenger would feel the speed change from one division to the next.
  path.arcLengthDivisions = 2000
  const turns = new CatmullRomCurve3(
    waypoints.map(([, , , turn]) => new Vector3(turn, 0, 0)),
    false,
    'catmullrom',
  )
  const turn = new Vector3()
  const first = points[0]
  const last = points[points.length - 1]
  return {
    stops: first.equals(last) ? [first] : [first, last],
    place(object, progress) {
      const along = path.getUtoTmapping(MathUtils.smoothstep(progress, 0, 1), 0)
      path.getPoint(along, object.position)
      object.quaternion.setFromAxisAngle(Object3D.DEFAULT_UP, turns.getPoint(along, turn).x)
    },
  }
}
