import {
  LineBasicMaterial,
  type Material,
  type Mesh,
  MeshBasicMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  PointsMaterial,
  type Texture,
} from 'three'
import type { PackedMaterial, PackedTexture } from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { MaterialKinds, MaterialRecipe } from '../backend.ts'
import type { LateBackend } from '../late-backend.ts'

const MATERIALS: Record<string, new () => Material> = {
  MeshStandardMaterial,
  MeshPhysicalMaterial,
  MeshBasicMaterial,
  PointsMaterial,
  LineBasicMaterial,
}

export interface ModelMaterialsOptions {
  backend: LateBackend
  kinds: MaterialKinds
  /** The plugins' hooks for a material. */
  hooksFor(baked: BakedMaterial): MaterialRecipe['hooks']
  /** Default: a map that is streamed. */
  createMap?(): Texture
  /** Owns the materials and maps that are made. */
  scope: DisposeScope
}

export const bakedInfoOf = ({ properties }: PackedMaterial): BakedMaterial =>
  (properties.userData as Material['userData'] | undefined)?.[BAKED_KEY] ?? {}

/** Makes the materials of one model, as the plugins want them. */
export class ModelMaterials {
  /** Each map that has been made, with the file of its image. None shows it yet. */
  readonly maps = new Map<Texture, string>()
  /** Each material that has been made, and that a clip changes. */
  readonly animated: Material[] = []
  readonly #options: ModelMaterialsOptions
  readonly #mapsByValue = new Map<string, Texture>()

  constructor(options: ModelMaterialsOptions) {
    this.#options = options
  }

  create(packed: PackedMaterial): Material {
    const { backend, hooksFor } = this.#options
    const baked = bakedInfoOf(packed)
    const exported = applyProperties(new MATERIALS[packed.type](), packed.properties)
    const maps: Record<string, Texture> = {}
    for (const [name, map] of Object.entries(packed.textures)) maps[name] = this.#mapOf(map, baked.tracks && exported)
    Object.assign(exported, maps)
    // As three draws a scene's background.
    if (baked.shader === 'backdrop') Object.assign(exported, { fog: false, toneMapped: false })
    if (baked.tracks) this.animated.push(exported)
    return this.#own(backend.createMaterial(exported, { baked, maps, hooks: hooksFor(baked) }))
  }

  /** The same for a material of the app's, which no plugin is asked about. */
  adopt(material: Material): Material {
    const { backend } = this.#options
    return this.#own(backend.createMaterial(backend.deriveMaterial(material), { baked: {}, maps: {}, hooks: [] }))
  }

  /** A material for another kind of mesh, which follows the values of one that was made here. */
  derive(material: Material): Material {
    return this.#own(this.#options.backend.deriveMaterial(material))
  }

  /** Call for each mesh that has one of these materials. */
  addMesh(mesh: Mesh): void {
    this.#options.kinds.add(mesh)
  }

  #own<Owned extends Material | Texture>(owned: Owned): Owned {
    this.#options.scope.add(() => owned.dispose())
    return owned
  }

  /** Materials share a map, unless it belongs to `owner`, whose clips may move it. */
  #mapOf(packed: PackedTexture, owner?: Material): Texture {
    const key = JSON.stringify([packed, owner?.uuid])
    const known = this.#mapsByValue.get(key)
    if (known) return known
    const { backend, createMap = backend.createMap } = this.#options
    const map = this.#own(applyProperties(createMap(), packed.properties))
    this.#mapsByValue.set(key, map)
    this.maps.set(map, packed.file)
    return map
  }
}
