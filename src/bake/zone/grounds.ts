import type { Document, Texture } from '@gltf-transform/core'
import { BAKED_KEY, type BakedImage, type BakedMaterial } from '../../format/extras.ts'
import type { FileStore } from '../file-store.ts'
import type { GroundSource } from '../media.ts'
import { fold } from '../read/resolve-uri.ts'

/**
 * Adds the images of the grounds that a document's materials are named after. Call the result once the images are
 * stored: it points those materials at their files, and returns their names.
 */
export function addGrounds(document: Document, grounds: readonly GroundSource[], store: FileStore): () => string[] {
  const textures = new Map<string, Texture>()
  const matches = document
    .getRoot()
    .listMaterials()
    .flatMap((material) => {
      const names = [material.getName(), material.getName().replace(/\.\d{3,}$/, '')].map(fold)
      const [ground] = names.flatMap((name) => grounds.filter((each) => fold(each.material) === name))
      return ground ? [{ material, ground }] : []
    })
  for (const { name, file } of matches.flatMap(({ ground }) => ground.images))
    if (!textures.has(file)) textures.set(file, document.createTexture(name).setImage(store.get(file)))

  return () =>
    matches.map(({ material, ground: { images, tile } }) => {
      const layers = [0, 1, 2, 3].map((i) => {
        const texture = textures.get((images[i] ?? images[0]).file) as Texture
        return { file: texture.getURI(), ...(texture.getExtras()[BAKED_KEY] as BakedImage) }
      })
      const baked: BakedMaterial = { ground: { layers, tile } }
      // Whatever colour it had was the artist's preview. The vertex alpha is shade, so it must not be see-through.
      material.setBaseColorTexture(null).setBaseColorFactor([1, 1, 1, 1]).setAlphaMode('OPAQUE')
      return material.setExtras({ ...material.getExtras(), [BAKED_KEY]: baked }).getName()
    })
}
