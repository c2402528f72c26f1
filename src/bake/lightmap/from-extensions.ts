import { type GLTF, type Material, type Node, type Primitive, type Texture, TextureInfo } from '@gltf-transform/core'
import { LIGHTMAP_EXTENSION } from '../../format/extras.ts'
import { extensionOf, type IndexedDocument, nodesWith } from '../extensions/indexed.ts'
import { LIGHTMAP } from '../extensions/material-maps.ts'
import { textureUsesOf } from '../image/texture-uses.ts'
import { createPlainPrimitive } from '../mesh/create-mesh.ts'
import { floatsOf, geometryOf, isSurface, joined, transformed, withAttribute } from '../mesh/geometry.ts'
import { createAccessor } from '../write/primitive.ts'
import { instanceMatricesOf, instancingOf } from '../zone/instances.ts'
import { convertLinear, convertRgbm } from './high-range.ts'

export const NODE_LIGHTMAP = 'MX_lightmap'
export const RADIANCE_TEXTURE = 'MOZ_texture_rgbe'

interface UvRegion {
  scale?: number[]
  offset?: number[]
}

interface NodeLightmap extends UvRegion {
  lightMapTexture?: GLTF.ITextureInfo
  intensity?: number
}

/** three reads no later set. */
const LAST_UV_SET = 3

/** Before the file is read: Hubs names a Radiance image in an extension, where glTF-Transform would not find it. */
export function preferRadianceImages({ textures = [] }: GLTF.IGLTF): void {
  for (const texture of textures) {
    texture.source = extensionOf<{ source: number }>(texture, RADIANCE_TEXTURE)?.source ?? texture.source
  }
}

/** Gives a material a lightmap whose white, at an `intensity` of 1, shows its colour as it is. */
export function setLightmap(material: Material, texture: Texture, intensity: number, uvSet: number): void {
  const factor = material.getExtension('KHR_materials_unlit') ? intensity : intensity * Math.PI
  const { CLAMP_TO_EDGE } = TextureInfo.WrapMode
  LIGHTMAP.set(material, factor, texture).info.setTexCoord(uvSet).setWrapS(CLAMP_TO_EDGE).setWrapT(CLAMP_TO_EDGE)
}

/** The first set after 0 that none of a material's other textures reads. */
function freeUvSetOf(material: Material | null): number {
  const others = textureUsesOf(material).filter(({ slot }) => slot !== 'lightmapTexture')
  return Math.min(LAST_UV_SET, 1 + Math.max(0, ...others.map(({ semantic }) => Number(semantic.at(-1)))))
}

/** A primitive's lightmap coordinates, moved into its region of the atlas. Unity falls back on the first set too. */
function uvsIn(primitive: Primitive, { scale = [1, 1], offset = [0, 0] }: UvRegion): Float32Array | null {
  const uvs = primitive.getAttribute('TEXCOORD_1') ?? primitive.getAttribute('TEXCOORD_0')
  return uvs && floatsOf(uvs).map((value, i) => value * scale[i % 2] + offset[i % 2])
}

/** A copy of the primitive with its own lightmap coordinates. The node's instances are joined, since each has others. */
function mapped({ document }: IndexedDocument, node: Node, primitive: Primitive, region: UvRegion): Primitive | null {
  const semantic = `TEXCOORD_${freeUvSetOf(primitive.getMaterial())}`
  const uvs = uvsIn(primitive, region)
  const batch = instancingOf(node)
  if (!uvs) return null
  if (!batch)
    return primitive.clone().setAttribute(semantic, createAccessor(document, uvs as Float32Array<ArrayBuffer>, 2))
  const geometry = geometryOf(primitive)
  const copies = instanceMatricesOf(node).map((matrix, i) => {
    const scale = batch.getAttribute('_LIGHTMAP_SCALE')?.getElement(i, []) ?? region.scale
    const offset = batch.getAttribute('_LIGHTMAP_OFFSET')?.getElement(i, []) ?? region.offset
    return transformed(withAttribute(geometry, semantic, uvsIn(primitive, { scale, offset }), 2), matrix)
  })
  return createPlainPrimitive(document, joined(copies))
}

async function addNodeLightmaps(indexed: IndexedDocument): Promise<void> {
  const { document, json, materials, images } = indexed
  const whites = new Map<Texture, number>()
  const lit = new Map<string, Material>()

  for (const [node, lightmap] of nodesWith<NodeLightmap>(indexed, NODE_LIGHTMAP)) {
    const image = json.textures?.[lightmap.lightMapTexture?.index ?? -1]?.source ?? -1
    const mesh = node.getMesh()
    const texture = images[image]
    if (!mesh || !texture || !mesh.listPrimitives().every(isSurface)) continue
    const primitives = mesh.listPrimitives().flatMap((primitive) => mapped(indexed, node, primitive, lightmap) ?? [])
    if (primitives.length < mesh.listPrimitives().length) continue
    if (!whites.has(texture)) whites.set(texture, await convertRgbm(texture))
    const intensity = (lightmap.intensity ?? 1) * (whites.get(texture) ?? 1)

    const copy = document.createMesh(mesh.getName()).setExtras(mesh.getExtras()).setWeights(mesh.getWeights())
    for (const [i, original] of mesh.listPrimitives().entries()) {
      const material = original.getMaterial()
      const key = [materials.indexOf(material as Material), image, intensity].join()
      const variant = lit.get(key) ?? material?.clone() ?? document.createMaterial()
      if (!lit.has(key)) setLightmap(variant, texture, intensity, freeUvSetOf(material))
      lit.set(key, variant)
      copy.addPrimitive(primitives[i].setMaterial(variant))
    }
    node.setMesh(copy).setExtension('EXT_mesh_gpu_instancing', null)
  }
}

/** Leaves every lightmap of a file as an ordinary image on a material, with coordinates that need no transform by node. */
export async function readLightmaps(indexed: IndexedDocument): Promise<void> {
  const converted = new Map<Texture, { copy: Texture; white: number }>()
  async function convert(texture: Texture): Promise<{ copy: Texture; white: number }> {
    // A copy, since another slot may show the image as it is.
    const copy = texture.clone()
    return { copy, white: await convertLinear(copy) }
  }
  for (const material of indexed.materials) {
    const { texture, factor = 1, info } = LIGHTMAP.get(material) ?? {}
    if (!texture || !info) continue
    const { copy, white } = converted.get(texture) ?? (await convert(texture))
    converted.set(texture, { copy, white })
    const replaced = material.getExtension(LIGHTMAP_EXTENSION)
    LIGHTMAP.set(material, factor * white, copy).info.copy(info)
    replaced?.dispose()
  }
  await addNodeLightmaps(indexed)
}
