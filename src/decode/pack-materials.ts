import { type Material, RepeatWrapping, SRGBColorSpace, Texture } from 'three'
import { BAKED_KEY, type BakedImage, type BakedMaterial } from '../format/extras.ts'
import { propertyNamesOf } from './loaders.ts'
import type { ImageRef, PackedMaterial, PackedTexture } from './payload.ts'
import { packProperties } from './properties.ts'

const TEXTURE_PROPERTIES = [
  'name',
  'channel',
  'colorSpace',
  'wrapS',
  'wrapT',
  'magFilter',
  'minFilter',
  'generateMipmaps',
  'offset',
  'repeat',
  'rotation',
]
const LAYER = { colorSpace: SRGBColorSpace, wrapS: RepeatWrapping, wrapT: RepeatWrapping }
/** `reflectivity` is derived from `ior`, and setting it would overwrite that. */
const NOT_COPIED = /^(is[A-Z].*|uuid|id|type|version|defines|listeners|reflectivity)$/

/** GLTFLoader's stand-in for an image: it only remembers the file, which the page shares between zones. */
export function imageStub(file: string): Texture {
  const texture = new Texture()
  texture.userData.file = file
  return texture
}

function addImage(images: Map<string, ImageRef>, image: ImageRef): void {
  const known = images.get(image.file) ?? image
  images.set(image.file, {
    ...image,
    isColour: image.isColour || known.isColour,
    needsMipmaps: image.needsMipmaps || known.needsMipmaps,
  })
}

/** Packs whatever GLTFLoader set on a material, so that an extension needs no code here. Adds its images to `images`. */
export function packMaterial(material: Material, images: Map<string, ImageRef>): PackedMaterial {
  const textures: Record<string, PackedTexture> = {}
  const others: string[] = []
  for (const name of propertyNamesOf(material)) {
    const value: unknown = Reflect.get(material, name)
    if (value instanceof Texture) {
      const { file, [BAKED_KEY]: baked } = value.userData as { file: string; [BAKED_KEY]?: BakedImage }
      addImage(images, {
        file,
        preview: baked?.preview,
        isColour: value.colorSpace === SRGBColorSpace,
        needsMipmaps: value.generateMipmaps,
      })
      const properties = packProperties(value, new Texture(), TEXTURE_PROPERTIES)
      // The transform's matrix is given where it differs from what three would compose from its parts.
      if (!value.matrixAutoUpdate) {
        properties.matrixAutoUpdate = false
        properties.matrix = value.matrix.toArray()
      }
      textures[name] = { file, properties }
    } else if (!NOT_COPIED.test(name)) others.push(name)
  }
  const { ground }: BakedMaterial = material.userData[BAKED_KEY] ?? {}
  for (const [i, layer] of ground?.layers.entries() ?? []) {
    addImage(images, { ...layer, isColour: true, needsMipmaps: true })
    textures[`layer${i}`] = { file: layer.file, properties: LAYER }
  }
  const blank = new (material.constructor as new () => Material)()
  return { type: material.type, properties: packProperties(material, blank, others), textures }
}
