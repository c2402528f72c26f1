import type { Plugin } from 'seamwalk/three'

/** G opens and shuts the gate. An override counts for routes even while the gate's zone is not loaded. */
export const gate: Plugin = {
  setup({ world }) {
    let shut: (() => void) | null = null
    function onKey({ code, repeat }: KeyboardEvent): void {
      if (code !== 'KeyG' || repeat) return
      shut?.()
      shut = shut ? null : world.overrideObject({ zone: 'barracks', name: 'Gate' }, { visible: false })
    }
    window.addEventListener('keydown', onKey)
    return { dispose: () => window.removeEventListener('keydown', onKey) }
  },
}
