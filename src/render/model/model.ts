import type { AnimationClip, Light, Mesh, Object3D } from 'three'
import type { NumberArray } from '../../decode/payload.ts'
import type { ChunkHandle, ModelHandle } from '../../streaming/handles.ts'
import type { FadingGroup } from '../scene/fading-group.ts'
import type { DormantGroup } from '../scene/objects.ts'

export interface Chunk extends ChunkHandle {
  readonly node: FadingGroup
  readonly lights: Light[]
}

/** A baked model as three objects. */
export interface Model {
  root: FadingGroup
  chunks: Chunk[]
  clips: AnimationClip[]
  /** By marker: first kept objects and their meshes, and then the empties that stand for static ones. */
  markers: Object3D[]
  firstStaticMarker: number
  dormantGroups: DormantGroup[]
  /** The meshes that have markers, for their vertices or for their instances. */
  mergedMeshes: Mesh[]
  /** For each instanced mesh, which marker each of its instances belongs to. See `BakedNode.objectRuns`. */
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
