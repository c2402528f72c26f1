import type { Object3D } from 'three'
import type { ModelObjects, ObjectOverride } from '../../render/objects/model-objects.ts'
import { cutFromOf } from './exported-objects.ts'

interface ObjectsOfName {
  all: Object3D[]
  /** The unnamed empties that stand for parts of an object which was cut along the cells of a split file. */
  cut: Object3D[]
}

/** One call of `overrideObject`. */
export interface OverrideCall {
  /** A later call wins over an earlier one. */
  order: number
  override: ObjectOverride
}

/** The overrides that lie on the objects of one loaded zone. */
export class ZoneOverrides {
  readonly #objects: ModelObjects
  readonly #byName = new Map<string, ObjectsOfName>()
  readonly #ordinals = new Map<Object3D, number>()
  readonly #targets = new Map<OverrideCall, readonly Object3D[]>()
  readonly #callsOn = new Map<Object3D, OverrideCall[]>()

  constructor(root: Object3D, objects: ModelObjects) {
    this.#objects = objects
    root.traverse((object) => {
      const cutFrom = cutFromOf(object)
      const name: string | undefined = cutFrom?.name ?? object.userData.name
      if (name === undefined) return
      const named = this.named(name)
      this.#byName.set(name, named)
      this.#ordinals.set(object, named.all.push(object) - 1)
      if (cutFrom) named.cut.push(object)
    })
  }

  get calls(): OverrideCall[] {
    return [...this.#targets.keys()]
  }

  /** By the name that they were exported with. */
  named(name: string): ObjectsOfName {
    return this.#byName.get(name) ?? { all: [], cut: [] }
  }

  /** An object's place among those of its name, which is the same at every load. */
  ordinalOf(object: Object3D): number | undefined {
    return this.#ordinals.get(object)
  }

  add(call: OverrideCall, targets: readonly Object3D[]): void {
    if (this.#targets.has(call)) return
    this.#targets.set(call, targets)
    for (const object of targets) this.#set(object, [...(this.#callsOn.get(object) ?? []), call])
  }

  remove(call: OverrideCall): void {
    for (const object of this.#targets.get(call) ?? []) {
      this.#set(object, this.#callsOn.get(object)?.filter((each) => each !== call) ?? [])
    }
    this.#targets.delete(call)
  }

  #set(object: Object3D, calls: OverrideCall[]): void {
    calls.sort((a, b) => a.order - b.order)
    this.#callsOn.set(object, calls)
    this.#objects.setOverride(object, Object.assign({}, ...calls.map(({ override }) => override)))
  }
}
