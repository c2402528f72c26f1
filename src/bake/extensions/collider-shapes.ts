// The shapes of the physics extensions, as meshes.
import { BoxGeometry, type BufferGeometry, CylinderGeometry, PlaneGeometry, SphereGeometry } from 'three'
import type { Vec3 } from '../../format/space.ts'
import { type Geometry, joined } from '../mesh/geometry.ts'

interface Sizes {
  size?: Vec3
  /** Half of `size`, in the first drafts of OMI_collider. */
  extents?: Vec3
  radius?: number
  radiusTop?: number
  radiusBottom?: number
  height?: number | null
  sizeX?: number
  sizeZ?: number
  mesh?: number
}

/** The sizes stand beside the type in the older drafts, and under its name in the newer. */
export type ShapeJson = Sizes & { type: string; isTrigger?: boolean }

/** The sizes that a shape has if it gives none. A capsule's height lies between the centres of its ends. */
export interface ShapeDefaults {
  radius: number
  capsuleHeight: number
  cylinderHeight: number
}

/** An endless plane is this wide. */
const PLANE_SIDE = 200
const SEGMENTS = 16

export const sizesOf = (shape: ShapeJson): Sizes => ({ ...shape, ...Reflect.get(shape, shape.type) })

function geometryFrom(geometry: BufferGeometry): Geometry {
  const values = Float32Array.from(geometry.attributes.position.array)
  return { attributes: { POSITION: { values, size: 3 } }, indices: Uint32Array.from(geometry.index?.array ?? []) }
}

const ballAt = (y: number, radius: number): Geometry =>
  geometryFrom(new SphereGeometry(radius, SEGMENTS, SEGMENTS / 2).translate(0, y, 0))

function capsuleOf({ radius, radiusTop, radiusBottom, height }: Sizes, defaults: ShapeDefaults): Geometry {
  const top = radiusTop ?? radius ?? defaults.radius
  const bottom = radiusBottom ?? radius ?? defaults.radius
  // With one radius, the height takes in both ends.
  const ends = radius !== undefined && radiusTop === undefined ? 2 * radius : 0
  const between = height === undefined ? defaults.capsuleHeight : Math.max(0, (height ?? Number.NaN) - ends)
  return joined([ballAt(between / 2, top), ballAt(-between / 2, bottom)])
}

function build(shape: ShapeJson, defaults: ShapeDefaults): Geometry | null {
  const sizes = sizesOf(shape)
  const { radius = defaults.radius, radiusTop = radius, radiusBottom = radius } = sizes
  switch (shape.type) {
    case 'box':
      return geometryFrom(new BoxGeometry(...(sizes.size ?? sizes.extents?.map((half) => half * 2) ?? [])))
    case 'plane':
      return geometryFrom(new PlaneGeometry(sizes.sizeX ?? PLANE_SIDE, sizes.sizeZ ?? PLANE_SIDE).rotateX(-Math.PI / 2))
    case 'sphere':
      return ballAt(0, radius)
    case 'capsule':
      return capsuleOf(sizes, defaults)
    case 'cylinder':
      return geometryFrom(
        new CylinderGeometry(radiusTop, radiusBottom, sizes.height ?? defaults.cylinderHeight, SEGMENTS),
      )
    default:
      return null
  }
}

/** Null for an unknown type, and for sizes that are no numbers. */
export function geometryOfShape(shape: ShapeJson, defaults: ShapeDefaults): Geometry | null {
  const geometry = build(shape, defaults)
  return geometry?.attributes.POSITION.values.every(Number.isFinite) ? geometry : null
}
