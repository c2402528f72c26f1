import { type CanvasLayer, createCanvasLayer, keepKeysIn } from '../canvas-layer.ts'
import { element } from '../dom.ts'
import { addToolbarButton, type ToolbarButton } from '../toolbar/toolbar.ts'

const STYLE = `
:where(.seamwalk-share){position:absolute;z-index:6;inset:auto 0 calc(56px + max(12px,env(safe-area-inset-bottom)));width:fit-content;
  max-width:min(420px,100% - 16px);margin:auto;padding:10px 16px}
:where(.seamwalk-share:empty){padding:0}
:where(.seamwalk-share input){display:block;width:min(388px,100vw - 48px);max-width:100%;margin-top:6px;padding:8px;border:0;border-radius:6px;font:16px system-ui,sans-serif}`

const SHOWN_MS = { copied: 2500, problem: 10_000 }

export interface ShareLabels {
  copy: string
  copied: string
  /** Above the link, where the browser does not let the page copy it. */
  copyByHand: string
}

/** The button that copies the link, and the messages above it. */
export class ShareView {
  readonly #labels: ShareLabels
  readonly #layer: CanvasLayer
  readonly #button: ToolbarButton
  readonly #status = element('div', { className: 'seamwalk-share seamwalk-panel', ariaLive: 'polite' })
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(canvas: HTMLElement, labels: ShareLabels, href: () => string) {
    const onClick = (): void => void this.#copy(href())
    this.#labels = labels
    this.#button = addToolbarButton(canvas, {
      label: labels.copy,
      className: 'seamwalk-share-button',
      order: 10,
      onClick,
    })
    this.#layer = createCanvasLayer(canvas, STYLE)
    this.#layer.element.append(this.#status)
    keepKeysIn(this.#status, () => this.#button.element.focus())
  }

  say(message: string, ms = SHOWN_MS.problem): void {
    clearTimeout(this.#timer)
    this.#status.textContent = message
    this.#timer = setTimeout(() => this.#status.replaceChildren(), ms)
  }

  dispose(): void {
    clearTimeout(this.#timer)
    this.#layer.dispose()
    this.#button.dispose()
  }

  async #copy(href: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(href)
    } catch {
      // Plain HTTP has no clipboard, and a frame may be refused it.
      if (!this.#copyFromField(href)) return
    }
    this.say(this.#labels.copied, SHOWN_MS.copied)
  }

  /** If that fails too, the field stays, with the link selected, until it loses the focus. */
  #copyFromField(href: string): boolean {
    const focused = document.activeElement as HTMLElement | null
    const field = element('input', { readOnly: true, value: href })
    const label = element('label', {}, this.#labels.copyByHand, field)
    clearTimeout(this.#timer)
    this.#status.replaceChildren(label)
    field.focus({ preventScroll: true })
    field.select()
    if (document.execCommand('copy')) {
      focused?.focus({ preventScroll: true })
      return true
    }
    // Later, since a blur may come from its own removal.
    field.onblur = () => setTimeout(() => label.remove())
    return false
  }
}
