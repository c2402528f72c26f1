import { ExtensionProperty, type Property, Texture, type TextureInfo } from '@gltf-transform/core'
import type { Transform } from '@gltf-transform/extensions'
import { Matrix3 } from 'three'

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

/** KHR_texture_transform scales, then turns, then moves. three's `setUvTransform` turns first. */
export function uvMatrixOf(info: TextureInfo): Matrix3 {
  const transform = info.getExtension<Transform>('KHR_texture_transform')
  if (!transform) return new Matrix3()
  const [[x, y], [across, down]] = [transform.getOffset(), transform.getScale()]
  const [cos, sin] = [Math.cos(transform.getRotation()), Math.sin(transform.getRotation())]
  return new Matrix3(across * cos, down * sin, x, -across * sin, down * cos, y, 0, 0, 1)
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
