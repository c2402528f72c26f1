import type { Downloads } from './downloads.ts'
import type { AssetLoader } from './load.ts'

/** Fetches the files of a zone that an observer is heading for, and holds them until its close-up takes them. */
export function downloadLoader(downloads: Downloads, withColliders: boolean): AssetLoader {
  return async ({ request, scope, signal, free }) => {
    await downloads.fetchModel(request.asset, { scope, colliderScope: withColliders ? scope : null, signal })
    return { attach() {}, detach() {}, release: free }
  }
}
