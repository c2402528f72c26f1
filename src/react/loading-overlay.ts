import { useEffect } from 'react'
import { createOverlay } from '../runtime/overlay.ts'
import { useAnyWorld } from './context.ts'

export interface LoadingOverlayProps {
  /** Default: "Loading…". */
  label?: string
  /** Added to the overlay's own class, `seamwalk-overlay`. */
  className?: string
}

/** Covers the page until the world is ready, and shows a notice while the player is held. It may stand anywhere. */
export function LoadingOverlay({ label = 'Loading…', className = '' }: LoadingOverlayProps): null {
  const world = useAnyWorld()
  useEffect(() => {
    const store = world?.store
    const overlay = createOverlay(label, className, () => world?.retry())
    overlay.show(store?.getState())
    const unsubscribe = store?.subscribe(overlay.show)
    return () => {
      unsubscribe?.()
      overlay.dispose()
    }
  }, [world, label, className])
  return null
}
