// A dormant object is all there for an app to find, yet merged meshes draw it. Once the app changes it, it wakes: it is
// left out of those, and is drawn by itself.
import { type BufferGeometry, type Group, Matrix4, Mesh, type Object3D, Quaternion, Vector3 } from 'three'
import type { Task } from '../../tasks/scheduler.ts'
import type { Model } from '../model/model.ts'
import { copyShadowSettings, createAliasGroup, DormantGroup, LazyMesh, thawMatrices } from '../scene/objects.ts'
import { extractGeometry, type MergedDraws } from './merged-draws.ts'

export interface DormantObjects {
  /** One mesh for each of their materials, with a placeholder for its geometry. */
  readonly samples: Mesh[]
  has(object: Object3D): boolean
  /** Its world matrix as it was exported. */
  restMatrixOf(object: Object3D): Matrix4
  wake(object: Object3D): void
  /** Wakes those that the app has changed. */
  update(): void
  dispose(): void
}

/** An object as it was built. */
interface Sleeper {
  object: Object3D
  parent: Sleeper | null
  group: GroupState
  marker: number | undefined
  children: Sleeper[]
  /** Its position, quaternion and scale. */
  pose: number[]
  material: unknown
  isAwake: boolean
}

interface GroupState {
  object: DormantGroup
  matrix: Matrix4
  /** Draws those below the group that are awake. */
  aliases: Group
  members: Sleeper[]
}

/** So many objects of a zone are looked at in each frame. In one with more, a change takes a few frames to show. */
const CHECKS_A_FRAME = 1024

const parentOf = ({ parent, group }: Sleeper): Object3D => parent?.object ?? group.object

function hasChanged(sleeper: Sleeper): boolean {
  const { object, pose } = sleeper
  const { position: p, quaternion: q, scale: s } = object
  const hasMoved = p.x !== pose[0] || p.y !== pose[1] || p.z !== pose[2]
  const hasTurned = q.x !== pose[3] || q.y !== pose[4] || q.z !== pose[5] || q.w !== pose[6]
  const isScaled = s.x !== pose[7] || s.y !== pose[8] || s.z !== pose[9]
  if (hasMoved || hasTurned || isScaled || !object.matrixAutoUpdate) return true
  if (!object.visible || object.layers.mask !== 1) return true
  if (object.parent !== parentOf(sleeper) || object.children.length > sleeper.children.length) return true
  return object instanceof LazyMesh && (object.material !== sleeper.material || !object.findGeometry)
}

/** A plain mesh with the same material and placeholder, which needs the programs that it will need once it is awake. */
function sampleOf(mesh: LazyMesh): Mesh {
  const sample = new Mesh(mesh.givenGeometry, mesh.material)
  copyShadowSettings(mesh, sample)
  return sample
}

function restMatrixOf({ parent, group, pose }: Sleeper): Matrix4 {
  const position = new Vector3().fromArray(pose)
  const local = new Matrix4().compose(position, new Quaternion().fromArray(pose, 3), new Vector3().fromArray(pose, 7))
  return local.premultiply(parent ? restMatrixOf(parent) : group.matrix)
}

/** Whether an object is in its zone, and it and all above it in its chunk are visible. */
export function isShownIn(root: Object3D, object: Object3D): boolean {
  let above: Object3D | null = object
  while (above && above.parent !== root && (above.visible || above instanceof DormantGroup)) above = above.parent
  return above?.parent === root
}

/** An instanced object shares its draw's geometry. A merged one gets a copy of the finest level that has been there. */
function createGeometryFinder(draws: MergedDraws, owned: Set<BufferGeometry>, sleeper: Sleeper): () => BufferGeometry {
  let geometry = (sleeper.object as LazyMesh).givenGeometry
  let corners = 0
  let revision = -1
  return () => {
    if (revision === draws.revision) return geometry
    const parts = draws.partsOf(sleeper.marker as number)
    const count = parts.reduce((sum, part) => sum + (part.corners?.length ?? 0), 0)
    revision = draws.revision
    if (parts.length > 0 && !parts[0].corners) geometry = parts[0].geometry
    if (count <= corners) return geometry
    if (owned.delete(geometry)) geometry.dispose()
    geometry = extractGeometry(parts, restMatrixOf(sleeper))
    corners = count
    owned.add(geometry)
    return geometry
  }
}

/** `onWake` hears of each marker whose object has woken. */
export function* createDormantObjects(
  model: Model,
  draws: MergedDraws,
  markerOf: ReadonlyMap<Object3D, number>,
  onWake: (marker: number) => void,
): Task<DormantObjects> {
  const sleepers = new Map<Object3D, Sleeper>()
  const all: Sleeper[] = []
  const samples = new Map<unknown, Mesh>()
  const geometries = new Set<BufferGeometry>()
  /** Those that are awake, below a parent that is not. */
  const highestAwake = new Set<Sleeper>()
  const groups = new Set<GroupState>()
  let next = 0

  function add(object: Object3D, parent: Sleeper | null, group: GroupState): void {
    const { position, quaternion, scale, material } = object as Mesh
    const pose = [...position, ...quaternion, ...scale]
    const marker = markerOf.get(object)
    const sleeper: Sleeper = { object, parent, group, marker, children: [], pose, material, isAwake: false }
    sleepers.set(object, sleeper)
    all.push(sleeper)
    ;(parent?.children ?? group.members).push(sleeper)
    if (!(object instanceof LazyMesh)) return
    if (!samples.has(material)) samples.set(material, sampleOf(object))
    let find: (() => BufferGeometry) | undefined
    object.findGeometry = () => {
      find ??= createGeometryFinder(draws, geometries, sleeper)
      return find()
    }
  }

  function wakeAll(sleeper: Sleeper): void {
    highestAwake.delete(sleeper)
    if (sleeper.isAwake) return
    sleeper.isAwake = true
    sleeper.children.forEach(wakeAll)
    if (sleeper.marker === undefined) return
    draws.setOmitted(sleeper.marker, true)
    onWake(sleeper.marker)
  }

  function wake(sleeper: Sleeper | undefined): void {
    if (!sleeper || sleeper.isAwake) return
    wakeAll(sleeper)
    highestAwake.add(sleeper)
  }

  /** What a group is under is kept, so the app may move or hide that too. */
  function wakeIfCarriedOff(group: GroupState): void {
    const { object, aliases, matrix, members } = group
    aliases.updateWorldMatrix(true, false)
    if (aliases.matrixWorld.equals(matrix) && isShownIn(model.root, aliases)) return
    members.forEach(wakeAll)
    groups.delete(group)
    object.visible = true
    thawMatrices(object)
  }

  for (const object of model.dormantGroups) {
    const group: GroupState = { object, matrix: object.matrixWorld.clone(), aliases: createAliasGroup(), members: [] }
    object.parent?.add(group.aliases)
    groups.add(group)
    const open = [...object.children]
    for (const [i, child] of open.entries()) {
      add(child, sleepers.get(child.parent as Object3D) ?? null, group)
      for (const below of child.children) open.push(below)
      if (i % 128 === 127) yield
    }
  }

  return {
    samples: [...samples.values()],
    has: (object) => sleepers.has(object),
    restMatrixOf: (object) => restMatrixOf(sleepers.get(object) as Sleeper),
    wake: (object) => wake(sleepers.get(object)),
    update() {
      for (const { aliases } of groups) aliases.children.length = 0
      groups.forEach(wakeIfCarriedOff)
      for (let left = Math.min(all.length, CHECKS_A_FRAME); left > 0; left--) {
        next = (next + 1) % all.length
        if (!all[next].isAwake && hasChanged(all[next])) wake(all[next])
      }
      for (const sleeper of highestAwake) {
        // One that the app has taken away is drawn by its new parent.
        if (sleeper.object.parent === parentOf(sleeper)) sleeper.group.aliases.children.push(sleeper.object)
      }
    },
    dispose() {
      for (const geometry of geometries) geometry.dispose()
    },
  }
}
