import type { AnimationClip, Light, Mesh, Object3D } from 'three'
import type { NumberArray } from '../../decode/payload.ts'
import type { ChunkHandle, ModelHandle } from '../../streaming/handles.ts'
import type { FadingGroup } from '../scene/fading-group.ts'
import type { MergedGroup } from '../scene/objects.ts'

export interface Chunk extends ChunkHandle {
  readonly node: FadingGroup
  readonly lights: Light[]
}

/** A baked model as three objects. */
export interface Model {
  root: FadingGroup
  chunks: Chunk[]
  clips: AnimationClip[]
  /** First the addressable objects and their meshes, and then the empties that stand for static ones. */
  objectsById: Object3D[]
  firstStaticId: number
  /** The static objects that have no mesh which is drawn. */
  emptyIds: Set<number>
  mergedGroups: MergedGroup[]
  /** The meshes that have object ids, for their vertices or for their instances. */
  mergedMeshes: Mesh[]
  /** For each instanced mesh, which object each of its instances belongs to. See `BakedNode.objectRuns`. */
  objectRuns: Map<Object3D, NumberArray>
  /** The meshes of each cluster, by its index. */
  clusters: { mesh: Mesh; slot: number }[][]
}

/** While the model is shown, it is below `parent`. `onShown` hears of each change. */
export function handleOf({ root, chunks }: Model, parent: Object3D, onShown?: (isShown: boolean) => void): ModelHandle {
  return {
    chunks,
    setShown(isShown) {
      if (isShown) parent.add(root)
      else root.removeFromParent()
      onShown?.(isShown)
    },
  }
}
