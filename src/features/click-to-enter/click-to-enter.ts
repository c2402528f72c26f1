import type { Plugin } from '../../world/api/index.ts'
import { type CanvasLayer, createCanvasLayer } from '../canvas-layer.ts'
import { element } from '../dom.ts'

export interface ClickToEnterOptions {
  /** False shows no hint, and so no button with which to enter and leave. */
  hint?: boolean
}

const STYLE = `
.seamwalk-not-entered{touch-action:auto!important}
:where(.seamwalk-enter){position:absolute;z-index:2;top:12px;right:12px;white-space:nowrap}
:where(body:has(.seamwalk-inspector-button) .seamwalk-enter){top:64px}`

const SCROLL_KEYS = /^(Arrow|Page|Home|End|Space)/
const PASSING_KEYS = ['Tab', 'Shift', 'Control', 'Alt', 'Meta', 'Escape']

class Entrance implements Plugin {
  readonly #canvas: HTMLElement
  readonly #layer: CanvasLayer
  readonly #button = element('button', { type: 'button' })
  readonly #hint = element('div', { className: 'seamwalk-enter seamwalk-panel' }, this.#button)
  readonly #lifetime = new AbortController()
  #hasEntered = false

  constructor(canvas: HTMLElement, { hint = true }: ClickToEnterOptions) {
    const { signal } = this.#lifetime
    // Ahead of the controls, which would keep these events from scrolling.
    const first = { signal, capture: true }
    this.#canvas = canvas
    this.#layer = createCanvasLayer(canvas, STYLE)
    if (hint) this.#layer.element.append(this.#hint)
    this.#button.onclick = () => (this.#hasEntered ? this.#setEntered(false) : this.#enter())
    window.addEventListener('wheel', this.#keepFromControls, first)
    window.addEventListener(
      'pointermove',
      (event) => event.pointerType === 'touch' && this.#keepFromControls(event),
      first,
    )
    window.addEventListener('pointerdown', (event) => event.pointerType === 'mouse' && this.#onPress(event), first)
    // A touch that scrolls the page ends in `pointercancel` instead.
    window.addEventListener('pointerup', (event) => event.pointerType !== 'mouse' && this.#onPress(event), first)
    window.addEventListener('keydown', this.#onKeyOutside, first)
    window.addEventListener('keydown', this.#onEscape, { signal })
    window.addEventListener('blur', () => this.#setEntered(false), { signal })
    this.#setEntered(false)
  }

  dispose(): void {
    this.#lifetime.abort()
    this.#setEntered(true)
    this.#layer.dispose()
  }

  #setEntered(hasEntered: boolean): void {
    const isTouch = matchMedia('(pointer: coarse)').matches
    const [enter, leave] = isTouch ? ['Tap to explore', 'Leave'] : ['Click to explore', 'Leave (Esc)']
    this.#hasEntered = hasEntered
    this.#canvas.classList.toggle('seamwalk-not-entered', !hasEntered)
    this.#button.textContent = hasEntered ? leave : enter
  }

  /** With the focus, the frame gets the keys, and hears when the visitor turns to the page around it. */
  #enter(): void {
    this.#setEntered(true)
    if (!this.#canvas.hasAttribute('tabindex')) this.#canvas.tabIndex = -1
    if (!document.hasFocus() || document.activeElement === this.#button) this.#canvas.focus({ preventScroll: true })
  }

  #onPress({ target }: Event): void {
    if (!this.#hasEntered && target !== this.#button) this.#enter()
  }

  readonly #keepFromControls = (event: Event): void => {
    if (!this.#hasEntered && event.target === this.#canvas) event.stopImmediatePropagation()
  }

  readonly #onKeyOutside = (event: KeyboardEvent): void => {
    if (this.#hasEntered || PASSING_KEYS.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return
    const pressesHint = event.target === this.#button && (event.code === 'Enter' || event.code === 'Space')
    if (pressesHint || SCROLL_KEYS.test(event.code)) event.stopImmediatePropagation()
    else this.#enter()
  }

  /** An Escape that has closed something else does not leave too. */
  readonly #onEscape = ({ key, defaultPrevented }: KeyboardEvent): void => {
    if (key === 'Escape' && !defaultPrevented) this.#setEntered(false)
  }
}

/** In an iframe, leaves the wheel, touch and the keys to the page around it until the visitor has entered. */
export const clickToEnter = (options: ClickToEnterOptions = {}): Plugin => ({
  setup({ world, host }) {
    if (window.self === window.top) return undefined
    return { dispose: world.addPlugin(new Entrance(host.renderer.domElement, options)) }
  },
})
