import { addStyles, element } from './dom.ts'

/** In a cascade layer and with no specificity, so any rule of the app's wins. */
const STYLE = `
:where(.seamwalk-layer){position:absolute;overflow:clip;pointer-events:none;font:14px/1.45 system-ui,sans-serif;color:var(--seamwalk-text,#f4f6f8)}
:where(.seamwalk-layer,.seamwalk-layer *){box-sizing:border-box}
:where(.seamwalk-layer [hidden]){display:none!important}
:where(.seamwalk-layer button){min-width:44px;min-height:44px;margin:0;padding:0 14px;border:0;border-radius:10px;font:inherit;color:inherit;
  background:none;cursor:pointer;pointer-events:auto;touch-action:manipulation;-webkit-tap-highlight-color:transparent}
:where(.seamwalk-layer :focus-visible){outline:2px solid var(--seamwalk-accent,#9fd3ff);outline-offset:-2px}
:where(.seamwalk-panel){border-radius:14px;background:var(--seamwalk-panel,#14202beb);box-shadow:0 2px 16px #0004;pointer-events:auto}
@media (hover:hover){:where(.seamwalk-panel button:hover){background:#ffffff1a}}
:where(.seamwalk-panel button:is([aria-expanded=true],[aria-pressed=true],[aria-current])){background:#ffffff29}
:where(.seamwalk-unseen){position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%);white-space:nowrap}`

export interface CanvasLayer {
  element: HTMLElement
  /** In CSS pixels. Reading it forces no layout. */
  size: Readonly<{ width: number; height: number }>
  dispose(): void
}

/** Leaves the keys that scroll, press and choose to a panel, so that they do not steer the player too. */
export function keepKeysIn(panel: HTMLElement, onEscape: () => void): void {
  panel.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') onEscape()
    if (/^(Arrow|Page)|^(Home|End|Enter|Escape| )$/.test(event.key)) event.stopPropagation()
  })
}

/** An element of the canvas's size that lies over it, and follows it in the tab order. `css` is added for as long. */
export function createCanvasLayer(canvas: HTMLElement, css: string): CanvasLayer {
  const layer = element('div', { className: 'seamwalk-layer' })
  // react-three-fiber listens on the canvas's parent, and would take this for a press on the scene.
  layer.addEventListener('pointerdown', (event) => event.stopPropagation())
  // A clicked button would take the focus, and Space would then press it again in place of jumping.
  layer.addEventListener('mousedown', (event) => {
    if ((event.target as Element).closest('button')) event.preventDefault()
  })
  const size = { width: 0, height: 0 }
  const resizes = new ResizeObserver(() => {
    if (canvas.parentNode !== layer.parentNode) canvas.after(layer)
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = canvas
    Object.assign(size, { width: offsetWidth, height: offsetHeight })
    layer.style.inset = `${offsetTop}px auto auto ${offsetLeft}px`
    layer.style.width = `${offsetWidth}px`
    layer.style.height = `${offsetHeight}px`
  })
  resizes.observe(canvas)
  resizes.observe(document.documentElement)
  const removeStyles = addStyles(
    `@layer seamwalk.base,seamwalk.parts;@layer seamwalk.base{${STYLE}}@layer seamwalk.parts{${css}}`,
  )
  canvas.after(layer)
  return {
    element: layer,
    size,
    dispose() {
      resizes.disconnect()
      layer.remove()
      removeStyles()
    },
  }
}
