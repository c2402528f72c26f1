import type { RapierRigidBody } from '@react-three/rapier'
import type { Json } from '../../format/json.ts'
import type { ZoneEntry } from '../../format/manifest.ts'
import { boxDistance, distance, distanceXZ, grow, pointBox, type Vec3, volumeOf } from '../../format/space.ts'
import type { World } from '../../three/create-world.ts'

/** What is remembered of a loose thing, in the state of the zone that it was authored in. */
export type Whereabouts = {
  name: string
  properties: Record<string, Json>
  /** Where it was authored. It returns there if it falls out of the world. */
  home: Vec3
  /** The zone that it belongs to now. */
  zone: string
  position: Vec3
  quaternion: number[]
}

export const LOOSE_PREFIX = 'seamwalk loose '

/** A body freezes this far short of ground that is not solid, and is lost this far below all that is. */
const [CAUTION, LOST_BELOW] = [0.5, 15]
const STILL = { x: 0, y: 0, z: 0 }

export interface Keeper {
  /** Call before each step of the physics. */
  step(body: RapierRigidBody): void
  /** Remembers where the body was last seen. */
  note(): void
}

/** Freezes a loose body while its ground is not solid, and hands it to whichever zone it is in. */
export function createKeeper(world: World, origin: string, key: string, first: Whereabouts): Keeper {
  const { url } = world
  let [now, noted] = [first, first]
  let frozen: { type: ReturnType<RapierRigidBody['bodyType']>; linear: typeof STILL; angular: typeof STILL } | null =
    null

  function zonesAround(position: Vec3): ZoneEntry[] {
    const zones = world.streamer?.graph.zones ?? new Map<string, ZoneEntry>()
    const holds = ({ triggerBounds, solid }: ZoneEntry): boolean =>
      solid !== null &&
      distanceXZ(pointBox(position), solid) <= CAUTION &&
      boxDistance(pointBox(position), grow(triggerBounds, CAUTION)) === 0
    const near = [now.zone, ...(zones.get(now.zone)?.neighbours ?? [])]
      .flatMap((id) => zones.get(id) ?? [])
      .filter(holds)
    // Only a teleport takes it past its neighbours, or a flight above every trigger.
    return near.length > 0 ? near : [...zones.values()].filter(holds)
  }

  function freeze(body: RapierRigidBody, wanted: boolean): void {
    if (wanted && body.isDynamic()) {
      frozen = { type: body.bodyType(), linear: body.linvel(), angular: body.angvel() }
      // Not disabled: Rapier has panicked over a body that was disabled in contact.
      body.setBodyType(world.host.engine.rapier.RigidBodyType.Fixed, false)
      note()
    } else if (!wanted && frozen) {
      // If the app has picked it up meanwhile, that stands.
      if (body.isFixed()) {
        body.setBodyType(frozen.type, true)
        body.setLinvel(frozen.linear, true)
        body.setAngvel(frozen.angular, true)
      }
      frozen = null
    }
  }

  function note(): void {
    const hasMoved = now.zone !== noted.zone || distance(now.position, noted.position) > 0.01
    if (!hasMoved || world.url !== url) return
    noted = now
    world.memory.set(origin, key, now)
  }

  return {
    note,
    step(body) {
      const [{ x, y, z }, turn] = [body.translation(), body.rotation()]
      const position: Vec3 = [x, y, z]
      const around = zonesAround(position)
      const [owner] = around
        .filter(({ solid }) => solid && distanceXZ(pointBox(position), solid) === 0)
        .sort((a, b) => volumeOf(a.triggerBounds) - volumeOf(b.triggerBounds))
      now = { ...now, zone: owner?.id ?? now.zone, position, quaternion: [turn.x, turn.y, turn.z, turn.w] }
      const floor = world.streamer?.graph.zones.get(now.zone)?.bounds.min[1] ?? -Infinity
      if (!owner && y < floor - LOST_BELOW) {
        now = { ...now, zone: origin, position: now.home }
        body.setTranslation({ x: now.home[0], y: now.home[1], z: now.home[2] }, true)
        body.setLinvel(STILL, true)
      }
      freeze(body, ![now.zone, ...around.map(({ id }) => id)].every(world.content.isSolid))
      if (now.zone !== noted.zone || body.isSleeping()) note()
    },
  }
}
