import {
  type Color,
  type Material,
  type Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  type WebGLRenderer,
} from 'three'
import type { BakedMaterial } from '../../format/extras.ts'
import type { Vec3 } from '../../format/space.ts'
import type { MaterialKinds, MaterialRecipe } from '../backend.ts'
import type { Environment } from '../environment.ts'
import { applyHooks, deriveMaterial } from '../materials/derive.ts'
import { type Kind, KindList } from '../materials/kinds.ts'
import { ENVIRONMENT_KEY, environmentPatches } from './environment-shader.ts'
import { createWhiteMaps, fillIn, fillInDepthMaterial } from './fill-in.ts'
import { installPatches, type ShaderPatch, takePatch } from './material-patches.ts'
import { addBakedShader, addColour, finishShader, isSurfaceMaterial, type Shader } from './shaders.ts'
import type { TemporaryValues } from './temporary-values.ts'

interface MaterialEntry {
  /** The material whose values it follows, or else itself. */
  source: Material
  /** Null until it has a mesh, and 'depth' for one that draws shadows. */
  kind: Kind | 'depth' | null
  shadows?: { depth: Material; distance: Material }
}

/** The material at the bottom of a chain of derived ones. */
function sourceOf(material: Material): Material {
  const prototype = Object.getPrototypeOf(material)
  return Object.hasOwn(prototype, 'uuid') ? sourceOf(prototype) : material
}

/** Makes Seamwalk's materials, and knows them from the app's when they are drawn. */
export class WebGlMaterials {
  readonly environment: Environment
  readonly #entries = new WeakMap<Material, MaterialEntry>()
  readonly #whiteMaps = createWhiteMaps()
  readonly #environmentPatchOf: (baked: BakedMaterial) => ShaderPatch
  readonly #origin: () => Vec3

  constructor(environment: Environment, origin: () => Vec3) {
    this.environment = environment
    this.#environmentPatchOf = environmentPatches(environment, this.#whiteMaps.colour[0])
    this.#origin = origin
  }

  has(material: Material): boolean {
    return this.#entries.has(material)
  }

  create(exported: Material, recipe: MaterialRecipe): Material {
    const { baked, maps } = recipe
    // The plugins' shader patches are collected, so that none overwrites another.
    const patches: ShaderPatch[] = []
    const material = applyHooks(exported, recipe, (patched) => {
      const patch = takePatch(patched)
      if (patch) patches.push(patch)
      return patched
    })
    const bakedPatch: ShaderPatch = {
      apply: (shader) => addBakedShader(shader, material, baked, maps, this.#origin),
      key: () => `seamwalk ${baked.ground ? 'ground' : (baked.shader ?? '')}`,
    }
    const environmentPatch = isSurfaceMaterial(material) ? [this.#environmentPatchOf(baked)] : []
    // The bake's shader comes first, while three's chunks are all there.
    installPatches(material, [bakedPatch, ...environmentPatch, ...patches], (shader) =>
      finishShader(shader, material, baked),
    )
    this.#entries.set(material, { source: sourceOf(material), kind: null })
    return material
  }

  derive(material: Material): Material {
    const derived = deriveMaterial(material)
    const entry = this.#entries.get(material)
    if (entry) this.#entries.set(derived, { source: entry.source, kind: entry.kind })
    return derived
  }

  deriveColoured(material: Material, colour: Color): Material {
    function onBeforeCompile(shader: Shader, renderer: WebGLRenderer): void {
      material.onBeforeCompile(shader, renderer)
      addColour(shader, colour)
    }
    return Object.defineProperties(this.derive(material), {
      onBeforeCompile: { value: onBeforeCompile },
      customProgramCacheKey: { value: () => `${material.customProgramCacheKey()} seamwalk colour` },
    })
  }

  createKinds(): MaterialKinds {
    return new KindList({
      programKeyOf: ({ material }) => (material as Material).customProgramCacheKey().replace(ENVIRONMENT_KEY, ''),
      onAdded: (mesh, kind) => this.#prepare(mesh, kind),
    })
  }

  /** Has a material look like the others of its kind, until `values` are restored. */
  fillIn(material: Material, values: TemporaryValues): void {
    const { source = material, kind } = this.#entries.get(material) ?? {}
    values.begin(material, source)
    if (kind === 'depth') fillInDepthMaterial(material, values)
    else if (kind) fillIn(material, kind, this.#whiteMaps, values)
  }

  /** They are uploaded again if they are drawn again. */
  disposeWhiteMaps(): void {
    for (const map of Object.values(this.#whiteMaps).flat()) map.dispose()
  }

  #prepare(mesh: Mesh, kind: Kind): void {
    const material = mesh.material as Material
    const entry = this.#entries.get(material) as MaterialEntry
    if (!entry.shadows) {
      entry.kind = kind
      entry.shadows = this.#createShadowMaterials(material)
    }
    mesh.customDepthMaterial = entry.shadows.depth
    mesh.customDistanceMaterial = entry.shadows.distance
  }

  /** three's shared depth material would pick its program by whatever happened to be drawn before it. */
  #createShadowMaterials(owner: Material): NonNullable<MaterialEntry['shadows']> {
    const shadows = { depth: new MeshDepthMaterial(), distance: new MeshDistanceMaterial() }
    for (const material of Object.values(shadows)) {
      this.#entries.set(material, { source: material, kind: 'depth' })
      owner.addEventListener('dispose', () => material.dispose())
    }
    return shadows
  }
}
