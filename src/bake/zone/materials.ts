import type { Material } from '@gltf-transform/core'
import { groupBy } from '../group-by.ts'
import type { StoredImage } from '../write/images.ts'
import type { MeshInstance } from './mesh-instance.ts'

const isFullAlpha = (values: ArrayLike<number>, full: number): boolean => {
  for (let i = 3; i < values.length; i += 4) if (values[i] < full) return false
  return true
}

/**
 * Blender marks a material as blended whenever its alpha is wired up, even if nothing in it is see-through. Blended
 * surfaces write no depth, so once merged they would show through one another. Those that hide nothing become opaque.
 */
function hidesAllBehind(
  material: Material,
  uses: readonly MeshInstance[],
  images: ReadonlyMap<string, StoredImage>,
): boolean {
  const image = images.get(material.getBaseColorTexture()?.getURI() ?? '')
  const tints = [...new Set(uses.map(({ geometry }) => geometry.attributes.COLOR_0))]
  return (
    material.getAlpha() === 1 &&
    (!image || isFullAlpha(image.thumbnail.data, 255)) &&
    tints.every((tint) => tint?.size !== 4 || isFullAlpha(tint.values, 1))
  )
}

/**
 * Readies materials for merging. Meshes whose materials differ only in name get the same one, and so can be one draw.
 */
export function unifyMaterials(instances: readonly MeshInstance[], images: ReadonlyMap<string, StoredImage>): void {
  const distinct = new Map<string, Material[]>()
  for (const [material, uses] of groupBy(instances, (instance) => instance.material)) {
    if (!material) continue
    if (material.getAlphaMode() === 'BLEND' && hidesAllBehind(material, uses, images)) material.setAlphaMode('OPAQUE')
    const key = `${material.getBaseColorFactor()} ${material.getBaseColorTexture()?.getURI()}`
    const known = distinct.get(key) ?? []
    const twin = known.find((other) => other.equals(material, new Set(['name'])))
    if (!twin) distinct.set(key, [...known, material])
    for (const instance of uses) instance.material = twin ?? material
  }
}
