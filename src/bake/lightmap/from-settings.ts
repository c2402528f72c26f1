import { type Document, type Material, Primitive, type Texture } from '@gltf-transform/core'
import { KHRMaterialsUnlit } from '@gltf-transform/extensions'
import { withoutDuplicateSuffix } from '../../format/names.ts'
import { BakeError } from '../bake-error.ts'
import type { FileStore } from '../file-store.ts'
import type { LightmapSource } from '../media.ts'
import { foldName } from '../read/resolve-uri.ts'
import { setLightmap } from './from-extensions.ts'
import { convertRadiance } from './high-range.ts'

export interface NamedLightmaps {
  /** The keys of `lightmaps` in world.json that named one of the file's materials. */
  matched: string[]
  /** The names of the materials that were given one. */
  applied: string[]
  /** The names of those that could not be. */
  withoutSecondUvs: string[]
}

const hasSecondUvSet = (material: Material): boolean =>
  material.listParents().every((parent) => !(parent instanceof Primitive) || parent.getAttribute('TEXCOORD_1'))

/** Gives materials the lightmaps that world.json names for them. Of two for one material, the later wins. */
export async function applyLightmaps(
  document: Document,
  lightmaps: readonly LightmapSource[],
  store: FileStore,
): Promise<NamedLightmaps> {
  const result: NamedLightmaps = { matched: [], applied: [], withoutSecondUvs: [] }
  const images = new Map<string, { texture: Texture; white: number }>()
  const named = (name: string): LightmapSource | undefined =>
    lightmaps.findLast(({ material }) => foldName(material) === foldName(name))

  async function imageOf({ name, file }: LightmapSource['image']): Promise<{ texture: Texture; white: number }> {
    const texture = document.createTexture(name).setImage(store.get(file))
    const white = await convertRadiance(texture).catch((error: Error) => {
      throw new BakeError(`The lightmap "${name}" cannot be used: ${error.message} Save it again.`)
    })
    return { texture, white }
  }

  for (const material of document.getRoot().listMaterials()) {
    const name = material.getName()
    const lightmap = named(name) ?? named(withoutDuplicateSuffix(name))
    if (!lightmap) continue
    result.matched.push(lightmap.material)
    if (!hasSecondUvSet(material)) {
      result.withoutSecondUvs.push(name)
      continue
    }
    const image = images.get(lightmap.image.file) ?? (await imageOf(lightmap.image))
    images.set(lightmap.image.file, image)
    if (lightmap.unlit)
      material.setExtension('KHR_materials_unlit', document.createExtension(KHRMaterialsUnlit).createUnlit())
    setLightmap(material, image.texture, lightmap.intensity * image.white, 1)
    result.applied.push(name)
  }
  return result
}
