import { Vector3 } from 'three'
import { shallow } from 'zustand/vanilla/shallow'
import {
  isVisible,
  type LightCounts,
  type LoadedZone,
  type Plugin,
  type PluginContext,
  type ZoneLight,
} from '../../world/api/index.ts'
import { createLightPool, type LightPool } from './light-pool.ts'

/** A light of a zone that is drawn, and how it was when the pool was last shared out. */
interface WatchedLight extends ZoneLight {
  zone: LoadedZone
  wasOn: boolean
  position: Vector3
}

/** The pool is shared out again once the camera or a light has moved this many metres. */
const STRIDE = 0.5
const vector = new Vector3()

const lightsOf = (zone: LoadedZone): WatchedLight[] =>
  zone.lights.map((light) => ({ ...light, zone, wasOn: false, position: new Vector3() }))

/** A world that is suspended, while another loads, is out of the scene. */
const isOn = ({ light, zone }: WatchedLight): boolean => Boolean(zone.object.parent?.parent) && isVisible(light)

/** An app may hide or move a light, and three tells nobody. */
function hasChanged(watched: WatchedLight): boolean {
  if (isOn(watched) !== watched.wasOn) return true
  return watched.wasOn && vector.setFromMatrixPosition(watched.light.matrixWorld).distanceTo(watched.position) > STRIDE
}

function shineLights({ host }: PluginContext): Plugin {
  let watched: WatchedLight[] = []
  /** From where the pool was last shared out. Null if it must be again. */
  let viewpoint: Vector3 | null = null
  let pool: (LightPool & { counts: LightCounts }) | null = null
  let isStill = true

  /** The pool has the size that the world's bake asks for. It is in the scene before anything is warmed. */
  function resizePool(counts: LightCounts): void {
    if (shallow(counts, pool?.counts)) return
    pool?.root.removeFromParent()
    pool = { ...createLightPool(counts), counts }
    host.scene.add(pool.root)
    viewpoint = null
  }

  function isChoiceStale(): boolean {
    if (!viewpoint) return true
    if (watched.length === 0) return false
    return host.camera().getWorldPosition(vector).distanceTo(viewpoint) > STRIDE || watched.some(hasChanged)
  }

  function choose(): void {
    viewpoint = host.camera().getWorldPosition(new Vector3())
    for (const each of watched) {
      each.wasOn = isOn(each)
      each.light.getWorldPosition(each.position)
    }
    pool?.choose(
      watched.filter(({ wasOn }) => wasOn),
      viewpoint,
    )
  }

  return {
    worldOpened: ({ lights: counts }) => resizePool(counts),
    zoneShown(zone) {
      watched = [...watched, ...lightsOf(zone)]
      viewpoint = null
    },
    zoneHidden(zone) {
      watched = watched.filter((each) => each.zone !== zone)
      viewpoint = null
    },
    lateUpdate(seconds) {
      if (isChoiceStale()) choose()
      isStill = pool?.update(seconds) ?? true
    },
    isSettled: () => isStill,
    dispose: () => pool?.root.removeFromParent(),
  }
}

/** Shines the lights of the zones that are drawn, through a pool. */
export const lights = (): Plugin => ({ setup: shineLights })
