import type { Plugin } from '../../world/api/index.ts'
import { openSaveFile } from './save-file.ts'
import type { SaveOptions } from './save-format.ts'
import { SavedPose } from './saved-pose.ts'

/** Keeps zone state, and perhaps the player's pose, over page reloads, and shares it with the app's other tabs. */
export const save = (options: SaveOptions): Plugin => ({
  setup(context) {
    const { world, savedValues: values, setStatus } = context
    const mayKeep = options.pose === true ? () => true : options.pose
    const pose = mayKeep ? new SavedPose(context, mayKeep) : null

    function onError(saveError: Error | null): void {
      if (saveError?.message !== world.store.getState().saveError?.message) setStatus({ saveError })
    }

    /** A page that comes back from the browser's history has missed what other tabs wrote meanwhile. */
    function onShown({ persisted }: PageTransitionEvent): void {
      file.setClosing(false)
      if (persisted) file.refresh(null)
    }

    function flush(): void {
      pose?.flush()
      file.flush()
    }

    function close(): void {
      pose?.flush()
      file.setClosing(true)
    }

    const file = openSaveFile(options, { receive: values.receive, receiveAll: values.receiveAll, onError })
    const lifetime = new AbortController()
    const { signal } = lifetime
    values.setStorage(file)
    window.addEventListener('storage', ({ key }) => file.refresh(key), { signal })
    window.addEventListener('pageshow', onShown, { signal })
    window.addEventListener('pagehide', close, { signal })
    // A phone may end a hidden page with no further event.
    document.addEventListener('visibilitychange', flush, { signal })
    return {
      worldOpened: () => pose?.resume(),
      lateUpdate: (seconds) => pose?.update(seconds),
      dispose() {
        lifetime.abort()
        pose?.dispose()
        // The file stays in use, since what lived in the zones writes its last values after this.
        file.setClosing(true)
      },
    }
  },
})
