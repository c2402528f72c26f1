import type { Plugin } from '../../world/api/index.ts'
import { prefersReducedMotion } from '../dom.ts'
import { createOverlayElement, DEFAULT_FADE, type LoadingOverlayOptions } from './element.ts'

/** Covers the page until the world is ready and during transitions, and shows a notice while the player is held. */
export const loadingOverlay = (options: LoadingOverlayOptions = {}): Plugin => ({
  setup({ world, addTransitionCover }) {
    const overlay = createOverlayElement(options, world.retry)
    const removeFromFade = addTransitionCover(prefersReducedMotion() ? 0 : (options.fade ?? DEFAULT_FADE))
    const unsubscribe = world.store.subscribe(overlay.show)
    overlay.show(world.store.getState())
    return {
      dispose() {
        unsubscribe()
        removeFromFade()
        overlay.dispose()
      },
    }
  },
})
