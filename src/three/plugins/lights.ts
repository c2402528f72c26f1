import { Vector3 } from 'three'
import { isVisible } from '../../render/scene/objects.ts'
import type { FeatureContext } from '../feature.ts'
import type { BuiltZone } from '../load/zone-loader.ts'
import type { DrawingPlugin, Plugin } from '../plugin.ts'
import { createLightPool, type LightPool, type ZoneLight } from './light-pool.ts'

const visibleLightsOf = ({ model }: BuiltZone): ZoneLight[] =>
  model.chunks.flatMap(({ lights, node }) => lights.filter(isVisible).map((light) => ({ light, weight: node.to })))

/** A world that is suspended, while another loads, is out of the scene. */
const isInScene = ({ object }: BuiltZone): boolean => Boolean(object.parent?.parent)

function shineLights({ host, travel }: Pick<FeatureContext, 'host' | 'travel'>): DrawingPlugin {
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
    drawn(zone: BuiltZone, isDrawn) {
      if (isDrawn) drawn.add(zone)
      else drawn.delete(zone)
    },
    lateUpdate(seconds) {
      resizePool()
      host.camera().getWorldPosition(viewpoint)
      isStill = pool?.update(seconds, [...drawn].filter(isInScene).flatMap(visibleLightsOf), viewpoint) ?? true
    },
    isSettled: () => isStill,
    dispose: () => pool?.root.removeFromParent(),
  }
}

/** Shines the lights of the zones that are drawn, through a pool. */
export const lights = (): Plugin => ({ setup: (context: FeatureContext) => shineLights(context) })
