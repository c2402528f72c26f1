import type { WorldCues } from '../../streaming/state/store.ts'
import type { FeatureContext } from '../feature.ts'
import { manifestUrlOf } from '../load/manifest-url.ts'
import type { WorldApi } from '../api/world-api.ts'

type Parts = Pick<
  FeatureContext,
  'host' | 'store' | 'events' | 'values' | 'travel' | 'observers' | 'ground' | 'physics'
>

/** The public methods that only pass a call on to one of a world's parts. */
export function createWorldMethods(
  parts: Parts,
): Omit<WorldApi, 'settled' | 'addPlugin' | 'overrideObject' | 'addObserver'> {
  const { host, store, events, values, travel, observers, ground, physics } = parts

  function emit(name: keyof WorldCues, event: WorldCues[keyof WorldCues]): void {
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

  return {
    travel: (to) => travel.travel(to),
    open: async (source, to) => travel.travel(to ?? null, { url: manifestUrlOf(source) }),
    pin: (zone) => travel.current.pin(zone),
    retry() {
      travel.active.retry()
      host.invalidate()
    },
    on: events.on as WorldApi['on'],
    emit: emit as WorldApi['emit'],
    position: () => observers.primaryBody.position(),
    state: values,
    store,
    objectAt: (intersection) => travel.current.zones.objectAt(intersection),
    groundAt: (position) => ({
      height: physics?.groundBelow(position, Infinity) ?? null,
      isReady: ground.isSolidAt(position),
    }),
  }
}
