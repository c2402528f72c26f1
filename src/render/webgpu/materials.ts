import { type BufferGeometry, type Color, Material, type Mesh } from 'three'
import type { MaterialKinds, MaterialRecipe } from '../backend.ts'
import { applyHooks, deriveMaterial } from '../materials/derive.ts'
import { KindList } from '../materials/kinds.ts'
import { TINT_ATTRIBUTE } from '../tint-attribute.ts'
import { buildKeyOf } from './build-key.ts'
import { MaterialProxy, type ProxyRole } from './material-proxy.ts'
import { type OwnMaterial, type RoleContext, shadowRole, surfaceRole } from './roles.ts'
import { widenIntegers } from './widen-integers.ts'

type RoleName = 'surface' | 'tinted' | 'shadow'
type EntryWithProxies = OwnMaterial & { proxies: Partial<Record<RoleName, MaterialProxy>> }

/** Makes Seamwalk's materials, and knows them from the app's when they are drawn. */
export class WebGpuMaterials {
  readonly #context: RoleContext
  readonly #entries = new WeakMap<Material, EntryWithProxies>()
  /** The source of each shader that has been reported. */
  readonly #refused = new Set<string>()

  constructor(context: RoleContext) {
    this.#context = context
  }

  create(exported: Material, recipe: MaterialRecipe): Material {
    const material = applyHooks(exported, recipe, (made, given) => (this.#refusesGlsl(made) ? given : made))
    // The app's stand-in has been through no hook.
    if ('isShaderMaterial' in material) this.#refusesGlsl(material)
    else this.#entries.set(material, { material, baked: recipe.baked, maps: recipe.maps, kind: null, proxies: {} })
    return material
  }

  derive(from: Material, colour?: Color): Material {
    const material = deriveMaterial(from)
    const entry = this.#entries.get(from)
    if (entry) this.#entries.set(material, { ...entry, material, colour: colour ?? entry.colour, proxies: {} })
    return material
  }

  createKinds(): MaterialKinds {
    return new KindList({
      programKeyOf: (mesh) => this.#programKeyOf(mesh),
      onAdded: ({ material, geometry }, kind) => {
        widenIntegers(geometry)
        const entry = this.#entries.get(material as Material)
        if (entry) entry.kind = kind
      },
    })
  }

  /** What three is to draw a material with. The app's own are drawn as they are. */
  surfaceOf(material: Material, { attributes }: BufferGeometry): Material {
    return this.#proxyOf(material, TINT_ATTRIBUTE in attributes ? 'tinted' : 'surface')
  }

  /** The same, for a shadow. One that has a colour is left to three. */
  shadowOf(material: Material): Material {
    return Reflect.get(material, 'castShadowNode') ? material : this.#proxyOf(material, 'shadow')
  }

  /** Each set of attributes has builds of its own anyway, and a map cannot be borrowed without its UVs. */
  #programKeyOf({ material, geometry }: Mesh): string {
    const { baked } = this.#entries.get(material as Material) ?? {}
    const attributes = Object.keys(geometry.attributes).sort()
    return String([buildKeyOf(material as Material), baked?.shader, Boolean(baked?.ground), attributes])
  }

  #proxyOf(material: Material, name: RoleName): Material {
    const entry = this.#entries.get(material)
    if (!entry) return material
    entry.proxies[name] ??= new MaterialProxy(material, this.#roleOf(entry, name))
    return entry.proxies[name] as unknown as Material
  }

  #roleOf(entry: OwnMaterial, name: RoleName): ProxyRole {
    if (name === 'shadow') return shadowRole(entry, this.#context)
    const role = surfaceRole(entry, name === 'tinted', this.#context)
    const key = (): string => {
      // The app may patch a material at any time.
      this.#refusesGlsl(entry.material)
      return role.key()
    }
    return { ...role, key }
  }

  /** Reports a material that has GLSL, once for each shader, and takes off a patch. Returns whether it cannot be drawn. */
  #refusesGlsl(material: Material): boolean {
    const isAllGlsl = 'isShaderMaterial' in material
    if (!isAllGlsl && material.onBeforeCompile === Material.prototype.onBeforeCompile) return false
    const source = String(isAllGlsl ? Reflect.get(material, 'fragmentShader') : material.onBeforeCompile)
    const [what, instead] = isAllGlsl
      ? ['is a ShaderMaterial', 'as exported']
      : ['has an onBeforeCompile patch', 'without it']
    if (!this.#refused.has(source)) {
      const message = `The material "${material.name}" ${what}, and WebGPURenderer cannot run GLSL. It is drawn ${instead}. Set TSL nodes on it, or return a node material.`
      reportError(new Error(message))
    }
    this.#refused.add(source)
    material.onBeforeCompile = Material.prototype.onBeforeCompile
    return isAllGlsl
  }
}
