import { useContext, useEffect } from 'react'
import { useStore } from 'zustand'
import { createOverlay } from '../runtime/overlay.ts'
import { latestWorld, WorldContext } from './context.ts'

export interface LoadingOverlayProps {
  /** Default: "Loading…". */
  label?: string
  /** Added to the overlay's own class, `seamwalk-overlay`. */
  className?: string
}

/** Covers the page until the world is ready, and shows a notice while the player is held. It may stand anywhere. */
export function LoadingOverlay({ label = 'Loading…', className = '' }: LoadingOverlayProps): null {
  const latest = useStore(latestWorld, ({ world }) => world)
  const store = (useContext(WorldContext)?.world ?? latest)?.store
  useEffect(() => {
    const overlay = createOverlay(label, className)
    overlay.show(store?.getState())
    const unsubscribe = store?.subscribe(overlay.show)
    return () => {
      unsubscribe?.()
      overlay.dispose()
    }
  }, [store, label, className])
  return null
}
