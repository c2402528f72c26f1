import type { Plugin } from '../../world/api/index.ts'
import { gamepadInput } from './gamepad.ts'
import { keyboardInput } from './keyboard.ts'
import { type PointerOptions, pointerInput } from './pointer.ts'
import { clickOnSecondTouch } from './second-touch.ts'

/** Steers the player by keyboard and mouse, gamepad and touch. `options` is asked whenever it is needed. */
export const controls = (options: () => PointerOptions): Plugin => ({
  setup({ host }) {
    const lifetime = new AbortController()
    const devices = [
      keyboardInput(() => options().controls, lifetime.signal),
      pointerInput(host.renderer.domElement, options, lifetime.signal),
      gamepadInput(),
    ]
    clickOnSecondTouch(host.renderer.domElement, lifetime.signal)
    return {
      readInput(input, seconds) {
        // The devices are read even while they are ignored, so that nothing pressed meanwhile acts later.
        const into = options().controls ? input : { ...input }
        for (const read of devices) read(into, seconds)
      },
      dispose: () => lifetime.abort(),
    }
  },
})
