import type { Plugin } from '../../world/api/index.ts'
import { createCanvasLayer } from '../canvas-layer.ts'

/** The canvas's own outline would lie outside a page that it fills. */
const STYLE = `
:where(canvas:focus-visible ~ .seamwalk-canvas-focus){outline:3px solid var(--seamwalk-accent,#9fd3ff);outline-offset:-3px}`

export interface CanvasLabelOptions {
  /** What a screen reader says of the canvas. The default names the keys that walk and look. */
  label?: string
}

const LABEL = '3D view. W, A, S and D or the arrow keys walk and turn. Page Up and Page Down look up and down.'

/** Names the canvas for screen readers, and lets the keyboard reach it. */
export const canvasLabel = ({ label = LABEL }: CanvasLabelOptions = {}): Plugin => ({
  setup({ host }) {
    const canvas = host.renderer.domElement
    // In an application, a screen reader leaves the keys to the page.
    const attributes = Object.entries({ role: 'application', 'aria-label': label, tabindex: '0' })
    const before = attributes.map(([name]) => [name, canvas.getAttribute(name)] as const)
    for (const [name, value] of attributes) canvas.setAttribute(name, value)
    const ring = createCanvasLayer(canvas, STYLE)
    ring.element.classList.add('seamwalk-canvas-focus')
    return {
      dispose() {
        ring.dispose()
        for (const [name, value] of before) {
          if (value === null) canvas.removeAttribute(name)
          else canvas.setAttribute(name, value)
        }
      },
    }
  },
})
