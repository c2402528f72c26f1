// Hides, moves and tints single objects within the draw that they share. There is an editor for each kind of merged mesh.
import {
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  type Color,
  type InstancedMesh,
  Matrix3,
  Matrix4,
  type Mesh,
  Sphere,
  Vector3,
} from 'three'
import { encodeTint } from '../tint-attribute.ts'
import { markChanged, movePoints, turnDirections } from './attributes.ts'
import { EditedGeometry } from './edited-geometry.ts'

/** How an object differs from what was baked. */
export interface Edit {
  readonly isHidden: boolean
  /** Takes it from where it was exported to where it is, in the model's coordinates. It never mirrors. */
  readonly motion: Matrix4 | null
  readonly tint: Color | null
}

export const NO_EDIT: Edit = { isHidden: false, motion: null, tint: null }

/** The first of some vertices or instances, and the one after their last. */
export type Range = [start: number, end: number]

export interface EditTarget {
  mesh: Mesh
  /** The level that it shows. */
  source: BufferGeometry
  /** No other mesh can have that geometry. */
  isExclusive: boolean
  /** Its world matrix as it was baked. */
  restMatrix: Matrix4
}

const IDENTITY = new Matrix4()
const matrix = new Matrix4()
const turn = new Matrix3()
const point = new Vector3()
const sphere = new Sphere()
const box = new Box3()

/** Edits one level of one mesh. */
export abstract class MeshEditor {
  /** The edits that show, by object id. */
  readonly applied = new Map<number, Edit>()
  /** Holds all that has been moved, in the mesh's coordinates. */
  readonly movedBounds = new Box3()
  protected readonly target: EditTarget
  readonly #toMesh: Matrix4
  #edited: EditedGeometry | null = null

  constructor(target: EditTarget) {
    this.target = target
    this.#toMesh = target.restMatrix.clone().invert()
  }

  /** What the mesh must draw. */
  get geometry(): BufferGeometry {
    return this.#edited?.geometry ?? this.target.source
  }

  get original(): BufferGeometry {
    return this.#edited?.original ?? this.target.source
  }

  get addedBytes(): number {
    return this.#edited?.addedBytes ?? 0
  }

  apply(id: number, ranges: readonly Range[], edit: Edit): void {
    const before = this.applied.get(id) ?? NO_EDIT
    if (edit === NO_EDIT) this.applied.delete(id)
    else this.applied.set(id, edit)
    if (edit.tint !== before.tint) this.tint(ranges, edit.tint)
    if (edit.isHidden === before.isHidden && edit.motion === before.motion) return
    this.place(ranges, { ...edit, motion: edit.motion && this.#inMeshCoordinates(edit.motion) }, before)
  }

  /** Call after some edits have been applied. */
  finish(): void {}

  dispose(): void {
    this.#edited?.dispose()
  }

  protected get edited(): EditedGeometry {
    this.#edited ??= new EditedGeometry(this.target.source, this.target.isExclusive)
    return this.#edited
  }

  protected tint(ranges: readonly Range[], colour: Color | null): void {
    const tints = this.edited.tints((this.target.mesh as InstancedMesh).instanceMatrix?.count)
    const [texel] = new Uint32Array(Uint8Array.from(encodeTint(colour)).buffer)
    const texels = new Uint32Array(tints.array.buffer)
    for (const [start, end] of ranges) {
      texels.fill(texel, start, end)
      markChanged(tints, start, end)
    }
  }

  /** Hides, shows or moves an object. Here the edit's motion is in the mesh's coordinates. */
  protected abstract place(ranges: readonly Range[], edit: Edit, before: Edit): void

  #inMeshCoordinates(motion: Matrix4): Matrix4 {
    return new Matrix4().multiplyMatrices(this.#toMesh, motion).multiply(this.target.restMatrix)
  }
}

/** For a mesh whose vertices belong to many objects. */
export class VertexEditor extends MeshEditor {
  /** By vertex. */
  #isHidden: Uint8Array | null = null
  #isIndexStale = false

  protected place(ranges: readonly Range[], { isHidden, motion }: Edit, before: Edit): void {
    if (motion || before.motion) this.#move(ranges, motion ?? IDENTITY)
    if (isHidden === before.isHidden) return
    this.#isHidden ??= new Uint8Array(this.original.attributes.position.count)
    for (const [start, end] of ranges) this.#isHidden.fill(Number(isHidden), start, end)
    this.#isIndexStale = true
  }

  override finish(): void {
    if (this.#isIndexStale) this.#writeIndex(this.#isHidden as Uint8Array)
    this.#isIndexStale = false
    const { boundingBox, boundingSphere } = this.geometry
    if (this.movedBounds.isEmpty() || !boundingBox || !boundingSphere) return
    boundingBox.union(this.movedBounds).getBoundingSphere(boundingSphere)
  }

  #move(ranges: readonly Range[], motion: Matrix4): void {
    const { edited } = this
    const { position, normal, tangent } = edited.original.attributes
    const moved = edited.writable('position')
    for (const [start, end] of ranges) {
      movePoints(position, moved, motion, start, end)
      for (let i = start; i < end; i++) this.movedBounds.expandByPoint(point.fromBufferAttribute(moved, i))
    }
    // So that objects which only slide need no second buffer of normals.
    if (!edited.isWritable('normal') && isTranslation(motion)) return
    turn.getNormalMatrix(motion)
    if (normal) for (const range of ranges) turnDirections(normal, edited.writable('normal'), turn, ...range)
    turn.setFromMatrix4(motion)
    if (tangent) for (const range of ranges) turnDirections(tangent, edited.writable('tangent'), turn, ...range)
  }

  /** The triangles that show come first, and the index ends after them. */
  #writeIndex(isHidden: Uint8Array): void {
    const index = this.edited.writable('index')
    const [from, to] = [(this.original.index as BufferAttribute).array, index.array]
    let count = 0
    for (let i = 0; i < from.length; i += 3) {
      if (isHidden[from[i]]) continue
      to[count++] = from[i]
      to[count++] = from[i + 1]
      to[count++] = from[i + 2]
    }
    Object.assign(index, { count, needsUpdate: true })
  }
}

function isTranslation(motion: Matrix4): boolean {
  const { elements } = matrix.copy(motion).setPosition(0, 0, 0)
  return elements.every((value, i) => Math.abs(value - IDENTITY.elements[i]) < 1e-4)
}

/** For a mesh whose instances belong to many objects. */
export class InstanceEditor extends MeshEditor {
  readonly #mesh = this.target.mesh as InstancedMesh
  /** Other models may share this array, so it is never written to. */
  readonly bakedMatrices = this.#mesh.instanceMatrix.array
  readonly #bakedSphere = this.#mesh.boundingSphere

  protected place(ranges: readonly Range[], { isHidden, motion }: Edit): void {
    const { instanceMatrix } = this.#mesh
    if (instanceMatrix.array === this.bakedMatrices) instanceMatrix.array = this.bakedMatrices.slice()
    for (const [start, end] of ranges) {
      for (let i = start; i < end; i++) {
        matrix.fromArray(this.bakedMatrices, i * 16)
        if (motion) matrix.premultiply(motion)
        if (motion) this.movedBounds.union(box.copy(this.original.boundingBox as Box3).applyMatrix4(matrix))
        // An instance of no size draws nothing.
        if (isHidden) matrix.scale(point.setScalar(0))
        matrix.toArray(instanceMatrix.array, i * 16)
      }
      markChanged(instanceMatrix, start, end)
    }
  }

  override finish(): void {
    if (this.movedBounds.isEmpty() || !this.#bakedSphere) return
    this.#mesh.boundingSphere = this.#bakedSphere.clone().union(this.movedBounds.getBoundingSphere(sphere))
  }

  override dispose(): void {
    super.dispose()
    const { instanceMatrix } = this.#mesh
    if (instanceMatrix.array !== this.bakedMatrices) markChanged(instanceMatrix, 0, instanceMatrix.count)
    instanceMatrix.array = this.bakedMatrices
    this.#mesh.boundingSphere = this.#bakedSphere
  }
}

/** For a mesh that is all of one object, as a pane of glass is, so that three can sort it. */
export class WholeMeshEditor extends MeshEditor {
  readonly #bakedMatrix = this.target.mesh.matrix.clone()

  protected place(_ranges: readonly Range[], { isHidden, motion }: Edit): void {
    const { mesh } = this.target
    mesh.visible = !isHidden
    mesh.matrix.multiplyMatrices(this.#bakedMatrix, motion ?? IDENTITY)
    mesh.matrixAutoUpdate = false
    mesh.matrixWorldNeedsUpdate = true
    mesh.updateWorldMatrix(false, false)
    if (motion) this.movedBounds.union(box.copy(this.original.boundingBox as Box3).applyMatrix4(motion))
  }

  override dispose(): void {
    super.dispose()
    this.place([], NO_EDIT)
  }
}
