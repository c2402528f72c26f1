// The shapes of the physics extensions, as meshes.
import type { GLTF } from '@gltf-transform/core'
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
export type ShapeJson = Sizes & GLTF.IProperty & { type: string; isTrigger?: boolean }

/** The sizes that a capsule or a cylinder has if it gives none. The extensions agree on those of the other shapes. */
export interface ShapeDefaults {
  capsule: { height: number } & ({ radius: number } | { radiusTop: number; radiusBottom: number })
  cylinder: { height: number; radius: number }
}

/** In OMI's drafts with one radius, a capsule's height includes its ends. With two, it lies between their centres. */
export const ONE_RADIUS_CAPSULE = { radius: 0.5, height: 2 }

/** An endless plane is this wide. */
const PLANE_SIDE = 200
const SPHERE_RADIUS = 0.5
const SEGMENTS = 16

export const sizesOf = (shape: ShapeJson): Sizes => ({ ...shape, ...Reflect.get(shape, shape.type) })

function geometryFrom(geometry: BufferGeometry): Geometry {
  const values = Float32Array.from(geometry.attributes.position.array)
  return { attributes: { POSITION: { values, size: 3 } }, indices: Uint32Array.from(geometry.index?.array ?? []) }
}

const ballAt = (y: number, radius: number): Geometry =>
  geometryFrom(new SphereGeometry(radius, SEGMENTS, SEGMENTS / 2).translate(0, y, 0))

function capsuleOf(sizes: Sizes, defaults: ShapeDefaults): Geometry {
  const hasOneRadius = sizes.radius !== undefined && sizes.radiusTop === undefined
  const all: Sizes = { ...(hasOneRadius ? ONE_RADIUS_CAPSULE : defaults.capsule), ...sizes }
  const { radius = Number.NaN, radiusTop = radius, radiusBottom = radius } = all
  const height = all.height ?? Number.NaN
  const betweenCentres = all.radiusTop === undefined ? Math.max(0, height - 2 * radius) : height
  return joined([ballAt(betweenCentres / 2, radiusTop), ballAt(-betweenCentres / 2, radiusBottom)])
}

function cylinderOf(sizes: Sizes, { cylinder }: ShapeDefaults): Geometry {
  const { radius = cylinder.radius, radiusTop = radius, radiusBottom = radius } = sizes
  return geometryFrom(new CylinderGeometry(radiusTop, radiusBottom, sizes.height ?? cylinder.height, SEGMENTS))
}

function build(shape: ShapeJson, defaults: ShapeDefaults): Geometry | null {
  const sizes = sizesOf(shape)
  switch (shape.type) {
    case 'box':
      return geometryFrom(new BoxGeometry(...(sizes.size ?? sizes.extents?.map((half) => half * 2) ?? [])))
    case 'plane':
      return geometryFrom(new PlaneGeometry(sizes.sizeX ?? PLANE_SIDE, sizes.sizeZ ?? PLANE_SIDE).rotateX(-Math.PI / 2))
    case 'sphere':
      return ballAt(0, sizes.radius ?? SPHERE_RADIUS)
    case 'capsule':
      return capsuleOf(sizes, defaults)
    case 'cylinder':
      return cylinderOf(sizes, defaults)
    default:
      return null
  }
}

/** Null for an unknown type, and for sizes that are no numbers. */
export function geometryOfShape(shape: ShapeJson, defaults: ShapeDefaults): Geometry | null {
  const geometry = build(shape, defaults)
  return geometry?.attributes.POSITION.values.every(Number.isFinite) ? geometry : null
}
