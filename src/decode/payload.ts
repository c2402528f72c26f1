import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import type { Cluster, ModelImage } from '../format/detail.ts'
import type { BakedNode } from '../format/extras.ts'
import type { Pixels } from '../format/mipmaps.ts'
import type { Vec3 } from '../format/space.ts'

/**
 * What a worker hands to the page for one model. Numbers are in one transferred buffer, and lists are short JSON
 * texts, so that receiving it costs next to nothing and reading it can be spread over frames.
 */
export interface ModelPayload {
  buffer: ArrayBuffer
  attributes: Batched<PackedAttribute>
  geometries: Batched<PackedGeometry>
  materials: Batched<PackedMaterial>
  /** Parents first. The first is the root. */
  nodes: Batched<PackedNode>
  skeletons: Batched<{ bones: number[]; inverses: Span }>
  clips: { name: string; duration: number; userData: Record<string, unknown>; tracks: Batched<PackedTrack> }[]
  /** Empty, except in format 1, where a close-up holds its own. */
  colliders: CollidersPayload
  clusters: Batched<Cluster>
  /** The shared files that it needs. */
  images: Batched<ImageRef>
  sharedGeometries: string[]
}

/** Colliders have a buffer of their own, which is dropped once the physics engine has them. */
export interface CollidersPayload {
  buffer: ArrayBuffer
  list: Batched<PackedCollider>
  /** The shared files that they need. */
  sharedGeometries: string[]
}

export interface ImageRef extends ModelImage {
  isColour: boolean
  needsMipmaps: boolean
  /** In format 1, the preview of a large image. */
  preview?: string
}

/** A list of `Item`, as the JSON of its consecutive slices. */
export type Batched<Item> = string[] & { item?: Item }

const BATCH = 32

export function batch<Item>(items: readonly Item[]): Batched<Item> {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, i) =>
    JSON.stringify(items.slice(i * BATCH, (i + 1) * BATCH)),
  )
}

export function* unbatch<Item>(batches: Batched<Item>): Generator<Item> {
  for (const text of batches) yield* JSON.parse(text) as Item[]
}

const ARRAYS = { Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array }
export type NumberArray = InstanceType<(typeof ARRAYS)[keyof typeof ARRAYS]>

/** A typed array in the payload's buffer: its type, byte offset and length. */
export type Span = [keyof typeof ARRAYS, number, number]

export const arrayAt = (buffer: ArrayBuffer, [type, offset, length]: Span): NumberArray =>
  new ARRAYS[type](buffer, offset, length)

export interface PackedAttribute {
  span: Span
  itemSize: number
  /** Larger than `itemSize` where items are padded to four bytes. */
  stride: number
  normalized: boolean
  instanced: boolean
}

/** Attributes are given by their place in the payload's list, since geometries may share them. */
export type PackedGeometry =
  | { sharedGeometry: string }
  | {
      attributes: Record<string, number>
      morphAttributes: Record<string, number[]>
      index: number | null
      box: number[]
      sphere: number[]
      /** As `BakedNode.objectRuns`, by vertex. */
      objectRuns?: Span
      userData: Record<string, unknown>
    }

/** Property values, with vectors and colours as arrays. */
export type Properties = Record<string, unknown>

export interface PackedTexture {
  file: string
  properties: Properties
}

export interface PackedMaterial {
  type: string
  properties: Properties
  /** By the material's property. */
  textures: Record<string, PackedTexture>
}

export interface PackedNode {
  type: string
  parent: number
  properties: Properties
  geometry?: number
  material?: number
  skeleton?: number
  instances?: { matrices: Span; colours?: number }
  /** See `BakedNode.objectRuns`. */
  objectRuns?: Span
  objectIds?: BakedNode['marker']
  /** Of a skinned or instanced mesh, which would otherwise work it out in the frame that first draws it. */
  sphere?: number[]
}

export interface PackedTrack {
  name: string
  type: string
  times: Span
  values: Span
  interpolation: number | 'cubic'
}

export interface PackedCollider {
  hull: boolean
  /** The point in the world that its matrices are measured from. */
  origin: Vec3
  /** Each shape stands at each of its matrices. */
  shapes: {
    geometry: { sharedGeometry: string } | { positions: Span; indices: Span }
    matrices: Span
    /** The kept objects that it belongs to, as `BakedNode.objectRuns`. */
    runsByMatrix?: Span
    runsByVertex?: Span
  }[]
}

/** The compressed formats to transcode to, as KTX2Loader names them. */
export type CompressedFormats = KTX2Loader['workerConfig']

/** A decoded image, with its mipmaps. */
export interface ImagePayload {
  mipmaps: Pixels[]
  /** three's constant for the block format that they are in, or null for RGBA. */
  compression: number | null
}
