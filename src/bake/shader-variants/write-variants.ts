import { Accessor, type GLTF, MathUtils } from '@gltf-transform/core'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import { paddedBytes } from '../../format/vertex.ts'
import type { FileStore } from '../file-store.ts'
import { packGlb } from '../read/container.ts'
import { storeGlb } from '../write/store-model.ts'
import type { AttributeFormat, ShaderVariant, VertexLayout } from './find-variants.ts'

/** A white texel. A page does not decode it. */
const IMAGE =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=='
/** These must have a length, or a sum, of one. */
const UNIT_VALUES: Record<string, number[]> = {
  NORMAL: [0, 0, 1],
  TANGENT: [1, 0, 0, 1],
  WEIGHTS_0: [1],
  ROTATION: [0, 0, 0, 1],
  SCALE: [1, 1, 1],
}
const ARRAYS = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
}
/** Six make whole triangles and whole lines. */
const VERTICES = 6

/** The accessors of all shader variants. Each has one value throughout, so nothing of a shader variant covers a pixel. */
class Accessors {
  readonly accessors: GLTF.IAccessor[] = []
  readonly bufferViews: GLTF.IBufferView[] = []
  readonly sections: Uint8Array[] = []
  byteLength = 0
  readonly #indices = new Map<string, number>()

  indicesOf(layout: VertexLayout, arePerVertex = true): Record<string, number> {
    const entries = Object.entries(layout).map(([name, format]) => {
      const key = JSON.stringify([name, format, arePerVertex])
      if (!this.#indices.has(key)) this.#indices.set(key, this.#add(name, format, arePerVertex))
      return [name, this.#indices.get(key)]
    })
    return Object.fromEntries(entries)
  }

  #add(name: string, format: AttributeFormat, isPerVertex: boolean): number {
    const Numbers = ARRAYS[format.componentType as keyof typeof ARRAYS]
    const byteStride = paddedBytes(Accessor.getElementSize(format.type), Numbers.BYTES_PER_ELEMENT)
    const count = isPerVertex ? VERTICES : 1
    const encode = (value: number): number =>
      format.normalized ? MathUtils.encodeNormalizedInt(value, format.componentType) : value
    const value = (UNIT_VALUES[name] ?? []).slice(0, Accessor.getElementSize(format.type)).map(encode)
    const numbers = new Numbers(new ArrayBuffer(count * byteStride))
    for (let i = 0; i < count; i++) numbers.set(value, (i * numbers.length) / count)

    const view = { buffer: 0, byteOffset: this.byteLength, byteLength: numbers.byteLength }
    const bufferView = this.bufferViews.push(isPerVertex ? { ...view, byteStride } : view) - 1
    this.sections.push(new Uint8Array(numbers.buffer))
    this.byteLength += numbers.byteLength
    const bounds = name === 'POSITION' ? { min: [0, 0, 0], max: [0, 0, 0] } : {}
    return this.accessors.push({ ...format, bufferView, count, ...bounds }) - 1
  }
}

/** The textures of all variants. They have one image, and each slot has its own, since a slot decides the colour space. */
class Textures {
  readonly samplers: GLTF.ISampler[] = []
  readonly #indices = new Map<string, number>()

  indexOf(slot: string, sampler: GLTF.ISampler): number {
    const key = JSON.stringify([slot, sampler])
    if (!this.#indices.has(key)) this.#indices.set(key, this.samplers.push(sampler) - 1)
    return this.#indices.get(key) as number
  }
}

/** With the one image in place of its own, and without what its clips do to it. */
function materialOf({ material, samplers, use }: ShaderVariant, textures: Textures): GLTF.IMaterial {
  const { extras, ...values } = material
  const { shader, ground } = (extras?.[BAKED_KEY] ?? {}) as BakedMaterial
  const layers = ground?.layers.map(() => ({ file: '' })) ?? []
  const baked: BakedMaterial = { shader, ground: ground && { ...ground, layers }, variantOf: use }
  const text = JSON.stringify(values, (slot, value) =>
    samplers[value?.index] ? { ...value, index: textures.indexOf(slot, samplers[value.index]) } : value,
  )
  return { ...JSON.parse(text), extras: { ...extras, [BAKED_KEY]: baked } }
}

function nodeOf({ mesh: { instances, isSkinned } }: ShaderVariant, index: number, accessors: Accessors): GLTF.INode {
  const extensions = instances && { EXT_mesh_gpu_instancing: { attributes: accessors.indicesOf(instances, false) } }
  return { mesh: index, skin: isSkinned ? 0 : undefined, extensions }
}

function meshOf(
  { mesh: { mode, attributes, targets } }: ShaderVariant,
  index: number,
  accessors: Accessors,
): GLTF.IMesh {
  const primitive: GLTF.IMeshPrimitive = {
    material: index,
    mode,
    attributes: accessors.indicesOf(attributes),
    targets: targets?.map((target) => accessors.indicesOf(target)),
  }
  return { primitives: [primitive] }
}

function extensionsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([name, each]) => {
    if (name === 'extras') return []
    return [...(name === 'extensions' ? Object.keys(each ?? {}) : []), ...extensionsIn(each)]
  })
}

/** Writes a world's shader variants as one small model, and returns its file. */
export function writeShaderVariants(variants: readonly ShaderVariant[], store: FileStore): string | undefined {
  if (variants.length === 0) return undefined
  const accessors = new Accessors()
  const textures = new Textures()
  const materials = variants.map((variant) => materialOf(variant, textures))
  // glTF allows no empty list.
  const samplers = textures.samplers.length > 0 ? textures.samplers : [{}]
  const meshes = variants.map((variant, i) => meshOf(variant, i, accessors))
  const joint: GLTF.INode = {}
  const nodes = [...variants.map((variant, i) => nodeOf(variant, i, accessors)), joint]
  const json: GLTF.IGLTF = {
    asset: { version: '2.0', generator: 'Seamwalk' },
    extensionsUsed: [...new Set(['KHR_mesh_quantization', ...extensionsIn([materials, nodes])])],
    extensionsRequired: ['KHR_mesh_quantization'],
    scene: 0,
    scenes: [{ nodes: [...nodes.keys()] }],
    ...{ nodes, meshes, materials },
    skins: [{ joints: [nodes.indexOf(joint)] }],
    samplers,
    textures: samplers.map((_, sampler) => ({ source: 0, sampler })),
    images: [{ uri: IMAGE }],
    accessors: accessors.accessors,
    bufferViews: accessors.bufferViews,
    buffers: [{ byteLength: accessors.byteLength }],
  }
  return storeGlb(store, packGlb(json, Buffer.concat(accessors.sections))).file
}
