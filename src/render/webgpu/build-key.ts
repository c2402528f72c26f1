// three builds the nodes of two materials once only if they have the same key. Its own tells apart far more than a build
// depends on: each factor that is zero, each sampler, and each node object.
import { type Material, RGBAFormat, type Texture, UnsignedByteType } from 'three'
import type { Node } from 'three/webgpu'
import { canTakeMaps, isFromGltf, LAYERS, MAPS } from '../materials/kinds.ts'

/** These compute a value from their inputs alone, so two that are alike can stand for each other. */
const PURE_NODES = new Set(
  ['Const', 'Operator', 'Math', 'Conditional', 'Join', 'Split', 'Set', 'Convert', 'Var', 'Attribute'].map(
    (name) => `${name}Node`,
  ),
)
/** What differs between two nodes that are alike. */
const IDENTITY = /^(id|stackTrace|_uuid|_cacheKey.*|_listeners)$/
/** The numbers whose value a build depends on, and those of which it matters whether they are zero. */
const MODES = ['blending', 'combine', 'normalMapType']
const FEATURES = ['anisotropy', 'diffuseRoughness', 'dispersion', 'iridescence', 'retroreflectivity', 'transmission']
/** The switches that are no part of a shader. */
const STATES = /^(visible|forceSinglePass|colorWrite|polygonOffset|stencilWrite)$/
const OF_KINDS = new Set<string>([...MAPS, ...LAYERS])

const numbers = new WeakMap<object, number>()
let count = 0

/** The same for as long as the object lives, and no other's. */
export function identityOf(object: object): string {
  if (!numbers.has(object)) numbers.set(object, count++)
  return `#${numbers.get(object)}`
}

export const isNode = (value: unknown): value is Node => Boolean((value as Node | null)?.isNode)

/** `seen` has each node's place in the key, so that one which is used twice is written once. */
function keyOfValue(value: unknown, seen: Map<object, number>): string {
  if (Object(value) !== value) return String(value)
  if (Array.isArray(value)) return `[${value.map((each) => keyOfValue(each, seen))}]`
  const object = value as object
  if (!isNode(object)) return Symbol.iterator in object ? `[${[...(object as Iterable<number>)]}]` : identityOf(object)
  if (seen.has(object)) return `@${seen.get(object)}`
  seen.set(object, seen.size)
  if (!PURE_NODES.has(object.type ?? '') && !('isShaderCallNodeInternal' in object)) return identityOf(object)
  const inputs = Object.entries(object).filter(([name]) => !IDENTITY.test(name))
  return `${object.type}(${inputs.map(([, input]) => keyOfValue(input, seen))})`
}

/** Whether a shader reads it as it does a white map. */
export const isOrdinary = (map: Texture): boolean => map.format === RGBAFormat && map.type === UnsignedByteType

/** Whether a material's kind says which maps and layers it is built with. */
export const followsKind = (material: Material): boolean => isFromGltf(material) && canTakeMaps(material)

function keyOfProperty(name: string, value: unknown, isOfKind: boolean): string {
  if (typeof value === 'boolean') return STATES.test(name) ? '' : String(value)
  if (typeof value === 'function') return String(value)
  if (isNode(value)) return keyOfValue(value, new Map())
  const map = value as Texture | null
  if (!map?.isTexture) return ''
  if (!isOrdinary(map)) return identityOf(map)
  return isOfKind && OF_KINDS.has(name) ? '' : `${map.channel} ${map.mapping} ${map.minFilter} ${map.magFilter}`
}

/** All that a material's build depends on, apart from what its kind has. */
export function buildKeyOf(material: Material): string {
  const values = material as unknown as Record<string, number>
  const isOfKind = followsKind(material)
  const features = isOfKind ? FEATURES : [...FEATURES, ...LAYERS]
  const modes = [material.type, ...MODES.map((name) => values[name]), ...features.map((name) => values[name] > 0)]
  const parts: string[] = []
  // A derived material inherits its values.
  for (const name in material) {
    const key = keyOfProperty(name, values[name], isOfKind)
    if (key) parts.push(`${name} ${key}`)
  }
  return String([modes, parts.sort()])
}

/** That of some of its nodes alone. */
export const keyOfNodes = (nodes: readonly unknown[]): string => keyOfValue(nodes, new Map())
