import type { WorldState } from '../../world/api/index.ts'
import { NotBakedError } from '../../world/api/index.ts'
import { addStyles, element } from '../dom.ts'

/** `:where` has no specificity, so any rule of the app's wins. A wait that ends at once shows no words. */
const STYLE = `
:where(.seamwalk-overlay){position:fixed;inset:0;z-index:1000;display:grid;place-content:center;justify-items:center;gap:12px;padding:24px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#eef3f6;background:#14202b;pointer-events:none;
  transition:opacity var(--seamwalk-fade) linear}
:where(.seamwalk-overlay progress){width:180px;height:8px;accent-color:#f2703c}
:where(.seamwalk-overlay small){max-width:60ch;font-weight:400;opacity:.75}
:where(.seamwalk-overlay button){padding:6px 16px;border:0;border-radius:8px;font:inherit;color:#14202b;background:#f2a03c;pointer-events:auto;cursor:pointer}
:where(.seamwalk-overlay[data-state=held],.seamwalk-overlay[data-state=failed]){inset:auto 0 max(12%,72px);width:fit-content;max-width:80%;margin:auto;
  padding:12px 20px;border-radius:12px;background:#14202bd9;animation:seamwalk-appear .2s .3s backwards}
:where(.seamwalk-overlay[data-state=travelling] > *){animation:seamwalk-appear .2s .8s backwards}
:where(.seamwalk-overlay[data-state=revealing],.seamwalk-overlay[data-state=revealing] > *){opacity:0}
:where(.seamwalk-overlay[data-state=hidden]){display:none}
@starting-style{:where(.seamwalk-overlay[data-state=travelling]){opacity:0}}
@keyframes seamwalk-appear{from{opacity:0}}
@media (prefers-reduced-motion:reduce){:where(.seamwalk-overlay,.seamwalk-overlay > *){transition:none;animation-duration:0s}}`

export interface LoadingOverlayOptions {
  /** Default: "Loading…". */
  label?: string
  /** Added to the overlay's own class, `seamwalk-overlay`. */
  className?: string
  /** Seconds that a transition takes to cover the scene, and to reveal it. Default 0.3, or none under reduced motion. */
  fade?: number
}

export const DEFAULT_FADE = 0.3

type OverlayState = 'opening' | 'travelling' | 'revealing' | 'failed' | 'held' | 'hidden'

/** A screen reader speaks each write to a status, even of the same words. */
function setText(where: HTMLElement, words: string): void {
  if (where.textContent !== words) where.textContent = words
}

function stateOf({ ready, preview, held, transition, error, travelError }: Partial<WorldState>): OverlayState {
  if (transition === 'revealing') return transition
  if (!ready && (!preview || transition)) return 'opening'
  if (transition) return 'travelling'
  if (error || travelError) return 'failed'
  return held ? 'held' : 'hidden'
}

/** What has gone wrong, in words for the player, and its cause. */
function failureOf(state: OverlayState, world: Partial<WorldState>): { text: string; cause?: Error } | null {
  const { ready, error, travelError } = world
  if (state === 'failed' && travelError) {
    return { text: 'That place could not be reached, so you are where you were.', cause: travelError }
  }
  if (state === 'travelling' || !error) return null
  if (error instanceof NotBakedError) return { text: error.message }
  return { text: `${ready ? 'A part of the' : 'The'} world could not be loaded.`, cause: error }
}

/** Puts the overlay in the page, as for a world that is opening. */
export function createOverlayElement(
  { label = 'Loading…', className = '', fade = DEFAULT_FADE }: LoadingOverlayOptions,
  retry: () => void,
): { show(world: Partial<WorldState>): void; dispose(): void } {
  const text = element('span')
  const bar = element('progress', { ariaLabel: label })
  const cause = element('small')
  const button = element('button', { type: 'button', onclick: retry }, 'Retry')
  const overlay = element('div', { className: `seamwalk-overlay ${className}`.trim(), role: 'status' })

  function show(world: Partial<WorldState>): void {
    const state = stateOf(world)
    if (state === 'hidden' && overlay.dataset.state === state) return
    const failure = failureOf(state, world)
    overlay.dataset.state = state
    setText(text, failure?.text ?? label)
    setText(cause, failure?.cause?.message ?? '')
    cause.hidden = !failure?.cause
    bar.hidden = Boolean(failure)
    bar.value = world.progress ?? 0
    button.hidden = state === 'travelling' || !world.error || world.error instanceof NotBakedError
  }

  overlay.append(text, bar, cause, button)
  overlay.style.setProperty('--seamwalk-fade', `${fade}s`)
  // In a layer, since these come after the app's sheets, and would otherwise win over its `:where` rules.
  const removeStyles = addStyles(`@layer seamwalk{${STYLE}}`)
  document.body.append(overlay)
  show({})
  return {
    show,
    dispose() {
      overlay.remove()
      removeStyles()
    },
  }
}
