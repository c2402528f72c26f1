import { useEffect } from 'react'
import { prefersStillness } from '../features/dom.ts'
import { createOverlay } from '../features/loading-overlay/element.ts'
import { useAnyWorld } from './context.ts'

export interface LoadingOverlayProps {
  /** Default: "Loading…". */
  label?: string
  /** Added to the overlay's own class, `seamwalk-overlay`. */
  className?: string
  /** Seconds that a transition takes to cover the scene, and to reveal it. Default 0.3, or none under reduced motion. */
  fade?: number
}

/** Covers the page until the world is ready and during transitions, and shows a notice while the player is held. It may stand anywhere. */
export function LoadingOverlay({ label = 'Loading…', className = '', fade = 0.3 }: LoadingOverlayProps): null {
  const world = useAnyWorld()
  useEffect(() => {
    const store = world?.store
    const overlay = createOverlay({ label, className, fade, retry: () => world?.retry() })
    const takeDown = world?.screenFade.hang(prefersStillness() ? 0 : fade)
    overlay.show(store?.getState())
    const unsubscribe = store?.subscribe(overlay.show)
    return () => {
      unsubscribe?.()
      takeDown?.()
      overlay.dispose()
    }
  }, [world, label, className, fade])
  return null
}
