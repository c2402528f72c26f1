import type { Node } from '@gltf-transform/core'
import { Matrix4, Quaternion, Vector3 } from 'three'

export interface Trs {
  translation: Vector3
  rotation: Quaternion
  scale: Vector3
}

export function decompose(matrix: Matrix4): Trs {
  const translation = new Vector3()
  const rotation = new Quaternion()
  const scale = new Vector3()
  matrix.decompose(translation, rotation, scale)
  return { translation, rotation: rotation.normalize(), scale }
}

/** Whether a node or an instance, which have only translation, rotation and scale, can stand for this matrix. */
export function isUnsheared(matrix: Matrix4): boolean {
  const { translation, rotation, scale } = decompose(matrix)
  const { elements } = new Matrix4().compose(translation, rotation, scale)
  const tolerance = 1e-4 * matrix.getMaxScaleOnAxis()
  return matrix.determinant() !== 0 && elements.every((value, i) => Math.abs(value - matrix.elements[i]) <= tolerance)
}

/** A matrix that flattens has no rotation to recover, so it gives the node only its translation. */
export function setTransform(node: Node, matrix: Matrix4): Node {
  const { translation, rotation, scale } = decompose(matrix)
  node.setTranslation(translation.toArray())
  return matrix.determinant() === 0 ? node : node.setRotation(rotation.toArray()).setScale(scale.toArray())
}
