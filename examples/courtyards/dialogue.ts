import type { Marker, Plugin } from 'seamwalk/three'
import { onUse } from './on-use.ts'

/** Shows what a marker `says`. The player stands still until that is closed. */
export const dialogue: Plugin = {
  setup({ world }) {
    const dialog = document.querySelector('dialog') as HTMLDialogElement
    const text = dialog.querySelector('p') as HTMLElement
    let speakers: Marker[] = []

    function talkTo({ properties }: Marker): void {
      if (dialog.open) return
      text.textContent = String(properties.says)
      dialog.showModal()
      const unlock = world.lockInput()
      dialog.addEventListener('close', unlock, { once: true })
    }

    return {
      async worldOpened() {
        speakers = await world.findMarkers({ property: 'says' })
      },
      dispose: onUse(world, () => speakers, talkTo),
    }
  },
}
