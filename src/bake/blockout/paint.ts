import { type Material, type Texture, TextureInfo } from '@gltf-transform/core'
import type { EmissiveStrength, Transform, Transmission } from '@gltf-transform/extensions'
import { Triangle, Vector2, Vector3 } from 'three'
import { idOfMaterial } from '../../format/names.ts'
import { OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import { LIGHTMAP } from '../extensions/material-maps.ts'
import type { StoredImage } from '../image/store-images.ts'
import { uvMatrixOf } from '../image/texture-uses.ts'
import { type Attribute, type Geometry, gathered, range, vertexCount } from '../mesh/geometry.ts'
import { groundOf } from '../zone/grounds.ts'
import { createSamplerCache, createTextureSampler, type TextureSampler } from './texture-sampler.ts'

/**
 * Reduces a material to vertex attributes: `COLOR_0` is colour and coverage, and `_SURFACE` is roughness, metalness,
 * the share of the colour that glows, and the flags of `surfaceFlagsOf`. `OBJECT_ID_ATTRIBUTE` names the material.
 * `scale` is metres per unit of the geometry.
 */
export type Painter = (geometry: Geometry, material: Material | null, scale: number) => Geometry

type MapUse = 'base' | 'glow' | 'data'

/** Texture detail finer than this many metres is averaged away. */
const GRAIN = 0.3
/** Where each triangle is sampled, in barycentric coordinates: inside it, so that a palette's next colour stays out. */
const TAPS = [1 / 3, 1 / 3, 2 / 3, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6]

function wrap(value: number, mode: number): number {
  if (mode === TextureInfo.WrapMode.CLAMP_TO_EDGE) return Math.min(1, Math.max(0, value))
  if (mode === TextureInfo.WrapMode.MIRRORED_REPEAT) return 1 - Math.abs(value - 2 * Math.floor(value / 2) - 1)
  return value - Math.floor(value)
}

/** Gives a geometry without normals the flat ones that a renderer would derive. */
function withNormals(geometry: Geometry): Geometry {
  if (geometry.attributes.NORMAL) return geometry
  const attributes = gathered(geometry, geometry.indices)
  const values = new Float32Array(attributes.POSITION.values.length)
  const face = new Triangle()
  const normal = new Vector3()
  for (let i = 0; i < values.length; i += 9) {
    for (const [corner, point] of [face.a, face.b, face.c].entries()) {
      point.fromArray(attributes.POSITION.values, i + corner * 3)
    }
    for (let corner = 0; corner < 9; corner += 3) face.getNormal(normal).toArray(values, i + corner)
  }
  return { attributes: { ...attributes, NORMAL: { values, size: 3 } }, indices: range(geometry.indices.length) }
}

/** For each vertex, the mean RGBA of a texture over the triangles around it. */
function sample(geometry: Geometry, sampler: TextureSampler, info: TextureInfo, scale: number): Float32Array {
  const transform = info.getExtension<Transform>('KHR_texture_transform')
  const matrix = uvMatrixOf(info)
  const uvs = geometry.attributes[`TEXCOORD_${transform?.getTexCoord() ?? info.getTexCoord()}`]?.values
  const wrapS = info.getWrapS()
  const wrapT = info.getWrapT()
  const colours = new Float32Array(vertexCount(geometry) * 4)
  const weights = new Float32Array(vertexCount(geometry))
  const face = new Triangle()
  const points = [face.a, face.b, face.c]
  const a = new Vector2()
  const b = new Vector2()
  const c = new Vector2()
  const corners = [a, b, c]
  const sum = new Float64Array(4)
  const { indices } = geometry
  for (let i = 0; i < indices.length; i += 3) {
    for (let k = 0; k < 3; k++) {
      points[k].fromArray(geometry.attributes.POSITION.values, indices[i + k] * 3)
      if (uvs) corners[k].fromArray(uvs, indices[i + k] * 2).applyMatrix3(matrix)
    }
    const area = face.getArea() * scale ** 2 + 1e-12
    const side = Math.sqrt(Math.abs((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)) / 2)
    const footprint = Math.max(side / 2, Math.min(1 / 16, (GRAIN * side) / Math.sqrt(area)))
    sum.fill(0)
    for (let tap = 0; tap < TAPS.length; tap += 2) {
      const u = a.x + (b.x - a.x) * TAPS[tap] + (c.x - a.x) * TAPS[tap + 1]
      const v = a.y + (b.y - a.y) * TAPS[tap] + (c.y - a.y) * TAPS[tap + 1]
      sampler.addTo(sum, wrap(u, wrapS), wrap(v, wrapT), footprint)
    }
    for (let k = 0; k < 3; k++) {
      weights[indices[i + k]] += (area * TAPS.length) / 2
      for (let channel = 0; channel < 4; channel++) colours[indices[i + k] * 4 + channel] += sum[channel] * area
    }
  }
  // Colour was weighted by alpha, so that what a cut-out hides does not tint it.
  return colours.map((value, i) => (i % 4 === 3 ? value / weights[i >> 2] : value / colours[i | 3]) || 0)
}

/** The colour of a ground at each vertex, as its shader mixes it, given the mean colour of each layer. */
function groundColours(geometry: Geometry, means: Float64Array[]): Attribute {
  const paint = geometry.attributes.COLOR_0
  const values = new Float32Array(vertexCount(geometry) * 3).map((_, i) => {
    const at = Math.floor(i / 3) * (paint?.size ?? 0)
    const [r = 0, g = 0, b = 0, shade = 1] = paint?.values.subarray(at, at + paint.size) ?? []
    const weights = [Math.max(0, 1 - r - g - b), r, g, b]
    return (shade * weights.reduce((sum, weight, k) => sum + weight * means[k][i % 3], 0)) / Math.max(1, r + g + b)
  })
  return { values, size: 3 }
}

/** How much of what is behind it a surface with this alpha hides. */
function coverageOf(material: Material | null, alpha: number): number {
  const mode = material?.getAlphaMode()
  if (mode === 'BLEND') return alpha
  return material && mode === 'MASK' && alpha < material.getAlphaCutoff() ? 0 : 1
}

/** A material's textures and vertex colours, at each vertex of a geometry. The maps are RGBA. */
interface VertexSamples {
  baseMap?: Float32Array
  glowMap?: Float32Array
  dataMap?: Float32Array
  lightmap?: Float32Array
  tint?: Attribute
}

/** `hasDaylight` says that lightmapped surfaces will be lit by the sky as well. */
export function createPainter(images: ReadonlyMap<string, StoredImage>, hasDaylight = false): Painter {
  const cached = createSamplerCache()
  const means = new Map<string, Float64Array>()

  function meanColourOf({ file }: { file: string }): Float64Array {
    const known = means.get(file)
    if (known) return known
    const mean = new Float64Array(4)
    createTextureSampler((images.get(file) as StoredImage).readThumbnail(), true, () => 1).addTo(mean, 0.5, 0.5, 1)
    means.set(file, mean)
    return mean
  }

  function samplerFor(image: StoredImage, material: Material, use: MapUse): TextureSampler {
    const alphaKey = use === 'base' ? `${material.getAlphaMode()} ${material.getAlphaCutoff()}` : ''
    const key = `${image.full.file} ${use} ${alphaKey}`
    const alphaOf = (alpha: number): number => (use === 'base' ? coverageOf(material, alpha) : 1)
    return cached(key, () => createTextureSampler(image.readThumbnail(), use !== 'data', alphaOf))
  }

  function sampleMaterial(geometry: Geometry, material: Material, scale: number): VertexSamples {
    function sampleMap(texture: Texture | null, info: TextureInfo | null, use: MapUse): Float32Array | undefined {
      const image = texture && images.get(texture.getURI())
      return image && info ? sample(geometry, samplerFor(image, material, use), info, scale) : undefined
    }
    const ground = groundOf(material)
    const { texture: lightmap = null, info = null } = LIGHTMAP.get(material) ?? {}
    return {
      lightmap: sampleMap(lightmap, info, 'glow'),
      baseMap: sampleMap(material.getBaseColorTexture(), material.getBaseColorTextureInfo(), 'base'),
      glowMap: sampleMap(material.getEmissiveTexture(), material.getEmissiveTextureInfo(), 'glow'),
      dataMap: sampleMap(material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo(), 'data'),
      tint: ground ? groundColours(geometry, ground.layers.map(meanColourOf)) : geometry.attributes.COLOR_0,
    }
  }

  return (source, material, scale) => {
    const geometry = withNormals(source)
    const samples = material ? sampleMaterial(geometry, material, scale) : { tint: geometry.attributes.COLOR_0 }
    const { POSITION, NORMAL } = geometry.attributes
    const painted = paintVertices(vertexCount(geometry), material, samples, hasDaylight)
    const values = new Float32Array(vertexCount(geometry)).fill(idOfMaterial(material?.getName() ?? ''))
    const attributes = { POSITION, NORMAL, ...painted, [OBJECT_ID_ATTRIBUTE]: { values, size: 1 } }
    return { attributes, indices: geometry.indices }
  }
}

/** Above a half, the back is drawn. Away from 0 and 1, it has a lightmap. */
function surfaceFlagsOf(hasTwoSides: boolean, hasLightmap: boolean): number {
  if (hasLightmap) return hasTwoSides ? 0.75 : 0.25
  return hasTwoSides ? 1 : 0
}

/** The shader looks for a lightmap only where something glows. A skybox rounds this up, and anything less down. */
const LEAST_BAKED_GLOW = 0.04

/** Multiplies the samples by the material's factors. */
function paintVertices(
  count: number,
  material: Material | null,
  { baseMap, glowMap, dataMap, lightmap, tint }: VertexSamples,
  hasDaylight: boolean,
): Record<'COLOR_0' | '_SURFACE', Attribute> {
  const base = material?.getBaseColorFactor() ?? [1, 1, 1, 1]
  const strength =
    material?.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength() ?? 1
  const emissive = (material?.getEmissiveFactor() ?? [0, 0, 0]).map((value) => value * strength)
  const transmission = material?.getExtension<Transmission>('KHR_materials_transmission')?.getTransmissionFactor() ?? 0
  const unlit = Boolean(material?.getExtension('KHR_materials_unlit'))
  const roughness = material?.getRoughnessFactor() ?? 1
  const metalness = material?.getMetallicFactor() ?? 1
  const lightmapFactor = (LIGHTMAP.get(material)?.factor ?? 0) / (unlit ? 1 : Math.PI)
  const flags = surfaceFlagsOf(Boolean(material?.getDoubleSided()), Boolean(lightmap))

  const colour = new Float32Array(count * 4)
  const surface = new Float32Array(count * 4)
  const lights = [0, 0, 0]
  for (let vertex = 0; vertex < count; vertex++) {
    const i = vertex * 4
    let lit = 0
    let glowing = 0
    for (let c = 0; c < 3; c++) {
      const albedo = base[c] * (baseMap?.[i + c] ?? 1) * (tint?.values[vertex * tint.size + c] ?? 1)
      // What a lightmap adds depends on no light in the scene, and so counts as glow.
      const baked = lightmap ? albedo * lightmap[i + c] * lightmapFactor : 0
      const light = baked + (unlit ? 0 : emissive[c] * (glowMap?.[i + c] ?? 1))
      colour[i + c] = unlit && lightmap ? light : albedo + light
      lights[c] = Math.max(light, albedo * LEAST_BAKED_GLOW)
      lit += albedo
      glowing += light
    }
    const alpha = coverageOf(material, base[3] * (tint?.size === 4 ? tint.values[i + 3] : 1))
    colour[i + 3] = alpha * (baseMap?.[i + 3] ?? 1) * (1 - 0.7 * transmission)
    surface[i] = roughness * (dataMap?.[i + 1] ?? 1)
    surface[i + 1] = metalness * (dataMap?.[i + 2] ?? 1)
    surface[i + 2] = unlit ? 1 : Math.max(glowing / (lit + glowing || 1), lightmap ? LEAST_BAKED_GLOW : 0)
    surface[i + 3] = flags
    if (!lightmap || unlit || hasDaylight) continue
    // One colour cannot have the hues of both the surface and its light. Here the glow is all that shows, so it wins.
    const glow = Math.min(1, Math.max(surface[i + 2], ...lights))
    surface[i + 2] = glow
    for (let c = 0; c < 3; c++) colour[i + c] = lights[c] / glow
  }
  return { COLOR_0: { values: clamped(colour), size: 4 }, _SURFACE: { values: clamped(surface), size: 4 } }
}

/** To between 0 and 1. NaN becomes 0. */
const clamped = (values: Float32Array): Float32Array => values.map((value) => Math.min(1, Math.max(0, value)) || 0)
