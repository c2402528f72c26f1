// KHR_animation_pointer. What core glTF can animate becomes an ordinary channel. The rest becomes tracks in the extras of
// the node or the material that it changes, and so goes wherever that is copied.
import type { AnimationChannel, GLTF, Material, Node } from '@gltf-transform/core'
import { BAKED_KEY, type PropertyTrack } from '../../format/extras.ts'
import { addBakedExtras } from '../baked-extras.ts'
import { floatsOf } from '../mesh/geometry.ts'
import { extensionOf, type IndexedDocument } from './indexed.ts'
import type { LeftOut } from './left-out.ts'

export const POINTER_EXTENSION = 'KHR_animation_pointer'

const rgbOf = (name: string): string[] => [`${name}.r`, `${name}.g`, `${name}.b`]

/** For each property in glTF, the path in three of each of its components. */
const PATHS: Record<string, Record<string, string[]>> = {
  nodes: { 'extensions/KHR_node_visibility/visible': ['visible'] },
  cameras: { 'perspective/yfov': ['fov'], 'perspective/znear': ['near'], 'perspective/zfar': ['far'] },
  lights: { color: rgbOf('color'), intensity: ['intensity'], range: ['distance'], 'spot/outerConeAngle': ['angle'] },
  materials: {
    'pbrMetallicRoughness/baseColorFactor': [...rgbOf('color'), 'opacity'],
    'pbrMetallicRoughness/metallicFactor': ['metalness'],
    'pbrMetallicRoughness/roughnessFactor': ['roughness'],
    emissiveFactor: rgbOf('emissive'),
    alphaCutoff: ['alphaTest'],
    'occlusionTexture/strength': ['aoMapIntensity'],
    'extensions/KHR_materials_emissive_strength/emissiveStrength': ['emissiveIntensity'],
    'extensions/KHR_materials_ior/ior': ['ior'],
    'extensions/KHR_materials_transmission/transmissionFactor': ['transmission'],
    'extensions/KHR_materials_volume/thicknessFactor': ['thickness'],
    'extensions/KHR_materials_clearcoat/clearcoatFactor': ['clearcoat'],
    'extensions/KHR_materials_iridescence/iridescenceFactor': ['iridescence'],
    'extensions/KHR_materials_specular/specularFactor': ['specularIntensity'],
    'extensions/KHR_materials_sheen/sheenColorFactor': rgbOf('sheenColor'),
  },
}
const MAPS: Record<string, string[]> = {
  'pbrMetallicRoughness/baseColorTexture': ['map'],
  'pbrMetallicRoughness/metallicRoughnessTexture': ['roughnessMap', 'metalnessMap'],
  emissiveTexture: ['emissiveMap'],
  normalTexture: ['normalMap'],
  occlusionTexture: ['aoMap'],
}
const TRANSFORMS: Record<string, string[]> = {
  offset: ['offset.x', 'offset.y'],
  scale: ['repeat.x', 'repeat.y'],
  rotation: ['rotation'],
}
const PARTS: Record<string, PropertyTrack['of']> = { lights: 'Light', cameras: 'Camera' }
const CORE_PATHS = ['translation', 'rotation', 'scale', 'weights']
const POINTER = /^\/(?:extensions\/KHR_lights_punctual\/)?(nodes|cameras|lights|materials)\/(\d+)\/(.+)$/

/** One list of paths for each track that the property needs. */
function pathsOf(kind: string, property: string): string[][] {
  const [slot, part] = property.split('/extensions/KHR_texture_transform/')
  if (part === undefined) return Object.hasOwn(PATHS[kind], property) ? [PATHS[kind][property]] : []
  const isKnown = Object.hasOwn(MAPS, slot) && Object.hasOwn(TRANSFORMS, part)
  return isKnown ? MAPS[slot].map((map) => TRANSFORMS[part].map((path) => `${map}.${path}`)) : []
}

function ownersOf({ json, nodes, materials }: IndexedDocument, kind: string, index: number): (Node | Material)[] {
  const where = (has: (node: GLTF.INode) => boolean): Node[] => nodes.filter((_, i) => has((json.nodes ?? [])[i]))
  if (kind === 'cameras') return where(({ camera }) => camera === index)
  if (kind === 'lights')
    return where((node) => extensionOf<{ light: number }>(node, 'KHR_lights_punctual')?.light === index)
  const owner = (kind === 'nodes' ? nodes : materials)[index]
  return owner ? [owner] : []
}

export const tracksOf = (owner: Node | Material): PropertyTrack[] =>
  (owner.getExtras()[BAKED_KEY] as { tracks?: PropertyTrack[] } | undefined)?.tracks ?? []

/** Says whether the channel could be kept. */
function convert(
  indexed: IndexedDocument,
  channel: AnimationChannel,
  pointer: string,
  clip: Pick<PropertyTrack, 'clip' | 'duration'>,
): boolean {
  const [, kind, index, property] = POINTER.exec(pointer) ?? []
  const owners = kind ? ownersOf(indexed, kind, Number(index)) : []
  if (kind === 'nodes' && CORE_PATHS.includes(property) && owners.length > 0) {
    channel.setTargetNode(owners[0] as Node).setTargetPath(property as GLTF.AnimationChannelTargetPath)
    return true
  }
  const sampler = channel.getSampler()
  const input = sampler?.getInput()
  const output = sampler?.getOutput()
  channel.dispose()
  if (!kind || !sampler || !input || !output) return false
  const unit = property === 'perspective/yfov' ? 180 / Math.PI : 1
  const keys = {
    times: [...floatsOf(input)],
    values: Array.from(floatsOf(output), (value) => value * unit),
    interpolation: sampler.getInterpolation(),
  }
  const of = PARTS[kind]
  const tracks = pathsOf(kind, property).map((paths): PropertyTrack => ({ ...clip, ...keys, paths, of }))
  for (const owner of tracks.length > 0 ? owners : [])
    addBakedExtras(owner, { tracks: [...tracksOf(owner), ...tracks] })
  return tracks.length > 0
}

export function convertPointers(indexed: IndexedDocument): LeftOut[] {
  const leftOut: LeftOut[] = []
  for (const [index, clip] of indexed.clips.entries()) {
    const definitions = indexed.json.animations?.[index].channels ?? []
    const pointers = definitions.map(
      ({ target }) => extensionOf<{ pointer: string }>(target, POINTER_EXTENSION)?.pointer,
    )
    if (!pointers.some(Boolean)) continue
    // Tracks find their clip by name. This is the one that three's loader would give it.
    clip.setName(clip.getName() || `animation_${index}`)
    const duration = clip
      .listSamplers()
      .reduce((most, sampler) => Math.max(most, sampler.getInput()?.getMax([])[0] ?? 0), 0)
    for (const [i, channel] of clip.listChannels().entries()) {
      const pointer = pointers[i]
      if (!pointer || convert(indexed, channel, pointer, { clip: clip.getName(), duration })) continue
      leftOut.push({ extension: POINTER_EXTENSION, missing: `the animation of ${pointer.split('/').at(-1)}` })
    }
  }
  return leftOut
}
