import { Matrix4, type Mesh } from 'three'
import type { Model } from './model.ts'

/**
 * three works out every matrix again in each drawing, since the scene forces that on all below it. Here the force stops
 * at a model's root, unless that has moved, and chunks and their merged meshes ask for no update of their own. All that an
 * app can move hangs below a plain group, and is updated as ever. Call once the matrices are up to date.
 */
export function skipStaticMatrices({ root, chunks }: Model): void {
  for (const { node } of chunks) {
    if (node === root) continue
    node.matrixAutoUpdate = false
    for (const child of node.children) if ((child as Mesh).geometry) child.matrixAutoUpdate = false
  }
  const last = new Matrix4().copy(root.matrixWorld)
  root.updateMatrixWorld = () => {
    root.matrixWorldNeedsUpdate = true
    root.updateWorldMatrix(false, false)
    const hasMoved = !last.equals(root.matrixWorld)
    if (hasMoved) last.copy(root.matrixWorld)
    for (const child of root.children) child.updateMatrixWorld(hasMoved)
  }
}
