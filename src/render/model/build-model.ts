import {
  type AnimationClip,
  Bone,
  type BufferGeometry,
  DirectionalLight,
  Group,
  Light,
  Matrix4,
  type Mesh,
  Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Skeleton,
  type SkinnedMesh,
  SpotLight,
} from 'three'
import { arrayAt, type ModelPayload, type PackedNode, unbatch } from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import { BAKED_KEY, type BakedNode } from '../../format/extras.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { FadingGroup } from '../scene/fading-group.ts'
import { freezeMatrices, hideFromRenderer, MergedGroup } from '../scene/objects.ts'
import { limitRaycasts } from '../scene/raycast.ts'
import { buildClips } from './build-clips.ts'
import { objectRunsByVertex } from './build-geometries.ts'
import { createMeshBuilder } from './build-meshes.ts'
import type { ModelMaterials } from './materials.ts'
import type { Chunk, Model } from './model.ts'
import { addPropertyTracks } from './property-tracks.ts'
import { skipStaticMatrices } from './static-matrices.ts'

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

function createChunk(node: FadingGroup, baked?: BakedNode['chunk']): Chunk {
  const { name = '', bounds = null, error = 0 } = baked ?? {}
  return { name, bounds, error, node, lights: [], setRange: (from, to) => node.setRange(from, to) }
}

function addLight(light: Light, chunk: Chunk): void {
  // Otherwise every program would change with the number of lights. A light from the pool stands in for it.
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

const emptyModel = (clips: AnimationClip[]): Model => ({
  root: new FadingGroup(),
  chunks: [],
  clips,
  objectsById: [],
  firstStaticId: 0,
  emptyIds: new Set(),
  mergedGroups: [],
  mergedMeshes: [],
  objectRuns: new Map(),
  clusters: [],
})

const bakedOf = ({ properties }: PackedNode): BakedNode =>
  (properties.userData as Object3D['userData'] | undefined)?.[BAKED_KEY] ?? {}

/** Enters an object in those of its model's lists that it belongs to. */
function list(model: Model, object: Object3D, node: PackedNode, buffer: ArrayBuffer): void {
  const { markers: holdsStatics, firstMarker: firstStaticId = 0, emptyIds, cluster } = bakedOf(node)
  const mesh = object as Mesh
  if (holdsStatics) Object.assign(model, { firstStaticId, emptyIds: new Set(emptyIds) })
  if (node.objectIds) model.objectsById[node.objectIds.index] = object
  if (object.parent?.userData[BAKED_KEY]?.markers) {
    model.objectsById[model.firstStaticId + object.parent.children.length - 1] = object
  }
  if (object instanceof MergedGroup) model.mergedGroups.push(object)
  if (node.objectRuns) model.objectRuns.set(object, arrayAt(buffer, node.objectRuns))
  if (node.objectRuns || objectRunsByVertex.has(mesh.geometry)) model.mergedMeshes.push(mesh)
  if (cluster) {
    model.clusters[cluster[0]] ??= []
    model.clusters[cluster[0]].push({ mesh, slot: cluster[1] })
  }
}

/** Builds a payload's objects, one at a time. `scope` is given all that must be disposed of. */
export function* buildModel(
  payload: ModelPayload,
  sharedGeometries: ReadonlyMap<string, BufferGeometry>,
  materials: ModelMaterials,
  scope: DisposeScope,
): Task<Model> {
  const buildMesh = yield* createMeshBuilder(payload, sharedGeometries, materials, scope)
  const clips = yield* buildClips(payload)
  const model = emptyModel(clips)
  const wholeModel = createChunk(model.root)
  // These three are by the index of the node.
  const objects: Object3D[] = []
  const chunks: Chunk[] = []
  const isMergedObject: boolean[] = []
  const skins = new Map<Object3D, number>()
  const animated: Object3D[] = []
  const withParts = new Map<Object3D, { index: number; parts: number }>()

  function createObject(node: PackedNode): Object3D {
    if (node.parent < 0) return model.root
    if (bakedOf(node).chunk) return new FadingGroup()
    if (bakedOf(node).dormant) return new MergedGroup()
    return node.geometry === undefined ? new OBJECTS[node.type]() : buildMesh(node, isMergedObject[node.parent])
  }

  for (const node of unbatch(payload.nodes)) {
    const baked = bakedOf(node)
    let chunk = chunks[node.parent] ?? wholeModel
    const object = applyProperties(createObject(node), node.properties)
    objects[node.parent]?.add(object)
    object.updateWorldMatrix(false, false)
    if (baked.chunk) {
      chunk = createChunk(object as FadingGroup, baked.chunk)
      model.chunks.push(chunk)
    }
    if (baked.markers || baked.dormant) {
      object.visible = false
      freezeMatrices(object)
      limitRaycasts(object, () => object.visible)
    }
    if (baked.hidden) object.visible = false
    if (baked.tracks) animated.push(object)
    list(model, object, node, payload.buffer)
    if (node.objectIds?.parts) withParts.set(object, node.objectIds)
    if (node.skeleton !== undefined) skins.set(object, node.skeleton)
    if (object instanceof Light) addLight(object, chunk)
    if (object instanceof PerspectiveCamera || object instanceof OrthographicCamera) object.updateProjectionMatrix()
    objects.push(object)
    chunks.push(chunk)
    isMergedObject.push(Boolean(baked.dormant || isMergedObject[node.parent]))
    yield
  }
  for (const [{ children }, { index, parts }] of withParts) {
    for (let part = 0; part < parts; part++) model.objectsById[index + 1 + part] = children[part]
  }
  if (model.chunks.length === 0) model.chunks.push(wholeModel)
  bindSkeletons(payload, objects, skins, scope)
  skipStaticMatrices(model)
  yield* addPropertyTracks(model.root, clips, [...animated, ...materials.animated])
  return model
}
