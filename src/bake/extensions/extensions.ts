// The extensions that the bake reads by itself. Each is turned into what the rest of the bake already knows.
import type { GLTF } from '@gltf-transform/core'
import { NODE_LIGHTMAP, preferRadianceImages, RADIANCE_TEXTURE, readLightmaps } from '../lightmap/from-extensions.ts'
import { IO_EXTENSIONS } from '../read/io.ts'
import { applyRules, type Rule } from '../zone/rules.ts'
import { addColliders, PHYSICS_EXTENSIONS } from './colliders.ts'
import { imply } from './implied.ts'
import { type IndexedDocument, nodesWith } from './indexed.ts'
import { type LeftOut, leftOutOf } from './left-out.ts'
import { addLevels, LOD_EXTENSION } from './levels.ts'
import { convertPointers, POINTER_EXTENSION } from './pointers.ts'

const SPAWN_EXTENSIONS = ['OMI_spawn_point', 'MX_spawn_point']
/** The two differ only in what the decoder must be able to do, and this one does it all. */
const MESHOPT = { ratified: 'KHR_meshopt_compression', known: 'EXT_meshopt_compression' }

export const KNOWN_EXTENSIONS: ReadonlySet<string> = new Set([
  ...IO_EXTENSIONS,
  ...PHYSICS_EXTENSIONS,
  ...SPAWN_EXTENSIONS,
  MESHOPT.ratified,
  LOD_EXTENSION,
  POINTER_EXTENSION,
  NODE_LIGHTMAP,
  RADIANCE_TEXTURE,
])

/** Changes a file's JSON so that glTF-Transform can read it. */
export function prepareJson(json: GLTF.IGLTF): void {
  const renamed = (name: string): string => (name === MESHOPT.ratified ? MESHOPT.known : name)
  json.extensionsUsed = json.extensionsUsed?.map(renamed)
  json.extensionsRequired = json.extensionsRequired?.map(renamed).filter((name) => IO_EXTENSIONS.includes(name))
  for (const { extensions } of [...(json.buffers ?? []), ...(json.bufferViews ?? [])]) {
    if (extensions?.[MESHOPT.ratified]) extensions[MESHOPT.known] = extensions[MESHOPT.ratified]
  }
  preferRadianceImages(json)
}

/** Returns what could not be read, and the indices of the rules that matched something. */
export async function applyExtensionsAndRules(
  indexed: IndexedDocument,
  rules: readonly Rule[],
): Promise<{ leftOut: LeftOut[]; matchedRules: number[] }> {
  const leftOut = [...leftOutOf(indexed.json, KNOWN_EXTENSIONS), ...convertPointers(indexed)]
  await readLightmaps(indexed)
  addLevels(indexed)
  for (const [node] of SPAWN_EXTENSIONS.flatMap((name) => nodesWith(indexed, name))) imply(node, { isSpawn: true })
  // Before the colliders, so that a rule can switch those off.
  const matchedRules = applyRules(indexed.document, rules)
  return { leftOut: leftOut.concat(addColliders(indexed)), matchedRules }
}
