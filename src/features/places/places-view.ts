import { type CanvasLayer, createCanvasLayer, keepKeysIn } from '../canvas-layer.ts'
import { element } from '../dom.ts'
import { addToolbarButton, type ToolbarButton } from '../toolbar/toolbar.ts'

const STYLE = `
:where(.seamwalk-places){position:absolute;z-index:5;inset:auto 0 calc(56px + max(12px,env(safe-area-inset-bottom)));width:min(320px,100% - 16px);
  max-height:min(360px,100% - 80px);margin:auto;padding:6px;overflow:auto;overscroll-behavior:contain;list-style:none}
:where(.seamwalk-places li){content-visibility:auto;contain-intrinsic-size:auto 44px}
:where(.seamwalk-places button){display:block;width:100%;padding:8px 14px;text-align:start;overflow-wrap:anywhere}
:where(.seamwalk-previous-place,.seamwalk-next-place)::before{content:'';display:block;width:9px;height:9px;margin:auto;border:solid;border-width:2px 2px 0 0;
  translate:-2px;rotate:45deg}
:where(.seamwalk-previous-place)::before{translate:2px;rotate:-135deg}
:where(.seamwalk-place-name){position:absolute;inset:18% 16px auto;margin:0;text-align:center;overflow-wrap:anywhere}
:where(.seamwalk-place-name span){display:inline-block;padding:8px 18px;font-size:18px;opacity:0;pointer-events:none;animation:seamwalk-place-name 4s}
@keyframes seamwalk-place-name{8%,85%{opacity:1}}`

export interface PlacesLabels {
  places: string
  previous: string
  next: string
}

export interface PlacesViewOptions {
  labels: PlacesLabels
  onChoose(index: number): void
  /** `by` is 1 for the next place, and -1 for the one before. */
  onStep(by: number): void
}

/** The three buttons in the toolbar, the list that one of them opens, and the name of the place that was chosen. */
export class PlacesView {
  readonly #options: PlacesViewOptions
  readonly #layer: CanvasLayer
  readonly #buttons: ToolbarButton[]
  readonly #toggle: HTMLButtonElement
  readonly #list: HTMLElement
  readonly #status = element('p', { className: 'seamwalk-place-name', ariaLive: 'polite' })
  readonly #lifetime = new AbortController()
  #names: readonly string[] = []
  #current = -1

  constructor(canvas: HTMLElement, options: PlacesViewOptions) {
    const { labels, onStep } = options
    const add = (className: string, label: string, onClick: () => void): ToolbarButton =>
      addToolbarButton(canvas, { className, label, onClick, order: -10 })
    const previous = add('seamwalk-previous-place', '', () => onStep(-1))
    const toggle = add('seamwalk-places-button', labels.places, () =>
      this.#list.hidden ? this.#open() : this.#close(),
    )
    const next = add('seamwalk-next-place', '', () => onStep(1))
    Object.assign(previous.element, { ariaLabel: labels.previous, title: labels.previous })
    Object.assign(next.element, { ariaLabel: labels.next, title: labels.next })
    this.#options = options
    this.#buttons = [previous, toggle, next]
    this.#toggle = toggle.element
    this.#list = element('ul', { className: 'seamwalk-places seamwalk-panel', ariaLabel: labels.places })
    this.#layer = createCanvasLayer(canvas, STYLE)
    this.#layer.element.append(this.#list, this.#status)
    keepKeysIn(this.#list, () => this.#close())
    this.#list.addEventListener('keydown', this.#moveFocus)
    canvas.addEventListener('pointerdown', () => this.#close(), { signal: this.#lifetime.signal })
    this.#close()
  }

  show(names: readonly string[], current: number): void {
    this.#names = names
    this.#current = current
    if (!this.#list.hidden) this.#open()
  }

  announce(current: number): void {
    this.#current = current
    this.#close()
    this.#status.replaceChildren(element('span', { className: 'seamwalk-panel' }, this.#names[current]))
  }

  dispose(): void {
    this.#lifetime.abort()
    this.#layer.dispose()
    for (const button of this.#buttons) button.dispose()
  }

  /** The list has buttons only while it is open, since there may be thousands. */
  #open(): void {
    const hasFocus = this.#toggle.matches(':focus') || this.#list.matches(':focus-within')
    const buttons = this.#names.map((name, index) =>
      element('button', { type: 'button', dir: 'auto', onclick: () => this.#options.onChoose(index) }, name),
    )
    this.#list.replaceChildren()
    for (const button of buttons) this.#list.append(element('li', {}, button))
    this.#list.hidden = false
    this.#toggle.ariaExpanded = 'true'
    const current = buttons[this.#current]
    if (current) {
      current.ariaCurrent = 'location'
      this.#list.scrollTop = (current.parentElement as HTMLElement).offsetTop - this.#list.clientHeight / 2
    }
    if (hasFocus) (current ?? buttons[0]).focus()
  }

  #close(): void {
    if (this.#list.matches(':focus-within')) this.#toggle.focus()
    this.#list.hidden = true
    this.#list.replaceChildren()
    this.#toggle.ariaExpanded = 'false'
  }

  readonly #moveFocus = (event: KeyboardEvent): void => {
    const item = (event.target as Element).closest('li')
    const { firstElementChild: first, lastElementChild: last } = this.#list
    const byKey: Record<string, Element | null> = {
      ArrowDown: item?.nextElementSibling ?? first,
      ArrowUp: item?.previousElementSibling ?? last,
      Home: first,
      End: last,
    }
    const button = byKey[event.key]?.querySelector('button')
    if (!button) return
    event.preventDefault()
    button.focus()
  }
}
