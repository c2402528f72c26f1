import {
  type AnimationClip,
  BackSide,
  Bone,
  type BufferGeometry,
  DirectionalLight,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  Light,
  Line,
  LineBasicMaterial,
  LineLoop,
  LineSegments,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Points,
  PointsMaterial,
  Skeleton,
  SkinnedMesh,
  SpotLight,
  Vector2,
} from 'three'
import {
  arrayAt,
  type ModelPayload,
  type PackedMaterial,
  type PackedNode,
  type PackedTexture,
  unbatch,
} from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import { BAKED_KEY, type BakedMaterial, type BakedNode } from '../../format/extras.ts'
import type { Box } from '../../format/space.ts'
import { patchMaterial } from '../webgl/shaders.ts'
import { buildClips } from './build-clips.ts'
import { buildGeometries, sphereOf } from './build-geometries.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { Task } from './scheduler.ts'

export type Drawable = Mesh<BufferGeometry, Material>

/** A part of a model that fades as one. */
export interface Chunk {
  name: string
  bounds: Box | null
  node: Object3D
  /** Which of the screen's pixels it draws: see `patchMaterial`. */
  range: { value: Vector2 }
  /** The materials that draw it into shadow maps. */
  casters: Material[]
  lights: Light[]
}

/** A baked model as three objects. */
export interface Model {
  root: Object3D
  chunks: Chunk[]
  drawables: Drawable[]
  clips: AnimationClip[]
  /** Where each texture goes. They are made apart, since a coarse one may come before the sharp one. */
  slots: { material: Material; name: string; texture: PackedTexture }[]
}

const MATERIALS: Record<string, new () => Material> = {
  MeshStandardMaterial,
  MeshPhysicalMaterial,
  MeshBasicMaterial,
  PointsMaterial,
  LineBasicMaterial,
}

const OBJECTS: Record<string, new (...args: never[]) => Object3D> = {
  Object3D,
  Group,
  Bone,
  Mesh,
  SkinnedMesh,
  Points,
  Line,
  LineLoop,
  LineSegments,
  PerspectiveCamera,
  OrthographicCamera,
  PointLight,
  SpotLight,
  DirectionalLight,
}

/** Stops three from visiting `object` and all below it to update matrices, in every frame. */
export function freeze(object: Object3D): void {
  object.updateMatrixWorld = () => {}
}

const generatedAs = (material: Material): BakedMaterial['shader'] | undefined => material.userData[BAKED_KEY]?.shader

function asLight(light: Light): Light {
  // The renderer must not see it, or every program would change with the count of lights. The pool shines for it.
  light.layers.disableAll()
  const { target } = light as SpotLight
  if (target) light.add(target.translateZ(-1))
  return light
}

const chunkOf = (node: Object3D, baked: BakedNode | undefined): Chunk => ({
  name: baked?.chunk?.name ?? '',
  bounds: baked?.chunk?.bounds ?? null,
  node,
  range: { value: new Vector2(0, 1) },
  casters: [],
  lights: [],
})

/** Makes each material once for each chunk and kind of mesh, so that none ever has to switch program between draws. */
function createDresser(packed: PackedMaterial[], model: Model, scope: DisposeScope) {
  const made = new Map<string, Pick<Drawable, 'material' | 'customDepthMaterial' | 'customDistanceMaterial'>>()
  return (node: PackedNode, geometry: BufferGeometry, chunk: Chunk) => {
    const kind = [node.instances && 1, node.instances?.colours === undefined, geometry.morphAttributes.position?.length]
    const key = [node.material, chunk.node.id, node.type, ...kind, geometry.attributes.color?.itemSize].join()
    let set = made.get(key)
    if (set) return set
    const { type, properties, textures } = packed[node.material as number]
    const material = applyProperties(new MATERIALS[type](), properties)
    const generated = generatedAs(material)
    patchMaterial(material, chunk.range)
    // A blockout is double-sided only so that its shader can choose, and it is one draw even where it is see-through.
    if (generated) Object.assign(material, { shadowSide: BackSide, forceSinglePass: true })
    for (const [name, texture] of Object.entries(textures)) model.slots.push({ material, name, texture })
    // three's shared depth material would pick its program by whatever happened to be drawn before it.
    const [customDepthMaterial, customDistanceMaterial] = [new MeshDepthMaterial(), new MeshDistanceMaterial()]
    chunk.casters.push(customDepthMaterial, customDistanceMaterial)
    set = { material, customDepthMaterial, customDistanceMaterial }
    for (const each of Object.values(set)) scope.own(() => each?.dispose())
    made.set(key, set)
    return set
  }
}

/** Builds a payload's objects, a few at a time. `owner` is given all that must be disposed of. */
export function* buildModel(
  payload: ModelPayload,
  pieces: ReadonlyMap<string, BufferGeometry>,
  scope: DisposeScope,
): Task<Model> {
  const { attributes, geometries, own } = yield* buildGeometries(payload, pieces)
  for (const geometry of own) scope.own(() => geometry.dispose())
  const materials: PackedMaterial[] = []
  for (const material of unbatch(payload.materials)) yield void materials.push(material)

  const model: Model = { root: new Group(), chunks: [], drawables: [], clips: yield* buildClips(payload), slots: [] }
  const dress = createDresser(materials, model, scope)
  const objects: Object3D[] = []
  const chunks: Chunk[] = [chunkOf(model.root, undefined)]
  const skinned: [SkinnedMesh, number][] = []

  function drawableOf(node: PackedNode, chunk: Chunk): Drawable {
    const geometry = geometries[node.geometry as number]
    const set = dress(node, geometry, chunk)
    let drawable: Drawable
    if (node.instances) {
      const matrices = new InstancedBufferAttribute(arrayAt(payload.buffer, node.instances.matrices), 16)
      const batch = Object.assign(new InstancedMesh(geometry, set.material, 0), {
        instanceMatrix: matrices,
        count: matrices.count,
      })
      if (node.instances.colours !== undefined)
        batch.instanceColor = attributes[node.instances.colours] as InstancedBufferAttribute
      if (!node.sphere) batch.computeBoundingSphere()
      scope.own(() => batch.dispose())
      drawable = batch
    } else drawable = new (OBJECTS[node.type] as typeof Mesh)(geometry, set.material)
    if (node.sphere) Object.assign(drawable, { boundingSphere: sphereOf(node.sphere) })
    if (node.skeleton !== undefined) skinned.push([drawable as SkinnedMesh<BufferGeometry, Material>, node.skeleton])
    model.drawables.push(drawable)
    const generated = generatedAs(set.material)
    if (generated === 'sky') return Object.assign(drawable, { frustumCulled: false })
    // A shadow map cannot be see-through, so glass and water cast none.
    const castShadow = !set.material.transparent || (set.material.opacity === 1 && !generated)
    return Object.assign(drawable, set, { castShadow, receiveShadow: true })
  }

  for (const node of unbatch(payload.nodes)) {
    const parent = objects[node.parent]
    let chunk = chunks[Math.max(0, node.parent)]
    const object = !parent
      ? model.root
      : node.geometry === undefined
        ? new OBJECTS[node.type]()
        : drawableOf(node, chunk)
    applyProperties(object, node.properties)
    parent?.add(object)
    object.updateWorldMatrix(false, false)
    const baked: BakedNode | undefined = object.userData[BAKED_KEY]
    if (baked?.chunk) {
      chunk = chunkOf(object, baked)
      model.chunks.push(chunk)
    }
    if (baked?.markers) freeze(Object.assign(object, { visible: false }))
    if (object instanceof Light) chunk.lights.push(asLight(object))
    if (object instanceof PerspectiveCamera || object instanceof OrthographicCamera) object.updateProjectionMatrix()
    chunks[objects.push(object) - 1] = chunk
    yield
  }
  if (model.chunks.length === 0) model.chunks.push(chunks[0])

  const skeletons = [...unbatch(payload.skeletons)].map(({ bones, inverses }) => {
    const numbers = arrayAt(payload.buffer, inverses)
    return new Skeleton(
      bones.map((bone) => objects[bone] as Bone),
      bones.map((_, i) => new Matrix4().fromArray(numbers, i * 16)),
    )
  })
  for (const skeleton of skeletons) scope.own(() => skeleton.dispose())
  for (const [mesh, skeleton] of skinned) mesh.bind(skeletons[skeleton], new Matrix4())
  return model
}
