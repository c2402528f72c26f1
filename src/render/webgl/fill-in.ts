// While three chooses a program, a material has all that its kind has. Before and after, it is as it was exported.
import {
  DoubleSide,
  type Material,
  type MeshPhysicalMaterial,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
  Vector2,
} from 'three'
import { canTakeMaps, isFromGltf, type Kind } from '../materials/kinds.ts'
import { createWhiteMap } from '../textures/white-map.ts'
import type { TemporaryValues } from './temporary-values.ts'

/** Those that are in sRGB. */
const COLOUR_MAPS = new Set(['map', 'lightMap', 'emissiveMap', 'specularColorMap', 'sheenColorMap'])
/** So small that three turns the feature on, while it has no effect on the GPU. */
const NEXT_TO_ZERO = 1e-50
const NO_BUMPS = new Vector2()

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
