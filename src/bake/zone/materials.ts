import { type Material, Primitive } from '@gltf-transform/core'
import { withoutDuplicateSuffix } from '../../format/names.ts'
import { tracksOf } from '../extensions/pointers.ts'
import { addToGroup, groupBy } from '../group-by.ts'
import type { StoredImage } from '../image/store-images.ts'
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
    tracksOf(material).length === 0 &&
    (!image || isFullAlpha(image.readThumbnail().data, 255)) &&
    tints.every((tint) => tint?.size !== 4 || isFullAlpha(tint.values, 1))
  )
}

const IGNORE_NAMES = new Set(['name'])

/**
 * Readies materials for merging. Equal materials become one, and so can be one draw, if their names differ at most by
 * Blender's `.001`. Other names keep them apart, since apps patch materials by name.
 */
export function unifyMaterials(instances: readonly MeshInstance[], images: ReadonlyMap<string, StoredImage>): void {
  const distinct = new Map<string, Material[]>()
  for (const [material, uses] of groupBy(instances, (instance) => instance.material)) {
    if (!material) continue
    if (material.getAlphaMode() === 'BLEND' && hidesAllBehind(material, uses, images)) material.setAlphaMode('OPAQUE')
    const name = withoutDuplicateSuffix(material.getName())
    // The colour and the texture only narrow the search.
    const key = JSON.stringify([name, material.getBaseColorFactor(), material.getBaseColorTexture()?.getURI()])
    const equal = distinct.get(key)?.find((other) => other.equals(material, IGNORE_NAMES))
    if (equal) replaceMaterial(material, equal.setName(name), uses)
    else addToGroup(distinct, key, material)
  }
}

function replaceMaterial(material: Material, replacement: Material, uses: readonly MeshInstance[]): void {
  for (const instance of uses) instance.material = replacement
  // Kept objects are copied from the source's own primitives.
  for (const parent of material.listParents()) {
    if (parent instanceof Primitive) parent.setMaterial(replacement)
  }
}
