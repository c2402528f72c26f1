// The plain test of a body against a trigger, which needs no physics engine.
import { Vector3 } from 'three'
import { ConvexHull } from 'three/addons/math/ConvexHull.js'
import { BODY_LINE, TELEPORT_DISTANCE } from '../../format/body.ts'
import { entryAlong, type Plane } from '../../format/convex.ts'
import type { Trigger, ZoneEntry } from '../../format/manifest.ts'
import { type Box, distance, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import type { Triggers } from '../../streaming/zones/triggers.ts'

const planesOfBox = ({ min, max }: Box): Plane[] => [
  [1, 0, 0, max[0]],
  [-1, 0, 0, -min[0]],
  [0, 1, 0, max[1] + BODY_LINE.below],
  [0, -1, 0, -min[1] + BODY_LINE.above],
  [0, 0, 1, max[2]],
  [0, 0, -1, -min[2]],
]

function planesOfHull(corners: number[]): Plane[] {
  const points: Vector3[] = []
  for (let i = 0; i < corners.length; i += 3) {
    const [x, y, z] = corners.slice(i, i + 3)
    points.push(new Vector3(x, y + BODY_LINE.below, z), new Vector3(x, y - BODY_LINE.above, z))
  }
  const { faces } = new ConvexHull().setFromPoints(points)
  return faces.map(({ normal, constant }) => [normal.x, normal.y, normal.z, constant])
}

const knownPlanes = new WeakMap<Trigger, Plane[]>()

/** Bounds the places where a body's feet can be while it touches a trigger: the trigger, stretched by the body's height. */
function planesOf(trigger: Trigger): Plane[] {
  const planes = knownPlanes.get(trigger) ?? ('box' in trigger ? planesOfBox(trigger.box) : planesOfHull(trigger.hull))
  knownPlanes.set(trigger, planes)
  return planes
}

/** Whether a body with its feet at `position` is in a trigger. */
export const touches = (trigger: Trigger, position: Vec3): boolean =>
  entryAlong(planesOf(trigger), position, position) !== null

/** The share of a step after which a body meets a trigger, however thin. Null if it does not, or was in it at `from`. */
export function enteredAfter(trigger: Trigger, from: Vec3, to: Vec3): number | null {
  const start = distance(from, to) > TELEPORT_DISTANCE ? to : from
  const share = entryAlong(planesOf(trigger), start, to)
  return share === null || touches(trigger, from) ? null : share
}

/** The triggers of a world that has no physics. */
export function createPlainTriggers(): Triggers {
  let watched: readonly ZoneEntry[] = []
  return {
    keep(zones) {
      watched = zones
    },
    zonesAt: (position) =>
      watched.filter(
        ({ triggerBounds, triggers }) =>
          distanceXZ(pointBox(position), triggerBounds) === 0 && triggers.some((trigger) => touches(trigger, position)),
      ),
  }
}
