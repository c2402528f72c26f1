import type { GLTF } from '@gltf-transform/core'
import { LIGHTMAP_EXTENSION } from '../../format/extras.ts'

/**
 * The parts of a model that keep their names and extras: those that an app is given. Exporters put their authors' paths
 * and notes into the others too, such as images and accessors.
 */
const READ_BY_APPS = new Set([
  'scenes',
  'nodes',
  'meshes',
  'meshes.primitives',
  'materials',
  'cameras',
  'animations',
  'extensions.KHR_lights_punctual.lights',
])

/** The extensions that the loader reads. None has any text but names and extras. */
const EXTENSIONS = new Set([
  'EXT_materials_bump',
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_anisotropy',
  'KHR_materials_clearcoat',
  'KHR_materials_diffuse_roughness',
  'KHR_materials_dispersion',
  'KHR_materials_emissive_strength',
  'KHR_materials_ior',
  'KHR_materials_iridescence',
  'KHR_materials_sheen',
  'KHR_materials_specular',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_volume',
  'KHR_mesh_quantization',
  'KHR_texture_basisu',
  'KHR_texture_transform',
  LIGHTMAP_EXTENSION,
])

/** `path` is the keys that lead to `part`, without the indices. */
function filterPart(part: unknown, path: string): void {
  if (typeof part !== 'object' || part === null) return
  if (Array.isArray(part)) {
    for (const each of part) filterPart(each, path)
    return
  }
  for (const [key, value] of Object.entries(part)) {
    const isText = key === 'name' || key === 'extras'
    const isKept = isText ? READ_BY_APPS.has(path) : !path.endsWith('extensions') || EXTENSIONS.has(key)
    // three ignores extras that are not an object.
    if (!isKept || (key === 'extras' && typeof value !== 'object')) Reflect.deleteProperty(part, key)
    else if (!isText) filterPart(value, path ? `${path}.${key}` : key)
  }
}

/** Takes out of a baked model all of the source's text that no app can read. Every model passes through here. */
export function keepPublishedParts(json: GLTF.IGLTF): void {
  json.asset = { version: '2.0', generator: 'Seamwalk' }
  filterPart(json, '')
  for (const key of ['extensionsUsed', 'extensionsRequired'] as const) {
    const names = json[key]?.filter((name) => EXTENSIONS.has(name))
    json[key] = names?.length ? names : undefined
  }
}
