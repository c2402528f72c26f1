import type { Plugin } from 'seamwalk/three'

/** B burns the village, or builds it again. Zone state remembers which. */
export const war: Plugin = {
  setup({ world }) {
    const isBurnt = (): boolean => world.state.get('village', 'burnt') === true
    const show = (): void => void world.setLayers([isBurnt() ? 'war' : 'peace']).catch(console.error)
    function onKey({ code, repeat }: KeyboardEvent): void {
      if (code !== 'KeyB' || repeat) return
      world.state.set('village', 'burnt', !isBurnt())
      show()
    }
    addEventListener('keydown', onKey)
    return {
      // The save has been read by now, and no zone has been asked for.
      worldOpened: show,
      dispose: () => removeEventListener('keydown', onKey),
    }
  },
}
