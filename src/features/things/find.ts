import { type Object3D, Vector3 } from 'three'
import type { Json } from '../../format/json.ts'
import type { Vec3 } from '../../format/space.ts'
import { describeObject } from '../../world/objects/exported-objects.ts'

/** Which objects are meant. If both are given, both must hold. */
export interface Selector {
  /** The name in Blender, in any letter case, with or without its tags and `.001`; or a pattern for the whole of it. */
  name?: string | RegExp
  /** A custom property that it must have. */
  property?: string
}

export interface FoundObject {
  /** Tells it from the others in its zone, and stays the same from one load to the next. */
  id: string
  /** As it was authored. */
  name: string
  /** Its custom properties. */
  properties: Record<string, Json>
  /** Where it was authored, in the world. */
  position: Vec3
  object: Object3D
}

/** What may follow a name: tags, and Blender's `.001`. */
const TAIL = /^([-_$](nocol|(conv)?col(only)?)|-(keep|prefab|spawn|cl))*(\.\d{3,})?$/

export function matches({ name, property }: Selector, found: Pick<FoundObject, 'name' | 'properties'>): boolean {
  if (property !== undefined && !Object.hasOwn(found.properties, property)) return false
  if (typeof name !== 'string') return !name || found.name.search(name) >= 0
  const own = found.name.normalize().toLowerCase()
  const wanted = name.normalize().toLowerCase()
  return own.startsWith(wanted) && TAIL.test(own.slice(wanted.length))
}

const catalogues = new WeakMap<Object3D, FoundObject[]>()

/** A zone's named objects. They are listed once, before an app can have moved them. */
export function catalogueOf(root: Object3D): FoundObject[] {
  if (catalogues.has(root)) return catalogues.get(root) as FoundObject[]
  const all: FoundObject[] = []
  const uses = new Map<string, number>()
  const at = new Vector3()
  root.traverse((object) => {
    const description = describeObject(object)
    if (!description) return
    const { name, properties } = description
    uses.set(name, (uses.get(name) ?? 0) + 1)
    all.push({ id: name, name, properties, object, position: at.setFromMatrixPosition(object.matrixWorld).toArray() })
  })
  // Copies of a prefab repeat its names, and their places tell them apart.
  for (const each of all) {
    if (uses.get(each.name) === 1) continue
    const id = `${each.name}@${each.position.map((value) => Math.round(value * 10) / 10)}`
    uses.set(id, (uses.get(id) ?? 0) + 1)
    each.id = uses.get(id) === 1 ? id : `${id}#${uses.get(id)}`
  }
  catalogues.set(root, all)
  return all
}
