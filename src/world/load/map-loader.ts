import { RepeatWrapping, SRGBColorSpace, type Texture } from 'three'
import type { LateBackend } from '../../render/late-backend.ts'
import type { TextureStore } from '../../render/textures/texture-store.ts'
import { createDisposeScope, disposeNow } from '../../tasks/dispose-scope.ts'

/** See `PluginContext.loadMap`. */
export type MapLoader = (file: string, signal: AbortSignal, onLoad: (map: Texture) => void) => void

/** `persist` runs a load until it succeeds, and reports its failures. */
export function mapLoader(
  backend: LateBackend,
  textures: TextureStore,
  persist: (load: () => Promise<void>) => void,
): MapLoader {
  return (file, signal, onLoad) => {
    const scope = createDisposeScope()
    // Sampled as the white map that it replaces, or a software driver would compile again.
    const settings = { colorSpace: SRGBColorSpace, wrapS: RepeatWrapping, wrapT: RepeatWrapping }
    const map = Object.assign(backend.createMap(), settings)
    scope.add(() => map.dispose())
    signal.addEventListener('abort', () => disposeNow(scope))
    persist(async () => {
      try {
        if (!signal.aborted) await textures.take(map, { file, isColour: true, needsMipmaps: false }, scope, () => 0)
      } catch (error) {
        if (!signal.aborted) throw error
      }
      if (!signal.aborted) onLoad(map)
    })
  }
}
