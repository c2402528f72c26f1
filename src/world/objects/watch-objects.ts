import type { Plugin } from '../api/world-api.ts'
import type { LoadedZone, ThingListener, ZoneId, Zones } from '../api/zones.ts'
import { checkSelector, type Selector } from './selector.ts'

/** One thing's error must not keep the others from being set up or cleaned up. */
function guarded<Result>(call: () => Result): Result | undefined {
  try {
    return call()
  } catch (error) {
    reportError(error)
    return undefined
  }
}

/** The plugin behind `watchObjects`. */
export function objectWatcher(selector: Selector, listener: ThingListener): Plugin {
  checkSelector(selector, 'watchObjects')
  const cleanups = new Map<LoadedZone, (() => void)[]>()
  /** During a change of world, the next one's zones attach while `world.state` and the rest still mean the last one. */
  const waiting = new Set<LoadedZone>()
  let zones: Zones

  function giveObjects(zone: LoadedZone): void {
    const ofZone: (() => void)[] = []
    cleanups.set(zone, ofZone)
    for (const found of zone.findObjects(selector)) {
      const cleanup = guarded(() => listener({ ...found, zone: zone.id as ZoneId, content: zone }))
      const isCancelled = cleanups.get(zone) !== ofZone
      if (typeof cleanup === 'function') {
        if (isCancelled) guarded(cleanup)
        else ofZone.push(cleanup)
      }
      if (isCancelled) return
    }
  }

  function giveWaiting(): void {
    for (const zone of waiting) {
      if (zones.contentOf(zone.id) !== zone) continue
      waiting.delete(zone)
      giveObjects(zone)
    }
  }

  return {
    setup({ world }) {
      zones = world.zones
    },
    attach(zone) {
      waiting.add(zone)
      giveWaiting()
    },
    update: giveWaiting,
    detach(zone) {
      const ofZone = cleanups.get(zone) ?? []
      waiting.delete(zone)
      cleanups.delete(zone)
      for (const cleanup of ofZone) guarded(cleanup)
    },
  }
}
