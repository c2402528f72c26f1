import {
  BackSide,
  LineBasicMaterial,
  type Material,
  MeshBasicMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  PointsMaterial,
  type Texture,
  type Vector2,
} from 'three'
import type { PackedMaterial, PackedTexture } from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { Vec3 } from '../../format/space.ts'
import type { MaterialUse, Plugin } from '../plugin.ts'
import { deriveMaterial, installPatches, type ShaderPatch, takePatch } from '../webgl/material-patches.ts'
import { addBakedShader, addFade } from '../webgl/shaders.ts'
import { StreamedTexture } from '../webgl/textures.ts'
import type { DisposeScope } from './dispose-scope.ts'

const MATERIALS: Record<string, new () => Material> = {
  MeshStandardMaterial,
  MeshPhysicalMaterial,
  MeshBasicMaterial,
  PointsMaterial,
  LineBasicMaterial,
}

/** Makes the materials of one model, as the plugins want them. */
export interface MaterialFactory {
  /** Each texture that has been made, with the file of its image. None shows it yet. */
  readonly textures: ReadonlyMap<Texture, string>
  /** Each material that has been made, and that a clip changes. */
  readonly animated: readonly Material[]
  /** `fadeRange` says which pixels the material draws: see `addFade`. */
  create(packed: PackedMaterial, fadeRange: { value: Vector2 }): Material
  /** The same for a material of the app's, which no plugin is asked about. */
  adopt(material: Material, fadeRange: { value: Vector2 }): Material
}

export interface MaterialFactoryOptions {
  plugins: Iterable<Plugin>
  use: MaterialUse
  scope: DisposeScope
  /** The point from which the scene is drawn now. */
  origin(): Vec3
}

export const bakedInfoOf = ({ properties }: PackedMaterial): BakedMaterial =>
  (properties.userData as Material['userData'] | undefined)?.[BAKED_KEY] ?? {}

const fadePatch = (range: { value: Vector2 }): ShaderPatch => ({
  apply: (shader) => addFade(shader, range),
  key: () => 'seamwalk fade',
})

/** Passes a material through each plugin. Their shader patches are collected, so that none overwrites another. */
function applyPlugins(
  original: Material,
  { plugins, use }: MaterialFactoryOptions,
): { material: Material; patches: ShaderPatch[] } {
  let material = original
  const patches: ShaderPatch[] = []
  for (const plugin of plugins) {
    const replacement = plugin.material?.(material, use)
    if (replacement && replacement !== material && replacement.isMaterial) {
      const { name } = material
      material = deriveMaterial(replacement)
      material.name ||= name
    }
    const patch = takePatch(material)
    if (patch) patches.push(patch)
  }
  return { material, patches }
}

export function createMaterialFactory(options: MaterialFactoryOptions): MaterialFactory {
  const { scope } = options
  const textures = new Map<Texture, string>()
  const texturesByValue = new Map<string, Texture>()
  const animated: Material[] = []

  /** Materials share a texture, unless it belongs to `owner`, whose clips may move it. */
  function textureOf(packed: PackedTexture, owner?: Material): Texture {
    const key = JSON.stringify([packed, owner?.uuid])
    const known = texturesByValue.get(key)
    if (known) return known
    const texture = applyProperties(new StreamedTexture(), packed.properties)
    scope.add(() => texture.dispose())
    texturesByValue.set(key, texture)
    textures.set(texture, packed.file)
    return texture
  }

  function create(packed: PackedMaterial, fadeRange: { value: Vector2 }): Material {
    const baked = bakedInfoOf(packed)
    const original = applyProperties(new MATERIALS[packed.type](), packed.properties)
    const maps: Record<string, Texture> = {}
    for (const [name, texture] of Object.entries(packed.textures)) {
      maps[name] = textureOf(texture, baked.tracks && original)
      Reflect.set(original, name, maps[name])
    }
    // As three draws a scene's background.
    if (baked.shader === 'backdrop') Object.assign(original, { fog: false, toneMapped: false })
    if (baked.tracks) animated.push(original)
    const { material, patches } = applyPlugins(original, options)
    scope.add(() => material.dispose())
    if (baked.shader === 'blockout' || baked.shader === 'sky') {
      // A stand-in is double-sided only so that its shader can choose, and it is one draw even where it is see-through.
      material.side = original.side
      material.shadowSide = BackSide
      material.forceSinglePass = true
    }
    // The bake's shader comes first, while three's chunks are all there. The fade comes last, so that nothing undoes it.
    const bakedKey = baked.ground ? 'ground' : (baked.shader ?? '')
    installPatches(material, [
      { apply: (shader) => addBakedShader(shader, material, baked, maps, options.origin), key: () => bakedKey },
      ...patches,
      fadePatch(fadeRange),
    ])
    return material
  }

  function adopt(original: Material, fadeRange: { value: Vector2 }): Material {
    const material = deriveMaterial(original)
    const patch = takePatch(material)
    scope.add(() => material.dispose())
    installPatches(material, [...(patch ? [patch] : []), fadePatch(fadeRange)])
    return material
  }

  return { textures, animated, create, adopt }
}
