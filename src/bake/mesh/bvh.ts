import { BufferAttribute, BufferGeometry } from 'three'
import { MeshBVH } from 'three-mesh-bvh'
import type { Geometry } from './geometry.ts'

/** A tree for casting rays at a geometry's triangles. */
export function bvhOf({ attributes, indices }: Geometry): MeshBVH {
  const position = new BufferAttribute(attributes.POSITION.values, 3)
  // A copy, since the tree reorders its index.
  const index = new BufferAttribute(indices.slice(), 1)
  return new MeshBVH(new BufferGeometry().setAttribute('position', position).setIndex(index))
}
