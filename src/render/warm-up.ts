// Links a model's programs, uploads its buffers and has the driver build its pipelines, so that its first real frame
// does none of that. The draws happen in the app's own frames, so they warm whatever passes the app has.
import {
  type BufferGeometry,
  Group,
  type InstancedMesh,
  type Mesh,
  type MeshPhysicalMaterial,
  type Object3D,
} from 'three'
import type { Reserve } from '../streaming/detail/gpu-memory.ts'
import type { DisposeScope } from '../tasks/dispose-scope.ts'
import type { Scheduler, Task, UnseenDraw } from '../tasks/scheduler.ts'
import type { LateBackend } from './late-backend.ts'
import { pipelineKeyOf } from './materials/pipeline-key.ts'
import { bytesOf } from './model/build-geometries.ts'
import { deriveMesh, MergedGroup } from './scene/objects.ts'
import { limitRaycasts } from './scene/raycast.ts'

/**
 * A new program is charged to the GPU queue as this many bytes, once for its link and once for its first draw. That
 * gives each a frame of its own, and keeps uploads from piling up behind it.
 */
const PROGRAM_COST = 4 * 2 ** 20

const hasTransmission = ({ material }: Mesh): boolean => (material as MeshPhysicalMaterial).transmission > 0

const instanceBytesOf = (mesh: Mesh): number => (mesh as InstancedMesh).instanceMatrix?.array.byteLength ?? 0

/** All below `object` that is drawn with a material: meshes, lines, points and sprites. */
export function* findMeshes(object: Object3D): Task<Mesh[]> {
  const meshes: Mesh[] = []
  const open = [object]
  for (let visited = 0; visited < open.length; visited++) {
    const next = open[visited]
    if ('material' in next) meshes.push(next as Mesh)
    if (next instanceof MergedGroup && !next.visible) continue
    for (const child of next.children) open.push(child)
    if (visited % 1024 === 1023) yield
  }
  return meshes
}

/** Of the meshes with one material, one for each pipeline that they need. */
function* oneForEachPipeline(meshes: readonly Mesh[]): Task<Mesh[]> {
  const byMaterial = new Map<Mesh['material'], Map<string, Mesh>>()
  for (const [i, mesh] of meshes.entries()) {
    const byPipeline = byMaterial.get(mesh.material) ?? new Map<string, Mesh>()
    byMaterial.set(mesh.material, byPipeline.set(pipelineKeyOf(mesh), mesh))
    if (i % 128 === 127) yield
  }
  return [...byMaterial.values()].flatMap((byPipeline) => [...byPipeline.values()])
}

export class WarmUp {
  /** Must be in the scene. Models are in it while they are warmed, and nothing of them is seen. */
  readonly root = new Group()
  readonly #backend: LateBackend
  readonly #scheduler: Pick<Scheduler, 'isBlockingPlayer'>
  readonly #reserve: Reserve
  readonly #uploaded = new WeakSet<BufferGeometry>()
  /** The materials with a program that has been linked, and not yet drawn with. */
  readonly #undrawn = new WeakSet<object>()
  #isLastLinkDone = (): boolean => true

  constructor(backend: LateBackend, scheduler: Pick<Scheduler, 'isBlockingPlayer'>, reserve: Reserve) {
    this.#backend = backend
    this.#scheduler = scheduler
    this.#reserve = reserve
    this.root.name = 'seamwalk warm-up'
    limitRaycasts(this.root, () => false)
  }

  /** While the player is waiting, starts a model's links early, so that the driver works while its colliders are built. */
  *linkAhead(model: Object3D): Task {
    if (!this.#scheduler.isBlockingPlayer) return
    for (const mesh of yield* oneForEachPipeline(yield* findMeshes(model))) yield* this.#link(mesh)
  }

  /** The first half of warming a model. `memoryScope` counts its buffers, and must last as long as they do. */
  *reserveAndLink(model: Object3D, memoryScope: DisposeScope): Task {
    const meshes = yield* findMeshes(model)
    yield* this.reserve(meshes, memoryScope)
    yield* this.#linkAll(meshes)
  }

  /**
   * The second half, for a model that is not in the scene. Its maps must be uploaded, or a software driver would compile
   * a program for three's empty texture, and again in the first real frame.
   */
  *drawUnseen(model: Object3D, scope: DisposeScope): Task {
    const meshes = yield* findMeshes(model)
    // On no layer, a mesh is left out of every pass until its turn comes.
    const layerMasks = meshes.map(({ layers }) => layers.mask)
    for (const { layers } of meshes) layers.disableAll()
    this.root.add(model)
    scope.add(() => model.removeFromParent())
    yield* this.#drawAll(meshes)
    for (const [i, { layers }] of meshes.entries()) layers.mask = layerMasks[i]
    model.removeFromParent()
  }

  /** Counts the buffers of some meshes under the memory ceiling, until `scope` ends. */
  *reserve(meshes: readonly Mesh[], scope: DisposeScope): Task {
    for (const mesh of meshes) {
      yield* this.#reserve(mesh.geometry, bytesOf(mesh.geometry), scope)
      if (instanceBytesOf(mesh) > 0) yield* this.#reserve(mesh, instanceBytesOf(mesh), scope)
    }
  }

  /** Warms meshes that stay where they are, and need not be visible. */
  *warmInPlace(meshes: readonly Mesh[], scope: DisposeScope): Task {
    if (meshes.length === 0) return
    yield* this.#linkAll(meshes)
    yield* this.#drawCopies(meshes, scope)
  }

  /** The same for shader variants, each of which needs a new program, if only for its shadow. */
  *warmVariants(variants: readonly Mesh[], scope: DisposeScope): Task {
    const linked: Mesh[] = []
    for (const variant of variants) {
      try {
        yield* this.#link(variant)
        this.#undrawn.add(variant.material)
        linked.push(variant)
      } catch {
        // A shader patch that fails here also fails in its zone, whose load reports it.
      }
    }
    yield { until: this.#isLastLinkDone }
    yield* this.#drawCopies(linked, scope)
  }

  /** Uploads the geometries of a finer level, each as `meshFor` its slot will draw it. That mesh may change meanwhile. */
  *upload(geometries: readonly BufferGeometry[], meshFor: (slot: number) => Mesh | undefined): Task {
    const begin = (geometry: BufferGeometry, mesh: Mesh | undefined): (() => void) => {
      if (!mesh) return () => {}
      const copy = Object.assign(deriveMesh(mesh), { geometry })
      const end = this.#backend.drawUnseen(copy)
      this.root.add(copy)
      return () => {
        end()
        copy.removeFromParent()
      }
    }
    yield { draw: geometries.map((each, slot) => ({ bytes: bytesOf(each), begin: () => begin(each, meshFor(slot)) })) }
  }

  *#link(mesh: Mesh): Task {
    const scheduler = this.#scheduler
    // One link at a time: without parallel compilation, the frame after a link waits for it.
    yield { until: () => scheduler.isBlockingPlayer || this.#isLastLinkDone() }
    const programs = this.#backend.compile(mesh)
    if (programs.length === 0) return
    const { queue } = this.#backend
    queue.add(PROGRAM_COST)
    const sent = queue.sent
    const isDone = (): boolean => queue.sent - queue.backlog >= sent && programs.every((program) => program.isLinked())
    this.#isLastLinkDone = isDone
    if (scheduler.isBlockingPlayer) return
    this.#undrawn.add(mesh.material)
    yield { until: () => scheduler.isBlockingPlayer || isDone() }
    // Reading a program's uniforms is its other large cost. Here it is a slice of its own, not part of a frame.
    for (const program of programs) {
      program.readUniforms()
      yield
    }
  }

  *#linkAll(meshes: readonly Mesh[]): Task {
    for (const mesh of yield* oneForEachPipeline(meshes)) yield* this.#link(mesh)
    // A frame that draws with a program waits for its link, and no other load could work meanwhile.
    yield { until: this.#isLastLinkDone }
  }

  #unseenDrawOf(mesh: Mesh): UnseenDraw {
    const { geometry, material } = mesh
    const geometryBytes = this.#uploaded.has(geometry) ? 0 : bytesOf(geometry)
    const programBytes = this.#undrawn.delete(material) ? PROGRAM_COST : 0
    this.#uploaded.add(geometry)
    return { bytes: geometryBytes + instanceBytesOf(mesh) + programBytes, begin: () => this.#backend.drawUnseen(mesh) }
  }

  *#drawCopies(meshes: readonly Mesh[], scope: DisposeScope): Task {
    const copies = meshes.map(deriveMesh)
    const carrier = new Group()
    for (const copy of copies) carrier.add(copy)
    this.root.add(carrier)
    scope.add(() => carrier.removeFromParent())
    yield* this.#drawAll(copies)
    carrier.removeFromParent()
  }

  *#drawAll(meshes: readonly Mesh[]): Task {
    // Glass makes three draw all that is opaque a second time, with other programs. So it stays while the rest are drawn.
    const glass = meshes.find(hasTransmission)
    const endGlass = glass && this.#backend.drawUnseen(glass)
    const draws = meshes.filter((mesh) => mesh !== glass).map((mesh) => this.#unseenDrawOf(mesh))
    // The scheduler takes the last first, and those with new programs must come before others that share them.
    draws.sort((a, b) => Number(a.bytes >= PROGRAM_COST) - Number(b.bytes >= PROGRAM_COST))
    // With nothing else to draw, the glass still needs one frame.
    yield { draw: draws.length > 0 ? draws : [{ bytes: 0, begin: () => () => {} }] }
    endGlass?.()
  }
}
