import type { Document, Material, Texture } from '@gltf-transform/core'
import { BAKED_KEY, type BakedGround, type BakedMaterial } from '../../format/extras.ts'
import { withoutDuplicateSuffix } from '../../format/names.ts'
import { addBakedExtras } from '../baked-extras.ts'
import type { FileStore } from '../file-store.ts'
import type { StoredGround } from '../media.ts'
import { foldName } from '../read/resolve-uri.ts'

/** A material that world.json names as a ground. */
export interface GroundMaterial {
  material: Material
  textures: Texture[]
  tile: number
}

/** Finds the materials that are grounds, and adds their images to the document, to be stored with its own. */
export function addGroundImages(
  document: Document,
  grounds: readonly StoredGround[],
  store: FileStore,
): GroundMaterial[] {
  const textures = new Map<string, Texture>()
  function textureOf({ name, file }: StoredGround['images'][number]): Texture {
    const texture = textures.get(file) ?? document.createTexture(name).setImage(store.get(file))
    textures.set(file, texture)
    return texture
  }
  const groundNamed = (name: string): StoredGround | undefined =>
    grounds.find(({ material }) => foldName(material) === foldName(name))

  const found: GroundMaterial[] = []
  for (const material of document.getRoot().listMaterials()) {
    const name = material.getName()
    const ground = groundNamed(name) ?? groundNamed(withoutDuplicateSuffix(name))
    if (ground) found.push({ material, textures: ground.images.map(textureOf), tile: ground.tile })
  }
  return found
}

/** Points each ground's material at the files of its layers. Call it once the images are stored. */
export function applyGrounds(grounds: readonly GroundMaterial[]): void {
  for (const { material, textures, tile } of grounds) {
    const layers = [0, 1, 2, 3].map((i) => ({ file: (textures[i] ?? textures[0]).getURI() }))
    // Whatever colour it had was the artist's preview. The vertex alpha is shade, so it must not be see-through.
    material.setBaseColorTexture(null).setBaseColorFactor([1, 1, 1, 1]).setAlphaMode('OPAQUE')
    addBakedExtras(material, { ground: { layers, tile } })
  }
}

export const groundOf = (material: Material | null): BakedGround | undefined =>
  (material?.getExtras()[BAKED_KEY] as BakedMaterial | undefined)?.ground
