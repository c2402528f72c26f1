import { type Box3, type BufferGeometry, InstancedMesh, type Material, Matrix4, type Mesh } from 'three'
import { cornersByObject, objectIdAt } from '../../format/extras.ts'
import { objectRunsByVertex } from '../model/build-geometries.ts'
import type { Model } from '../model/model.ts'
import {
  type Edit,
  InstanceEditor,
  type MeshEditor,
  NO_EDIT,
  type Range,
  VertexEditor,
  WholeMeshEditor,
} from './mesh-editors.ts'
import type { Part } from './parts.ts'

/** Hears of the box that holds all that has been moved within a mesh, in the model's coordinates. */
export type MoveListener = (mesh: Mesh, bounds: Box3) => void

function rangesByObject(runs: ArrayLike<number>, count: number): Map<number, Range[]> {
  const byObject = new Map<number, Range[]>()
  for (let run = 0; run < runs.length; run += 2) {
    const ranges = byObject.get(runs[run + 1]) ?? []
    ranges.push([runs[run], runs[run + 2] ?? count])
    byObject.set(runs[run + 1], ranges)
  }
  return byObject
}

/** One merged or instanced mesh, at whichever level it shows. */
class MergedDraw {
  readonly mesh: Mesh
  readonly restMatrix: Matrix4
  /** Null while it is drawn as it was baked. */
  editor: MeshEditor | null = null
  /** Without these, its objects are told apart by vertex. */
  readonly #instanceRuns: ArrayLike<number> | undefined
  /** The coarsest level, which came with the model. */
  readonly #base: BufferGeometry
  #source: BufferGeometry
  // These two are of the level, and are made when they are first needed.
  #ranges: Map<number, Range[]> | null = null
  #corners: Map<number, number[]> | null = null

  constructor(mesh: Mesh, instanceRuns: ArrayLike<number> | undefined) {
    this.mesh = mesh
    this.restMatrix = mesh.matrixWorld.clone()
    this.#instanceRuns = instanceRuns
    this.#base = mesh.geometry
    this.#source = mesh.geometry
  }

  get #runs(): ArrayLike<number> {
    return this.#instanceRuns ?? objectRunsByVertex.get(this.#source) ?? []
  }

  /** By object id. */
  get ranges(): Map<number, Range[]> {
    const { count } = (this.mesh as InstancedMesh).instanceMatrix ?? this.#source.attributes.position
    this.#ranges ??= rangesByObject(this.#runs, count)
    return this.#ranges
  }

  /** Returns whether the mesh has been given another level, which then has no edits yet. */
  followLevel(): boolean {
    const { geometry } = this.mesh
    if (geometry === this.editor?.geometry) return false
    if (geometry === this.#source) {
      if (this.editor) this.mesh.geometry = this.editor.geometry
      return false
    }
    this.dropEdits()
    this.#source = geometry
    this.#ranges = null
    this.#corners = null
    return true
  }

  /** Shows the edits of those of `ids` that it draws. Returns whether there were any. */
  apply(ids: ReadonlySet<number>, edits: ReadonlyMap<number, Edit>): boolean {
    const { ranges } = this
    const [fewer, more] = ids.size < ranges.size ? [ids, ranges] : [ranges, ids]
    const own = [...fewer.keys()].filter((id) => more.has(id))
    if (own.length === 0) return false
    const editor = this.editor ?? this.#createEditor()
    for (const id of own) editor.apply(id, ranges.get(id) as Range[], edits.get(id) ?? NO_EDIT)
    editor.finish()
    this.editor = editor
    this.mesh.geometry = editor.geometry
    if (editor.applied.size === 0) this.dropEdits()
    return true
  }

  dropEdits(): void {
    if (this.mesh.geometry === this.editor?.geometry) this.mesh.geometry = this.#source
    this.editor?.dispose()
    this.editor = null
  }

  partOf(id: number): Part {
    const { mesh, restMatrix, editor } = this
    const part = { restMatrix, geometry: editor?.original ?? this.#source }
    if (!this.#instanceRuns) {
      this.#corners ??= cornersByObject(part.geometry.index?.array ?? [], this.#runs)
      return { ...part, corners: this.#corners.get(id) ?? [] }
    }
    if (!(mesh instanceof InstancedMesh)) return part
    const matrices = editor instanceof InstanceEditor ? editor.bakedMatrices : mesh.instanceMatrix.array
    const instances = (this.ranges.get(id) ?? []).flatMap(([start, end]) =>
      Array.from({ length: end - start }, (_, i) => new Matrix4().fromArray(matrices, (start + i) * 16)),
    )
    return { ...part, instances }
  }

  #createEditor(): MeshEditor {
    const { mesh, restMatrix } = this
    const target = { mesh, restMatrix, source: this.#source, isExclusive: false }
    if (mesh instanceof InstancedMesh) return new InstanceEditor(target)
    if (this.#instanceRuns) return new WholeMeshEditor(target)
    // A finer level is a file, which zones that look alike share.
    return new VertexEditor({ ...target, isExclusive: this.#source === this.#base })
  }
}

/** The id of the object that a vertex or an instance of a merged mesh belongs to, or -1 if that has no name. */
export const objectIdIn = ({ objectRuns }: Model, mesh: Mesh, element: number): number =>
  objectIdAt(objectRuns.get(mesh) ?? objectRunsByVertex.get(mesh.geometry) ?? [], element)

/** Finds single objects in the draws of a model, and edits them there. */
export class MergedDraws {
  readonly #draws: MergedDraw[]
  readonly #onMoved: MoveListener
  readonly #edits = new Map<number, Edit>()
  readonly #changed = new Set<number>()
  /** The draws whose new level lacks the edits. */
  readonly #swapped = new Set<MergedDraw>()
  #revision = 0

  /** Call while each mesh has its coarsest level. */
  constructor({ mergedMeshes, objectRuns }: Model, onMoved: MoveListener) {
    this.#draws = mergedMeshes.map((mesh) => new MergedDraw(mesh, objectRuns.get(mesh)))
    this.#onMoved = onMoved
  }

  /** Rises whenever a mesh is found to have changed level, which outdates its parts. */
  get revision(): number {
    return this.#revision
  }

  get hasEdits(): boolean {
    return this.#edits.size > 0
  }

  /** What the edits take on the GPU. */
  get addedBytes(): number {
    return this.#draws.reduce((sum, { editor }) => sum + (editor?.addedBytes ?? 0), 0)
  }

  partsOf(id: number): Part[] {
    return this.#drawsWith(id).map((draw) => draw.partOf(id))
  }

  materialsOf(id: number): Material[] {
    return this.#drawsWith(id).map(({ mesh }) => mesh.material as Material)
  }

  /** It shows after the next update. */
  edit(id: number, change: Partial<Edit>): void {
    const before = this.#edits.get(id) ?? NO_EDIT
    const edit = { ...before, ...change }
    if (edit.isHidden === before.isHidden && edit.motion === before.motion && edit.tint === before.tint) return
    if (edit.isHidden || edit.motion || edit.tint) this.#edits.set(id, edit)
    else this.#edits.delete(id)
    this.#changed.add(id)
  }

  /** Call after levels have been swapped, and before the model is drawn. Returns whether anything has changed. */
  update(): boolean {
    if (this.#edits.size === 0 && this.#changed.size === 0) return false
    this.#followLevels()
    if (this.#changed.size === 0 && this.#swapped.size === 0) return false
    const all = this.#swapped.size > 0 ? new Set([...this.#edits.keys(), ...this.#changed]) : this.#changed
    for (const draw of this.#draws) {
      if (draw.apply(this.#swapped.has(draw) ? all : this.#changed, this.#edits)) this.#reportMoves(draw)
    }
    this.#changed.clear()
    this.#swapped.clear()
    return true
  }

  dispose(): void {
    for (const draw of this.#draws) draw.dropEdits()
  }

  #followLevels(): void {
    for (const draw of this.#draws) {
      if (!draw.followLevel()) continue
      this.#swapped.add(draw)
      this.#revision++
    }
  }

  #drawsWith(id: number): MergedDraw[] {
    this.#followLevels()
    return this.#draws.filter(({ ranges }) => ranges.has(id))
  }

  #reportMoves({ mesh, editor, restMatrix }: MergedDraw): void {
    if (editor && !editor.movedBounds.isEmpty())
      this.#onMoved(mesh, editor.movedBounds.clone().applyMatrix4(restMatrix))
  }
}
