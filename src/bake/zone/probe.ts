import { DoubleSide, type Intersection, Ray, Vector3 } from 'three'
import type { Probe } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { paintAndMerge } from '../blockout/generate.ts'
import type { Painter } from '../blockout/paint.ts'
import { bvhOf } from '../mesh/bvh.ts'
import { withCopiesApart } from './instance-groups.ts'
import { isSeenAtRest, type MeshInstance } from './mesh-instance.ts'

const EYE = 1.5
/** Of what is repeated very often, so many copies are enough, and shapes that are right to so many metres. */
const MOST_GROUPED_COPIES = 20_000
const HEAVILY_INSTANCED_ERROR = 0.1
/** The light is gathered at up to this many places, each a stride from an earlier one. */
const PLACES = { most: 16, stride: 6 }
/** Evenly over the sphere. */
const DIRECTIONS = Array.from({ length: 128 }, (_, i) =>
  new Vector3().setFromSphericalCoords(1, Math.acos(1 - (2 * i + 1) / 128), i * Math.PI * (3 - Math.sqrt(5))),
)
const HORIZONTALS = Array.from({ length: 8 }, (_, i) =>
  new Vector3().setFromSphericalCoords(1, Math.PI / 2, (i * Math.PI) / 4),
)
const DOWN = new Vector3(0, -1, 0)
/** What lies below the horizon, past the zone's own edge. */
const FAR_GROUND = [0.2, 0.2, 0.2]

type Cast = (from: Vector3, direction: Vector3, far?: number) => Intersection | null

/** Places that can be walked to from `start`, so that a cave's roof, which nobody stands on, does not light it. */
function placesAround(start: Vec3, cast: Cast): Vector3[] {
  const first = new Vector3(...start).setY(start[1] + EYE)
  const toGround = cast(first, DOWN, 100)?.distance ?? EYE
  first.setY(first.y + EYE - toGround)
  const places = [first]
  // The loop also visits the places that it adds.
  for (const place of places) {
    for (const direction of HORIZONTALS) {
      const free = Math.min(PLACES.stride, (cast(place, direction)?.distance ?? Infinity) - 1)
      const next = place.clone().addScaledVector(direction, free)
      const floor = free > 1 && cast(next, DOWN, 2 * EYE + 1)
      const isNew = places.every((each) => each.distanceTo(next) > free * 0.9)
      if (floor && isNew && places.length < PLACES.most) places.push(next.setY(floor.point.y + EYE))
    }
  }
  return places
}

/** Gathers what is seen around a zone's start, from its own geometry. A surface is as lit as the place is open. */
export function bakeProbe(instances: readonly MeshInstance[], start: Vec3, paint: Painter): Probe | undefined {
  const opaque = instances.filter((each) => isSeenAtRest(each) && each.material?.getAlphaMode() !== 'BLEND')
  if (opaque.length === 0) return undefined
  const merged = paintAndMerge(
    withCopiesApart(opaque, MOST_GROUPED_COPIES),
    paint,
    opaque.some(({ heavilyInstanced }) => heavilyInstanced) ? HEAVILY_INSTANCED_ERROR : undefined,
  )
  const tree = bvhOf(merged)
  const cast: Cast = (from, direction, far) => tree.raycastFirst(new Ray(from, direction), DoubleSide, 0, far)

  const places = placesAround(start, cast)
  const sky = new Array<number>(4).fill(0)
  const bounce = new Array<number>(12).fill(0)
  const weight = (4 * Math.PI) / DIRECTIONS.length / places.length
  let sun = 0
  for (const place of places) {
    const hits = DIRECTIONS.map((direction) => cast(place, direction))
    const open = (2 * hits.filter((hit, i) => !hit && DIRECTIONS[i].y > 0).length) / hits.length
    sun += Math.min(1, open * 2.5) / places.length
    for (const [i, { x, y, z }] of DIRECTIONS.entries()) {
      const vertex = hits[i]?.face?.a
      const colour = vertex === undefined ? FAR_GROUND : merged.attributes.COLOR_0.values.subarray(vertex * 4)
      // In the order of three's SphericalHarmonics3.
      for (const [k, basis] of [0.282095, 0.488603 * y, 0.488603 * z, 0.488603 * x].entries()) {
        if (vertex === undefined && y > 0) sky[k] += basis * weight
        else {
          for (let c = 0; c < 3; c++) bounce[k * 3 + c] += basis * weight * colour[c] * open
        }
      }
    }
  }
  const round = (value: number): number => Math.round(value * 1000) / 1000
  return { sky: sky.map(round), bounce: bounce.map(round), sun: round(sun) }
}
