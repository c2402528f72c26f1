import type { WorldState } from '../../streaming/store.ts'
import { element } from '../dom.ts'

/** `:where` has no specificity, so any rule of the app's wins. A wait that ends at once shows no words. */
const STYLE = `
:where(.seamwalk-overlay){position:fixed;inset:0;z-index:1000;display:grid;place-content:center;justify-items:center;gap:12px;padding:24px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#eef3f6;background:#14202b;pointer-events:none;
  transition:opacity var(--seamwalk-fade) linear}
:where(.seamwalk-overlay progress){width:180px;height:8px;accent-color:#f2703c}
:where(.seamwalk-overlay small){max-width:60ch;font-weight:400;opacity:.75}
:where(.seamwalk-overlay button){padding:6px 16px;border:0;border-radius:8px;font:inherit;color:#14202b;background:#f2a03c;pointer-events:auto;cursor:pointer}
:where(.seamwalk-overlay[data-state=held],.seamwalk-overlay[data-state=failed]){inset:auto 0 12%;width:fit-content;max-width:80%;margin:auto;
  padding:12px 20px;border-radius:12px;background:#14202bd9;animation:seamwalk-appear .2s .3s backwards}
:where(.seamwalk-overlay[data-state=travelling] > *){animation:seamwalk-appear .2s .8s backwards}
:where(.seamwalk-overlay[data-state=revealing],.seamwalk-overlay[data-state=revealing] > *){opacity:0}
:where(.seamwalk-overlay[data-state=hidden]){display:none}
@starting-style{:where(.seamwalk-overlay[data-state=travelling]){opacity:0}}
@keyframes seamwalk-appear{from{opacity:0}}
@media (prefers-reduced-motion:reduce){:where(.seamwalk-overlay,.seamwalk-overlay > *){transition:none;animation-duration:0s}}`

export interface OverlayOptions {
  label: string
  className: string
  /** Seconds. */
  fade: number
  retry(): void
}

/** A screen reader speaks each write to a status, even of the same words. */
function say(where: HTMLElement, words: string): void {
  if (where.textContent !== words) where.textContent = words
}

function stateOf({ ready, held, transition, error, travelError }: Partial<WorldState>): string {
  if (transition === 'revealing') return transition
  if (!ready) return 'opening'
  if (transition) return 'travelling'
  return error || travelError ? 'failed' : held ? 'held' : 'hidden'
}

export function createOverlay({ label, className, fade, retry }: OverlayOptions): {
  show(state: WorldState | undefined): void
  dispose(): void
} {
  const style = element('style', {}, STYLE)
  const [text, bar, cause] = [element('span'), element('progress', { ariaLabel: label }), element('small')]
  const button = element('button', { type: 'button', onclick: retry }, 'Retry')
  const overlay = element('div', { className: `seamwalk-overlay ${className}`.trim(), role: 'status' })
  overlay.append(text, bar, cause, button)
  overlay.style.setProperty('--seamwalk-fade', `${fade}s`)
  document.head.prepend(style)
  document.body.append(overlay)
  return {
    show(state) {
      const now = stateOf(state ?? {})
      if (now === 'hidden' && overlay.dataset.state === now) return
      overlay.dataset.state = now
      const { ready = false, progress = 0, travelError = null } = state ?? {}
      const error = now === 'travelling' ? null : (state?.error ?? null)
      const stayed = now === 'failed' && travelError
      const lost = `${ready ? 'A part of the' : 'The'} world could not be loaded.`
      say(text, stayed ? 'That place could not be reached, so you are where you were.' : error ? lost : label)
      say(cause, (stayed || error)?.message ?? '')
      cause.hidden = !(stayed || error)
      bar.hidden = !cause.hidden
      button.hidden = !error
      bar.value = progress
    },
    dispose() {
      overlay.remove()
      style.remove()
    },
  }
}
