// three gives each combination of maps and sides a program of its own. So materials are sorted into kinds, and a back end
// shows each to three with all that any material of its kind has, at values that change nothing.
import { type InstancedMesh, type Material, type Mesh, type MeshPhysicalMaterial, TangentSpaceNormalMap } from 'three'
import type { MaterialKinds } from '../backend.ts'
import { pipelineKeyOf } from './pipeline-key.ts'

/** The maps for which a white texture changes nothing. A normal map and a lightmap also need a factor. */
export const MAPS = [
  'map',
  'aoMap',
  'lightMap',
  'emissiveMap',
  'normalMap',
  'roughnessMap',
  'metalnessMap',
  'specularColorMap',
  'specularIntensityMap',
  'clearcoatMap',
  'clearcoatRoughnessMap',
  'sheenColorMap',
  'sheenRoughnessMap',
  'iridescenceMap',
  'iridescenceThicknessMap',
  'transmissionMap',
  'thicknessMap',
] as const
/** The layers that change nothing at a strength of zero. */
export const LAYERS = ['clearcoat', 'sheen'] as const
/** WebGL promises 16 textures to a program. The rest are for the environment, shadows and plugins. */
const MOST_MAPS = 8

export type MapName = (typeof MAPS)[number]

/** All that the materials which share a program have among them. */
export interface Kind {
  /** With the set of UVs that each reads. */
  maps: Map<MapName, number>
  layers: Set<(typeof LAYERS)[number]>
}

export interface KindListOptions {
  /** What else keeps a mesh from sharing a program, in this back end: the plugins' patches, above all. */
  programKeyOf(mesh: Mesh): string
  onAdded(mesh: Mesh, kind: Kind): void
}

/** The materials that glTF has. An app's own shader may read any of its values, so that is left alone. */
export const isFromGltf = (material: Material): material is MeshPhysicalMaterial =>
  'isMeshStandardMaterial' in material || 'isMeshBasicMaterial' in material

/** An added normal map would take the place of its bump map, or of its direction of anisotropy. */
export const canTakeMaps = ({
  bumpMap,
  anisotropy,
  normalMapType = TangentSpaceNormalMap,
}: MeshPhysicalMaterial): boolean => !bumpMap && !anisotropy && normalMapType === TangentSpaceNormalMap

/** All that gives a mesh another program whatever its maps are, so that sharing those would only cost. */
function familyOf(mesh: Mesh): string {
  const material = mesh.material as MeshPhysicalMaterial
  const { attributes, morphAttributes } = mesh.geometry
  const { isInstancedMesh, instanceColor } = mesh as InstancedMesh
  const { transmission, iridescence, dispersion, alphaMap, displacementMap, clearcoatNormalMap } = material
  const features = [transmission, iridescence, dispersion, alphaMap, displacementMap, clearcoatNormalMap].map(Boolean)
  return String([
    [material.type, material.transparent, material.fog, canTakeMaps(material), features],
    [mesh.type, isInstancedMesh, Boolean(instanceColor), morphAttributes.position?.length],
    [Boolean(attributes.normal), material.vertexColors && attributes.color?.itemSize],
  ])
}

export function ownKindOf(material: MeshPhysicalMaterial): Kind {
  return {
    maps: new Map(MAPS.flatMap((name) => (material[name] ? [[name, material[name].channel]] : []))),
    layers: new Set(LAYERS.filter((name) => material[name] > 0)),
  }
}

const holds = (kind: Kind, other: Kind): boolean =>
  [...other.maps].every(([name, uvs]) => kind.maps.get(name) === uvs) &&
  [...other.layers].every((name) => kind.layers.has(name))

const hasRoomFor = (kind: Kind, other: Kind): boolean =>
  [...other.maps].every(([name, uvs]) => (kind.maps.get(name) ?? uvs) === uvs) &&
  new Map([...kind.maps, ...other.maps]).size <= MOST_MAPS

/** Sorts meshes into kinds. */
export class KindList implements MaterialKinds {
  readonly #options: KindListOptions
  readonly #byFamily = new Map<string, Kind[]>()
  readonly #kinds = new WeakMap<Material, Kind>()
  /** By kind, and then by pipeline. Null once it is closed. */
  #variants: Map<Kind, Map<string, Mesh>> | null = new Map()

  constructor(options: KindListOptions) {
    this.#options = options
  }

  add(mesh: Mesh): void {
    const material = mesh.material as Material
    const kind = this.#kinds.get(material) ?? this.#findKind(mesh)
    this.#kinds.set(material, kind)
    this.#options.onAdded(mesh, kind)
    this.#variants?.set(kind, (this.#variants.get(kind) ?? new Map()).set(pipelineKeyOf(mesh), mesh))
  }

  close(): Mesh[] {
    const variants = [...(this.#variants?.values() ?? [])]
    this.#variants = null
    return variants.flatMap((byPipeline) => [...byPipeline.values()])
  }

  #findKind(mesh: Mesh): Kind {
    const family = familyOf(mesh) + this.#options.programKeyOf(mesh)
    const kinds = this.#byFamily.get(family) ?? []
    this.#byFamily.set(family, kinds)
    const own = ownKindOf(mesh.material as MeshPhysicalMaterial)
    const kind = kinds.find((each) => holds(each, own) || (this.#variants && hasRoomFor(each, own)))
    if (!kind) {
      kinds.push(own)
      return own
    }
    for (const [name, uvs] of own.maps) kind.maps.set(name, uvs)
    for (const name of own.layers) kind.layers.add(name)
    return kind
  }
}
