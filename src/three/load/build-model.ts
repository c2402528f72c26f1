import {
  type AnimationClip,
  Bone,
  type BufferGeometry,
  DirectionalLight,
  Group,
  Light,
  type Material,
  Matrix4,
  type Mesh,
  Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Skeleton,
  type SkinnedMesh,
  SpotLight,
  Vector2,
} from 'three'
import { arrayAt, type ModelPayload, type NumberArray, type PackedNode, unbatch } from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import { BAKED_KEY, type BakedNode } from '../../format/extras.ts'
import type { Box } from '../../format/space.ts'
import { freezeMatrices, hideFromRenderer, limitRaycasts } from '../webgl/objects.ts'
import { buildClips } from './build-clips.ts'
import { createMeshBuilder } from './build-meshes.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { MaterialFactory } from './materials.ts'
import type { Task } from './scheduler.ts'

/** A part of a model that fades as one. */
export interface Chunk {
  name: string
  bounds: Box | null
  /** Metres by which its blockout is off. */
  error: number
  node: Object3D
  /** Which of the screen's pixels it draws: see `addFade`. */
  range: { value: Vector2 }
  /** It draws at least half of them. */
  isDominant: boolean
  /** The materials that draw it into shadow maps. */
  depthMaterials: Material[]
  lights: Light[]
}

/** A baked model as three objects. */
export interface Model {
  root: Object3D
  chunks: Chunk[]
  clips: AnimationClip[]
  /** The empties that stand for merged objects. */
  markers: Object3D[]
  /** For each instanced mesh, which marker each of its instances belongs to. See `BakedNode.objectRuns`. */
  objectRuns: Map<Object3D, NumberArray>
  /** The meshes of each cluster, by its index. */
  clusters: { mesh: Mesh; slot: number }[][]
}

const OBJECTS: Record<string, new () => Object3D> = {
  Object3D,
  Group,
  Bone,
  PerspectiveCamera,
  OrthographicCamera,
  PointLight,
  SpotLight,
  DirectionalLight,
}

function createChunk(node: Object3D, baked?: BakedNode['chunk']): Chunk {
  const chunk: Chunk = {
    name: baked?.name ?? '',
    bounds: baked?.bounds ?? null,
    error: baked?.error ?? 0,
    node,
    range: { value: new Vector2(0, 1) },
    isDominant: true,
    depthMaterials: [],
    lights: [],
  }
  limitRaycasts(node, () => chunk.isDominant)
  return chunk
}

function addLight(light: Light, chunk: Chunk): void {
  // Or every program would change with the count of lights. The light pool shines in its place.
  hideFromRenderer(light)
  const { target } = light as SpotLight
  if (target) light.add(target.translateZ(-1))
  chunk.lights.push(light)
}

function bindSkeletons(
  payload: ModelPayload,
  objects: Object3D[],
  skins: Map<Object3D, number>,
  scope: DisposeScope,
): void {
  const skeletons = [...unbatch(payload.skeletons)].map(({ bones, inverses }) => {
    const numbers = arrayAt(payload.buffer, inverses)
    return new Skeleton(
      bones.map((bone) => objects[bone] as Bone),
      bones.map((_, i) => new Matrix4().fromArray(numbers, i * 16)),
    )
  })
  for (const skeleton of skeletons) scope.add(() => skeleton.dispose())
  for (const [mesh, skeleton] of skins) (mesh as SkinnedMesh).bind(skeletons[skeleton], new Matrix4())
}

/** Builds a payload's objects, one at a time. `scope` is given all that must be disposed of. */
export function* buildModel(
  payload: ModelPayload,
  pieces: ReadonlyMap<string, BufferGeometry>,
  materials: MaterialFactory,
  scope: DisposeScope,
): Task<Model> {
  const buildMesh = yield* createMeshBuilder(payload, pieces, materials, scope)
  const clips = yield* buildClips(payload)
  const model: Model = { root: new Group(), chunks: [], clips, markers: [], objectRuns: new Map(), clusters: [] }
  const wholeModel = createChunk(model.root)
  // Both are by the index of the node.
  const objects: Object3D[] = []
  const chunks: Chunk[] = []
  const skins = new Map<Object3D, number>()

  function createObject(node: PackedNode, chunk: Chunk): Object3D {
    if (node.parent < 0) return model.root
    return node.geometry === undefined ? new OBJECTS[node.type]() : buildMesh(node, chunk)
  }

  for (const node of unbatch(payload.nodes)) {
    const parent = objects[node.parent]
    let chunk = chunks[node.parent] ?? wholeModel
    const object = applyProperties(createObject(node, chunk), node.properties)
    parent?.add(object)
    object.updateWorldMatrix(false, false)
    const baked: BakedNode | undefined = object.userData[BAKED_KEY]
    if (baked?.chunk) {
      chunk = createChunk(object, baked.chunk)
      model.chunks.push(chunk)
    }
    if (baked?.markers) {
      object.visible = false
      freezeMatrices(object)
      limitRaycasts(object, () => false)
    }
    if (parent?.userData[BAKED_KEY]?.markers) model.markers.push(object)
    if (node.objectRuns) model.objectRuns.set(object, arrayAt(payload.buffer, node.objectRuns))
    if (baked?.cluster) {
      const [cluster, slot] = baked.cluster
      model.clusters[cluster] ??= []
      model.clusters[cluster].push({ mesh: object as Mesh, slot })
    }
    if (node.skeleton !== undefined) skins.set(object, node.skeleton)
    if (object instanceof Light) addLight(object, chunk)
    if (object instanceof PerspectiveCamera || object instanceof OrthographicCamera) object.updateProjectionMatrix()
    objects.push(object)
    chunks.push(chunk)
    yield
  }
  if (model.chunks.length === 0) model.chunks.push(wholeModel)
  bindSkeletons(payload, objects, skins, scope)
  return model
}
