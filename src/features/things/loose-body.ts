import { Quaternion, type QuaternionLike, Vector3 } from 'three'
import {
  createFreezer,
  type HoldableBody,
  type PluginContext,
  type Vec3,
  type ZoneId,
  type ZoneInfo,
} from '../../world/api/index.ts'
import { volumeOf } from '../boxes.ts'
import type { LooseEntry, LooseRecord } from './loose-records.ts'

/** The part of a Rapier rigid body that a loose thing needs. */
export interface LooseBody extends HoldableBody {
  rotation(): QuaternionLike
  setRotation(rotation: QuaternionLike, wakeUp: boolean): void
  isSleeping(): boolean
}

/** Farther than this from the origin, as it is before a long travel has arrived, Rapier would round a body's position. */
const FAR_FROM_ORIGIN = 65_536

const distance = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])

/** The smallest of `zones` that has colliders right above or below `position`. */
function ownerAt([x, , z]: Vec3, zones: ZoneInfo[]): ZoneInfo | undefined {
  const over = zones.filter(
    ({ solidBounds: box }) => box && x >= box.min.x && x <= box.max.x && z >= box.min.z && z <= box.max.z,
  )
  return over.sort((a, b) => volumeOf(a.triggerBounds) - volumeOf(b.triggerBounds))[0]
}

/** Freezes a loose body while its ground is not solid, and hands it to whichever zone it is in. */
export class LooseBodyTracker {
  readonly #context: Pick<PluginContext, 'world' | 'ground'>
  readonly #entry: LooseEntry
  readonly #worldUrl: string | undefined
  readonly #freezer = createFreezer()
  #record: LooseRecord
  #saved: LooseRecord
  #wasFar: boolean
  /** The origin that the body was told its position from. Null after its first step. */
  #firstOrigin: Vec3 | null

  constructor(context: Pick<PluginContext, 'world' | 'ground'>, entry: LooseEntry) {
    this.#context = context
    this.#entry = entry
    this.#worldUrl = context.world.info()?.url
    this.#record = entry.record
    this.#saved = entry.record
    this.#wasFar = this.#isFar()
    this.#firstOrigin = this.#origin
  }

  get zone(): ZoneId {
    return this.#record.zone
  }

  /** Where it was last seen, as Rapier measures. */
  translation(): Vector3 {
    return new Vector3(...this.#record.position).sub(new Vector3(...this.#origin))
  }

  /** Call before each step of the physics. */
  step(body: LooseBody): void {
    this.#followRecord(body)
    const isStartStale = this.#firstOrigin !== null && this.#firstOrigin !== this.#origin
    if (this.#wasFar || isStartStale) body.setTranslation(this.translation(), true)
    this.#firstOrigin = null
    this.#wasFar = this.#isFar()
    if (this.#wasFar) this.#freezer.freeze(body)
    else this.#followBody(body)
  }

  /** Records where the body was last seen. */
  save(): void {
    const record = this.#record
    const hasMoved = record.zone !== this.#saved.zone || distance(record.position, this.#saved.position) > 0.01
    if (!hasMoved || this.#stored() !== this.#saved) return
    this.#context.world.state.set(this.#entry.origin, this.#entry.key, record)
    this.#saved = this.#stored() ?? record
  }

  get #origin(): Vec3 {
    return this.#context.world.store.getState().origin
  }

  #isFar(): boolean {
    return distance(this.#record.position, this.#origin) > FAR_FROM_ORIGIN
  }

  #stored(): LooseRecord | undefined {
    const { world } = this.#context
    if (world.info()?.url !== this.#worldUrl) return undefined
    return world.state.get(this.#entry.origin, this.#entry.key) as LooseRecord | undefined
  }

  #putDown(body: LooseBody, record: LooseRecord): void {
    this.#record = record
    body.setTranslation(this.translation(), true)
    this.#freezer.stop(body)
  }

  /** Another tab may have moved it, or the state was cleared. */
  #followRecord(body: LooseBody): void {
    const latest = this.#stored()
    if (!latest || latest === this.#saved) return
    this.#saved = latest
    this.#putDown(body, latest)
    body.setRotation(new Quaternion().fromArray(latest.quaternion), true)
  }

  #followBody(body: LooseBody): void {
    const { ground } = this.#context
    const { origin: homeZone } = this.#entry
    const { x, y, z, w } = body.rotation()
    const position = new Vector3(...this.#origin).add(body.translation()).toArray()
    let below = ground.underBody(position, this.zone)
    const zone = ownerAt(position, below.zones)?.id ?? this.zone
    this.#record = { ...this.#record, zone, position, quaternion: [x, y, z, w] }
    if (below.zones.length === 0 && ground.hasFallenOut(position, [zone])) {
      this.#putDown(body, { ...this.#record, zone: homeZone, position: this.#record.home })
      below = ground.underBody(this.#record.home, homeZone)
    }
    const hasJustFrozen = below.state !== 'solid' && this.#freezer.freeze(body)
    if (below.state === 'solid') this.#freezer.unfreeze(body)
    if (hasJustFrozen || this.zone !== this.#saved.zone || body.isSleeping()) this.save()
  }
}
