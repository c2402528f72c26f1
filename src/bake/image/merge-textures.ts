import type { Document, Texture } from '@gltf-transform/core'
import { groupBy } from '../group-by.ts'

/** Makes one of all textures that have the same key. glTF-Transform's `dedup` would compare each with every other. */
export function mergeTextures(document: Document, keyOf: (texture: Texture) => string): void {
  const root = document.getRoot()
  for (const [first, ...others] of groupBy(root.listTextures(), keyOf).values()) {
    for (const other of others) {
      for (const parent of other.listParents()) if (parent !== root) parent.swap(other, first)
      other.dispose()
    }
  }
}
