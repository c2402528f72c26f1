// A shader variant is one way in which something is drawn: a material, a layout of vertices, and a kind of mesh. A page builds
// all of a world's programs from them, so two draws may be one shader variant only if no renderer could tell their programs apart.
import type { GLTF } from '@gltf-transform/core'
import { BAKED_KEY, type BakedMaterial, type MaterialUse } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { narrowArrayOf, OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import type { FileStore } from '../file-store.ts'
import { readBakedJson } from '../read/io.ts'

export type AttributeFormat = Pick<GLTF.IAccessor, 'type' | 'componentType' | 'normalized'>
/** By glTF's name for each attribute. */
export type VertexLayout = Record<string, AttributeFormat>

export interface ShaderVariant {
  material: GLTF.IMaterial
  /** Those of its textures, by the index of the texture. */
  samplers: Record<number, GLTF.ISampler>
  use: MaterialUse
  mesh: {
    mode?: GLTF.MeshPrimitiveMode
    attributes: VertexLayout
    targets?: VertexLayout[]
    instances?: VertexLayout
    isSkinned: boolean
  }
}

/** Plugins patch materials by name, so each name has a shader variant too, up to this many in all. */
export const MOST_VARIANTS = 256
const COMPONENT_TYPES: Record<string, GLTF.AccessorComponentType> = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Uint16Array: 5123,
}

function layoutOf({ accessors = [] }: GLTF.IGLTF, attributes: Record<string, number>, isDraco = false): VertexLayout {
  const layout: VertexLayout = {}
  for (const name of Object.keys(attributes).sort()) {
    if (name === OBJECT_ID_ATTRIBUTE) continue
    const { type, componentType, normalized } = accessors[attributes[name]]
    const narrow = isDraco && narrowArrayOf(name)
    layout[name] = narrow
      ? { type, componentType: COMPONENT_TYPES[narrow.name], normalized: true }
      : { type, componentType, normalized }
  }
  return layout
}

function samplersOf(
  { textures = [], samplers = [] }: GLTF.IGLTF,
  { extras, ...values }: GLTF.IMaterial,
): ShaderVariant['samplers'] {
  const indices = [...JSON.stringify(values).matchAll(/"index":(\d+)/g)].map(([, index]) => Number(index))
  return Object.fromEntries(indices.map((index) => [index, samplers[textures[index]?.sampler ?? -1] ?? {}]))
}

/** What a material's program may depend on: its maps, with their sets of UVs, and which of its extensions' factors are set. */
function featuresOf(value: unknown, path: string): string[] {
  if (typeof value === 'number') return value > 0 && path.includes('.extensions.') ? [path] : []
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return []
  if ('index' in value) return [`${path} ${JSON.stringify(value).match(/"texCoord":[1-9]/g) ?? ''}`]
  const below = Object.entries(value).flatMap(([name, each]) =>
    name === 'extras' ? [] : featuresOf(each, `${path}.${name}`),
  )
  return /\.extensions\.\w+$/.test(path) ? [path, ...below] : below
}

function keyOf({ material, mesh }: ShaderVariant): string {
  const { shader, ground } = (material.extras?.[BAKED_KEY] ?? {}) as BakedMaterial
  const { alphaMode = 'OPAQUE', doubleSided = false } = material
  return JSON.stringify([featuresOf(material, '').sort(), alphaMode, doubleSided, shader, Boolean(ground), mesh])
}

/** Variants of one `kind` are alike. Those of one `name` are also the same to a plugin. */
export function keysOf(variant: ShaderVariant): { kind: string; name: string } {
  const kind = keyOf(variant)
  return { kind, name: `${kind} ${variant.use.level} ${variant.material.name}` }
}

/** The first of each that are alike, and then the first of each name, as far as there is room. */
export function distinctVariants(variants: readonly ShaderVariant[]): ShaderVariant[] {
  const [byKey, byName] = [new Map<string, ShaderVariant>(), new Map<string, ShaderVariant>()]
  for (const variant of variants) {
    const { kind, name } = keysOf(variant)
    if (!byKey.has(kind)) byKey.set(kind, variant)
    if (!byName.has(name)) byName.set(name, variant)
  }
  const all = [...new Set([...byKey.values(), ...byName.values()])]
  return all.slice(0, Math.max(MOST_VARIANTS, byKey.size))
}

/** The ways in which a baked model is drawn. */
export function shaderVariantsIn(
  store: FileStore,
  asset: AssetRef | null | undefined,
  use: MaterialUse,
): ShaderVariant[] {
  if (!asset) return []
  const json = readBakedJson(asset.file, store.get(asset.file))
  const variants = (json.nodes ?? []).flatMap((node) => {
    const instancing = node.extensions?.EXT_mesh_gpu_instancing as { attributes: Record<string, number> } | undefined
    return (json.meshes?.[node.mesh ?? -1]?.primitives ?? []).map(
      ({ material = -1, mode, attributes, targets, extensions }): ShaderVariant => ({
        material: json.materials?.[material] ?? {},
        samplers: samplersOf(json, json.materials?.[material] ?? {}),
        use,
        mesh: {
          mode,
          attributes: layoutOf(json, attributes, Boolean(extensions?.KHR_draco_mesh_compression)),
          targets: targets?.map((target) => layoutOf(json, target)),
          instances: instancing && layoutOf(json, instancing.attributes),
          isSkinned: node.skin !== undefined,
        },
      }),
    )
  })
  return distinctVariants(variants)
}
