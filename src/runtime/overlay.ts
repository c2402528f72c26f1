import type { WorldState } from '../core/store.ts'

/** `:where` has no specificity, so any rule of the app's wins. A hold that ends at once is never shown. */
const STYLE = `
:where(.seamwalk-overlay){position:fixed;inset:0;z-index:1000;display:grid;place-content:center;justify-items:center;gap:12px;padding:24px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#eef3f6;background:#14202b;pointer-events:none}
:where(.seamwalk-overlay progress){width:180px;height:8px;accent-color:#f2703c}
:where(.seamwalk-overlay[data-state=held],.seamwalk-overlay[data-state=failed]){inset:auto 0 12%;width:fit-content;max-width:80%;margin:auto;
  padding:12px 20px;border-radius:12px;background:#14202bd9;animation:seamwalk-appear .2s .3s backwards}
:where(.seamwalk-overlay[data-state=hidden]){display:none}
@keyframes seamwalk-appear{from{opacity:0}}`

/** The loading overlay's DOM. It is made by hand, since inside a `<Canvas>` React makes three objects, not elements. */
export function createOverlay(
  label: string,
  className: string,
): { show(state: WorldState | undefined): void; dispose(): void } {
  const style = Object.assign(document.createElement('style'), { textContent: STYLE })
  const overlay = Object.assign(document.createElement('div'), {
    className: `seamwalk-overlay ${className}`.trim(),
    role: 'status',
  })
  const text = document.createElement('span')
  const bar = Object.assign(document.createElement('progress'), { ariaLabel: label })
  overlay.append(text, bar)
  document.head.prepend(style)
  document.body.append(overlay)
  return {
    show(state) {
      const { ready = false, held = false, error = null, progress = 0 } = state ?? {}
      const now = !ready ? 'opening' : error ? 'failed' : held ? 'held' : 'hidden'
      if (now === 'hidden' && overlay.dataset.state === now) return
      overlay.dataset.state = now
      text.textContent = error ? `${error.message} Trying again…` : label
      bar.value = progress
    },
    dispose() {
      overlay.remove()
      style.remove()
    },
  }
}
