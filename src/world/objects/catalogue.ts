import { type Object3D, Vector3 } from 'three'
import { describeObject } from './exported-objects.ts'
import type { FoundObject } from './selector.ts'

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
