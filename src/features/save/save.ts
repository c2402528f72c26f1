import type { FeatureContext } from '../../three/feature.ts'
import type { Plugin } from '../../three/plugin.ts'
import { openSaveFile, type SaveOptions } from './save-file.ts'

/** Keeps zone state over page reloads. */
export const save = (options: SaveOptions): Plugin => ({
  setup({ values, store }: FeatureContext) {
    function onError(saveError: Error | null): void {
      if (saveError?.message !== store.getState().saveError?.message) store.setState({ saveError })
    }
    // It stays after the world is disposed of, since what lived in the zones writes its last values then.
    values.setStorage(openSaveFile(options, onError))
  },
})
