import type { Object3D } from 'three'
import { BAKED_KEY, type BakedNode } from '../../format/extras.ts'
import type { Json } from '../../format/json.ts'
import type { ZoneId } from '../api/zones.ts'

/** An object as its artist exported it. */
export interface ExportedObject {
  zone: ZoneId
  name: string
  /** Its custom properties. */
  properties: Record<string, Json>
  /** The object in the scene, or for a merged one the empty that marks its place. It is not enumerable. */
  readonly object?: Object3D
}

/** Names an exported object. With `object`, it means only that one of several with the same name. */
export type ObjectName = { zone: string } & Pick<ExportedObject, 'name' | 'object'>

type Description = Pick<ExportedObject, 'name' | 'properties'>

/** The name and the custom properties that an object was exported with, or null if it had no name. */
export function describeObject({ userData }: Object3D): Description | null {
  const { name, seamwalk: _tags, [BAKED_KEY]: _baked, ...properties } = userData
  return typeof name === 'string' && name ? { name, properties } : null
}

/** What an unnamed empty stands for: an object whose named empty is somewhere else. */
export const cutFromOf = ({ userData }: Object3D): Description | undefined =>
  (userData[BAKED_KEY] as BakedNode | undefined)?.cutFrom

/** The exported object that `part` is, or belongs to: one with several materials is a named group of meshes. */
export function exportedObjectOf(zone: { id: string; object: Object3D }, part: Object3D | null): ExportedObject | null {
  for (let object = part; object && object !== zone.object; object = object.parent) {
    const description = cutFromOf(object) ?? describeObject(object)
    if (description)
      return Object.defineProperty({ zone: zone.id as ZoneId, ...description }, 'object', { value: object })
  }
  return null
}
