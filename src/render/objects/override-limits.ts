// Why an override cannot take effect on an object, each with the fix.
import type { Material, Mesh, Object3D } from 'three'
import type { Model } from '../model/model.ts'

interface Wanted {
  tint?: unknown
  solid?: boolean
}

const MAKE_ADDRESSABLE = 'Tag it -keep, or give it a custom property.'

const hasBaseColour = (material: Material | Material[]): boolean =>
  'color' in material && !('isShaderMaterial' in material)

function whyNotTinted(materials: readonly (Material | Material[])[]): string | null {
  if (materials.length === 0 || materials.some(hasBaseColour)) return null
  return 'the material that the app gave it has no base colour to tint. Change that material instead.'
}

/** `materials` gives those that draw it now. A coarse level may leave a small object out. */
export function whyNotStatic(model: Model, id: number, wanted: Wanted, materials: () => Material[]): string | null {
  if (model.emptyIds.has(id)) {
    return `it has no mesh that is drawn, and the bake has merged whatever was below it. ${MAKE_ADDRESSABLE}`
  }
  if (model.mergedMeshes.length === 0) {
    return 'its zone has no mesh that can be traced to it, as in a world of format 1. Bake the world again.'
  }
  if (wanted.solid !== undefined) return `its collider is merged, so \`solid\` cannot switch it. ${MAKE_ADDRESSABLE}`
  return wanted.tint === undefined ? null : whyNotTinted(materials())
}

/** Each object that has a collider of its own has an id. */
export function whyNotAddressable(object: Object3D, wanted: Wanted, hasId: (each: Object3D) => boolean): string | null {
  const all: Object3D[] = []
  object.traverse((each) => all.push(each))
  if (wanted.solid && !all.some(hasId)) return 'it has no collider that `solid` could switch on. Tag it -col.'
  if (wanted.tint === undefined) return null
  const materials = all.flatMap((each) => ('material' in each ? [(each as Mesh).material] : []))
  return materials.length > 0 ? whyNotTinted(materials) : 'it has no mesh to tint. Name an object that has one.'
}
