import { MeshBasicMaterial, type MeshStandardMaterial, SRGBColorSpace } from 'three'
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js'
import { LIGHTMAP_EXTENSION } from '../format/extras.ts'

/** It wraps the loading of a material, since GLTFLoader lets no plugin extend an unlit one. */
export function lightmaps(parser: GLTFParser): GLTFLoaderPlugin {
  async function loadWithLightmap(
    index: number,
    lightmap: { index: number; intensity: number },
  ): Promise<MeshStandardMaterial> {
    const material = (await parser.loadMaterial(index)) as MeshStandardMaterial
    await parser.assignTexture(material, 'lightMap', lightmap, SRGBColorSpace)
    // three divides by π for every material, and the extension means an unlit one to be multiplied by the texel.
    material.lightMapIntensity = lightmap.intensity * (material instanceof MeshBasicMaterial ? Math.PI : 1)
    return material
  }
  return {
    name: LIGHTMAP_EXTENSION,
    loadMaterial(index) {
      const lightmap = parser.json.materials[index].extensions?.[LIGHTMAP_EXTENSION]
      return lightmap?.index === undefined ? null : loadWithLightmap(index, lightmap)
    },
  }
}
