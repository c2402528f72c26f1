import { useEffect } from 'react'
import type { WorldApi } from 'seamwalk/react'
import { options } from './options.ts'

/** Starts the service worker of a site that was built with `--offline`. Its downloads wait for the first step. */
export function useOffline(world: WorldApi | null): void {
  useEffect(() => {
    const script = options.serviceWorker
    if (!world || !script) return
    async function register(url: string): Promise<void> {
      await navigator.serviceWorker.register(url)
    }
    const stop = world.store.subscribe(({ ready }) => {
      if (!ready) return
      stop()
      // Plain HTTP, a private window or a sandboxed frame may have none. The site then works as any other does.
      register(script).catch((error: unknown) => console.warn('This site cannot be kept for use offline.', error))
    })
    return stop
  }, [world])
}
