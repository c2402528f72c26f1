// EXT_mesh_gpu_instancing.
import type { Node } from '@gltf-transform/core'
import type { InstancedMesh } from '@gltf-transform/extensions'
import { Matrix4, Quaternion, Vector3 } from 'three'
import { floatsOf } from '../mesh/geometry.ts'

export interface InstanceReader {
  /** 0 for a node that has no instances. */
  count: number
  hasPositiveScales: boolean
  /** Writes an instance's matrix, relative to the node. */
  read(instance: number, out: Matrix4): Matrix4
}

export const instancingOf = (node: Node): InstancedMesh | null =>
  node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing')

export function createInstanceReader(node: Node): InstanceReader {
  const batch = instancingOf(node)
  const [translations, rotations, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const accessor = batch?.getAttribute(name)
    return accessor ? floatsOf(accessor) : null
  })
  const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)]
  return {
    count: batch?.listAttributes()[0]?.getCount() ?? 0,
    hasPositiveScales: scales?.every((value) => value > 0) ?? true,
    read(i, out) {
      if (translations) translation.set(translations[i * 3], translations[i * 3 + 1], translations[i * 3 + 2])
      if (rotations) rotation.set(rotations[i * 4], rotations[i * 4 + 1], rotations[i * 4 + 2], rotations[i * 4 + 3])
      if (scales) scale.set(scales[i * 3], scales[i * 3 + 1], scales[i * 3 + 2])
      return out.compose(translation, rotation, scale)
    },
  }
}

/** The transforms, relative to the node, at which it draws its mesh. */
export function instanceMatricesOf(node: Node): Matrix4[] {
  if (!instancingOf(node)?.listAttributes()[0]) return [new Matrix4()]
  const { count, read } = createInstanceReader(node)
  return Array.from({ length: count }, (_, i) => read(i, new Matrix4()))
}
