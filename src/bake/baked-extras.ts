import type { Property } from '@gltf-transform/core'
import { BAKED_KEY, type BakedClip, type BakedMaterial, type BakedNode, type BakedScene } from '../format/extras.ts'

/** Adds to what a part of a model tells the runtime. */
export function addBakedExtras(owner: Property, more: BakedNode | BakedMaterial | BakedClip | BakedScene): void {
  const extras = owner.getExtras()
  owner.setExtras({ ...extras, [BAKED_KEY]: { ...(extras[BAKED_KEY] as object | undefined), ...more } })
}
