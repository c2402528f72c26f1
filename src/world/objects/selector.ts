import type { Object3D } from 'three'
import type { Json } from '../../format/json.ts'
import type { Vec3 } from '../../format/space.ts'

/** Which objects are meant. If both are given, both must hold. */
export interface Selector {
  /** The name in Blender, in any letter case, with or without its tags and `.001`; or a pattern for the whole of it. */
  name?: string | RegExp
  /** A custom property that it must have. */
  property?: string
}

/** A named object of a zone. */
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

/** Whether a selector picks an object with this name and these properties. */
export function matchesSelector(
  { name, property }: Selector,
  found: Pick<FoundObject, 'name' | 'properties'>,
): boolean {
  if (property !== undefined && !Object.hasOwn(found.properties, property)) return false
  if (typeof name !== 'string') return !name || found.name.search(name) >= 0
  const own = found.name.normalize().toLowerCase()
  const wanted = name.normalize().toLowerCase()
  return own.startsWith(wanted) && TAIL.test(own.slice(wanted.length))
}

/** `user` is what the error calls the function or the component that was given it. */
export function checkSelector(selector: Selector, user: string): void {
  if (selector?.name === undefined && selector?.property === undefined) {
    throw new Error(`${user} needs a \`name\` or a \`property\`.`)
  }
}
