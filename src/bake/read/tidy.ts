import { type Document, PropertyType } from '@gltf-transform/core'
import { metalRough, prune } from '@gltf-transform/functions'
import { digest } from '../file-store.ts'
import { mergeTextures } from '../image/merge-textures.ts'

const DROPPED_EXTENSIONS = /variants|diffuse_transmission|xmp|mesh_features|structural_metadata|draco|meshopt/

/** Removes what three would not draw, converts specular-glossiness materials, and merges equal textures. */
export async function tidy(document: Document): Promise<void> {
  for (const extension of document.getRoot().listExtensionsUsed()) {
    if (DROPPED_EXTENSIONS.test(extension.extensionName)) extension.dispose()
  }
  if (document.hasExtension('KHR_materials_pbrSpecularGlossiness')) await document.transform(metalRough())
  const propertyTypes = [PropertyType.MESH, PropertyType.PRIMITIVE, PropertyType.MATERIAL, PropertyType.TEXTURE]
  await document.transform(prune({ propertyTypes, keepAttributes: true, keepSolidTextures: true, keepLeaves: true }))
  mergeTextures(document, (texture) => digest(texture.getImage() ?? ''))
}
