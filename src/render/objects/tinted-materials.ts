// A tinted material differs from its original in one value, so it needs no program of its own.
import type { Color, Material, Mesh } from 'three'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { LateBackend } from '../late-backend.ts'

interface Tinted {
  original: Material
  material: Material
  tint: Color
}

/** Tints the meshes that have a draw of their own. */
export class TintedMaterials {
  /** Null for a mesh that was tinted once. */
  readonly #byMesh = new Map<Mesh, Tinted | null>()
  readonly #backend: LateBackend
  readonly #scope: DisposeScope

  constructor(backend: LateBackend, scope: DisposeScope) {
    this.#backend = backend
    this.#scope = scope
  }

  /** The material that a mesh would have with no tint. */
  originalOf(mesh: Mesh): Mesh['material'] {
    const tinted = this.#byMesh.get(mesh)
    return tinted?.material === mesh.material ? tinted.original : mesh.material
  }

  set(mesh: Mesh, tint: Color | null): void {
    const before = this.#byMesh.get(mesh)
    if (before ? before.tint === tint && before.material === mesh.material : !tint) return
    if (before === undefined) this.#scope.add(() => this.set(mesh, null))
    const original = this.originalOf(mesh)
    before?.material.dispose()
    const tinted = tint && !Array.isArray(original) ? this.#derive(original, tint) : null
    this.#byMesh.set(mesh, tinted)
    mesh.material = tinted?.material ?? original
  }

  #derive(original: Material, tint: Color): Tinted {
    const material = this.#backend.deriveMaterial(original)
    Reflect.set(material, 'color', tint.clone())
    return { original, material, tint }
  }
}
