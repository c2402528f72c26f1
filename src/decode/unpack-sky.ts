import type { Material, Mesh } from 'three'
import { decodeDepth, FACE_SIZE, unproject, VERTEX_STEP } from '../format/cube.ts'
import { BAKED_KEY, type BakedMaterial } from '../format/extras.ts'

/** If a mesh is a face of a skybox, turns its columns, rows and depths into what the shader reads. */
export function unpackSky({ geometry, material }: Mesh): void {
  const { face }: BakedMaterial = (material as Material).userData[BAKED_KEY] ?? {}
  if (!face) return
  const { position, _projected } = geometry.attributes
  for (let i = 0; i < position.count; i++) {
    const x = position.getX(i) * VERTEX_STEP
    const y = position.getY(i) * VERTEX_STEP
    const depth = decodeDepth(position.getZ(i))
    position.setXYZ(i, ...unproject(face, x, y, depth))
    // Multiplied by depth, and divided again for each fragment: that projects the image from the eye.
    _projected.setXYZ(i, (x / FACE_SIZE) * depth, ((y - face.top) / face.rows) * depth, depth)
  }
}
