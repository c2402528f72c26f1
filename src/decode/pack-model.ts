import {
  type BufferAttribute,
  type BufferGeometry,
  InstancedBufferAttribute,
  InstancedMesh,
  InterleavedBufferAttribute,
  type KeyframeTrack,
  type Material,
  Matrix4,
  type Mesh,
  Object3D,
  type Skeleton,
  SkinnedMesh,
  type Sphere,
  type SpotLight,
  type TypedArray,
} from 'three'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'
import { BAKED_KEY, type BakedNode, type BakedPrimitive } from '../format/extras.ts'
import { type BufferPacker, createBufferPacker, createTable } from './buffer-packer.ts'
import { packMaterial } from './pack-materials.ts'
import {
  batch,
  type ModelPayload,
  type PackedAttribute,
  type PackedCollider,
  type PackedGeometry,
  type PackedNode,
  type PackedTrack,
} from './payload.ts'
import { packProperties } from './properties.ts'

type AnyAttribute = BufferAttribute | InterleavedBufferAttribute

const NODE_PROPERTIES = [
  ...['name', 'position', 'quaternion', 'scale', 'userData', 'morphTargetInfluences', 'morphTargetDictionary'],
  ...['color', 'intensity', 'distance', 'angle', 'penumbra'],
  ...['fov', 'aspect', 'near', 'far', 'left', 'right', 'top', 'bottom'],
]
const BLANK_NODE = new Object3D()

const pieceOf = (geometry: BufferGeometry): string | undefined =>
  (geometry.userData[BAKED_KEY] as BakedPrimitive | undefined)?.piece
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

function packColliders(scene: Object3D | undefined, pieces: Set<string>): ModelPayload['colliders'] {
  const buffer = createBufferPacker()
  const list = (scene?.children ?? []).map((collider): PackedCollider => {
    const shapes: PackedCollider['shapes'] = []
    collider.traverse((object) => {
      const { geometry, matrixWorld } = object as Mesh
      if (!geometry?.index) return
      const matrices = new Float32Array(
        object instanceof InstancedMesh ? object.instanceMatrix.array : new Matrix4().elements,
      )
      for (let i = 0; i < matrices.length; i += 16)
        new Matrix4().fromArray(matrices, i).premultiply(matrixWorld).toArray(matrices, i)
      const piece = pieceOf(geometry)
      if (piece) pieces.add(piece)
      shapes.push({
        geometry: piece
          ? { piece }
          : { positions: buffer.add(geometry.attributes.position.array), indices: buffer.add(geometry.index.array) },
        matrices: buffer.add(matrices),
      })
    })
    return { hull: Boolean((collider.userData[BAKED_KEY] as BakedNode | undefined)?.hull), shapes }
  })
  return { buffer: buffer.finish(), list: batch(list) }
}

/** Flattens what GLTFLoader made of a baked model. */
export function packModel({ scenes, animations }: GLTF): ModelPayload {
  const buffer = createBufferPacker()
  const images = new Map<string, ModelPayload['images'][number]>()
  const pieces = new Set<string>()
  const numbers = new Map<Object3D | null, number>()

  const attributes = createTable((attribute: AnyAttribute): PackedAttribute => {
    const { array, stride } = arrayOf(attribute)
    const { itemSize, normalized } = attribute
    return {
      span: buffer.add(array),
      itemSize,
      stride,
      normalized,
      instanced: attribute instanceof InstancedBufferAttribute,
    }
  })
  const geometries = createTable((geometry: BufferGeometry): PackedGeometry => {
    const piece = pieceOf(geometry)
    if (piece) {
      pieces.add(piece)
      return { piece }
    }
    geometry.computeBoundingBox()
    geometry.computeBoundingSphere()
    const morphs = Object.entries(geometry.morphAttributes) as [string, AnyAttribute[]][]
    return {
      attributes: Object.fromEntries(
        Object.entries(geometry.attributes).map(([name, each]) => [name, attributes.numberOf(each)]),
      ),
      morphAttributes: Object.fromEntries(morphs.map(([name, targets]) => [name, targets.map(attributes.numberOf)])),
      index: geometry.index && attributes.numberOf(geometry.index),
      box: geometry.boundingBox ? [...geometry.boundingBox.min, ...geometry.boundingBox.max] : [],
      sphere: sphereOf(geometry.boundingSphere),
      userData: geometry.userData,
    }
  })
  const materials = createTable((material: Material) => packMaterial(material, images))
  const skeletons = createTable((skeleton: Skeleton) => ({
    bones: skeleton.bones.map((bone) => numbers.get(bone) as number),
    inverses: buffer.add(Float32Array.from(skeleton.boneInverses.flatMap((matrix) => matrix.elements))),
  }))

  // A light's target is made again with the light.
  scenes[0].traverse(
    (object) => (object.parent as SpotLight | null)?.target === object || numbers.set(object, numbers.size),
  )
  const nodes = [...numbers.keys()].map((each): PackedNode => {
    const object = each as Object3D
    // Tracks name a node that has no name by its uuid.
    const properties = packProperties(object, BLANK_NODE, object.name ? NODE_PROPERTIES : ['uuid', ...NODE_PROPERTIES])
    const node: PackedNode = { type: object.type, parent: numbers.get(object.parent) ?? -1, properties }
    const { geometry, material } = object as Mesh<BufferGeometry, Material>
    if (geometry)
      Object.assign(node, { geometry: geometries.numberOf(geometry), material: materials.numberOf(material) })
    if (object instanceof SkinnedMesh) node.skeleton = skeletons.numberOf(object.skeleton)
    if (object instanceof InstancedMesh) {
      const colours = object.instanceColor ? attributes.numberOf(object.instanceColor) : undefined
      node.instances = { matrices: buffer.add(object.instanceMatrix.array), colours }
    }
    if ((object instanceof SkinnedMesh || object instanceof InstancedMesh) && !pieceOf(geometry)) {
      object.computeBoundingSphere()
      node.sphere = sphereOf(object.boundingSphere)
    }
    return node
  })
  const clips = animations.map(({ name, duration, userData, tracks }) => ({
    name,
    duration,
    userData,
    tracks: batch(tracks.map((track) => packTrack(track, buffer))),
  }))
  const colliders = packColliders(scenes[1], pieces)
  return {
    buffer: buffer.finish(),
    attributes: batch(attributes.list),
    geometries: batch(geometries.list),
    materials: batch(materials.list),
    nodes: batch(nodes),
    skeletons: batch(skeletons.list),
    clips,
    colliders,
    images: [...images.values()],
    pieces: [...pieces],
  }
}
