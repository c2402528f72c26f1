import type { Object3D } from 'three'
import type { ObjectOverride } from '../../render/objects/model-objects.ts'
import type { FeatureContext } from '../feature.ts'
import type { BuiltZone } from '../load/zone-loader.ts'
import type { DrawingPlugin } from '../plugin.ts'
import { cutFromOf, type ExportedObject } from './exported-objects.ts'

/** Names an exported object. With `object`, it means only that one of several with the same name. */
export type ObjectName = { zone: string } & Pick<ExportedObject, 'name' | 'object'>

/** Keeps the zones that are drawn up to date with what the app has done to their objects. */
export interface ObjectsPlugin extends DrawingPlugin {
  overrideObject(object: ObjectName, override: ObjectOverride): () => void
}

interface Entry extends Omit<ObjectName, 'object'> {
  /** The URL of its world. */
  world: string
  /** Its place among those of its name in its zone, which is the same at every load. */
  ordinal?: number
  override: ObjectOverride
}

/** A zone's objects and markers, by the names that they were exported with. */
function indexByName(root: Object3D): Map<string, Object3D[]> {
  const index = new Map<string, Object3D[]>()
  root.traverse((object) => {
    const name: string | undefined = cutFromOf(object)?.name ?? object.userData.name
    if (name === undefined) return
    if (!index.has(name)) index.set(name, [])
    index.get(name)?.push(object)
  })
  return index
}

export function objects({ host, travel }: Pick<FeatureContext, 'host' | 'travel'>): ObjectsPlugin {
  const entries = new Set<Entry>()
  /** Each with the URL of its world. */
  const drawn = new Map<BuiltZone, string>()
  const stale = new Set<BuiltZone>()
  const indices = new WeakMap<BuiltZone, Map<string, Object3D[]>>()

  const fileOf = (zone: string): string => travel.active.streamer?.graph.zones.get(zone)?.source ?? zone

  function named(zone: BuiltZone, name: string): Object3D[] {
    const index = indices.get(zone) ?? indexByName(zone.object)
    indices.set(zone, index)
    return index.get(name) ?? []
  }

  /** An object that was cut along the cells of a split file is in several zones. */
  function meantBy({ zone: id, name, ordinal }: Entry, zone: BuiltZone): Object3D[] {
    if (id !== zone.id && fileOf(id) !== fileOf(zone.id)) return []
    const isMeantZone = id === zone.id || id === fileOf(id)
    return named(zone, name).filter((object, i) => cutFromOf(object) || (isMeantZone && i === (ordinal ?? i)))
  }

  function overridesOf(zone: BuiltZone): Map<Object3D, ObjectOverride> {
    const overrides = new Map<Object3D, ObjectOverride>()
    for (const entry of entries) {
      if (entry.world !== drawn.get(zone)) continue
      for (const object of meantBy(entry, zone)) overrides.set(object, { ...overrides.get(object), ...entry.override })
    }
    return overrides
  }

  function entryOf({ zone: id, name, object }: ObjectName, override: ObjectOverride): Entry {
    const entry = { world: travel.active.url, zone: id, name, override: { ...override } }
    if (!object) return entry
    if (cutFromOf(object)) return { ...entry, zone: fileOf(id) }
    const zone = [...drawn.keys()].find((each) => each.id === id)
    const ordinal = zone ? named(zone, name).indexOf(object) : -1
    return ordinal < 0 ? entry : { ...entry, ordinal }
  }

  function markStale(): void {
    for (const zone of drawn.keys()) stale.add(zone)
    host.invalidate()
  }

  return {
    overrideObject(object, override) {
      if (typeof object?.zone !== 'string' || typeof object.name !== 'string') {
        throw new Error('overrideObject needs an object with a `zone` and a `name`, such as objectAt returns.')
      }
      const entry = entryOf(object, override)
      entries.add(entry)
      markStale()
      return () => {
        if (entries.delete(entry)) markStale()
      }
    },
    drawn(zone: BuiltZone, isDrawn) {
      if (isDrawn) {
        drawn.set(zone, travel.active.url)
        stale.add(zone)
      } else {
        drawn.delete(zone)
        stale.delete(zone)
      }
    },
    lateUpdate() {
      for (const zone of stale) zone.objects.setOverrides(overridesOf(zone))
      stale.clear()
      for (const zone of drawn.keys()) zone.objects.update()
    },
  }
}
