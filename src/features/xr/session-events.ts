import type { EventDispatcher } from 'three'
import type { Host } from '../../world/api/index.ts'

/** The two renderers have the same events, under types that do not match. */
export const sessionEventsOf = ({
  xr,
}: Host['renderer']): EventDispatcher<{ sessionstart: object; sessionend: object }> => xr
