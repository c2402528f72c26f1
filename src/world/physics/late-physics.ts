import type { ZoneEntry } from '../../format/manifest.ts'
import { type Vec3, ZERO } from '../../format/space.ts'
import type { Triggers } from '../../streaming/zones/triggers.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { Plugin } from '../api/world-api.ts'
import type { BuiltZone } from '../load/built-zone.ts'
import type { PlaceKeeping } from '../observers/place-keeping.ts'
import { createPlainTriggers } from '../zones/plain-triggers.ts'
import { LateCharacter } from './late-character.ts'
import type { Physics, SolidZone, ZoneColliders } from './physics.ts'

/** Whether a world's physics is still on its way. */
export const isPending = (physics: Physics | null): boolean => physics instanceof LatePhysics && !physics.engine

/**
 * Stands for an engine that is still downloading, so that a world can load and draw meanwhile. Until it has arrived,
 * nothing is solid, and no zone is ready.
 */
export class LatePhysics implements Physics {
  #engine: Physics | null = null
  #origin: Vec3 = ZERO
  /** The colliders of the zones that were prepared without the engine. */
  readonly #unbuilt = new WeakMap<SolidZone, SolidZone['colliderShapes']>()
  readonly #stepListeners = new Set<() => void>()
  #stopListening: (() => void) | undefined

  get engine(): Physics | null {
    return this.#engine
  }

  setEngine(engine: Physics): void {
    this.#engine = engine
    engine.setOrigin(this.#origin)
    this.#stopListening = engine.beforeEachStep(() => {
      for (const listener of this.#stepListeners) listener()
    })
  }

  /** Builds a zone's colliders once the engine has arrived, unless `prepare` has built them. */
  *catchUp(zone: SolidZone): Task {
    const shapes = this.#unbuilt.get(zone)
    if (!shapes) return
    this.#unbuilt.delete(zone)
    zone.colliderShapes = shapes
    yield* this.colliders.build(zone)
    zone.colliderShapes = []
  }

  readonly plugin: Plugin = {
    prepare: (zone: BuiltZone) => {
      if (!this.#engine) this.#unbuilt.set(zone, zone.colliderShapes)
      return this.#engine?.plugin.prepare?.(zone)
    },
    attach: (zone) => this.#engine?.plugin.attach?.(zone),
    detach: (zone) => this.#engine?.plugin.detach?.(zone),
    release: (zone) => this.#engine?.plugin.release?.(zone),
    update: (seconds) => this.#engine?.plugin.update?.(seconds),
    lateUpdate: (seconds) => this.#engine?.plugin.lateUpdate?.(seconds),
    isSettled: () => this.#engine?.plugin.isSettled?.() ?? true,
    dispose: () => this.#stopListening?.(),
  }

  readonly colliders: ZoneColliders = {
    build: (zone) => this.#build(zone),
    setEnabled: (zone, isEnabled) => this.#engine?.colliders.setEnabled(zone, isEnabled),
    cutOut: (zone, bounds) => this.#engine?.colliders.cutOut(zone, bounds),
    remove: (zone) => this.#remove(zone),
  }

  setOrigin(origin: Vec3): void {
    this.#origin = origin
    this.#engine?.setOrigin(origin)
  }

  beforeEachStep(listener: () => void): () => void {
    this.#stepListeners.add(listener)
    return () => this.#stepListeners.delete(listener)
  }

  /** Plain triggers, and the engine's once it has arrived. */
  createTriggers(): Triggers {
    const plain = createPlainTriggers()
    let sensors: Triggers | undefined
    let watched: readonly ZoneEntry[] = []
    const current = (): Triggers => {
      if (this.#engine && !sensors) {
        sensors = this.#engine.createTriggers()
        sensors.keep(watched)
      }
      return sensors ?? plain
    }
    return {
      keep(zones) {
        watched = zones
        current().keep(zones)
      },
      zonesAt: (position) => current().zonesAt(position),
    }
  }

  createPlaceKeeper: Physics['createPlaceKeeper'] = (parts, shape) => {
    let keeper: PlaceKeeping | undefined
    return {
      get isHolding() {
        return keeper?.isHolding ?? false
      },
      get isSearching() {
        return keeper?.isSearching ?? false
      },
      get error() {
        return keeper?.error ?? null
      },
      update: (feet, seconds) => {
        keeper ??= this.#engine?.createPlaceKeeper(parts, shape)
        keeper?.update(feet, seconds)
      },
    }
  }

  createCharacter: Physics['createCharacter'] = (shape) =>
    this.#engine?.createCharacter(shape) ?? new LateCharacter(() => this.#engine, shape)
  isAlive: Physics['isAlive'] = () => this.#engine?.isAlive() ?? true
  isSolid: Physics['isSolid'] = (zone) => this.#engine?.isSolid(zone) ?? false
  zonesMovingNear: Physics['zonesMovingNear'] = (...query) => this.#engine?.zonesMovingNear(...query) ?? []
  fixedGroundBelow: Physics['fixedGroundBelow'] = (...query) => this.#engine?.fixedGroundBelow(...query) ?? null
  groundBelow: Physics['groundBelow'] = (...query) => this.#engine?.groundBelow(...query) ?? null
  firstHit: Physics['firstHit'] = (...query) => this.#engine?.firstHit(...query) ?? null
  zoneBelow: Physics['zoneBelow'] = (...query) => this.#engine?.zoneBelow(...query) ?? null
  isInsideSolid: Physics['isInsideSolid'] = (feet) => this.#engine?.isInsideSolid(feet) ?? false
  isWayClear: Physics['isWayClear'] = (...query) => this.#engine?.isWayClear(...query) ?? true
  colliderEdges: Physics['colliderEdges'] = (part) => this.#engine?.colliderEdges(part) ?? new Float32Array()
  colliderVersion: Physics['colliderVersion'] = () => this.#engine?.colliderVersion() ?? -1
  counts: Physics['counts'] = () => this.#engine?.counts() ?? { colliders: 0, bodies: 0 };

  *#build(zone: SolidZone): Task {
    yield { until: () => this.#engine !== null }
    yield* this.#engine?.colliders.build(zone) ?? []
  }

  *#remove(zone: SolidZone): Task {
    yield* this.#engine?.colliders.remove(zone) ?? []
  }
}
