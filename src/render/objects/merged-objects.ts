// A merged object is all there for an app to find and change, yet merged meshes draw it. They also follow it when it is
// moved or hidden. It is separate, and has a draw of its own, only while the app has done something that they cannot show.
import { type Group, Matrix4, Mesh, type Object3D } from 'three'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { Model } from '../model/model.ts'
import { FadingGroup } from '../scene/fading-group.ts'
import { copyShadowSettings, createAliasGroup, freezeMatrices, MergedGroup, thawMatrices } from '../scene/objects.ts'
import { LazyMesh } from './lazy-mesh.ts'
import type { MergedDraws } from './merged-draws.ts'
import { ObjectGeometry } from './object-geometry.ts'
import type { TintedMaterials } from './tinted-materials.ts'
import { watch } from './watch.ts'

/** A merged object, the hidden group that holds some, or an ordinary object above such a group. */
interface MergedEntry {
  object: Object3D
  id: number | undefined
  // These four are as they were exported.
  parent: MergedEntry | null
  children: MergedEntry[]
  restMatrix: Matrix4
  material: unknown
  /** For a group and all below it. */
  aliases: Aliases | null
  geometry: ObjectGeometry | null
  isSeparate: boolean
}

/** Has the renderer draw some of what is below a hidden group: separate objects, and those that the app has added. */
interface Aliases {
  group: Group
  byEntry: Map<MergedEntry, Object3D[]>
}

export interface MergedObjectsOptions {
  model: Model
  draws: MergedDraws
  tinted: TintedMaterials
  idOf: ReadonlyMap<Object3D, number>
  scope: DisposeScope
  /** `isAsBaked` is false while the object is moved, hidden or separate. */
  onChanged(object: Object3D, isAsBaked: boolean): void
  /** A mesh has been separated or merged again, or has been changed while it is separate. */
  onOwnDraw(mesh: Mesh): void
}

/** Whether an object is in its zone, and it and all above it in its chunk are visible. */
export function isShownIn(root: Object3D, object: Object3D): boolean {
  let above: Object3D | null = object
  while (above && above.parent !== root && (above.visible || above instanceof MergedGroup)) above = above.parent
  return above?.parent === root
}

/** A plain mesh with the same material and placeholder, which needs the programs that it will need once it is separate. */
function variantOf(mesh: LazyMesh): Mesh {
  const variant = new Mesh(mesh.givenGeometry, mesh.material)
  copyShadowSettings(mesh, variant)
  return variant
}

const isMergedObject = ({ aliases, object }: MergedEntry): boolean =>
  aliases !== null && !(object instanceof MergedGroup)

export class MergedObjects {
  readonly #options: MergedObjectsOptions
  readonly #entries = new Map<Object3D, MergedEntry>()
  /** For each entry with none above it, the chunk that it was exported in. */
  readonly #topParents = new Map<MergedEntry, Object3D | null>()
  readonly #variants = new Map<unknown, Mesh>()
  readonly #changed = new Set<MergedEntry>()
  /** Objects with `matrixAutoUpdate` off, whose changes no setter reports. Each is stored with its last matrix. */
  readonly #manual = new Map<MergedEntry, Matrix4>()
  readonly #separate = new Set<MergedEntry>()
  readonly #staleAliases = new Set<Aliases>()
  readonly #toModel = new Matrix4()

  constructor(options: MergedObjectsOptions) {
    this.#options = options
  }

  /** One mesh for each of their materials, with a placeholder for its geometry. */
  get variants(): Mesh[] {
    return [...this.#variants.values()]
  }

  /** What the separate ones take on the GPU. */
  get separateBytes(): number {
    let bytes = 0
    for (const { object, geometry } of this.#separate) {
      if (geometry && (object as LazyMesh).geometrySource) bytes += geometry.bytes
    }
    return bytes
  }

  /** Begins to watch the model's merged objects. Call once, before an app has any of them. */
  *watch(): Task {
    for (const group of this.#options.model.mergedGroups) {
      const aliases = { group: createAliasGroup(), byEntry: new Map() }
      group.parent?.add(aliases.group)
      const open = [this.#add(group, this.#entryAbove(group), aliases)]
      for (const parent of open) {
        for (const child of parent.object.children) {
          open.push(this.#add(child, parent, aliases))
          if (open.length % 64 === 0) yield
        }
      }
      yield
    }
  }

  has(object: Object3D): boolean {
    const entry = this.#entries.get(object)
    return entry !== undefined && isMergedObject(entry)
  }

  isDrawnMerged(object: Object3D): boolean {
    return this.has(object) && !this.#entries.get(object)?.isSeparate
  }

  /** A merged object's world matrix as it was exported. */
  restMatrixOf(object: Object3D): Matrix4 {
    return (this.#entries.get(object) as MergedEntry).restMatrix
  }

  /** Hands the app's changes on to the draws. Returns whether there were any. */
  update(): boolean {
    for (const [entry, last] of this.#manual) if (!entry.object.matrix.equals(last)) this.#changed.add(entry)
    if (this.#changed.size === 0) return false
    const { root } = this.#options.model
    root.updateWorldMatrix(true, false)
    this.#toModel.copy(root.matrixWorld).invert()
    for (const entry of this.#changed) {
      entry.object.parent?.updateWorldMatrix(true, false)
      this.#refresh(entry)
    }
    for (const { group, byEntry } of this.#staleAliases) {
      group.children = [...byEntry.values()].flat()
      // three may have updated its matrices for this drawing already.
      group.updateMatrixWorld(true)
    }
    this.#staleAliases.clear()
    return true
  }

  /** The app can move or hide whatever is above a group, up to its chunk. */
  #entryAbove({ parent }: Object3D): MergedEntry | null {
    if (!parent || parent instanceof FadingGroup) return null
    return this.#entries.get(parent) ?? this.#add(parent, this.#entryAbove(parent), null)
  }

  #add(object: Object3D, parent: MergedEntry | null, aliases: Aliases | null): MergedEntry {
    const { idOf, draws, scope } = this.#options
    const { material } = object as Mesh
    const id = idOf.get(object)
    const restMatrix = object.matrixWorld.clone()
    const entry: MergedEntry = {
      object,
      id,
      parent,
      children: [],
      restMatrix,
      material,
      aliases,
      geometry: null,
      isSeparate: false,
    }
    this.#entries.set(object, entry)
    if (parent) parent.children.push(entry)
    else this.#topParents.set(entry, object.parent)
    // An exported child is watched itself, and reports its own addition and removal.
    const onChange = (child?: Object3D): void => {
      if (!child || (aliases && !this.#isChildOf(entry, child))) this.#changed.add(entry)
    }
    watch(object, onChange)
    if (!(object instanceof LazyMesh) || id === undefined) return entry
    if (!this.#variants.has(material)) this.#variants.set(material, variantOf(object))
    const owner = { id, restMatrix, placeholder: object.givenGeometry, onReplaced: onChange }
    entry.geometry = new ObjectGeometry(owner, draws, scope)
    object.geometrySource = entry.geometry
    return entry
  }

  #isChildOf(entry: MergedEntry, child: Object3D): boolean {
    return this.#entries.get(child)?.parent === entry
  }

  #hasOtherParent(entry: MergedEntry): boolean {
    const { parent } = entry.object
    return parent !== null && parent !== (entry.parent?.object ?? this.#topParents.get(entry))
  }

  /** Brings an entry, and all below it, up to date. */
  #refresh(entry: MergedEntry): void {
    const { object, parent } = entry
    this.#changed.delete(entry)
    if (object.matrixAutoUpdate) this.#manual.delete(entry)
    else this.#manual.set(entry, object.matrix.clone())
    object.matrixWorldNeedsUpdate = true
    object.updateWorldMatrix(false, false)
    const motion = isMergedObject(entry) ? this.#motionOf(entry) : null
    const isShown = isShownIn(this.#options.model.root, object)
    this.#setSeparate(entry, Boolean(parent?.isSeparate) || this.#needsOwnDraw(entry, motion))
    if (entry.aliases) this.#setAliases(entry, entry.aliases, isShown)
    if (entry.id !== undefined && isMergedObject(entry)) {
      const isHidden = entry.isSeparate || !isShown
      this.#options.draws.edit(entry.id, { isHidden, motion: isHidden ? null : motion })
      this.#options.onChanged(object, !isHidden && !motion)
    }
    for (const child of entry.children) this.#refresh(child)
  }

  /** Null if it is where it was exported. */
  #motionOf({ object, restMatrix }: MergedEntry): Matrix4 | null {
    const matrix = new Matrix4().multiplyMatrices(this.#toModel, object.matrixWorld)
    return matrix.equals(restMatrix) ? null : matrix.multiply(restMatrix.clone().invert())
  }

  #needsOwnDraw(entry: MergedEntry, motion: Matrix4 | null): boolean {
    const { object, material } = entry
    if (this.#hasOtherParent(entry)) return true
    if (!(object instanceof LazyMesh)) return false
    const isMirrored = motion !== null && motion.determinant() < 0
    const hasOtherMaterial = this.#options.tinted.originalOf(object) !== material
    return isMirrored || hasOtherMaterial || !object.geometrySource || object.layers.mask !== 1
  }

  #setSeparate(entry: MergedEntry, isSeparate: boolean): void {
    const { object, geometry } = entry
    const wasSeparate = entry.isSeparate
    entry.isSeparate = isSeparate
    if (object instanceof MergedGroup) {
      // The app has moved its parent out of the zone, so it acts as an ordinary group.
      object.visible = isSeparate
      if (isSeparate) thawMatrices(object)
      else freezeMatrices(object)
    }
    if (!geometry || !(isSeparate || wasSeparate)) return
    if (isSeparate) this.#separate.add(entry)
    else this.#separate.delete(entry)
    if (!isSeparate) geometry.freeBuffers()
    this.#options.onOwnDraw(object as Mesh)
  }

  #setAliases(entry: MergedEntry, aliases: Aliases, isShown: boolean): void {
    const objects = isShown ? this.#objectsToAlias(entry) : []
    if (objects.length === 0 && !aliases.byEntry.delete(entry)) return
    if (objects.length > 0) aliases.byEntry.set(entry, objects)
    this.#staleAliases.add(aliases)
  }

  #objectsToAlias(entry: MergedEntry): Object3D[] {
    const { object, parent, isSeparate } = entry
    if (!isSeparate) return object.children.filter((child) => !this.#isChildOf(entry, child))
    // Otherwise its parent has it drawn.
    return parent?.isSeparate || this.#hasOtherParent(entry) ? [] : [object]
  }
}
