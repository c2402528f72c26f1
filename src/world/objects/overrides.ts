import type { Object3D } from 'three'
import { grow, pointBox } from '../../format/space.ts'
import type { ObjectOverride } from '../../render/objects/model-objects.ts'
import type { ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import type { PluginHooks } from '../api/hooks.ts'
import type { WorldApi } from '../api/world-api.ts'
import type { BuiltZone } from '../load/built-zone.ts'
import type { WorldParts } from '../parts.ts'
import { faultOf } from './check-override.ts'
import { cutFromOf, type ObjectName } from './exported-objects.ts'
import { type OverrideCall, ZoneOverrides } from './zone-overrides.ts'

/** Keeps the zones that are drawn up to date with what the app has done to their objects. */
export interface ObjectsPlugin extends PluginHooks {
  overrideObject(object: ObjectName, override: ObjectOverride): () => void
  overrides: WorldApi['overrides']
}

type OverrideParts = Pick<WorldParts, 'host' | 'travel'>

interface OverrideEntry extends OverrideCall, Omit<ObjectName, 'object'> {
  /** The URL of its world. */
  world: string
  /** Its place among those of its name in its zone. */
  ordinal?: number
  /** It has taken effect, or the app has been told why it cannot. */
  isChecked: boolean
}

const EVERYWHERE = grow(pointBox([0, 0, 0]), Infinity)
const NO_SUCH_ZONE =
  'this world has no such zone. Use the `zone` that objectAt gives, which is a file\'s name without ".glb".'
const NO_SUCH_OBJECT =
  'the zone has no object of that name. Use the name that it was exported with, as objectAt gives it.'

const errorOf = ({ zone, name }: ObjectName, fault: string): Error =>
  new Error(`Cannot override "${name}" in zone "${zone}": ${fault}`)

/** Whether an id is that of a zone or a split file in memory, or of a backdrop or a mode's scene, which begin with a slash. */
const isKnownTo = ({ zones }: ZoneGraph, id: string): boolean =>
  id.startsWith('/') || zones.has(id) || [...zones.values()].some(({ source }) => source === id)

class Overrides {
  readonly #parts: OverrideParts
  readonly #entries = new Set<OverrideEntry>()
  /** Each with the URL of its world. */
  readonly #drawn = new Map<BuiltZone, string>()
  readonly #byZone = new WeakMap<BuiltZone, ZoneOverrides>()
  /** The overrides whose zone has yet to be looked up in the world's directory. */
  readonly #unlocated = new Set<OverrideEntry>()
  #listed: { world: string; list: ReturnType<WorldApi['overrides']> } | null = null
  #calls = 0

  constructor(parts: OverrideParts) {
    this.#parts = parts
  }

  add(object: ObjectName, override: ObjectOverride): () => void {
    if (typeof object?.zone !== 'string' || typeof object.name !== 'string') {
      throw new Error('overrideObject needs an object with a `zone` and a `name`, such as objectAt returns.')
    }
    const entry = this.#entryOf(object, override)
    const zones = [...this.#drawn.keys()].filter((zone) => this.#concerns(entry, zone))
    const fault = faultOf(override) ?? (zones.length > 0 ? this.#check(entry, zones) : this.#checkZone(entry))
    if (fault) throw errorOf(object, fault)
    this.#entries.add(entry)
    this.#listed = null
    for (const zone of zones) this.#overridesOf(zone).add(entry, this.#targetsOf(entry, zone))
    this.#parts.host.invalidate()
    return () => {
      if (!this.#entries.delete(entry)) return
      this.#listed = null
      this.#unlocated.delete(entry)
      for (const zone of this.#drawn.keys()) this.#byZone.get(zone)?.remove(entry)
      this.#parts.host.invalidate()
    }
  }

  list(): ReturnType<WorldApi['overrides']> {
    const world = this.#parts.travel.current.url
    if (this.#listed?.world !== world) {
      const own = [...this.#entries].filter((entry) => entry.world === world && entry.ordinal === undefined)
      this.#listed = { world, list: own.map(({ zone, name, override }) => ({ zone, name, override })) }
    }
    return this.#listed.list
  }

  setDrawn(zone: BuiltZone, isDrawn: boolean): void {
    if (!isDrawn) return void this.#drawn.delete(zone)
    this.#drawn.set(zone, this.#parts.travel.active.url)
    const known = this.#byZone.get(zone)
    for (const call of known?.calls ?? []) if (!this.#entries.has(call as OverrideEntry)) known?.remove(call)
    for (const entry of this.#entries) {
      if (!this.#concerns(entry, zone)) continue
      const fault = this.#check(entry, [zone])
      if (fault) this.#report(entry, fault)
      this.#overridesOf(zone).add(entry, this.#targetsOf(entry, zone))
    }
  }

  update(): void {
    for (const zone of this.#drawn.keys()) zone.objects.update()
    if (this.#unlocated.size > 0) this.#locateZones()
  }

  #fileOf(zone: string): string {
    return this.#parts.travel.active.graph?.zones.get(zone)?.source ?? zone
  }

  #overridesOf(zone: BuiltZone): ZoneOverrides {
    const overrides = this.#byZone.get(zone) ?? new ZoneOverrides(zone.object, zone.objects)
    this.#byZone.set(zone, overrides)
    return overrides
  }

  #entryOf({ zone, name, object }: ObjectName, override: ObjectOverride): OverrideEntry {
    const world = this.#parts.travel.active.url
    const entry = { world, zone, name, override: { ...override }, order: this.#calls++, isChecked: false }
    if (!object) return entry
    if (cutFromOf(object)) return { ...entry, zone: this.#fileOf(zone) }
    const copies = [...this.#drawn.keys()].filter(({ id }) => id === zone)
    const ordinals = copies.flatMap((copy) => this.#overridesOf(copy).ordinalOf(object) ?? [])
    return { ...entry, ordinal: ordinals[0] }
  }

  /** An object that was cut along the cells of a split file is in several zones. */
  #concerns({ world, zone: id }: OverrideEntry, zone: BuiltZone): boolean {
    return world === this.#drawn.get(zone) && (id === zone.id || this.#fileOf(id) === this.#fileOf(zone.id))
  }

  #targetsOf({ zone: id, name, ordinal }: OverrideEntry, zone: BuiltZone): Object3D[] {
    const { all, cut } = this.#overridesOf(zone).named(name)
    if (id !== zone.id && id !== this.#fileOf(id)) return cut
    return ordinal === undefined ? all : [...new Set([...all.slice(ordinal, ordinal + 1), ...cut])]
  }

  /** Why an entry can take effect in none of some zones. Null if it can, or if they cannot tell. */
  #check(entry: OverrideEntry, zones: readonly BuiltZone[]): string | null {
    if (entry.isChecked) return null
    let fault = zones.some(({ id }) => id === entry.zone) ? NO_SUCH_OBJECT : null
    for (const zone of zones) {
      for (const object of this.#targetsOf(entry, zone)) {
        fault = zone.objects.whyNot(object, entry.override)
        entry.isChecked = fault === null
        if (entry.isChecked) return null
      }
    }
    return fault
  }

  /** Only the part of a large world that is near is in memory, so the answer may have to wait. */
  #checkZone(entry: OverrideEntry): string | null {
    const graph = this.#parts.travel.active.graph
    if (graph && isKnownTo(graph, entry.zone)) return null
    if (graph && !graph.manifest.partial && graph.covers(EVERYWHERE)) return NO_SUCH_ZONE
    this.#unlocated.add(entry)
    return null
  }

  #locateZones(): void {
    const { streamer, url } = this.#parts.travel.active
    if (!streamer || streamer.graph.manifest.partial) return
    const { graph } = streamer
    const entries = [...this.#unlocated].filter(({ world, zone }) => world === url && !isKnownTo(graph, zone))
    this.#unlocated.clear()
    for (const id of new Set(entries.map(({ zone }) => zone))) {
      const onAnswer = (found: unknown): void => {
        for (const entry of found ? [] : entries) if (entry.zone === id) this.#report(entry, NO_SUCH_ZONE)
      }
      // A directory that cannot be fetched says nothing about the override.
      graph.locate(id).then(onAnswer, () => {})
    }
  }

  /** `overrideObject` has already returned and cannot throw, so this is reported as an uncaught error. */
  #report(entry: OverrideEntry, fault: string): void {
    if (this.#entries.has(entry) && !entry.isChecked) reportError(errorOf(entry, fault))
    entry.isChecked = true
  }
}

export function objects(parts: OverrideParts): ObjectsPlugin {
  const overrides = new Overrides(parts)
  return {
    overrideObject: (object, override) => overrides.add(object, override),
    overrides: () => overrides.list(),
    zoneShown: (zone: BuiltZone) => overrides.setDrawn(zone, true),
    zoneHidden: (zone: BuiltZone) => overrides.setDrawn(zone, false),
    // Before colliders follow, and again once levels have been swapped.
    update: () => overrides.update(),
    lateUpdate: () => overrides.update(),
    // An app may change an object after the world's update.
    beforeRender: () => overrides.update(),
  }
}
