import type { MovableSolid } from '../../navigation/index.ts'
import type { FoundObject, LoadedZone, ObjectOverride, WorldApi } from '../../world/api/index.ts'

const keyOf = (zone: string, name: string): string => JSON.stringify([zone, name])

/** Knows which addressable objects are in the way: those of attached zones by looking, and the rest by their overrides. */
export class Doors {
  readonly #world: WorldApi
  /** The named objects of each attached zone, once one of them has been asked for. */
  readonly #attached = new Map<string, { zone: LoadedZone; byName: Map<string, FoundObject[]> | null }>()
  /** How each object was when it was last seen with no override. By its zone, name and place. */
  readonly #lastSeen = new Map<string, boolean>()
  #overrides: { list: ReturnType<WorldApi['overrides']>; byObject: Map<string, ObjectOverride> } | null = null

  constructor(world: WorldApi) {
    this.#world = world
  }

  attach(zone: LoadedZone): void {
    this.#attached.set(zone.id, { zone, byName: null })
  }

  detach(zone: LoadedZone): void {
    if (this.#attached.get(zone.id)?.zone === zone) this.#attached.delete(zone.id)
  }

  /** Call when another world has opened, whose zones may have the same ids. */
  forget(): void {
    this.#lastSeen.clear()
  }

  readonly isInPlace = (solid: MovableSolid): boolean => {
    const overridden = this.#byOverride(solid)
    const seen = this.#look(solid)
    if (seen === undefined && overridden !== undefined) return overridden
    if (seen === undefined && this.#lastSeen.size === 0) return !solid.isHidden
    const key = `${solid.zone}/${solid.names[0]}@${solid.position}`
    if (seen === undefined) return this.#lastSeen.get(key) ?? !solid.isHidden
    if (overridden === undefined && seen === Boolean(solid.isHidden)) this.#lastSeen.set(key, seen)
    else this.#lastSeen.delete(key)
    return seen
  }

  /** Undefined if its zone is not attached. */
  #look({ zone: id, names: [name], position }: MovableSolid): boolean | undefined {
    const attached = this.#attached.get(id)
    if (!attached) return undefined
    if (!attached.byName) {
      attached.byName = new Map()
      for (const found of attached.zone.findObjects()) {
        const named = attached.byName.get(found.name) ?? []
        attached.byName.set(found.name, named)
        named.push(found)
      }
    }
    const isThere = (found: FoundObject): boolean =>
      found.position.every((value, axis) => Math.abs(value - position[axis]) < 0.05)
    const named = attached.byName.get(name) ?? []
    const found = named.length === 1 ? named[0] : named.find(isThere)
    return found && attached.zone.isInPlace(found.object)
  }

  #byOverride({ zone, file, names }: MovableSolid): boolean | undefined {
    const list = this.#world.overrides()
    if (list.length === 0) return undefined
    if (list !== this.#overrides?.list) {
      const byObject = new Map<string, ObjectOverride>()
      for (const each of list) {
        const key = keyOf(each.zone, each.name)
        byObject.set(key, { ...byObject.get(key), ...each.override })
      }
      this.#overrides = { list, byObject }
    }
    const { byObject } = this.#overrides
    const all = names.flatMap((name) => byObject.get(keyOf(zone, name)) ?? byObject.get(keyOf(file, name)) ?? [])
    const solid = all.find((override) => override.solid !== undefined)?.solid
    return solid ?? (all.some(({ visible }) => visible === false) ? false : all[0]?.visible)
  }
}
