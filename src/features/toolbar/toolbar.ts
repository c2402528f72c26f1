import { type CanvasLayer, createCanvasLayer } from '../canvas-layer.ts'
import { element } from '../dom.ts'

const STYLE = `
:where(.seamwalk-toolbar){position:absolute;z-index:3;inset:auto 0 max(12px,env(safe-area-inset-bottom));display:flex;overflow-x:auto;
  scrollbar-width:none;width:fit-content;max-width:calc(100% - 16px);margin:auto;padding:2px;font-weight:500;white-space:nowrap}
:where(.seamwalk-toolbar > button){flex:none}
:where(.seamwalk-toolbar:not(:has(> :not([hidden])))){display:none}
@media (width < 480px){:where(.seamwalk-toolbar > button){padding:0 8px;font-size:13px}}`

export interface ToolbarButtonOptions {
  /** Its text. */
  label: string
  onClick(): void
  /** Lower ones come first. Default 0. The buttons of `places` have -10, and that of `shareLink` 10. */
  order?: number
  className?: string
}

export interface ToolbarButton {
  /** Change its `textContent`, `hidden` or `ariaPressed` at any time. */
  element: HTMLButtonElement
  dispose(): void
}

interface Toolbar {
  layer: CanvasLayer
  element: HTMLElement
}

const toolbars = new WeakMap<HTMLElement, Toolbar>()

function createToolbar(canvas: HTMLElement): Toolbar {
  const layer = createCanvasLayer(canvas, STYLE)
  const bar = element('div', { className: 'seamwalk-toolbar seamwalk-panel', role: 'group', ariaLabel: 'Controls' })
  layer.element.append(bar)
  return { layer, element: bar }
}

/** Puts a button in the toolbar over a canvas. The toolbar is there for as long as it has one. */
export function addToolbarButton(canvas: HTMLElement, options: ToolbarButtonOptions): ToolbarButton {
  const { label, onClick, order = 0, className = '' } = options
  const toolbar = toolbars.get(canvas) ?? createToolbar(canvas)
  toolbars.set(canvas, toolbar)
  const button = element('button', { type: 'button', className, onclick: () => onClick() }, label)
  button.dataset.order = String(order)
  const next = [...toolbar.element.querySelectorAll('button')].find(({ dataset }) => Number(dataset.order) > order)
  toolbar.element.insertBefore(button, next ?? null)
  return {
    element: button,
    dispose() {
      if (!button.parentNode) return
      button.remove()
      if (toolbar.element.hasChildNodes()) return
      toolbar.layer.dispose()
      toolbars.delete(canvas)
    },
  }
}
