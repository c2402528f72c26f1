import {
  BackSide,
  type Color,
  Material,
  type Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  type WebGLRenderer,
} from 'three'
import type { Vec3 } from '../../format/space.ts'
import type { MaterialKinds, MaterialRecipe } from '../backend.ts'
import { createEnvironment } from '../environment.ts'
import { environmentPatches } from './environment-shader.ts'
import { createWhiteMaps, fillIn, fillInDepthMaterial, type Kind, KindList } from './material-kinds.ts'
import { installPatches, type ShaderPatch, takePatch } from './material-patches.ts'
import { pipelineKeyOf } from './pipelines.ts'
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
  readonly environment = createEnvironment()
  readonly #entries = new WeakMap<Material, MaterialEntry>()
  readonly #whiteMaps = createWhiteMaps()
  readonly #environmentPatchOf = environmentPatches(this.environment, this.#whiteMaps.colour[0])
  readonly #origin: () => Vec3

  constructor(origin: () => Vec3) {
    this.#origin = origin
  }

  has(material: Material): boolean {
    return this.#entries.has(material)
  }

  create(exported: Material, { baked, maps, hooks }: MaterialRecipe): Material {
    const { material, patches } = this.#applyHooks(exported, hooks)
    if (baked.shader === 'blockout' || baked.shader === 'sky') {
      // A stand-in is double-sided only so that its shader can choose, and it is one draw even where it is see-through.
      material.side = exported.side
      material.shadowSide = BackSide
      material.forceSinglePass = true
    }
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
    const { id, uuid } = new Material()
    const derived: Material = Object.create(material, {
      // three skips a material's uniforms if it has the id of the one that was drawn last.
      id: { value: id },
      uuid: { value: uuid, writable: true },
      _listeners: { value: undefined, writable: true },
    })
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
    const list = new KindList()
    const variants = new Map<Kind, Map<string, Mesh>>()
    return {
      add: (mesh) => {
        const kind = this.#prepare(mesh, list)
        if (list.isOpen) variants.set(kind, (variants.get(kind) ?? new Map()).set(pipelineKeyOf(mesh), mesh))
      },
      close() {
        list.isOpen = false
        return [...variants.values()].flatMap((byPipeline) => [...byPipeline.values()])
      },
    }
  }

  /** Has a material look like the others of its kind, until `values` are restored. */
  fillIn(material: Material, values: TemporaryValues): void {
    const { source = material, kind } = this.#entries.get(material) ?? {}
    values.begin(material, source)
    if (kind === 'depth') fillInDepthMaterial(material, values)
    else if (kind) fillIn(material, kind, this.#whiteMaps, values)
  }

  dispose(): void {
    for (const map of Object.values(this.#whiteMaps).flat()) map.dispose()
  }

  /** The plugins' shader patches are collected, so that none overwrites another. */
  #applyHooks(exported: Material, hooks: MaterialRecipe['hooks']): { material: Material; patches: ShaderPatch[] } {
    let material = exported
    const patches: ShaderPatch[] = []
    for (const hook of hooks) {
      const replacement = hook(material)
      if (replacement && replacement !== material && replacement.isMaterial) {
        const { name } = material
        // The app may draw its own objects with it, which must not get Seamwalk's patches.
        material = this.derive(replacement)
        material.name ||= name
      }
      const patch = takePatch(material)
      if (patch) patches.push(patch)
    }
    return { material, patches }
  }

  #prepare(mesh: Mesh, list: KindList): Kind {
    const material = mesh.material as Material
    const entry = this.#entries.get(material) as MaterialEntry
    if (!entry.shadows) {
      entry.kind = list.kindOf(mesh)
      entry.shadows = this.#createShadowMaterials(material)
    }
    mesh.customDepthMaterial = entry.shadows.depth
    mesh.customDistanceMaterial = entry.shadows.distance
    return entry.kind as Kind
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
