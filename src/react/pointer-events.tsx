import type { EventHandlers, ThreeEvent } from '@react-three/fiber'
import type { ReactNode } from 'react'
import type { Object3D } from 'three'
import type { ExportedObject, WorldApi } from '../world/api/index.ts'

/** An event of react-three-fiber's, on the nearest surface of the world. */
export type WorldPointerEvent<Native = PointerEvent> = ThreeEvent<Native> & {
  /** The object that was exported there, even if it was merged. Null for a stand-in, or one with no name. */
  exported: ExportedObject | null
}

const MOUSE_EVENTS = ['onClick', 'onDoubleClick', 'onContextMenu'] as const
const POINTER_EVENTS = [
  'onPointerDown',
  'onPointerUp',
  'onPointerMove',
  'onPointerOver',
  'onPointerOut',
  'onPointerEnter',
  'onPointerLeave',
] as const

export type WorldEventHandlers = Partial<
  Record<(typeof MOUSE_EVENTS)[number], (event: WorldPointerEvent<MouseEvent>) => void> &
    Record<(typeof POINTER_EVENTS)[number], (event: WorldPointerEvent) => void> & {
      onWheel(event: WorldPointerEvent<WheelEvent>): void
    }
> &
  Pick<EventHandlers, 'onPointerMissed'>

/** The `attach` of a `<primitive>` whose object is in the scene already. */
export const stayInPlace = (): (() => void) => () => {}

interface PointerEventsProps {
  world: WorldApi
  root: Object3D
  handlers: WorldEventHandlers
}

/** Gives the world's root those handlers that there are. With none, react-three-fiber casts no ray at it. */
export function PointerEvents({ world, root, handlers }: PointerEventsProps): ReactNode {
  const wrapped: Record<string, (event: ThreeEvent<MouseEvent>) => void> = {}
  for (const name of [...MOUSE_EVENTS, ...POINTER_EVENTS, 'onWheel'] as const) {
    const handler = handlers[name] as ((event: WorldPointerEvent<MouseEvent>) => void) | undefined
    if (!handler) continue
    wrapped[name] = (event) => {
      // A wall hides what is behind it. Stopping an event that leaves would have it leave again.
      if (name !== 'onPointerOut' && name !== 'onPointerLeave') event.stopPropagation()
      handler({ ...event, exported: world.objectAt(event) })
    }
  }
  return <primitive object={root} attach={stayInPlace} onPointerMissed={handlers.onPointerMissed} {...wrapped} />
}
