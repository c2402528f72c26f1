import {
  type BufferGeometry,
  InstancedBufferAttribute,
  InstancedMesh,
  InterleavedBufferAttribute,
  type KeyframeTrack,
  type Material,
  type Mesh,
  Object3D,
  type Skeleton,
  SkinnedMesh,
  type Sphere,
  type SpotLight,
  type TypedArray,
} from 'three'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'
import { BAKED_KEY, type BakedNode, type BakedScene } from '../format/extras.ts'
import { OBJECT_ID_ATTRIBUTE } from '../format/vertex.ts'
import type { AnyAttribute } from './any-attribute.ts'
import { type BufferPacker, createBufferPacker, createTable, type Table } from './buffer-packer.ts'
import { packColliders, sharedGeometryFileOf, vertexRunsOf } from './pack-colliders.ts'
import { packMaterial } from './pack-materials.ts'
import {
  batch,
  type ImageRef,
  type ModelPayload,
  type PackedAttribute,
  type PackedGeometry,
  type PackedNode,
  type PackedTrack,
} from './payload.ts'
import { packProperties } from './properties.ts'

const NODE_PROPERTIES = [
  ...['name', 'position', 'quaternion', 'scale', 'userData', 'morphTargetInfluences', 'morphTargetDictionary'],
  ...['color', 'intensity', 'distance', 'angle', 'penumbra'],
  ...['fov', 'aspect', 'near', 'far', 'left', 'right', 'top', 'bottom'],
]
const BLANK_NODE = new Object3D()

const sphereOf = (sphere: Sphere | null): number[] => (sphere ? [...sphere.center, sphere.radius] : [])

/** An attribute's own numbers, taken out of the buffer that it may share with others. */
function arrayOf(attribute: AnyAttribute): { array: TypedArray; stride: number } {
  if (!(attribute instanceof InterleavedBufferAttribute)) return { array: attribute.array, stride: attribute.itemSize }
  const { array: source, count, itemSize, offset, data } = attribute
  const stride = (Math.ceil((itemSize * source.BYTES_PER_ELEMENT) / 4) * 4) / source.BYTES_PER_ELEMENT
  const array = new (source.constructor as new (length: number) => TypedArray)(count * stride)
  for (let i = 0; i < count; i++)
    for (let c = 0; c < itemSize; c++) array[i * stride + c] = source[i * data.stride + offset + c]
  return { array, stride }
}

function packTrack(track: KeyframeTrack, buffer: BufferPacker): PackedTrack {
  // glTF's cubic splines are none of three's interpolations: GLTFLoader replaces the track's interpolant instead.
  const interpolation = track.getInterpolation() ?? 'cubic'
  return {
    name: track.name,
    type: track.ValueTypeName,
    times: buffer.add(track.times),
    values: buffer.add(track.values),
    interpolation,
  }
}

function packAttribute(attribute: AnyAttribute, buffer: BufferPacker): PackedAttribute {
  const { array, stride } = arrayOf(attribute)
  const { itemSize, normalized } = attribute
  const instanced = attribute instanceof InstancedBufferAttribute
  return { span: buffer.add(array), itemSize, stride, normalized, instanced }
}

function packGeometry(
  geometry: BufferGeometry,
  attributes: Table<AnyAttribute, PackedAttribute>,
  buffer: BufferPacker,
): PackedGeometry {
  const sharedGeometry = sharedGeometryFileOf(geometry)
  if (sharedGeometry) return { sharedGeometry }
  const objectRuns = vertexRunsOf(geometry)
  geometry.deleteAttribute(OBJECT_ID_ATTRIBUTE.toLowerCase())
  geometry.computeBoundingBox()
  geometry.computeBoundingSphere()
  const morphs = Object.entries(geometry.morphAttributes) as [string, AnyAttribute[]][]
  return {
    attributes: Object.fromEntries(
      Object.entries(geometry.attributes).map(([name, each]) => [name, attributes.indexOf(each)]),
    ),
    morphAttributes: Object.fromEntries(morphs.map(([name, targets]) => [name, targets.map(attributes.indexOf)])),
    index: geometry.index && attributes.indexOf(geometry.index),
    box: geometry.boundingBox ? [...geometry.boundingBox.min, ...geometry.boundingBox.max] : [],
    sphere: sphereOf(geometry.boundingSphere),
    objectRuns: objectRuns && buffer.add(objectRuns),
    userData: geometry.userData,
  }
}

/** Numbers the objects of a scene, parents first. A light's target is left out, since it is made again with the light. */
function indexObjects(scene: Object3D): Map<Object3D, number> {
  const indices = new Map<Object3D, number>()
  scene.traverse((object) => {
    if ((object.parent as SpotLight | null)?.target !== object) indices.set(object, indices.size)
  })
  return indices
}

/** Moves an object's runs and its ids out of its `userData`, which belongs to the app. */
function takeObjectIds({ userData }: Object3D): { objectRuns?: number[]; objectIds?: BakedNode['marker'] } {
  const { objectRuns, marker: objectIds, ...others }: BakedNode = userData[BAKED_KEY] ?? {}
  if (Object.keys(others).length > 0) userData[BAKED_KEY] = others
  else delete userData[BAKED_KEY]
  return { objectRuns, objectIds }
}

/** Flattens what GLTFLoader made of a baked model. */
export function packModel({ scenes, animations }: GLTF): ModelPayload {
  const buffer = createBufferPacker()
  const images = new Map<string, ImageRef>()
  const { detail }: Partial<BakedScene> = scenes[0].userData[BAKED_KEY] ?? {}
  delete scenes[0].userData[BAKED_KEY]
  const objects = indexObjects(scenes[0])
  const attributes = createTable((attribute: AnyAttribute) => packAttribute(attribute, buffer))
  const geometries = createTable((geometry: BufferGeometry) => packGeometry(geometry, attributes, buffer))
  const materials = createTable((material: Material) => packMaterial(material, images))
  const skeletons = createTable((skeleton: Skeleton) => ({
    bones: skeleton.bones.map((bone) => objects.get(bone) as number),
    inverses: buffer.add(Float32Array.from(skeleton.boneInverses.flatMap((matrix) => matrix.elements))),
  }))

  function packNode(object: Object3D): PackedNode {
    const { objectRuns, objectIds } = takeObjectIds(object)
    // Tracks name a node that has no name by its uuid.
    const properties = packProperties(object, BLANK_NODE, object.name ? NODE_PROPERTIES : ['uuid', ...NODE_PROPERTIES])
    const node: PackedNode = {
      type: object.type,
      parent: objects.get(object.parent as Object3D) ?? -1,
      properties,
      objectIds,
    }
    const { geometry, material } = object as Mesh<BufferGeometry, Material>
    if (!geometry) return node
    node.geometry = geometries.indexOf(geometry)
    node.material = materials.indexOf(material)
    if (objectRuns) node.objectRuns = buffer.add(Int32Array.from(objectRuns))
    if (object instanceof SkinnedMesh) node.skeleton = skeletons.indexOf(object.skeleton)
    if (object instanceof InstancedMesh) {
      const colours = object.instanceColor ? attributes.indexOf(object.instanceColor) : undefined
      node.instances = { matrices: buffer.add(object.instanceMatrix.array), colours }
    }
    if ((object instanceof SkinnedMesh || object instanceof InstancedMesh) && !sharedGeometryFileOf(geometry)) {
      object.computeBoundingSphere()
      node.sphere = sphereOf(object.boundingSphere)
    }
    return node
  }

  const nodes = [...objects.keys()].map(packNode)
  const clips = animations.map(({ name, duration, userData, tracks }) => ({
    name,
    duration,
    userData,
    tracks: batch(tracks.map((track) => packTrack(track, buffer))),
  }))
  return {
    buffer: buffer.finish(),
    attributes: batch(attributes.list),
    geometries: batch(geometries.list),
    materials: batch(materials.list),
    nodes: batch(nodes),
    skeletons: batch(skeletons.list),
    clips,
    colliders: packColliders(scenes[1]),
    clusters: batch(detail?.clusters ?? []),
    images: batch(
      [...images.values()].map((image) => ({ ...image, ...detail?.images.find(({ file }) => file === image.file) })),
    ),
    sharedGeometries: geometries.list.flatMap((geometry) =>
      'sharedGeometry' in geometry ? [geometry.sharedGeometry] : [],
    ),
  }
}
