import { failureOf, type WorldEvents } from '../state/store.ts'
import type { AssetStatus, ZoneState } from './life-cycle.ts'

/** An event, with the name of its channel. */
export type NamedEvent = { [Name in keyof WorldEvents]: [Name, WorldEvents[Name]] }[keyof WorldEvents]

/** What an app hears when an asset has changed state. */
export function eventsOfChange({ request, state, error, failures }: AssetStatus, from: ZoneState): NamedEvent[] {
  const { kind, id: zone } = request
  const events: NamedEvent[] = []
  // A failed prefetch is not reported. If the zone is needed, its close-up fails too, and that is reported.
  if (state === 'failed' && error && kind !== 'download') {
    const isOfZone = !['sky', 'group', 'backdrop', 'modeScene'].includes(kind)
    events.push(['error', failureOf(isOfZone ? zone : null, error, failures)])
  }
  if (kind !== 'closeup') return events
  events.push(['state', { zone, state, from }])
  if (state === 'attached') events.push(['attach', { zone }])
  // A released asset is taken apart in later tasks, so its objects are still whole when this is heard.
  const wasLoaded = from === 'ready' || from === 'attached'
  if (wasLoaded && (state === 'unloaded' || state === 'queued')) events.push(['free', { zone }])
  return events
}
