// three gives each combination of maps and sides a program of its own. So while it chooses one, a material is shown to it
// with all that any material of its kind has, at values that change nothing. Before and after, it is as it was exported.
import {
  DoubleSide,
  type InstancedMesh,
  type Material,
  type Mesh,
  type MeshPhysicalMaterial,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  TangentSpaceNormalMap,
  type Texture,
  Vector2,
} from 'three'
import { createWhiteMap } from '../textures/white-map.ts'
import { ENVIRONMENT_KEY } from './environment-shader.ts'
import type { TemporaryValues } from './temporary-values.ts'

/** The maps for which a white texture changes nothing. A normal map and a lightmap also need a factor. */
const MAPS = [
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
/** Those that are in sRGB. */
const COLOUR_MAPS = new Set(['map', 'lightMap', 'emissiveMap', 'specularColorMap', 'sheenColorMap'])
/** The layers that change nothing at a strength of zero. */
const LAYERS = ['clearcoat', 'sheen'] as const
/** WebGL promises 16 textures to a program. The rest are for the environment, shadows and plugins. */
const MOST_MAPS = 8
/** So small that three turns the feature on, while it has no effect on the GPU. */
const NEXT_TO_ZERO = 1e-50
const NO_BUMPS = new Vector2()

type MapName = (typeof MAPS)[number]

/** All that the materials which share a program have among them. */
export interface Kind {
  /** With the set of UVs that each reads. */
  maps: Map<MapName, number>
  layers: Set<(typeof LAYERS)[number]>
}

/** The materials that glTF has. An app's own shader may read any of its values, so that is left alone. */
const isFromGltf = (material: Material): material is MeshPhysicalMaterial =>
  'isMeshStandardMaterial' in material || 'isMeshBasicMaterial' in material

/** An added normal map would take the place of its bump map, or of its direction of anisotropy. */
const canTakeMaps = ({ bumpMap, anisotropy, normalMapType = TangentSpaceNormalMap }: MeshPhysicalMaterial): boolean =>
  !bumpMap && !anisotropy && normalMapType === TangentSpaceNormalMap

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
    material.customProgramCacheKey().replace(ENVIRONMENT_KEY, ''),
  ])
}

function ownKindOf(material: MeshPhysicalMaterial): Kind {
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
export class KindList {
  /** While it is set, a kind grows to hold each material that it has room for. */
  isOpen = true
  readonly #byFamily = new Map<string, Kind[]>()

  kindOf(mesh: Mesh): Kind {
    const family = familyOf(mesh)
    const kinds = this.#byFamily.get(family) ?? []
    this.#byFamily.set(family, kinds)
    const own = ownKindOf(mesh.material as MeshPhysicalMaterial)
    const kind = kinds.find((each) => holds(each, own) || (this.isOpen && hasRoomFor(each, own)))
    if (!kind) {
      kinds.push(own)
      return own
    }
    for (const [name, uvs] of own.maps) kind.maps.set(name, uvs)
    for (const name of own.layers) kind.layers.add(name)
    return kind
  }
}

/** White maps, by their colour space, and then for each of three's four sets of UVs. */
export type WhiteMaps = Record<'colour' | 'data', Texture[]>

export function createWhiteMaps(): WhiteMaps {
  // As glTF's maps are by default.
  const white = Object.assign(createWhiteMap(), { wrapS: RepeatWrapping, wrapT: RepeatWrapping })
  const mapsIn = (colorSpace: string): Texture[] =>
    [0, 1, 2, 3].map((channel) => Object.assign(white.clone(), { channel, colorSpace, matrixAutoUpdate: false }))
  return { colour: mapsIn(SRGBColorSpace), data: mapsIn(NoColorSpace) }
}

/** Gives a material what it lacks of its kind, until `values` are restored. */
export function fillIn(material: Material, kind: Kind, whiteMaps: WhiteMaps, values: TemporaryValues): void {
  if (!isFromGltf(material)) return
  if (material.side !== DoubleSide) values.set('side', DoubleSide)
  // Otherwise `compile` would link a program for each side of what is see-through.
  if (material.transparent) values.set('forceSinglePass', true)
  if (material.alphaTest === 0 && !material.alphaToCoverage) values.set('alphaTest', NEXT_TO_ZERO)
  for (const name of kind.layers) if (material[name] === 0) values.set(name, NEXT_TO_ZERO)
  if (!canTakeMaps(material)) return
  for (const name of kind.maps.keys()) {
    if (material[name]) continue
    values.set(name, whiteMaps[COLOUR_MAPS.has(name) ? 'colour' : 'data'][kind.maps.get(name) as number])
    if (name === 'normalMap') values.set('normalScale', NO_BUMPS)
    // It is all the light of an unlit material, and three divides it by π.
    if (name === 'lightMap') values.set('lightMapIntensity', material.isMeshStandardMaterial ? 0 : Math.PI)
  }
}

/** three hands a depth material the side and the map of what it draws. The map matters only under an alpha test. */
export function fillInDepthMaterial(material: Material, values: TemporaryValues): void {
  values.set('side', DoubleSide)
  if (material.alphaTest === 0 && (material as MeshPhysicalMaterial).map) values.set('map', null)
}
