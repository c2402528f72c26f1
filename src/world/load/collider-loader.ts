import type { LoadedAsset } from '../../streaming/zones/life-cycle.ts'
import { withScope } from '../../tasks/dispose-scope.ts'
import type { Physics, SolidZone } from '../physics/physics.ts'
import { colliderShapesOf } from './collider-shapes.ts'
import type { Downloads } from './downloads.ts'
import type { Load } from './load.ts'

/** Loads a zone's colliders and nothing else, for observers that have `collidersOnly`. */
export class ColliderLoader {
  readonly #attached = new Map<string, SolidZone>()
  readonly #downloads: Downloads
  readonly #physics: Physics | null
  #isSuspended = false

  constructor(downloads: Downloads, physics: Physics | null) {
    this.#downloads = downloads
    this.#physics = physics
  }

  /** Whether queries see the colliders that were loaded for a zone. */
  isSolid(id: string): boolean {
    const zone = this.#attached.get(id)
    return zone !== undefined && this.#physics?.isSolid(zone) === true
  }

  setSuspended(isSuspended: boolean): void {
    if (isSuspended === this.#isSuspended) return
    this.#isSuspended = isSuspended
    for (const zone of this.#attached.values()) this.#physics?.colliders.setEnabled(zone, !isSuspended)
  }

  readonly load = async (load: Load): Promise<LoadedAsset> => {
    const { id, asset } = load.request
    const { colliders } = this.#physics as Physics
    const zone: SolidZone = { id, colliderShapes: [] }
    await withScope(async (scratch) => {
      const files = await this.#downloads.fetchColliders(asset, scratch, load.signal)
      load.beginWarming()
      load.beforeFree = () => colliders.remove(zone)
      zone.colliderShapes = colliderShapesOf(files.colliders, files.sharedGeometries)
      await load.run(colliders.build(zone))
      zone.colliderShapes = []
    })
    return {
      attach: () => {
        this.#attached.set(id, zone)
        colliders.setEnabled(zone, !this.#isSuspended)
      },
      detach: () => {
        this.#attached.delete(id)
        colliders.setEnabled(zone, false)
      },
      release: load.free,
    }
  }
}
