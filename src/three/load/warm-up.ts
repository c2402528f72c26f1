import {
  type BufferGeometry,
  Group,
  type InstancedMesh,
  Mesh,
  MeshBasicMaterial,
  type MeshPhysicalMaterial,
  type Object3D,
} from 'three'
import type { Gpu } from '../webgl/gpu.ts'
import { DormantGroup, deriveMesh, drawEmpty } from '../webgl/objects.ts'
import { limitRaycasts } from '../webgl/raycast.ts'
import { bytesOf } from './build-geometries.ts'
import type { Model } from './build-model.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { Reserve } from './gpu-memory.ts'
import type { EmptyDraw, Scheduler, Task } from './scheduler.ts'

/** Links a model's programs and uploads its buffers, so that its first real frame does neither. */
export interface WarmUp {
  /** Must be in the scene. Models are in it while they are warmed, and nothing of them is seen. */
  readonly root: Group
  /** `memoryScope` counts its buffers, and must outlast `scope`. `spares` show how it may be drawn later. */
  warm(model: Model, scopes: { scope: DisposeScope; memoryScope: DisposeScope }, spares: readonly Mesh[]): Task
  /** While the player is waiting, starts a model's links early, so that the driver works while its colliders are built. */
  linkAhead(model: Model): Task
  /** Links the programs that a warm model needs once the app draws in another way. It stays where it is meanwhile. */
  warmAgain(model: Model, scope: DisposeScope, spares: readonly Mesh[]): Task
  /** Warms meshes that stay where they are, and need not be visible. */
  warmInPlace(meshes: readonly Mesh[], scope: DisposeScope): Task
  /** Uploads the geometries of a finer level, whose programs are linked already. */
  upload(geometries: readonly BufferGeometry[], scope: DisposeScope): Task
  dispose(): void
}

/** A link is charged to the GPU queue as this many bytes, which keeps uploads from piling up behind it. */
const LINK_COST = 4 * 2 ** 20

const hasTransmission = ({ material }: Mesh): boolean => (material as MeshPhysicalMaterial).transmission > 0

const instanceBytesOf = (mesh: Mesh): number => (mesh as InstancedMesh).instanceMatrix?.array.byteLength ?? 0

/** All below `object` that is drawn with a material: meshes, lines, points and sprites. */
function* findMeshes(object: Object3D): Task<Mesh[]> {
  const meshes: Mesh[] = []
  const open = [object]
  for (let visited = 0; visited < open.length; visited++) {
    const next = open[visited]
    if ('material' in next) meshes.push(next as Mesh)
    if (next instanceof DormantGroup && !next.visible) continue
    for (const child of next.children) open.push(child)
    if (visited % 1024 === 1023) yield
  }
  return meshes
}

const oneForEachMaterial = (meshes: readonly Mesh[]): Mesh[] => [
  ...new Map(meshes.map((mesh) => [mesh.material, mesh])).values(),
]

export function createWarmUp(gpu: Gpu, scheduler: Pick<Scheduler, 'isHurried'>, reserve: Reserve): WarmUp {
  const root = new Group()
  root.name = 'seamwalk warm-up'
  limitRaycasts(root, () => false)
  const uploadedGeometries = new WeakSet<object>()
  /** Any material uploads a geometry, and this one has the same program for all. */
  const uploadMaterial = new MeshBasicMaterial({ fog: false, toneMapped: false })
  let isLastLinkDone = (): boolean => true

  function* link(mesh: Mesh): Task {
    // One link at a time: without parallel compilation, the frame after a link waits for it.
    yield { until: () => scheduler.isHurried || isLastLinkDone() }
    const programs = gpu.compile(mesh)
    if (programs.length === 0) return
    const { queue } = gpu
    queue.add(LINK_COST)
    const sent = queue.sent
    const isDone = (): boolean => queue.sent - queue.backlog >= sent && programs.every((program) => program.isLinked())
    isLastLinkDone = isDone
    if (scheduler.isHurried) return
    yield { until: () => scheduler.isHurried || isDone() }
    // Reading a program's uniforms is its other large cost. Here it is a slice of its own, not part of a frame.
    for (const program of programs) {
      program.readUniforms()
      yield
    }
  }

  /** One for each material, and one for the uploads of finer levels. */
  function meshesToLink({ clusters }: Model, meshes: readonly Mesh[]): Mesh[] {
    const forUploads = clusters.length > 0 ? [new Mesh(meshes[0].geometry, uploadMaterial)] : []
    return [...oneForEachMaterial(meshes), ...forUploads]
  }

  function* linkAll(meshes: readonly Mesh[]): Task {
    for (const mesh of meshes) yield* link(mesh)
    // A frame that draws with a program waits for its link, and no other load could work meanwhile.
    yield { until: isLastLinkDone }
  }

  function emptyDrawOf(mesh: Mesh): EmptyDraw {
    const { geometry } = mesh
    const geometryBytes = uploadedGeometries.has(geometry) ? 0 : bytesOf(geometry)
    uploadedGeometries.add(geometry)
    return { bytes: geometryBytes + instanceBytesOf(mesh), begin: () => drawEmpty(mesh) }
  }

  function* drawAllEmpty(meshes: readonly Mesh[]): Task {
    // Glass makes three draw all that is opaque a second time, with other programs. So it stays while the rest are drawn.
    const glass = meshes.find(hasTransmission)
    const endGlass = glass && drawEmpty(glass)
    const draws = meshes.filter((mesh) => mesh !== glass).map(emptyDrawOf)
    // With nothing else to draw, the glass still needs one frame.
    yield { draw: draws.length > 0 ? draws : [{ bytes: 0, begin: () => () => {} }] }
    endGlass?.()
  }

  /** `meshes` are on no layer, and have no parent. */
  function* drawApart(meshes: readonly Mesh[], scope: DisposeScope): Task {
    const carrier = new Group()
    for (const mesh of meshes) carrier.add(mesh)
    root.add(carrier)
    scope.add(() => carrier.removeFromParent())
    yield* drawAllEmpty(meshes)
    carrier.removeFromParent()
  }

  function* warmInPlace(meshes: readonly Mesh[], scope: DisposeScope): Task {
    yield* linkAll(meshes)
    yield* drawApart(meshes.map(deriveMesh), scope)
  }

  return {
    root,
    warmInPlace,
    *linkAhead(model) {
      if (!scheduler.isHurried) return
      for (const mesh of meshesToLink(model, yield* findMeshes(model.root))) yield* link(mesh)
    },
    *warmAgain(model, scope, spares) {
      yield* warmInPlace([...meshesToLink(model, yield* findMeshes(model.root)), ...spares], scope)
    },
    *warm(model, { scope, memoryScope }, spares) {
      const meshes = yield* findMeshes(model.root)
      for (const mesh of meshes) {
        yield* reserve(mesh.geometry, bytesOf(mesh.geometry), memoryScope)
        if (instanceBytesOf(mesh) > 0) yield* reserve(mesh, instanceBytesOf(mesh), memoryScope)
      }
      yield* linkAll(meshesToLink(model, meshes))

      // On no layer, a mesh is left out of every pass until its turn comes.
      const layerMasks = meshes.map(({ layers }) => layers.mask)
      for (const { layers } of meshes) layers.disableAll()
      root.add(model.root)
      scope.add(() => model.root.removeFromParent())
      yield* drawAllEmpty(meshes)
      for (const [i, { layers }] of meshes.entries()) layers.mask = layerMasks[i]
      model.root.removeFromParent()
      if (spares.length === 0) return
      for (const { geometry } of spares) yield* reserve(geometry, bytesOf(geometry), memoryScope)
      yield* warmInPlace(spares, scope)
    },
    *upload(geometries, scope) {
      const meshes = geometries.map((geometry) => new Mesh(geometry, uploadMaterial))
      for (const mesh of meshes) mesh.layers.disableAll()
      yield* drawApart(meshes, scope)
    },
    dispose: () => uploadMaterial.dispose(),
  }
}
