import type { Marker, PluginContext, Vec3, WorldApi, ZoneId } from '../../world/api/index.ts'

/** Metres from a visitor's feet to their eyes. */
const EYE_HEIGHT = 1.6
/** From so many metres beside and below a camera, a visitor sees about what it sees. */
const SAME_VIEW = { sideways: 0.75, below: 3 }
/** A travel looks for ground from this many metres above its place. */
const GROUND_SEARCH = 1

/** Whether someone who stands at `feet` sees about what a camera at `eye` does. */
export function hasSameView(feet: Vec3, eye: Vec3): boolean {
  const below = eye[1] - feet[1]
  return Math.hypot(eye[0] - feet[0], eye[2] - feet[2]) <= SAME_VIEW.sideways && below >= 0 && below <= SAME_VIEW.below
}

/** The walkable ground just below a camera, loaded or not. It is clear of walls. Null if there is none. */
export async function walkableGroundBelow(world: WorldApi, eye: Vec3): Promise<Vec3 | null> {
  if (!world.info()?.navmesh) return null
  const navigation = await world.navigation()
  const ground = await navigation.nearestGround([eye[0], eye[1] - EYE_HEIGHT, eye[2]])
  return ground && hasSameView(ground, eye) ? ground : null
}

/** Travels to the ground below a camera, however far down. If there is none, it goes on to the nearest zone that has some. */
export async function travelBelow(
  { world, physics, ground }: PluginContext,
  { position: eye, yaw, pitch }: Marker<ZoneId>,
  walkable: Vec3 | null,
  transition: boolean,
): ReturnType<WorldApi['travel']> {
  const options = { yaw, pitch, transition }
  if (!physics) return world.travel(eye, options)
  const [x, , z] = walkable ?? eye
  const y = Math.min(walkable ? walkable[1] : Infinity, eye[1] - GROUND_SEARCH)
  const result = await world.travel([x, y, z], { ...options, toGround: true })
  const feet = world.position()
  if (result === 'superseded' || !feet) return result
  // The screen is still covered, and another travel keeps it so.
  const height = physics.fixedGroundBelow([x, feet[1] + GROUND_SEARCH, z], Infinity) ?? world.groundAt(eye).height
  if (height !== null) return feet[1] - height > GROUND_SEARCH ? world.travel([x, height, z], options) : result
  if (world.store.getState().flying) return world.travel(eye, options)
  return world.travel(ground.nearestSolidZone(eye), options)
}
