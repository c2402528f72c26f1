import { Vector3 } from 'three'
import { type CanvasLayer, createCanvasLayer, keepKeysIn } from '../canvas-layer.ts'
import { element } from '../dom.ts'
import type { NoteContent } from './note.ts'
import type { Note, NoteFinder } from './note-finder.ts'

const STYLE = `
:where(.seamwalk-hotspot){position:absolute;top:-22px;left:-22px;width:44px;padding:0;border-radius:50%;animation:seamwalk-hotspot .25s}
:where(.seamwalk-hotspot)::before{content:'';position:absolute;inset:11px;border:3px solid #fff;border-radius:50%;
  background:var(--seamwalk-panel,#14202beb);box-shadow:0 0 0 1px #0003,0 1px 6px #0006}
:where(.seamwalk-hotspot:is(:hover,:focus-visible,[aria-expanded=true])){z-index:1}
:where(.seamwalk-hotspot:is(:hover,:focus-visible,[aria-expanded=true]))::before{background:var(--seamwalk-accent,#9fd3ff)}
:where(.seamwalk-hotspot span){position:absolute;top:100%;left:50%;width:max-content;max-width:220px;padding:4px 10px;border-radius:8px;
  translate:-50%;overflow-wrap:anywhere;opacity:0;pointer-events:none}
:where(.seamwalk-hotspot:is(:hover,:focus-visible) span){opacity:1}
:where(.seamwalk-note){position:absolute;z-index:4;top:72px;right:12px;width:min(340px,100% - 24px);max-height:calc(100% - 148px);padding:16px 18px;
  overflow:auto;overscroll-behavior:contain;overflow-wrap:anywhere}
:where(.seamwalk-note h2){margin:0 32px 0 0;font-size:17px;line-height:1.3;font-weight:600}
:where(.seamwalk-note p){margin:8px 0 0;white-space:pre-line}
:where(.seamwalk-note a){display:inline-block;margin-top:6px;padding:4px 0;color:var(--seamwalk-accent,#9fd3ff)}
:where(.seamwalk-note button){position:absolute;top:4px;right:4px;padding:0;font-size:22px}
@media (width < 480px){:where(.seamwalk-note){width:calc(100% - 24px);max-height:36%}}
@keyframes seamwalk-hotspot{from{opacity:0}}
@media (prefers-reduced-motion:reduce){:where(.seamwalk-hotspot){animation:none}}`

const point = new Vector3()

function cardOf({ title, text, link }: NoteContent, closeButton: HTMLElement): HTMLElement {
  const card = element('div', { className: 'seamwalk-note seamwalk-panel', role: 'dialog', ariaLabel: title })
  // It may have to be scrolled by keyboard.
  card.tabIndex = 0
  card.append(element('h2', { dir: 'auto' }, title))
  if (text) card.append(element('p', { dir: 'auto' }, text))
  if (link) {
    const label = link.replace(/^(https?:\/\/|mailto:)|\/$/g, '') || link
    card.append(element('a', { href: link, target: '_blank', rel: 'noopener' }, label))
  }
  card.append(closeButton)
  return card
}

/** A button over each note that is seen, and the card of the one that is open. */
export class NotesView {
  readonly #canvas: HTMLElement
  readonly #closeLabel: string
  readonly #layer: CanvasLayer
  readonly #hotspots = new Map<Note, { button: HTMLElement; x: number; y: number }>()
  #open: { note: Note; card: HTMLElement } | null = null
  #seen: readonly Note[] = []

  constructor(canvas: HTMLElement, closeLabel: string) {
    this.#canvas = canvas
    this.#closeLabel = closeLabel
    this.#layer = createCanvasLayer(canvas, STYLE)
    window.addEventListener('keydown', this.#closeOnEscape)
  }

  update(finder: NoteFinder): void {
    if (finder.seen !== this.#seen) this.#list(finder.seen)
    if (this.#open && !finder.isNear(this.#open.note)) this.#close()
    const { width, height } = this.#layer.size
    for (const [note, hotspot] of this.#hotspots) {
      finder.project(note, point)
      const [x, y] = [Math.round(((1 + point.x) * width) / 2), Math.round(((1 - point.y) * height) / 2)]
      if (x === hotspot.x && y === hotspot.y) continue
      Object.assign(hotspot, { x, y })
      hotspot.button.style.translate = `${x}px ${y}px`
    }
  }

  dispose(): void {
    window.removeEventListener('keydown', this.#closeOnEscape)
    this.#layer.dispose()
  }

  #list(seen: readonly Note[]): void {
    this.#seen = seen
    for (const [note, { button }] of this.#hotspots) {
      if (seen.includes(note)) continue
      if (button.matches(':focus')) this.#canvas.focus({ preventScroll: true })
      button.remove()
      this.#hotspots.delete(note)
    }
    for (const note of seen) {
      if (this.#hotspots.has(note)) continue
      const label = element('span', { className: 'seamwalk-panel', dir: 'auto' }, note.title)
      const button = element('button', { type: 'button', className: 'seamwalk-hotspot', ariaHasPopup: 'dialog' }, label)
      button.ariaExpanded = String(this.#open?.note === note)
      button.onclick = () => (this.#open?.note === note ? this.#close() : this.#show(note, button))
      this.#layer.element.append(button)
      this.#hotspots.set(note, { button, x: Number.NaN, y: Number.NaN })
    }
  }

  #show(note: Note, hotspot: HTMLElement): void {
    this.#close()
    const closeButton = element('button', { type: 'button', ariaLabel: this.#closeLabel, onclick: this.#close }, '×')
    const card = cardOf(note, closeButton)
    keepKeysIn(card, this.#close)
    hotspot.after(card)
    hotspot.ariaExpanded = 'true'
    this.#open = { note, card }
    card.focus({ preventScroll: true })
  }

  readonly #close = (): void => {
    if (!this.#open) return
    const { note, card } = this.#open
    const hotspot = this.#hotspots.get(note)?.button
    if (hotspot) hotspot.ariaExpanded = 'false'
    // After a click the focus goes to the picture, where Space does not open the note again.
    const next = card.matches(':focus-visible, :has(:focus-visible)') && hotspot ? hotspot : this.#canvas
    if (card.matches(':focus-within')) next.focus({ preventScroll: true })
    card.remove()
    this.#open = null
  }

  readonly #closeOnEscape = ({ key }: KeyboardEvent): void => {
    if (key === 'Escape') this.#close()
  }
}
