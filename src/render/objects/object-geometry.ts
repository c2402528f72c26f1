import type { BufferGeometry, Matrix4 } from 'three'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import { bytesOf } from '../model/build-geometries.ts'
import type { GeometrySource } from './lazy-mesh.ts'
import type { MergedDraws } from './merged-draws.ts'
import { extractGeometry } from './parts.ts'

interface Owner {
  id: number
  restMatrix: Matrix4
  placeholder: BufferGeometry
  onReplaced(): void
}

/** An instanced object shares its draw's geometry. A merged one gets a copy of the finest level that has been there. */
export class ObjectGeometry implements GeometrySource {
  readonly onReplaced: () => void
  readonly #owner: Owner
  readonly #draws: MergedDraws
  readonly #scope: DisposeScope
  #shared: BufferGeometry | null = null
  #copy: BufferGeometry | null = null
  #revision = -1

  constructor(owner: Owner, draws: MergedDraws, scope: DisposeScope) {
    this.onReplaced = owner.onReplaced
    this.#owner = owner
    this.#draws = draws
    this.#scope = scope
  }

  /** What it adds on the GPU, once it is drawn. */
  get bytes(): number {
    return this.get() === this.#copy ? bytesOf(this.#copy) : 0
  }

  get(): BufferGeometry {
    if (this.#revision !== this.#draws.revision) this.#followLevel()
    return this.#copy ?? this.#shared ?? this.#owner.placeholder
  }

  /** It is uploaded again if it is drawn again. */
  freeBuffers(): void {
    this.#copy?.dispose()
  }

  #followLevel(): void {
    const parts = this.#draws.partsOf(this.#owner.id)
    this.#revision = this.#draws.revision
    if (parts.length > 0 && !parts[0].corners) this.#shared = parts[0].geometry
    const corners = parts.reduce((sum, part) => sum + (part.corners?.length ?? 0), 0)
    if (corners <= (this.#copy?.index?.count ?? 0)) return
    if (this.#copy) this.freeBuffers()
    else this.#scope.add(() => this.freeBuffers())
    this.#copy = extractGeometry(parts, this.#owner.restMatrix)
  }
}
