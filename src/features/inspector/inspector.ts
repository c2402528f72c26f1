import type { Plugin } from '../../world/api/index.ts'
import { inspectorButton } from './button.ts'
import { inspectorPanel } from './panel.ts'

export interface InspectorOptions {
  /** False begins with the button that opens it. Default: true. */
  open?: boolean
}

/** Shows a live map of the zones, why each is loaded, memory and frame times. Closed, it leaves a button that opens it. */
export function inspector({ open = true }: InspectorOptions = {}): Plugin {
  return {
    setup({ world }) {
      let remove: (() => void) | undefined
      function show(isOpen: boolean): void {
        remove?.()
        remove = world.addPlugin(isOpen ? inspectorPanel(() => show(false)) : inspectorButton(() => show(true)))
      }
      show(open)
      return { dispose: () => remove?.() }
    },
  }
}
