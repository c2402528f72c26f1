import { type Object3D, Vector3 } from 'three'
import { BAKED_KEY } from '../../format/extras.ts'
import type { Json } from '../../format/json.ts'
import type { Vec3 } from '../../format/space.ts'

/** Which objects are meant. If both are given, both must hold. */
export interface Selector {
  /** The name in Blender, in any letter case, with or without its tags and `.001`; or a pattern for the whole of it. */
  name?: string | RegExp
  /** A custom property that it must have. */
  property?: string
}

export interface Found {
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

const TAIL = /^([-_$](nocol|(conv)?col(only)?)|-(keep|prefab|spawn|cl))*(\.\d{3,})?$/

export function matches({ name, property }: Selector, found: Pick<Found, 'name' | 'properties'>): boolean {
  if (property !== undefined && !Object.hasOwn(found.properties, property)) return false
  if (typeof name !== 'string') return !name || found.name.search(name) >= 0
  const [own, wanted] = [found.name, name].map((each) => each.normalize().toLowerCase())
  return own.startsWith(wanted) && TAIL.test(own.slice(wanted.length))
}

const catalogues = new WeakMap<Object3D, Found[]>()

/** A zone's named objects. They are listed once, before an app can have moved them. */
export function catalogueOf(root: Object3D): Found[] {
  if (catalogues.has(root)) return catalogues.get(root) as Found[]
  const all: Found[] = []
  const uses = new Map<string, number>()
  const at = new Vector3()
  root.traverse((object) => {
    const { name, seamwalk: _tags, [BAKED_KEY]: _baked, ...properties } = object.userData
    if (typeof name !== 'string' || !name) return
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
