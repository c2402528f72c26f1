import { deserialize, serialize } from 'node:v8'
import { Matrix4 } from 'three'
import { minus, type Vec3 } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, transformPoints, withAttribute } from '../mesh/geometry.ts'

/** The painted mesh from which skyboxes and groups are made. It never ships. */
export interface CaptureMesh {
  /** The point in the world that its positions are measured from. */
  origin: Vec3
  geometry: Geometry
}

export const writeCaptureMesh = (store: FileStore, mesh: CaptureMesh): string => store.put(serialize(mesh), 'mesh')

export const parseCaptureMesh = (bytes: Uint8Array): CaptureMesh => deserialize(bytes)

/** Its geometry, measured from another point. */
export function geometryFrom(point: Vec3, { origin, geometry }: CaptureMesh): Geometry {
  const shift = new Matrix4().makeTranslation(...minus(origin, point))
  return withAttribute(geometry, 'POSITION', transformPoints(geometry.attributes.POSITION.values, shift), 3)
}
