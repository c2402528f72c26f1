import type { WorldState } from '../core/store.ts'
import { element } from './element.ts'

/** `:where` has no specificity, so any rule of the app's wins. A hold that ends at once is never shown. */
const STYLE = `
:where(.seamwalk-overlay){position:fixed;inset:0;z-index:1000;display:grid;place-content:center;justify-items:center;gap:12px;padding:24px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#eef3f6;background:#14202b;pointer-events:none}
:where(.seamwalk-overlay progress){width:180px;height:8px;accent-color:#f2703c}
:where(.seamwalk-overlay small){max-width:60ch;font-weight:400;opacity:.75}
:where(.seamwalk-overlay button){padding:6px 16px;border:0;border-radius:8px;font:inherit;color:#14202b;background:#f2a03c;pointer-events:auto;cursor:pointer}
:where(.seamwalk-overlay[data-state=held],.seamwalk-overlay[data-state=failed]){inset:auto 0 12%;width:fit-content;max-width:80%;margin:auto;
  padding:12px 20px;border-radius:12px;background:#14202bd9;animation:seamwalk-appear .2s .3s backwards}
:where(.seamwalk-overlay[data-state=hidden]){display:none}
@keyframes seamwalk-appear{from{opacity:0}}`

/** A screen reader speaks each write to a status, even of the same words. */
function say(where: HTMLElement, words: string): void {
  if (where.textContent !== words) where.textContent = words
}

export function createOverlay(
  label: string,
  className: string,
  retry: () => void,
): { show(state: WorldState | undefined): void; dispose(): void } {
  const style = element('style', {}, STYLE)
  const [text, bar, cause] = [element('span'), element('progress', { ariaLabel: label }), element('small')]
  const button = element('button', { type: 'button', onclick: retry }, 'Retry')
  const overlay = element(
    'div',
    { className: `seamwalk-overlay ${className}`.trim(), role: 'status' },
    text,
    bar,
    cause,
    button,
  )
  document.head.prepend(style)
  document.body.append(overlay)
  return {
    show(state) {
      const { ready = false, held = false, error = null, progress = 0 } = state ?? {}
      const now = !ready ? 'opening' : error ? 'failed' : held ? 'held' : 'hidden'
      if (now === 'hidden' && overlay.dataset.state === now) return
      overlay.dataset.state = now
      say(text, error ? `${ready ? 'A part of the' : 'The'} world could not be loaded.` : label)
      say(cause, error?.message ?? '')
      bar.hidden = error !== null
      cause.hidden = button.hidden = error === null
      bar.value = progress
    },
    dispose() {
      overlay.remove()
      style.remove()
    },
  }
}
