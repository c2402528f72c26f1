import { Box3 } from 'three'
import type { SurfacePatch } from '../../format/detail.ts'
import type { DetailStreamer } from '../../streaming/detail/detail-streamer.ts'
import type { DetailHandle } from '../../streaming/handles.ts'
import { createDisposeScope, type DisposeScope, disposeNow } from '../../tasks/dispose-scope.ts'

/** Metres by which the box around moved objects grows at once, so that a moving object does not cause a new plan in every frame. */
const STRIDE = 4

/** A zone's use of a cluster. It is seen on its baked patches, and wherever the app has moved its objects to. */
export class ClusterUse {
  readonly #use: (patches: readonly SurfacePatch[], scope: DisposeScope) => void
  readonly #patches: readonly SurfacePatch[]
  readonly #moved = new Box3()
  #movedScope = createDisposeScope()

  constructor(
    detail: Pick<DetailStreamer, 'use'>,
    { cluster, zone, patches }: { cluster: DetailHandle; zone: string; patches: readonly SurfacePatch[] },
    scope: DisposeScope,
  ) {
    this.#use = (each, until) => detail.use(cluster, zone, each, until)
    this.#patches = patches
    this.#use(patches, scope)
    scope.add(() => disposeNow(this.#movedScope))
  }

  extendTo(bounds: Box3): void {
    if (this.#moved.containsBox(bounds)) return
    const { min, max } = this.#moved.union(bounds.clone().expandByScalar(STRIDE))
    const box = { min: min.toArray(), max: max.toArray() }
    const area = this.#patches.reduce((most, patch) => Math.max(most, patch.area), 0)
    const scale = this.#patches.reduce((most, patch) => Math.max(most, patch.scale), 0)
    disposeNow(this.#movedScope)
    this.#movedScope = createDisposeScope()
    this.#use([{ box, area, scale }], this.#movedScope)
  }
}
