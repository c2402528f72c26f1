import type { Vec3 } from '../../format/space.ts'
import type { WorldCues } from '../../streaming/state/store.ts'
import type { RouteWalkOptions, RouteWalkResult } from '../api/player.ts'
import type { WorldApi } from '../api/world-api.ts'
import { manifestUrlOf } from '../load/manifest-url.ts'
import { objectWatcher } from '../objects/watch-objects.ts'
import { addAppObserver } from '../observers/app-observer.ts'
import type { WorldParts } from '../parts.ts'
import { findMarkers } from '../zones/find-markers.ts'
import { goalOf, settingsOf } from './travel-goal.ts'
import { warmObject } from './warm-object.ts'

function emit({ travel, events }: WorldParts, name: keyof WorldCues, event: WorldCues[keyof WorldCues]): void {
  if (name === 'travel' && 'to' in event) {
    const url = event.source === undefined ? undefined : manifestUrlOf(event.source)
    // A travel announces itself on its channel, and the overlay shows its failure.
    travel.travel(event.to, { url }).catch(() => {})
  } else if (name === 'audio' && 'kind' in event && event.kind === 'music') {
    events.emitSticky(name, event)
  } else {
    events.emit(name, event)
  }
}

export const isAboveZero = (value = 1): boolean => Number.isFinite(value) && value > 0

async function walk(
  { observers }: WorldParts,
  caller: string,
  points: readonly Vec3[],
  options: RouteWalkOptions,
): Promise<RouteWalkResult> {
  const { player } = observers.primaryBody
  if (!player) throw new Error(`${caller} needs a <Player> in the <World>, or the player plugin.`)
  if (!points.every((point) => Number.isFinite(point[0] + point[2])) || !isAboveZero(options.speed)) {
    throw new Error(`${caller} needs a place of three numbers, and a speed above 0.`)
  }
  return points.length === 0 ? 'arrived' : player.walk(points, options)
}

/** The public methods that only pass a call on to one of a world's parts. */
export function createWorldMethods(
  parts: WorldParts,
): Omit<WorldApi, 'settled' | 'overrideObject' | 'overrides' | 'navigation'> {
  const { host, settings, store, events, travel, zones, observers, readiness, physics, cameraControllers } = parts
  return {
    travel: async (to, options) => travel.travel(goalOf(to, options), settingsOf(options)),
    open: async (source, to = null, options = {}) =>
      travel.travel(goalOf(to, options), { ...settingsOf(options), url: manifestUrlOf(source) }),
    setLayers: (names) => travel.target.setLayers(names),
    isTravelling: () => travel.isTravelling,
    delayArrival: travel.delayArrival,
    prefetch: (exit) => travel.current.streamer?.prefetch(exit.to) ?? (() => {}),
    info: () => zones.infoOf(travel.current),
    zones,
    cache: { get: (url) => travel.current.cache.get(url), add: (url) => travel.current.cache.add(url) },
    findMarkers: (selector) => findMarkers(travel.active, selector),
    pin: (zone) => travel.current.pin(zone),
    keepLoaded: () => travel.current.streamer?.retain() ?? (() => {}),
    retry() {
      travel.active.retry()
      host.invalidate()
    },
    on: events.on as WorldApi['on'],
    emit: ((name: keyof WorldCues, event: WorldCues[keyof WorldCues]) => emit(parts, name, event)) as WorldApi['emit'],
    position: () => observers.primaryBody.position(),
    pose: observers.pose,
    input: parts.input.input,
    lockInput: parts.input.locks.add,
    isInputLocked: () => parts.input.locks.isLocked,
    walkTo: async (to, { speed } = {}) =>
      (await walk(parts, 'walkTo', [to], { speed })) === 'arrived' ? 'arrived' : 'blocked',
    walkAlong: (points, options = {}) => walk(parts, 'walkAlong', points, options),
    takeCamera(controller, priority) {
      const remove = cameraControllers.add(controller, priority)
      host.invalidate()
      return () => {
        remove()
        host.invalidate()
      }
    },
    cameraPriority: () => cameraControllers.topPriority,
    state: parts.values,
    store,
    watchObjects: (selector, listener) => parts.plugins.add(objectWatcher(selector, listener)),
    game: () => parts.game.current,
    raycast: (raycaster) => raycaster.intersectObject(parts.root),
    objectAt: (intersection) => travel.current.zones.objectAt(intersection),
    groundAt: (position) => ({
      height: physics?.groundBelow(position, Infinity) ?? null,
      isReady: readiness.isSolidAt(position),
    }),
    addObserver: (target, options = {}) =>
      addAppObserver(parts, typeof target === 'function' ? target : () => target, options),
    warm: (object) => warmObject(parts, object),
    setOptions(options) {
      settings.change(options)
      host.invalidate()
    },
    addPlugin: parts.plugins.add,
  }
}
