import type { RigidBody } from '@dimforge/rapier3d-compat'
import { Quaternion } from 'three'
import type { ZoneEntry } from '../../format/manifest.ts'
import { distance, distanceXZ, minus, plus, pointBox, type Vec3, volumeOf } from '../../format/space.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import { createFreezer } from '../../world/physics/rigid-body.ts'
import type { LooseEntry, LooseRecord } from './loose-records.ts'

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

export function trackLooseBody(
  { readiness: ground, values, travel, store }: Pick<AssembledWorld, 'readiness' | 'values' | 'travel' | 'store'>,
  { origin, key, record: first }: LooseEntry,
): LooseBodyTracker {
  const { url } = travel.current
  let record = first
  let saved = first
  const freezer = createFreezer()
  const isFar = (): boolean => distance(record.position, store.getState().origin) > FAR_FROM_ORIGIN
  const stored = (): LooseRecord | undefined =>
    travel.current.url === url ? (values.get(origin, key) as LooseRecord | undefined) : undefined
  let wasFar = isFar()

  function save(): void {
    const hasMoved = record.zone !== saved.zone || distance(record.position, saved.position) > 0.01
    if (!hasMoved || stored() !== saved) return
    values.set(origin, key, record)
    saved = stored() ?? record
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

  /** Another tab may have moved it, or the state was cleared. */
  function followRecord(body: RigidBody): void {
    const latest = stored()
    if (!latest || latest === saved) return
    record = latest
    saved = latest
    placeAsRecorded(body)
    body.setRotation(new Quaternion().fromArray(latest.quaternion), true)
    freezer.stop(body)
  }

  return {
    save,
    step(body) {
      followRecord(body)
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
      const hasJustFrozen = below.state !== 'solid' && freezer.freeze(body)
      if (below.state === 'solid') freezer.unfreeze(body)
      if (hasJustFrozen || record.zone !== saved.zone || body.isSleeping()) save()
    },
  }
}
