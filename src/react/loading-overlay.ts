import { useEffect } from 'react'
import { createOverlayElement, type LoadingOverlayOptions } from '../features/loading-overlay/element.ts'
import { loadingOverlay } from '../features/loading-overlay/loading-overlay.ts'
import { useChosenWorld, type WorldChoice } from './context.ts'

export interface LoadingOverlayProps extends LoadingOverlayOptions, WorldChoice {}

/** Covers the page until the world is ready and during transitions, and shows a notice while the player is held. It may stand anywhere. */
export function LoadingOverlay({ world, label, className, fade }: LoadingOverlayProps): null {
  const context = useChosenWorld(world)
  useEffect(() => {
    const options = { label, className, fade }
    if (context) return context.world.addPlugin(loadingOverlay(options))
    // Outside the canvas it is there before its world, and covers the page meanwhile.
    return createOverlayElement(options, () => {}).dispose
  }, [context, label, className, fade])
  return null
}
