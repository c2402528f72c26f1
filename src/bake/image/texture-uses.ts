import { ExtensionProperty, type Property, Texture, type TextureInfo } from '@gltf-transform/core'
import type { Transform } from '@gltf-transform/extensions'

/** A texture in one of a material's slots. */
export interface TextureUse {
  texture: Texture
  info: TextureInfo
  /** As in `baseColorTexture`. */
  slot: string
  /** The attribute that maps it. */
  semantic: string
  /** How often it repeats along one unit of that attribute. */
  repeat: number
}

/** The textures of a material, and of its extensions. */
export function textureUsesOf(owner: Property | null): TextureUse[] {
  const edges = owner?.getGraph().listChildEdges(owner) ?? []
  return edges.flatMap((edge) => {
    const child = edge.getChild()
    if (child instanceof ExtensionProperty) return textureUsesOf(child)
    if (!(child instanceof Texture)) return []
    const slot = edge.getName()
    const info = edges.find((other) => other.getName() === `${slot}Info`)?.getChild() as TextureInfo
    const transform = info.getExtension<Transform>('KHR_texture_transform')
    const [across, down] = transform?.getScale() ?? [1, 1]
    const semantic = `TEXCOORD_${transform?.getTexCoord() ?? info.getTexCoord()}`
    return { texture: child, info, slot, semantic, repeat: Math.sqrt(Math.abs(across * down)) }
  })
}
