// The two ways in which one of Seamwalk's materials is drawn: as a surface, and into a shadow map.
import {
  BackSide,
  Color,
  DoubleSide,
  FrontSide,
  type Material,
  type MeshPhysicalMaterial,
  NoBlending,
  type Side,
  type Texture,
  Vector2,
  VSMShadowMap,
} from 'three'
import { materialColor, vec4 } from 'three/tsl'
import { type Node, NodeMaterial, type WebGPURenderer } from 'three/webgpu'
import type { MaterialRecipe } from '../backend.ts'
import { depthShareOf, farLayerOf } from '../materials/far-layers.ts'
import { type Kind, MAPS, ownKindOf } from '../materials/kinds.ts'
import { buildKeyOf, followsKind, identityOf, isOrdinary, keyOfNodes } from './build-key.ts'
import { insidesOf } from './insides.ts'
import type { ProxyRole, Substitutes } from './material-proxy.ts'
import type { SurfaceNodes } from './surface-nodes.ts'

/** One of Seamwalk's materials. */
export interface OwnMaterial extends Pick<MaterialRecipe, 'baked' | 'maps'> {
  material: Material
  /** Null until it has a mesh. */
  kind: Kind | null
  /** The inspector's. */
  colour?: Color
}

export interface RoleContext {
  renderer: WebGPURenderer
  nodes: SurfaceNodes
  /** For each of three's four sets of UVs. */
  whiteMaps: Texture[]
}

/** A plain material may have nodes too, which three then honours. */
type AnyMaterial = MeshPhysicalMaterial & Partial<Pick<NodeMaterial, Extract<keyof NodeMaterial, `${string}Node`>>>

const NO_BUMPS = new Vector2()
/** A tint is a factor on the base colour, which therefore must not be zero. */
const DARKEST = 1e-4
const SHADOW_SIDES: Record<Side, Side> = { [FrontSide]: BackSide, [BackSide]: FrontSide, [DoubleSide]: DoubleSide }
const SHADOW_STATE = {
  isShadowPassMaterial: true,
  allowOverride: false,
  blending: NoBlending,
  transparent: false,
  depthTest: true,
  depthWrite: true,
  polygonOffset: false,
  stencilWrite: false,
  alphaToCoverage: false,
}

/** Its kind's maps and layers, and those that the app has given it since. */
function kindNow({ material, kind, baked }: OwnMaterial): Kind {
  if (!followsKind(material)) return { maps: new Map(), layers: new Set() }
  const own = ownKindOf(material as MeshPhysicalMaterial)
  const maps = new Map([...(kind?.maps ?? []), ...own.maps])
  // A sky reads its atlas in its own way.
  if (baked.shader === 'sky') maps.delete('map')
  return { maps, layers: new Set([...(kind?.layers ?? []), ...own.layers]) }
}

/** What a material has in place of the maps and the alpha test that it only borrows from its kind. */
function borrowedValuesOf(material: AnyMaterial, [white]: Texture[]): Substitutes {
  const maps = MAPS.filter((name) => name in material).map((name) => [name, () => material[name] ?? white])
  // It is all the light of an unlit material, and three divides it by π.
  const noLightmap = material.isMeshStandardMaterial ? 0 : Math.PI
  return {
    ...Object.fromEntries(maps),
    normalScale: () => (material.normalMap ? material.normalScale : NO_BUMPS),
    lightMapIntensity: () => (material.lightMap ? material.lightMapIntensity : noLightmap),
    // three discards what is at the threshold too.
    alphaTest: () => material.alphaTest || -1,
  }
}

/** What the nodes of `SurfaceNodes` read. */
function bakedValuesOf({ material, baked, maps, colour }: OwnMaterial, isTinted: boolean): Substitutes {
  const floored = new Color()
  function color(): Color {
    const { r, g, b } = (material as AnyMaterial).color
    return floored.setRGB(Math.max(r, DARKEST), Math.max(g, DARKEST), Math.max(b, DARKEST))
  }
  return {
    seamwalkMaps: () => maps,
    seamwalkTile: () => baked.ground?.tile,
    seamwalkFarLayer: () => farLayerOf(baked, material),
    seamwalkDepthShare: () => depthShareOf(baked),
    seamwalkColour: () => colour,
    ...(isTinted && { color }),
  }
}

/** With `isTinted`, it is for a geometry that has the attribute of tints. */
export function surfaceRole(entry: OwnMaterial, isTinted: boolean, context: RoleContext): ProxyRole {
  const { renderer, nodes, whiteMaps } = context
  const { baked, colour } = entry
  const material = entry.material as AnyMaterial
  return {
    substitutes: { ...borrowedValuesOf(material, whiteMaps), ...bakedValuesOf(entry, isTinted) },
    key() {
      const { maps, layers } = kindNow(entry)
      const own = [identityOf(nodes), baked.shader, Boolean(baked.ground), isTinted, Boolean(colour)]
      return String([own, buildKeyOf(material), [...maps].sort(), [...layers].sort()])
    },
    // A build for both sides serves the front alone too. One for the back turns all normals.
    passKey: () => (material.side === BackSide ? 'back' : 'both'),
    createTemplate() {
      const template: NodeMaterial =
        'isNodeMaterial' in material ? Object.create(material) : insidesOf(renderer).library.fromMaterial(material)
      const { maps, layers } = kindNow(entry)
      if (baked.shader === 'sky') Object.assign(template, { map: null })
      // Filters and wrapping would otherwise become part of the shader.
      for (const [name, uvs] of maps)
        if (isOrdinary(material[name] ?? whiteMaps[uvs])) Reflect.set(template, name, whiteMaps[uvs])
      for (const name of layers) Reflect.set(template, name, 1)
      if (template.side === FrontSide) template.side = DoubleSide
      if (!template.alphaToCoverage) template.alphaTest = 1
      for (const [name, substitute] of Object.entries(bakedValuesOf(entry, false)))
        Reflect.set(template, name, substitute())
      nodes.addTo(template, { baked, isTinted, isColoured: Boolean(colour) })
      return template
    },
  }
}

/** three's own material for shadows is built again for each material that has an alpha test. */
export function shadowRole(entry: OwnMaterial, { renderer, whiteMaps }: RoleContext): ProxyRole {
  const material = entry.material as AnyMaterial
  const isCutOut = (): boolean => material.alphaTest > 0 || material.alphaHash
  const nodesOf = (): Partial<
    Record<'positionNode' | 'depthNode' | 'maskNode' | 'opacityNode' | 'colorNode', unknown>
  > => ({
    positionNode: material.castShadowPositionNode ?? material.positionNode ?? null,
    depthNode: material.depthNode ?? null,
    maskNode: material.maskShadowNode ?? material.maskNode ?? null,
    opacityNode: (isCutOut() && material.opacityNode) || null,
    colorNode: (isCutOut() && material.colorNode) || null,
  })
  /** By name: the set of UVs that each reads. */
  function mapsOf(): [string, number][] {
    const map = kindNow(entry).maps.get('map') ?? material.map?.channel
    const all = {
      displacementMap: material.displacementMap?.channel,
      ...(isCutOut() && { map, alphaMap: material.alphaMap?.channel }),
    }
    return Object.entries(all).filter((each): each is [string, number] => each[1] !== undefined)
  }
  const isVsm = (): boolean => renderer.shadowMap.type === VSMShadowMap
  return {
    substitutes: {
      ...Object.fromEntries(Object.entries(SHADOW_STATE).map(([name, value]) => [name, () => value])),
      map: () => material.map ?? whiteMaps[0],
      side: () => material.shadowSide ?? (isVsm() ? material.side : SHADOW_SIDES[material.side]),
    },
    key: () => String(['shadow', isCutOut(), material.alphaHash, mapsOf(), keyOfNodes(Object.values(nodesOf()))]),
    createTemplate() {
      const { colorNode, ...nodes } = nodesOf()
      const template = new NodeMaterial()
      // The app's nodes may read any value.
      for (const name in material)
        if (!(name in template) && !/^is|Map$|^map$|^emissive/.test(name))
          Reflect.set(template, name, Reflect.get(material, name))
      for (const [name, uvs] of mapsOf()) Reflect.set(template, name, whiteMaps[uvs])
      const alpha = isCutOut() ? vec4((colorNode ?? materialColor) as Node<'vec4'>).a : 1
      const { alphaTest, alphaHash } = material
      const values = { side: DoubleSide, fog: false, alphaTest, alphaHash, colorNode: vec4(0, 0, 0, alpha) }
      return Object.assign(template, SHADOW_STATE, nodes, values)
    },
  }
}
