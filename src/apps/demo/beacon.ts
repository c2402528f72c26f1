import type { Plugin } from 'seamwalk/three'
import { progressOf, SHELLS } from './progress.ts'

/** Has the beacon's layer on while every shell is found. The shells are saved, so the layer need not be. */
export const beaconPlugin: Plugin = {
  setup({ world }) {
    /** What was last asked for. Null has the next change of state ask again. */
    let isLit: boolean | null = null

    function followShells(): void {
      const hasAll = progressOf(world.state.entries()).shells.length >= SHELLS
      if (hasAll === isLit || !world.info()?.layers.includes('beacon')) return
      isLit = hasAll
      world.setLayers(hasAll ? ['beacon'] : []).catch(() => {
        isLit = null
      })
    }

    return {
      // The save has been read by now, and no zone has been asked for.
      worldOpened() {
        isLit = null
        followShells()
      },
      dispose: world.state.subscribe(followShells),
    }
  },
}
