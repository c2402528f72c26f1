import type { RigidBody } from '@dimforge/rapier3d-compat'
import type { Json } from '../../format/json.ts'
import type { ZoneEntry } from '../../format/manifest.ts'
import { distance, distanceXZ, minus, plus, pointBox, type Vec3, volumeOf } from '../../format/space.ts'
import type { FeatureContext } from '../../three/feature.ts'
import { createFreezer } from '../../three/rigid-body.ts'

/** What is remembered of a loose thing, in the state of the zone that it was authored in. */
export type LooseRecord = {
  name: string
  properties: Record<string, Json>
  /** Where it was authored. It returns there if it falls out of the world. */
  home: Vec3
  /** The zone that it belongs to now. */
  zone: string
  position: Vec3
  quaternion: number[]
}

/** In a zone's saved state, this and a loose thing's id are the key of its record. */
export const LOOSE_PREFIX = 'seamwalk loose '

/** Freezes a loose body while its ground is not solid, and hands it to whichever zone it is in. */
export interface LooseBodyTracker {
  /** Call before each step of the physics. */
  step(body: RigidBody): void
  /** Records where the body was last seen. */
  save(): void
}

/** Farther than this from the origin, as it is before a long travel has arrived, Rapier would round a body's position. */
const FAR_FROM_ORIGIN = 65_536

/** The smallest of `zones` that has colliders right above or below `position`. */
function ownerAt(position: Vec3, zones: ZoneEntry[]): ZoneEntry | undefined {
  const over = zones.filter(({ solid }) => solid && distanceXZ(pointBox(position), solid) === 0)
  return over.sort((a, b) => volumeOf(a.triggerBounds) - volumeOf(b.triggerBounds))[0]
}

/** The record is kept under `key` in the state of zone `origin`. */
export function trackLooseBody(
  { ground, values, travel, store }: Pick<FeatureContext, 'ground' | 'values' | 'travel' | 'store'>,
  { origin, key }: { origin: string; key: string },
  first: LooseRecord,
): LooseBodyTracker {
  const { url } = travel.current
  let record = first
  let saved = first
  const freezer = createFreezer()
  const isFar = (): boolean => distance(record.position, store.getState().origin) > FAR_FROM_ORIGIN
  let wasFar = isFar()

  function save(): void {
    const hasMoved = record.zone !== saved.zone || distance(record.position, saved.position) > 0.01
    if (!hasMoved || travel.current.url !== url) return
    saved = record
    values.set(origin, key, record)
  }

  function placeAsRecorded(body: RigidBody): void {
    const [x, y, z] = minus(record.position, store.getState().origin)
    body.setTranslation({ x, y, z }, true)
  }

  function returnHome(body: RigidBody): void {
    record = { ...record, zone: origin, position: record.home }
    placeAsRecorded(body)
    freezer.stop(body)
  }

  return {
    save,
    step(body) {
      if (wasFar) placeAsRecorded(body)
      wasFar = isFar()
      if (wasFar) {
        freezer.freeze(body)
        return
      }
      const { x, y, z } = body.translation()
      const turn = body.rotation()
      const position = plus(store.getState().origin, [x, y, z])
      let below = ground.underLooseBody(position, record.zone)
      const zone = ownerAt(position, below.zones)?.id ?? record.zone
      record = { ...record, zone, position, quaternion: [turn.x, turn.y, turn.z, turn.w] }
      if (below.zones.length === 0 && ground.hasFallenOut(position, [zone])) {
        returnHome(body)
        below = ground.underLooseBody(record.home, origin)
      }
      const hasJustFrozen = below.state !== 'firm' && freezer.freeze(body)
      if (below.state === 'firm') freezer.unfreeze(body)
      if (hasJustFrozen || record.zone !== saved.zone || body.isSleeping()) save()
    },
  }
}
