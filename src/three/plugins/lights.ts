import { Vector3 } from 'three'
import type { FeatureContext } from '../feature.ts'
import type { BuiltZone } from '../load/zone-loader.ts'
import type { Plugin } from '../plugin.ts'
import { isVisible } from '../webgl/objects.ts'
import { keepDrawn } from './drawn-zones.ts'
import { createLightPool, type LightPool, type ZoneLight } from './light-pool.ts'

const visibleLightsOf = ({ model }: BuiltZone): ZoneLight[] =>
  model.chunks.flatMap(({ lights, range }) =>
    lights.filter(isVisible).map((light) => ({ light, weight: range.value.y })),
  )

function shineLights({ host, travel }: Pick<FeatureContext, 'host' | 'travel'>): Plugin {
  const drawn = new Set<BuiltZone>()
  const viewpoint = new Vector3()
  let pool: (LightPool & { size: string }) | null = null
  let isStill = true

  /** The pool has the size that the world's bake asks for. It is in the scene before anything is warmed. */
  function resizePool(): void {
    const counts = travel.active.streamer?.graph.manifest.lights
    if (!counts) return
    const size = [counts.point, counts.spot, counts.directional].join()
    if (size === pool?.size) return
    pool?.root.removeFromParent()
    pool = { ...createLightPool(counts), size }
    host.scene.add(pool.root)
  }

  return {
    attach(zone: BuiltZone) {
      drawn.add(zone)
    },
    lateUpdate(seconds) {
      resizePool()
      keepDrawn(drawn)
      host.camera().getWorldPosition(viewpoint)
      isStill = pool?.update(seconds, [...drawn].flatMap(visibleLightsOf), viewpoint) ?? true
    },
    isSettled: () => isStill,
    dispose: () => pool?.root.removeFromParent(),
  }
}

/** Shines the lights of the zones that are drawn, through a pool. */
export const lights = (): Plugin => ({ setup: (context: FeatureContext) => shineLights(context) })
